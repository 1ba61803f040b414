/* What the event codes of each kernel mean: a table a kernel, and a row a code. */
#ifndef TRC_DECODE_PSF_KERNEL_H
#define TRC_DECODE_PSF_KERNEL_H

#include "decode/trace_info.h"
#include "trc/event.h"

/* How a call went. ENTERED is written before anyone knows, so its kind gets the suffix "_enter". */
enum outcome_flag {
    OK = TRC_OK,
    BLOCKED = TRC_BLOCKED,
    FAILED = TRC_FAILED,
    RESULT_MASK = 3,
    IN_ISR = 4,
    ENTERED = 8
};

/* What a record does besides being an event. */
enum effect {
    NO_EFFECT,
    RUNS, /* its object now has the processor */
    CREATES,
    CREATES_EXTENSION,
    DELETES,
    NAMES,
    PRIORITISES,
    STARTS_TRACE,
    TOGGLES_INTERVAL,   /* a start or a stop, by its last word */
    MAY_LACK_SIZE,      /* from FreeRTOS 11.2 on, a failed allocation is traced with size 0 */
    FAILS_AT_ADDRESS_0, /* before release 4.3, a failed allocation has no code of its own */
    /* Zephyr; see zephyr_heap.h. */
    ASKS_FOR_MEMORY,
    ALLOCATES,
    RETURNS_MEMORY,
    RETURNS_SYSTEM_MEMORY,
    /* ThreadX; see threadx_calls.h. */
    ANNOUNCES,
    CONCLUDES,
    PREEMPTS,
    SUSPENDS,
    LEAVES_ISR,
    HAS_SWITCHED,
    /* These have no rows: they follow from a kernel's `first_log_code`, or from having no rule. */
    LOGS_TEXT,
    LOGS_HANDLE,
    LISTS_WORDS,
    RUNS_NUMBERED_ISR
};

/*
 * `fields` says what the words of a record are, in order:
 *
 *     task, queue, object...  the object acted on, by its class
 *     timeout, size...        an argument; fields.c has the type of each
 *     priority?               a word that may be missing
 *     -                       a word of no interest
 *     ...                     any number of those, where releases differ
 *     +recursive              no word, but an argument that is true
 *
 * Of several rows for one code, the first that fits the record's length applies.
 */
struct psf_rule {
    uint16_t code;
    const char *kind;
    unsigned outcome;
    const char *fields;
    enum effect effect;
};

enum { LOG_BY_HANDLE_MAX_VALUES = 4 };

struct psf_kernel {
    const char *name; /* null for a kernel that we do not know */
    unsigned platform;
    bool low_priority_number_wins, stack_in_words;
    unsigned blind_spots;
    enum idle_sign idle_sign;
    unsigned first_log_code;
    /* Each table ends in a row with no kind. */
    const struct psf_rule *rules;
    const struct psf_rule *rules_before_version_10; /* these come first there; may be null */
};

extern const struct psf_kernel psf_freertos, psf_zephyr, psf_threadx, psf_bare_metal;

/* Ends in null. */
extern const struct psf_kernel *const psf_kernels[];

/* Never null: an unknown platform has a kernel with no rules. */
const struct psf_kernel *kernel_of_platform(unsigned platform);

/* The rule for a record of this many words, or null. `fits` says if that length is usual for it. */
const struct psf_rule *kernel_rule(const struct psf_kernel *kernel, unsigned version, unsigned code,
                                   unsigned words, bool *fits);

#endif
