/*
 * What a trace format provides. A file NAME_format.c defines `const struct format NAME_format`, and
 * the build lists it in `formats`.
 */
#ifndef TRC_DECODE_FORMAT_H
#define TRC_DECODE_FORMAT_H

#include "decode/trace.h"

/* A stream decoder. It is fed buffers cut anywhere, and keeps its own partial packet. */
struct decoder {
    void (*feed)(struct decoder *decoder, const uint8_t *bytes, size_t length);
    /* Optional. The source has gone silent: release what waits for later bytes. */
    void (*flush)(struct decoder *decoder);
    /* Optional. A live source trickles with no silence: release what is held only to be checked. */
    void (*hurry)(struct decoder *decoder);
    /* Optional. Bytes are missing here: release what is whole, drop the rest, and find step again.
     */
    void (*gap)(struct decoder *decoder);
    /* The input has ended. */
    void (*finish)(struct decoder *decoder);
    void (*destroy)(struct decoder *decoder);
};

/* How sure a format is of a stream's first bytes. The surest one decodes it. */
enum match {
    MATCH_NO,
    MATCH_LAST_RESORT, /* it can at least say what is wrong */
    MATCH_PLAUSIBLE,   /* it decodes cleanly, as other data might */
    MATCH_STRUCTURE,   /* its lengths and fields agree, record after record */
    MATCH_TOO_SHORT,   /* this may be the start of a magic number: wait for more */
    MATCH_MAGIC
};

/* A file shows this much of its start to recognise(); a live source may show a single byte. */
#define FORMAT_HEAD_SIZE (4 * KIB)

enum { RECORDER_MARKER_SIZE = 12 };
#define RECORDER_MAX_SIZE (64 * MIB)

/* Where a recorder's structure lies around its start marker. */
struct recorder_extent {
    size_t lead;  /* bytes of padding before the start marker */
    size_t size;  /* from the start marker to the end of the end marker */
    size_t trail; /* bytes of padding after that */
};

enum measure {
    MEASURE_NO_RECORDER,
    MEASURE_NEEDS_MORE, /* call again with `size` bytes, which are all part of the recorder */
    MEASURE_TOO_LARGE,  /* it is sound so far, but claims more than RECORDER_MAX_SIZE */
    MEASURE_DONE
};

struct format {
    const char *name;

    /* For a stream. Without recognise() it is used only when --format names it. */
    enum match (*recognise)(const uint8_t *head, size_t length);
    struct decoder *(*open)(struct trace *trace); /* null when the job fails */
    bool has_packets;                             /* it can meet NEED_PACKETS */

    /* For a recorder in memory. `bytes` begin at the start marker. */
    const uint8_t *start_marker, *end_marker;
    enum measure (*measure)(const uint8_t *bytes, size_t length, struct recorder_extent *extent);
    /*
     * `length` is less than the measured size when a dump was cut short, which the caller reports.
     * `offset` is the marker's place in the input, for reports of damage.
     */
    void (*decode)(struct trace *trace, const uint8_t *bytes, size_t length, uint64_t offset);
};

/* Ends in null. */
extern const struct format *const formats[];

const struct format *format_named(const char *name);

/* The stream format that is surest of these first bytes, or null. */
const struct format *format_detect(const uint8_t *head, size_t length, bool more_may_come,
                                   enum match *match);

#endif
