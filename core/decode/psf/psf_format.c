/* TraceRecorder's stream format, from a file or a connection: recognising it, and one lane of it.
 */
#include <stdlib.h>

#include "base/scan.h"
#include "decode/psf/late_start.h"
#include "decode/psf/ring_layout.h"
#include "decode/psf/step.h"
#include "decode/psf/stream.h"

struct psf_decoder {
    struct decoder decoder;
    struct psf_stream *stream;
    uint64_t offset;
};

static bool holds_records(const uint8_t *head, size_t length)
{
    static const struct psf_words layouts[] = {{4, false}, {4, true}, {8, false}, {8, true}};
    for (size_t at = 0; at < MIN(length, PSF_MAX_RECORD_SIZE); at++) {
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            if (psf_is_run_of_records(head + at, length - at, layouts[i]))
                return true;
        }
    }
    return false;
}

/* As after the banner of a terminal program. */
static bool holds_header(const uint8_t *head, size_t length)
{
    struct psf_header header;
    for (size_t at = 0; at + PSF_MAGIC_SIZE <= length; at++) {
        if (psf_is_magic(head + at) &&
            psf_header_read(head + at, length - at, &header) == PSF_VALID)
            return true;
    }
    return false;
}

enum match psf_recognise(const uint8_t *head, size_t length)
{
    if (length < PSF_MAGIC_SIZE) {
        struct psf_view view = {head, length, PSF_MORE_COMES};
        return psf_header_starts(view) == PSF_WAIT ? MATCH_TOO_SHORT : MATCH_NO;
    }
    if (psf_is_magic(head))
        return MATCH_MAGIC;
    /* A RingBuffer holds a header and records too. */
    if (scan_for(head, length, ring_start_marker, RECORDER_MARKER_SIZE) < length)
        return MATCH_NO;
    return holds_header(head, length) || holds_records(head, length) ? MATCH_STRUCTURE : MATCH_NO;
}

static struct psf_decoder *psf_of(struct decoder *decoder)
{
    return CONTAINER_OF(decoder, struct psf_decoder, decoder);
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    struct psf_decoder *psf = psf_of(decoder);
    psf_stream_feed(psf->stream, 0, bytes, length, psf->offset);
    psf->offset += length;
}

static uint32_t feed_channel(struct decoder *decoder, unsigned channel, const uint8_t *bytes,
                             size_t length, uint64_t offset)
{
    psf_stream_feed(psf_of(decoder)->stream, channel, bytes, length, offset);
    return psf_stream_lanes(psf_of(decoder)->stream);
}

static void flush(struct decoder *decoder)
{
    psf_stream_flush(psf_of(decoder)->stream);
}

static void gap(struct decoder *decoder)
{
    psf_stream_gap(psf_of(decoder)->stream);
}

static void finish(struct decoder *decoder)
{
    struct psf_decoder *psf = psf_of(decoder);
    psf_stream_finish(psf->stream);
    /* Where channels were fed, those of all cores were there to be read. */
    if (psf->offset)
        psf_stream_report_missing_cores(psf->stream, 0);
}

static void destroy(struct decoder *decoder)
{
    psf_stream_free(psf_of(decoder)->stream);
    free(psf_of(decoder));
}

static struct decoder *open_decoder(struct trace *trace)
{
    struct psf_decoder *psf = job_alloc(trace->job, 1, sizeof *psf);
    if (!psf)
        return NULL;
    psf->decoder = (struct decoder){.feed = feed,
                                    .flush = flush,
                                    .gap = gap,
                                    .finish = finish,
                                    .destroy = destroy,
                                    .feed_channel = feed_channel};
    psf->stream = psf_stream_new(trace);
    if (psf->stream)
        return &psf->decoder;
    free(psf);
    return NULL;
}

const struct format psf_format = {
    .name = "psf",
    .recognise = psf_recognise,
    .open = open_decoder,
    .has_packets = true,
    .starts_late = psf_starts_late,
    .may_ride_itm = true,
    .itm_magic = 0x50534600,
};
