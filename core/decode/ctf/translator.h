/* Turning Zephyr's records into events. */
#ifndef TRC_DECODE_CTF_TRANSLATOR_H
#define TRC_DECODE_CTF_TRANSLATOR_H

#include "decode/ctf/clock.h"
#include "decode/ctf/objects.h"
#include "decode/running.h"

enum { CTF_MAX_CORES = 32 };

struct ctf_record {
    const struct ctf_plan *plan; /* null for no record */
    const uint8_t *bytes;        /* from its header on */
};

struct ctf_core {
    struct running running;
    /* The call that the thread has begun, until something shows it to be over. */
    trc_name blocked_in;
    bool is_unlocking;
};

struct ctf_translator {
    struct trace *trace;
    const struct ctf_schema *schema;
    struct ctf_clock clock;
    struct ctf_objects objects;
    trc_name interrupts[RUNNING_MAX_NESTING]; /* by depth, since no record says which one it is */
    trc_name status_key;
    struct ctf_core cores[CTF_MAX_CORES];
};

void ctf_translator_init(struct ctf_translator *translator, struct trace *trace,
                         const struct ctf_schema *schema);
void ctf_translator_free(struct ctf_translator *translator);

/* Some records mean one thing or another by the one that is `next`, which may be none. */
void ctf_translate(struct ctf_translator *translator, struct ctf_record record,
                   struct ctf_record next);

/* Records are missing here, so what runs is no longer known. */
void ctf_translator_forget(struct ctf_translator *translator);

#endif
