/* A CoreSight snapshot as a SOURCE: its folder, or the snapshot.ini in it. */
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/parse.h"
#include "base/system.h"
#include "decode/coresight/snapshot/snapshot.h"
#include "decode/folder_format.h"
#include "decode/order/sorter.h"
#include "input/input.h"

enum { READ_SIZE = 64 * 1024, DSTREAM_BLOCK = 512, DSTREAM_PAYLOAD = 504 };

/* The path of the snapshot.ini, to free(), or null if the path names no snapshot. */
static char *find_index(struct job *job, const char *source)
{
    bool is_index = equal_ignoring_case(path_base_name(source), SNAPSHOT_INDEX_NAME);
    char *path = job_format(job, "%s%s%s", source, is_index || !*path_base_name(source) ? "" : "/",
                            is_index ? "" : SNAPSHOT_INDEX_NAME);
    if (path && *source && system_path_kind(path) == PATH_FILE)
        return path;
    free(path);
    return NULL;
}

static bool accepts(struct job *job, const char *const *paths, size_t count)
{
    char *path = count == 1 ? find_index(job, paths[0]) : NULL;
    bool found = path;
    free(path);
    return found;
}

static void feed_blocks(struct decoder *decoder, const uint8_t *bytes, size_t length,
                        uint64_t offset)
{
    for (size_t at = 0; at < length;) {
        size_t within = (size_t)((offset + at) % DSTREAM_BLOCK);
        size_t size = MIN(length - at, DSTREAM_BLOCK - within);
        if (within < DSTREAM_PAYLOAD)
            decoder->feed(decoder, bytes + at, MIN(size, DSTREAM_PAYLOAD - within));
        at += size;
    }
}

static void decode_buffer(struct coresight_snapshot *snapshot, const struct snapshot_buffer *buffer,
                          struct capture_totals *totals)
{
    struct job *job = snapshot->trace->job;
    if (!buffer->sources.count || !snapshot_has_file(snapshot, buffer->path))
        return;
    struct capture_plan plan = {buffer->framing, buffer->sources.items, buffer->sources.count,
                                .totals = totals};
    struct input *input = input_open(job, buffer->path, &(struct input_options){0});
    uint8_t *bytes = input ? job_alloc(job, 1, READ_SIZE) : NULL;
    struct decoder *decoder = bytes ? capture_open(snapshot->trace, &plan, &snapshot->image) : NULL;

    size_t length = READ_SIZE;
    for (uint64_t offset = 0;
         decoder && job_continue(job) && input->read(input, bytes, &length) == INPUT_BYTES;
         offset += length, length = READ_SIZE) {
        if (buffer->has_block_trailers)
            feed_blocks(decoder, bytes, length, offset);
        else
            decoder->feed(decoder, bytes, length);
        job_progress(job, offset + length, input->size);
    }
    if (decoder && job_ok(job))
        decoder->finish(decoder);
    if (decoder)
        decoder->destroy(decoder);
    free(bytes);
    input_close(input);
}

/* Fills in `trc info`, and returns how many PTMs and ETMs send timestamps. */
static size_t describe(struct coresight_snapshot *snapshot)
{
    struct trace *trace = snapshot->trace;
    enum protocol first = PROTOCOL_COUNT;
    size_t clocks = 0;
    for (size_t i = 0; i < snapshot->buffers.count; i++) {
        const struct snapshot_buffer *buffer = &snapshot->buffers.items[i];
        for (size_t k = 0; k < buffer->sources.count; k++) {
            const struct source_config *source = &buffer->sources.items[k];
            first = MIN(first, source->protocol);
            clocks += source->protocol != PROTOCOL_ITM && config_has_timestamps(source);
        }
    }
    if (first == PROTOCOL_COUNT) {
        job_fail(trace->job, TRC_BAD_INPUT, "the snapshot has no PTM, ETM or ITM%s in a buffer",
                 trace->options.has_trace_id ? " with that trace id" : "");
        return 0;
    }
    trace->info.format = protocols[first].format;
    trace->info.title = "CoreSight snapshot";
    trace->info.cores = snapshot->core_count;
    if (clocks && snapshot->frequency)
        trace_set_frequency(trace, snapshot->frequency);
    if (snapshot->missing_dump_count && !trace_needs(trace, NEED_PACKETS))
        job_warn(trace->job, "the snapshot lacks the memory dump %s", snapshot->missing_dump);
    return clocks;
}

static void read_snapshot(struct trace *trace, const char *const *paths, size_t count)
{
    (void)count;
    char *path = find_index(trace->job, paths[0]);
    struct coresight_snapshot snapshot = {0};
    struct sorter *sorter = NULL;
    if (path && snapshot_load(&snapshot, trace, path) && describe(&snapshot) > 1 &&
        !trace_needs(trace, NEED_PACKETS) && trace_needs(trace, NEED_ORDER))
        sorter = sorter_open(trace, SORTER_USUAL_LIMITS);

    struct capture_totals totals = {0};
    for (size_t i = 0; i < snapshot.buffers.count && job_ok(trace->job); i++)
        decode_buffer(&snapshot, &snapshot.buffers.items[i], &totals);
    capture_totals_diagnose(&totals, trace);
    if (sorter)
        sorter_release(sorter);
    sorter_close(sorter);
    snapshot_free(&snapshot);
    free(path);
}

const struct folder_format coresight_folder = {accepts, read_snapshot};
