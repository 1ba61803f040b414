/* trc etb: the last calls before a stop, from the target's on-chip trace buffer. */
#include <stdlib.h>

#include "command/command.h"
#include "command/etb/snapshot_saver.h"
#include "command/etb/trace_buffer.h"
#include "output/call_listing.h"

enum { MAX_SOURCES = 16, USUAL_LINES = 30, DEVICE_SIZE = 4096 };

static const struct option etb_options[] = {
    {"source", OPTION_NUMBER, "ADDRESS", "The PTM or ETM that wrote the trace; one for each core"},
    {"last", OPTION_NUMBER, "N", "The last N lines of each core (default 30; 0 for all)"},
    {"save", OPTION_PATH, "FOLDER", "Keep the trace and the code as a snapshot folder"},
    {"elf", OPTION_PATH, "FILE", "Read the code from this file, not from the target"},
    {"force", OPTION_FLAG, NULL, "Save into a folder that is not empty"},
    {0},
};

static bool device_at(struct invocation *invocation, const char *text, struct device *device)
{
    *device = (struct device){&invocation->job, invocation->trace->target};
    return (parse_number(text, &device->base) && device->base % DEVICE_SIZE == 0) ||
           job_fail(&invocation->job, TRC_BAD_USAGE,
                    "'%s' is not the address of a CoreSight device, such as 0xE0041000", text);
}

static size_t read_sources(struct invocation *invocation, struct source_config sources[MAX_SOURCES])
{
    struct job *job = &invocation->job;
    size_t count = 0;
    const char *const *addresses = arguments_all(job, &invocation->arguments, "source", &count);
    if (!count || count > MAX_SOURCES)
        job_fail(job, TRC_BAD_USAGE, "pass --source ADDRESS for each PTM or ETM, up to %d of them",
                 MAX_SOURCES);
    for (size_t i = 0; i < count && job_ok(job); i++) {
        struct device device;
        if (!device_at(invocation, addresses[i], &device) ||
            !device_read_source(&device, &invocation->trace->options, &sources[i]))
            break;
        sources[i].has_core = count > 1;
        sources[i].core = (unsigned)i;
        for (size_t k = 0; k < i; k++) {
            if (sources[k].trace_id == sources[i].trace_id)
                job_fail(job, TRC_BAD_INPUT, "the sources at %s and %s both have trace id %u",
                         addresses[k], addresses[i], sources[i].trace_id);
        }
    }
    return count;
}

static void describe(struct job *job, const struct buffer_contents *contents, bool is_saved)
{
    job_note(job, "read %zu of the %s's %zu bytes%s", contents->bytes.count, contents->kind,
             contents->capacity, contents->has_wrapped ? "; it has wrapped" : "");
    if (contents->has_wrapped && contents->was_restarted && !is_saved)
        job_note(job, "capturing goes on, so reading again gives only a part: --save keeps it all");
}

static void show_calls(struct invocation *invocation, const struct capture_plan *plan,
                       const struct bytes *bytes)
{
    struct trace *trace = invocation->trace;
    const struct arguments *arguments = &invocation->arguments;
    trace->sink = call_listing_open(
        trace, &invocation->out,
        (struct call_listing_options){arguments_have(arguments, "json"),
                                      arguments_number(arguments, "last", USUAL_LINES)});
    struct image image = {0};
    struct decoder *decoder =
        trace->sink && image_init(&image, trace) ? capture_open(trace, plan, &image) : NULL;
    if (decoder) {
        decoder->feed(decoder, bytes->items, bytes->count);
        decoder->finish(decoder);
        decoder->destroy(decoder);
        invocation_finish_sink(invocation);
    }
    image_free(&image);
}

static void run_etb(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    const struct arguments *arguments = &invocation->arguments;
    struct device buffer;
    if (arguments->operands.count != 1 || !invocation->session->host.write_register) {
        job_fail(job, TRC_BAD_USAGE, "in GDB, with a target: trc etb ADDRESS --source ADDRESS");
        return;
    }
    if (!device_at(invocation, arguments->operands.items[0], &buffer) ||
        !target_attach_host(buffer.target))
        return;

    struct source_config sources[MAX_SOURCES];
    struct capture_plan plan = {.sources = sources,
                                .source_count = read_sources(invocation, sources)};
    struct snapshot_saver saver = {invocation->trace, arguments_text(arguments, "save"),
                                   arguments_have(arguments, "force")};
    struct buffer_contents contents = {0};
    if (job_ok(job) && (!saver.folder || snapshot_saver_prepare(&saver)) &&
        trace_buffer_read(&buffer, &contents)) {
        plan.framing = contents.is_framed ? FRAMING_MEMORY : FRAMING_NONE;
        if (!contents.bytes.count)
            job_fail(job, TRC_BAD_INPUT,
                     "the %s is empty: enable it and its source, then let the target run",
                     contents.kind);
        else if (!contents.is_framed && plan.source_count > 1)
            job_fail(job, TRC_BAD_USAGE, "the formatter is off, so there can be only one --source");
        else
            describe(job, &contents, saver.folder);
    }
    if (job_ok(job) && saver.folder && snapshot_saver_save(&saver, &plan, &contents.bytes))
        job_note(job, "saved the snapshot %s", saver.folder);
    if (job_ok(job))
        show_calls(invocation, &plan, &contents.bytes);
    free(contents.bytes.items);
}

const struct command etb_command = {
    .name = "etb",
    .operands = "ADDRESS --source ADDRESS",
    .summary = "Show the last calls before the stop, from an on-chip trace buffer",
    .help = "ADDRESS is that of an ETB, or of a TMC as ETB or ETF, in the halted target. The "
            "buffer is\n"
            "flushed and read, and its registers are put back as they were. The source's settings\n"
            "are read from its registers; it must have been set up to trace before the run.\n",
    .place = COMMAND_NEEDS_TARGET,
    .options = {etb_options, json_option},
    .run = run_etb,
};
