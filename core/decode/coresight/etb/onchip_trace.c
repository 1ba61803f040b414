#include "decode/onchip_trace.h"

#include <stdlib.h>

#include "base/parse.h"
#include "decode/coresight/etb/snapshot_saver.h"
#include "decode/coresight/etb/trace_buffer.h"

enum { MAX_SOURCES = 16, DEVICE_SIZE = 4096 };

static bool device_at(struct trace *trace, const char *text, struct device *device)
{
    *device = (struct device){trace->job, trace->target};
    return (parse_number(text, &device->base) && device->base % DEVICE_SIZE == 0) ||
           job_fail(trace->job, TRC_BAD_USAGE,
                    "'%s' is not the address of a CoreSight device, such as 0xE0041000", text);
}

static size_t read_sources(struct trace *trace, const struct onchip_request *request,
                           struct source_config sources[MAX_SOURCES])
{
    struct job *job = trace->job;
    size_t count = request->source_count;
    const char *const *addresses = request->sources;
    if (!count || count > MAX_SOURCES)
        job_fail(job, TRC_BAD_USAGE, "pass --source ADDRESS for each PTM or ETM, up to %d of them",
                 MAX_SOURCES);
    for (size_t i = 0; i < count && job_ok(job); i++) {
        struct device device;
        if (!device_at(trace, addresses[i], &device) ||
            !device_read_source(&device, &trace->options, &sources[i]))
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

static void decode(struct trace *trace, const struct capture_plan *plan, const struct bytes *bytes)
{
    struct image image = {0};
    struct decoder *decoder = image_init(&image, trace) ? capture_open(trace, plan, &image) : NULL;
    if (decoder) {
        decoder->feed(decoder, bytes->items, bytes->count);
        decoder->finish(decoder);
        decoder->destroy(decoder);
    }
    image_free(&image);
}

void onchip_trace_read(struct trace *trace, const struct onchip_request *request)
{
    struct job *job = trace->job;
    struct device buffer;
    if (!device_at(trace, request->buffer, &buffer))
        return;

    struct source_config sources[MAX_SOURCES];
    struct capture_plan plan = {.sources = sources,
                                .source_count = read_sources(trace, request, sources)};
    struct snapshot_saver saver = {trace, request->save_folder, request->may_replace};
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
        decode(trace, &plan, &contents.bytes);
    free(contents.bytes.items);
}
