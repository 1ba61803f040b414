/* The names in events of instruction trace that are not in the shared vocabulary. */
#ifndef TRC_DECODE_FLOW_WORDS_H
#define TRC_DECODE_FLOW_WORDS_H

#include "base/names.h"

enum word {
    /* Kinds. The first two are keys as well. */
    WORD_BRANCH,
    WORD_EXCEPTION,
    WORD_EXCEPTION_END,
    WORD_HALT,
    WORD_TRACE_ON,
    WORD_TRIGGER,
    WORD_IMAGE_GAP,
    WORD_UNSYNCED,

    /* Keys. */
    WORD_ADDRESS_BITS,
    WORD_PARTIAL_ADDRESS,
    WORD_RETURN_ADDRESS,
    WORD_ISA,
    WORD_NON_SECURE,
    WORD_HYP,
    WORD_LEVEL,
    WORD_REASON,
    WORD_ATOMS,
    WORD_EXCEPTION_NAME,
    WORD_CONTEXT_ID,
    WORD_VMID,
    WORD_TIMESTAMP,
    WORD_TIMESTAMP_BITS,
    WORD_GRAY_CODE,
    WORD_CYCLES,

    /* The taken branch that ends a range. */
    WORD_CALL,
    WORD_RETURN,
    WORD_EXCEPTION_RETURN,
    WORD_DIRECT,
    WORD_INDIRECT,

    /* In the order of enum sync_reason. */
    WORD_PERIODIC,
    WORD_ENABLED,
    WORD_OVERFLOW,
    WORD_DEBUG_EXIT,

    /* In the order of enum isa. */
    WORD_ARM,
    WORD_THUMB,
    WORD_A64,
    WORD_THUMB_EE,
    WORD_JAZELLE,
    WORD_CUSTOM,

    WORD_COUNT
};

void words_add(struct trc_names *names, trc_name words[WORD_COUNT]);

#endif
