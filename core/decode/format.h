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

    /*
     * Optional, for a stream that may come on several channels, such as an ITM port for each core.
     * `offset` is the bytes' place in the input. Returns a bit for each channel that is its own.
     */
    uint32_t (*feed_channel)(struct decoder *decoder, unsigned channel, const uint8_t *bytes,
                             size_t length, uint64_t offset);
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

struct format {
    const char *name;

    /* For a stream. Without recognise() it is used only when --format names it. */
    enum match (*recognise)(const uint8_t *head, size_t length);
    struct decoder *(*open)(struct trace *trace); /* null when the job fails */
    bool has_packets;                             /* it can meet NEED_PACKETS */
    bool reads_metadata;                          /* --metadata is for it, and so chooses it */

    /*
     * Optional. Whether a recording starts in these bytes, which began like something else, such as
     * a boot log. `*searched` is how many have been ruled out, and spares a later call the work.
     */
    bool (*starts_late)(const uint8_t *bytes, size_t length, size_t *searched);
    /* It may be written to an ITM port. A port is taken for it by recognise(), or by this word. */
    bool may_ride_itm;
    uint32_t itm_magic; /* 0 for none */

    const struct recorder *recorder; /* for a trace that lies in memory; see memory/recorder.h */
};

/* Ends in null. */
extern const struct format *const formats[];

const struct format *format_named(const char *name);
const struct format *format_reading_metadata(void);

/* The stream format that is surest of these first bytes, or null. */
const struct format *format_detect(const uint8_t *head, size_t length, bool more_may_come,
                                   enum match *match);

/* The format that starts late in these bytes, or null. `*searched` begins at 0. */
const struct format *format_starting_late(const uint8_t *bytes, size_t length, size_t *searched);

#endif
