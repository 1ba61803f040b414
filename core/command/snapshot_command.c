/* trc snapshot: what the recorder holds, at a glance. */
#include <stdlib.h>

#include "analyze/housekeeping.h"
#include "base/escape.h"
#include "command/source/source.h"
#include "command/target/target.h"
#include "output/info_report.h"
#include "output/listing.h"
#include "output/problem_lines.h"
#include "output/saved_file.h"

enum { DEFAULT_LAST = 20 };

struct view {
    struct sink sink;
    struct invocation *invocation;
    struct sink *listing;
    uint64_t housekeeping_left_out;
    const char *saved_as;
    size_t saved_size;
};

static const struct option snapshot_options[] = {
    {"from", OPTION_PATH, "DUMP", "Show this dump or image of RAM, not the target"},
    {"address", OPTION_NUMBER, "ADDRESS", "Where that image began in the target"},
    {"reread", OPTION_FLAG, NULL, "Read all of the recorder, not only what has changed"},
    {0},
};

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct view *view = CONTAINER_OF(sink, struct view, sink);
    view->listing->consume(view->listing, events, count);
}

static void finish(struct sink *sink)
{
    struct view *view = CONTAINER_OF(sink, struct view, sink);
    struct writer *out = &view->invocation->out;
    const struct trace *trace = view->invocation->trace;
    info_write_summary(out, trace);
    if (view->saved_as) {
        write_format(out, "Saved %zu bytes to ", view->saved_size);
        write_style(out, TRC_STYLE_FILE);
        write_visible(out, view->saved_as, strlen(view->saved_as));
        write_style_end(out);
        write_char(out, '\n');
    }
    if (trace->event_count) {
        write_char(out, '\n');
        view->listing->finish(view->listing);
    }
    if (view->housekeeping_left_out) {
        write_styled(
            out, TRC_STYLE_QUIET,
            "(Runs of os_tick and TzCtrl events are cut to one; --last N lists them all.)");
        write_char(out, '\n');
    }
}

static void destroy(struct sink *sink)
{
    struct view *view = CONTAINER_OF(sink, struct view, sink);
    if (view->listing)
        view->listing->destroy(view->listing);
    free(view);
}

static struct view *open_view(struct invocation *invocation)
{
    struct trace *trace = invocation->trace;
    struct view *view = job_alloc(&invocation->job, 1, sizeof *view);
    if (!view)
        return NULL;
    *view = (struct view){{.consume = consume, .finish = finish, .destroy = destroy}, invocation};

    trace->needs = NEEDS_OF_SUMMARY;
    struct filter_options filter = filter_options_from(&invocation->job, &invocation->arguments);
    bool is_chosen = filter.has_last || filter.has_since || filter.kinds.count ||
                     filter.contexts.count || filter.objects.count || filter.grep;
    if (!filter.has_last)
        filter.last = filter.has_since ? UINT64_MAX : DEFAULT_LAST;
    filter.has_last = true;
    struct text_listing_options style = {.from_end = true};
    view->listing = filter_open(trace, &filter, text_listing_open(trace, &invocation->out, style));
    if (!is_chosen)
        view->listing =
            housekeeping_filter_open(trace, &view->housekeeping_left_out, view->listing);
    trace->sink = problem_lines_open(trace, &invocation->out, &view->sink);
    return job_ok(&invocation->job) ? view : NULL;
}

/* This comes before any output, so that leaving a pager does not lose the file. */
static bool save(struct view *view, const struct recorder_image *image)
{
    struct invocation *invocation = view->invocation;
    if (!invocation->arguments.operands.count)
        return true;
    view->saved_as = invocation->arguments.operands.items[0];
    view->saved_size = image->bytes.count;
    return save_bytes(&invocation->job, view->saved_as,
                      arguments_have(&invocation->arguments, "force"), image->bytes.items,
                      image->bytes.count);
}

static void read_dump(struct view *view, const char *path)
{
    struct invocation *invocation = view->invocation;
    struct snapshot snapshot = {0};
    struct recorder_image *image = &snapshot.image;
    if (!source_load_recorder(&invocation->job, path, image)) {
        job_fail(&invocation->job, TRC_NOT_FOUND,
                 "no recorder in %s: it is not yet initialised, or lies elsewhere, or the firmware "
                 "streams its trace",
                 path);
    } else if (save(view, image)) {
        recorder_image_decode(image, invocation->trace);
        snapshot.address = arguments_number(&invocation->arguments, "address", 0) + image->offset -
                           image->marker_at;
        if (arguments_have(&invocation->arguments, "address"))
            snapshot_describe(&snapshot, invocation->trace);
    }
    free(image->bytes.items);
}

static void read_target(struct view *view)
{
    if (arguments_have(&view->invocation->arguments, "reread"))
        target_distrust_last_snapshot(view->invocation);
    const struct snapshot *snapshot = target_take_snapshot(view->invocation);
    if (snapshot && save(view, &snapshot->image))
        target_decode(view->invocation);
}

static void run(struct invocation *invocation)
{
    const char *dump = arguments_text(&invocation->arguments, "from");
    if (invocation->arguments.operands.count > 1)
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "snapshot saves one FILE; put a name that has spaces in quotes");
    else if (!dump && !invocation->session->host.read_memory)
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "there is no target here; run this in `trc gdb`, or show a dump with --from DUMP");
    struct view *view = job_ok(&invocation->job) ? open_view(invocation) : NULL;
    if (!view)
        return;
    if (dump)
        read_dump(view, dump);
    else
        read_target(view);
    invocation_finish_sink(invocation);
}

const struct command snapshot_command = {
    .name = "snapshot",
    .operands = "[FILE]",
    .summary = "Show the last events in the halted target's recorder, and save it to FILE",
    .help =
        "Shows a summary, the last 20 events with their times counted back from the end, and\n"
        "any problem that they prove. Unless events are chosen with --last or a filter, a run of\n"
        "ticks and of wake-ups of the recorder's task, TzCtrl, takes one line. FILE gets the\n"
        "recorder's raw bytes, which every command reads, as does Tracealyzer.\n"
        "\n"
        "The recorder is found through RecorderDataPtr, else by its start marker in --range or\n"
        "in the program's writable sections. The target is never written to.\n",
    .options = {snapshot_options, force_option, filter_options, window_options, source_options},
    .run = run,
};
