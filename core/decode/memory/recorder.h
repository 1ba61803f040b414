/*
 * A recorder that keeps its trace in the target's memory. Its format gives one table of functions,
 * and with that it is found in a live target, a core file or a dump, and its dumps are joined.
 */
#ifndef TRC_DECODE_MEMORY_RECORDER_H
#define TRC_DECODE_MEMORY_RECORDER_H

#include "base/scan.h"
#include "decode/format.h"
#include "target/memory_copy.h"

#define RECORDER_MAX_SIZE (64 * MIB)

enum { SIGNATURE_MAX_SIZE = 16, MAX_SIGNATURES = 2 };

/* Where a recorder's structure lies around the signature that starts it. */
struct recorder_extent {
    size_t lead;  /* bytes of padding before the signature */
    size_t size;  /* from the signature on */
    size_t trail; /* bytes of padding after that */
};

enum measure {
    MEASURE_NO_RECORDER,
    MEASURE_NEEDS_MORE, /* call again with `size` bytes, which are all part of the recorder */
    MEASURE_TOO_LARGE,  /* it is sound so far, but claims more than RECORDER_MAX_SIZE */
    MEASURE_IN_PIECES,  /* the rest of it lies elsewhere, if anywhere: see assemble() */
    MEASURE_DONE
};

/* How far from its signature the other pieces of a recorder are looked for in a dump. */
#define RECORDER_PIECES_REACH MIB

/* The part of a dump around a signature. */
struct dump_window {
    const uint8_t *bytes;
    size_t length, signature_at;
    uint64_t address; /* of the bytes; if the dump does not say, as if it began at 0 */
};

/* A recorder's raw bytes, as a file of it holds them. Their owner frees `bytes.items`. */
struct recorder_image {
    const struct format *format; /* null when there is none */
    struct bytes bytes;
    struct recorder_extent extent;
    size_t marker_at; /* where the signature is in `bytes` */
    uint64_t offset;  /* and in the input */
};

enum snapshot_outcome {
    SNAPSHOT_READ,
    SNAPSHOT_UNREADABLE, /* also when the job has failed */
    SNAPSHOT_ZEROS,
    SNAPSHOT_NO_RECORDER,
    SNAPSHOT_BAD_SIZE
};

enum clue_state {
    CLUE_NONE,       /* the firmware has no symbol of this recorder */
    CLUE_UNREADABLE, /* the rest are of its pointer */
    CLUE_NULL,
    CLUE_WILD,
    CLUE_SET
};

/* What the firmware's symbols say of where a recorder is. */
struct recorder_clue {
    enum clue_state state;
    const char *symbol;
    const char *starter; /* the call that starts the recorder, such as "xTraceEnable()" */
    uint64_t symbol_address;
    uint64_t address;
    uint64_t length; /* for a recorder with no signature, which cannot be measured; else 0 */
};

/* Why there is no recorder to read, and the next step. That need not fail the job. */
struct absence {
    enum trc_status status;
    char reason[JOB_MESSAGE_SIZE];
};

PRINTF_LIKE(3)
void absence_explain(struct absence *absence, enum trc_status status, const char *format, ...);

/* What two dumps' bytes say beyond their events. */
struct continuation {
    bool is_new_run;
    bool has_log_buffer;   /* logs lie in a buffer of their own */
    bool lacks_timer_laps; /* a wrapped ring's times are known only modulo 2^32 */
    uint32_t clock_shift;  /* to add to the later dump's times, modulo 2^32 */

    /*
     * The bytes show where the earlier dump left off, so events need not be compared. decode() then
     * gives none for the trace's first `old_records`.
     */
    bool has_seam;
    bool has_gap; /* records were overwritten in between */
    size_t old_records;
    uint64_t seam_shift; /* to add to the later dump's times, modulo 2^64 */
};

/* Only decode() must be given. `bytes` begin at the signature. */
struct recorder {
    struct signature starts[MAX_SIGNATURES]; /* by which it is found where there are no symbols */
    struct signature end;                    /* its last bytes, if they are always the same */

    struct recorder_clue (*locate)(struct trace *trace);
    /* For one that does not lie in one piece. The image must be one that can be saved as a file. */
    enum snapshot_outcome (*gather)(struct trace *trace, const struct recorder_clue *clue,
                                    struct recorder_image *image);
    /* The same from a dump. False if the pieces are not there. */
    bool (*assemble)(struct job *job, const struct dump_window *dump, struct recorder_image *image);
    /* Where there is no clue: whether the firmware shows why, as when it only streams. */
    bool (*explain_absence)(struct target *target, struct absence *absence);

    enum measure (*measure)(const uint8_t *bytes, size_t length, struct recorder_extent *extent);
    /*
     * `length` is less than the measured size when a dump was cut short, which the caller reports.
     * `offset` is the signature's place in the input, for reports of damage.
     */
    void (*decode)(struct trace *trace, const uint8_t *bytes, size_t length, uint64_t offset);
    /* Both dumps have `size` bytes. `earlier` is null for the first of a run. */
    struct continuation (*continue_series)(const uint8_t *earlier, const uint8_t *later,
                                           size_t size);

    /* For reading only what has changed: how much of its start holds its tables; 0 if damaged. */
    size_t (*tables_size)(const uint8_t *bytes, size_t size);
    /*
     * The copy began as the bytes of `before`, and its tables have been fetched. Returns true if it
     * is now equal to the target's memory; if not, the caller fetches the rest.
     */
    bool (*fetch_changes)(struct memory_copy *copy, const struct recorder_image *before);
};

/* The clue that a pointer variable gives. */
struct recorder_clue recorder_follow_pointer(struct target *target, const char *symbol,
                                             const char *starter);

/* The format whose recorder starts at `bytes`, or null. */
const struct format *recorder_format_at(const uint8_t *bytes, size_t length);

/* The format that the user has named, if it has a recorder with no signature; else null. */
const struct format *recorder_format_if_bare(const struct trace *trace);

/* Whether these `size` bytes end as the recorder should. */
bool recorder_ends_well(const struct recorder *recorder, const uint8_t *bytes, size_t size);

/* Whether the image reaches to the recorder's end. */
bool recorder_image_is_whole(const struct recorder_image *image);

/* Decodes the image, and reports it if it is cut short or does not end as it should. */
void recorder_image_decode(const struct recorder_image *image, struct trace *trace);

/* Whether the signature that starts some recorder is anywhere in these bytes. */
bool recorder_signature_is_in(const uint8_t *bytes, size_t length);

#endif
