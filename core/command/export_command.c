/* trc export */
#include <inttypes.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/saved_file.h"
#include "command/command.h"
#include "output/export/timeline_export.h"
#include "output/listing.h"
#include "output/report/report.h"

struct export_sink {
    struct sink sink;
    struct trace *trace;
    const struct export_kind *kind;
    struct saved_file saved;
    struct sink *contents;
    uint64_t event_count;
};

static const struct export_kind {
    const char *suffix;
    struct sink *(*open)(struct trace *trace, struct writer *out); /* null for the report */
    bool is_list; /* it stays true when events are left out */
    const char *next_step;
} kinds[] = {
    {".pftrace", perfetto_export_open, false, "; open it at https://ui.perfetto.dev"},
    {".perfetto-trace", perfetto_export_open, false, "; open it at https://ui.perfetto.dev"},
    {".fxt", fxt_export_open, false, "; open it at https://ui.perfetto.dev"},
    {".html", NULL, false, ""},
    {".jsonl", json_listing_open, true, ""},
    {".csv", csv_listing_open, true, ""},
};

static struct export_sink *export_of(struct sink *sink)
{
    return CONTAINER_OF(sink, struct export_sink, sink);
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct export_sink *self = export_of(sink);
    self->event_count += count;
    self->contents->consume(self->contents, events, count);
}

static void idle(struct sink *sink)
{
    struct sink *contents = export_of(sink)->contents;
    if (contents->idle)
        contents->idle(contents);
}

static void finish(struct sink *sink)
{
    struct export_sink *self = export_of(sink);
    if (self->contents->finish)
        self->contents->finish(self->contents);
    if (!saved_file_commit(&self->saved))
        return;
    if (!self->event_count && self->trace->looks)
        job_note(self->trace->job, "wrote the state at the halt to %s", self->saved.path);
    else
        job_note(self->trace->job, "wrote %" PRIu64 " event%s to %s%s", self->event_count,
                 plural(self->event_count), self->saved.path,
                 self->event_count ? self->kind->next_step : "");
}

static void destroy(struct sink *sink)
{
    struct export_sink *self = export_of(sink);
    if (self->contents)
        self->contents->destroy(self->contents);
    saved_file_close(&self->saved);
    free(self);
}

static const struct export_kind *kind_of(struct job *job, const char *path)
{
    static const char choices[] = ".pftrace, .fxt, .jsonl, .csv or .html";
    for (size_t i = 0; path && i < COUNT_OF(kinds); i++) {
        if (path_has_suffix(path, kinds[i].suffix))
            return &kinds[i];
    }
    if (path)
        job_fail(job, TRC_BAD_USAGE, "cannot tell what to write to %s; end its name in %s", path,
                 choices);
    else
        job_fail(job, TRC_BAD_USAGE, "name the file to write with -o FILE, ending in %s", choices);
    return NULL;
}

static bool filter_suits(struct job *job, const struct filter_options *filter,
                         const struct export_kind *kind)
{
    bool picks = filter->kinds.count || filter->contexts.count || filter->objects.count;
    return kind->is_list || !(picks || filter->grep) ||
           job_fail(job, TRC_BAD_USAGE,
                    "a %s file needs every event to show what ran; narrow it with --since, --until "
                    "or --last, or export to .jsonl or .csv",
                    kind->suffix);
}

static struct sink *open_contents(struct invocation *invocation, const struct export_kind *kind,
                                  struct writer *out)
{
    const struct arguments *arguments = &invocation->arguments;
    if (kind->open)
        return kind->open(invocation->trace, out);
    const char *source = arguments->operands.count ? arguments->operands.items[0] : "trace";
    return report_open(invocation->trace, out,
                       *path_base_name(source) ? path_base_name(source) : source);
}

static struct sink *open_export(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    const char *path = arguments_text(&invocation->arguments, "output");
    const struct export_kind *kind = kind_of(job, path);
    struct filter_options filter = filter_options_from(job, &invocation->arguments);
    if (!kind || !filter_suits(job, &filter, kind))
        return NULL;
    struct export_sink *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return NULL;
    self->sink =
        (struct sink){.consume = consume, .idle = idle, .finish = finish, .destroy = destroy};
    self->trace = invocation->trace;
    self->kind = kind;
    if (saved_file_open(&self->saved, job, path, arguments_have(&invocation->arguments, "force")))
        self->contents = open_contents(invocation, kind, &self->saved.writer);
    invocation->rescue.export = &self->saved;
    if (self->contents)
        return filter_open(invocation->trace, &filter, &self->sink);
    destroy(&self->sink);
    return NULL;
}

static const struct option output_option[] = {
    {"output", OPTION_PATH, "FILE", "The file to write; its ending picks the format", 'o'}, {0}};

const struct command export_command = {
    .name = "export",
    .operands = "SOURCE -o FILE",
    .summary = "Save as a timeline for Perfetto's viewer, a report, JSON Lines or CSV",
    .help = "FILE ends in .pftrace or .fxt for a timeline, .html for a report, and .jsonl or .csv\n"
            "for a list of events. Only a list takes --kind, --context, --object and --grep.\n"
            "The file appears once it is whole. Ctrl-C ends a live source, and saves what came.\n",
    .options = {output_option, force_option, window_options, filter_options, source_options},
    .open_sink = open_export,
};
