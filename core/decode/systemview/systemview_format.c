/* SEGGER SystemView as a stream: the bytes of its RTT channel, or a .SVDat file. */
#include <inttypes.h>
#include <stdlib.h>

#include "decode/order/sorter.h"
#include "decode/systemview/ring.h"
#include "decode/systemview/step.h"
#include "decode/systemview/stream.h"
#include "decode/systemview/svdat.h"

struct systemview_decoder {
    struct decoder decoder;
    struct trace *trace;
    struct framer file; /* takes the header off, and parts the cores */
    bool has_read_header;
    struct svdat_header header;
    unsigned cores_begun;
    struct sorter *sorter; /* while several cores are being merged */
    struct systemview_stream stream;
};

static struct systemview_decoder *systemview_of(struct decoder *decoder)
{
    return CONTAINER_OF(decoder, struct systemview_decoder, decoder);
}

static bool read_header(struct systemview_decoder *self, const uint8_t *bytes, size_t length)
{
    struct trace *trace = self->trace;
    if (!svdat_read_header(trace, bytes, length, self->file.at_end, &self->header))
        return false;
    self->has_read_header = true;
    self->stream.framer.offset = self->header.size;
    trace->info.cores = MAX(self->header.cores, 1);
    if (self->header.cores < 2 || trace_needs(trace, NEED_PACKETS))
        return true;
    self->sorter = sorter_open(trace, SORTER_USUAL_LIMITS);
    return self->sorter;
}

/* Where the next core's stream starts in the file. */
static uint64_t next_core_offset(const struct systemview_decoder *self)
{
    const struct svdat_header *header = &self->header;
    return header->cores > 1 && self->cores_begun < header->cores
               ? header->size + header->offsets[self->cores_begun]
               : UINT64_MAX;
}

static uint64_t read_file(struct framer *file, const uint8_t *bytes, size_t length)
{
    struct systemview_decoder *self = CONTAINER_OF(file, struct systemview_decoder, file);
    if (!self->has_read_header) {
        if (!read_header(self, bytes, length))
            return 0;
        if (self->header.size)
            return self->header.size;
    }
    while (next_core_offset(self) <= file->offset)
        systemview_stream_begin_core(&self->stream, self->cores_begun++, file->offset);
    length = (size_t)MIN(length, next_core_offset(self) - file->offset);
    systemview_stream_feed(&self->stream, bytes, length);
    return length;
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    framer_feed(&systemview_of(decoder)->file, bytes, length);
}

static void hurry(struct decoder *decoder)
{
    struct systemview_decoder *self = systemview_of(decoder);
    if (self->trace->is_endless)
        systemview_stream_hurry(&self->stream);
}

static void flush(struct decoder *decoder)
{
    systemview_stream_flush(&systemview_of(decoder)->stream);
}

static void gap(struct decoder *decoder)
{
    systemview_stream_gap(&systemview_of(decoder)->stream);
}

static void finish(struct decoder *decoder)
{
    struct systemview_decoder *self = systemview_of(decoder);
    struct trace *trace = self->trace;
    framer_end(&self->file);
    systemview_stream_finish(&self->stream);
    if (next_core_offset(self) != UINT64_MAX && next_core_offset(self) > self->file.offset) {
        trace->info.lacks_cores = true;
        trace_add_damage(trace, TRC_FROM_INPUT, self->file.offset,
                         "the file ends before the stream of core %u", self->cores_begun);
    }
    if (self->sorter)
        sorter_release(self->sorter);
    if (!self->stream.decoded && self->stream.skipped)
        job_fail(trace->job, TRC_BAD_INPUT,
                 "found no SystemView packets in %" PRIu64 " bytes; check that they are those of "
                 "the RTT channel named SysView",
                 self->stream.skipped);
}

static void destroy(struct decoder *decoder)
{
    struct systemview_decoder *self = systemview_of(decoder);
    sorter_close(self->sorter);
    systemview_stream_free(&self->stream);
    framer_free(&self->file);
    free(self);
}

static struct decoder *open_decoder(struct trace *trace)
{
    struct systemview_decoder *self = job_alloc(trace->job, 1, sizeof *self);
    if (!self)
        return NULL;
    self->decoder = (struct decoder){.feed = feed,
                                     .hurry = hurry,
                                     .flush = flush,
                                     .gap = gap,
                                     .finish = finish,
                                     .destroy = destroy};
    self->trace = trace;
    trace->info.title = "SEGGER SystemView";
    framer_init(&self->file, trace->job, read_file);
    systemview_stream_init(&self->stream, trace);
    return &self->decoder;
}

static enum match recognise(const uint8_t *head, size_t length)
{
    enum match file = svdat_recognise(head, length);
    if (file != MATCH_NO || !length)
        return file;
    if (systemview_start_at(head, length) == SYSTEMVIEW_CUT)
        return MATCH_TOO_SHORT;
    /* A start is no magic number: a dump of RAM may begin with the buffer. */
    return systemview_find_start(head, length) < length ||
                   systemview_is_run_of_packets(head, length)
               ? MATCH_STRUCTURE
               : MATCH_NO;
}

static bool starts_late(const uint8_t *bytes, size_t length, size_t *searched)
{
    enum { LONGEST_START = 256 };
    size_t from = *searched, left = length - from;
    *searched = MAX(from, length - MIN(length, LONGEST_START));
    return left && systemview_find_start(bytes + from, left) < left;
}

const struct format systemview_format = {.name = "systemview",
                                         .recognise = recognise,
                                         .open = open_decoder,
                                         .has_packets = true,
                                         .starts_late = starts_late,
                                         .may_ride_itm = true,
                                         .recorder = &systemview_recorder};
