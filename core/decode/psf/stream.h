/*
 * A PSF stream. Its bytes come on one lane, or on a lane for each core; ITM ports are such lanes.
 * They share one header, and their records are merged by time in bounded memory.
 */
#ifndef TRC_DECODE_PSF_STREAM_H
#define TRC_DECODE_PSF_STREAM_H

#include "decode/format.h"
#include "decode/psf/header.h"

enum { PSF_MAX_LANES = 32 };

/*
 * MATCH_MAGIC for a header, and MATCH_STRUCTURE for a run of records whose header was missed.
 * MATCH_TOO_SHORT is given only for a part of the magic number.
 */
enum match psf_recognise(const uint8_t *head, size_t length);

/* Null when the job fails. It fills in trace->info, format and title too, as it learns. */
struct psf_stream *psf_stream_new(struct trace *trace);
void psf_stream_free(struct psf_stream *stream);

/* `offset` is the place of the first byte in the input, for reports of damage. */
void psf_stream_feed(struct psf_stream *stream, unsigned lane, const uint8_t *bytes, size_t length,
                     uint64_t offset);

/*
 * The lanes that carry this stream, a bit each: those that were fed, and those that the header
 * gives to the other cores. It changes only in psf_stream_feed().
 */
uint32_t psf_stream_lanes(const struct psf_stream *stream);

/* Each lane is a whole file, so one may be fed far ahead of another. */
void psf_stream_keep_lanes_apart(struct psf_stream *stream);
/* 0 until the lane has given a record; then about the time of its latest. */
uint64_t psf_stream_reach(const struct psf_stream *stream, unsigned lane);
void psf_stream_end_lane(struct psf_stream *stream, unsigned lane);

/* After the end: names the cores whose own streams were not given, unless `silent` explains all. */
void psf_stream_report_missing_cores(struct psf_stream *stream, unsigned silent);

/* As the calls of a struct decoder, for all lanes. A gap is reported by whoever saw it. */
void psf_stream_flush(struct psf_stream *stream);
void psf_stream_gap(struct psf_stream *stream);
void psf_stream_finish(struct psf_stream *stream);

#endif
