/* What Zephyr's records mean. Their ids and sizes move between releases, so rules go by name. */
#ifndef TRC_DECODE_CTF_RULES_H
#define TRC_DECODE_CTF_RULES_H

#include "base/common.h"

/* Where a call's result comes from. */
enum ctf_outcome {
    CTF_NO_RESULT,
    CTF_SUCCEEDS,
    CTF_BLOCKS,
    CTF_OK_IF_ZERO,   /* `ret` is an error code */
    CTF_OK_IF_NONZERO /* `ret` is a pointer, or the bits that were matched */
};

enum ctf_effect {
    CTF_NO_EFFECT,
    CTF_IGNORED, /* the half of a call or a switch that says nothing more than its other half */
    CTF_SWITCHES_IN,
    CTF_ENTERS_ISR,
    CTF_LEAVES_ISR,
    CTF_IDLES,
    CTF_READIES,
    CTF_PENDS,
    CTF_SLEEPS,
    CTF_SETS_PRIORITY,
    CTF_UNLOCKS,
    CTF_HAS_UNLOCKED,
    CTF_LOGS
};

struct ctf_rule {
    const char *record;
    const char *kind;
    enum ctf_outcome outcome;
    enum ctf_effect effect;
    const char *flag;          /* an argument that is true */
    const char *superseded_by; /* a record that says the same better, if the metadata has it */
};

/* Ends in a row with no record. One with no row is an event of its own name, with its fields. */
extern const struct ctf_rule ctf_rules[];

#endif
