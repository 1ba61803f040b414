/* Rules, compiled when a record id is first met into what turning it into an event takes. */
#ifndef TRC_DECODE_PSF_PLAN_H
#define TRC_DECODE_PSF_PLAN_H

#include "decode/psf/header.h"
#include "decode/psf/kernels/kernel.h"
#include "decode/psf/record.h"
#include "decode/trace.h"

enum {
    /* Most records have this many arguments or fewer, so that many are read without a branch. */
    PLAN_USUAL_ARGS = 2,
    PLAN_MAX_ARGS = 6,
    PSF_MAX_EXTENSIONS = 64
};

/* The value is ((word & mask) ^ flip) + bias, which can extend a sign, negate, or be a constant. */
struct plan_arg {
    trc_name key;
    uint32_t type;
    uint64_t mask, flip, bias;
    size_t offset; /* of the word; 0 for none, since a record's head can always be read */
};

struct plan {
    struct trc_event event; /* all that is the same in each of its events */
    uint64_t object_mask;   /* 0 when it has no handle */
    size_t object_offset;
    uint32_t roles;        /* a bit for the object_class of its object */
    trc_name context_mask; /* all ones if its object becomes the context, else 0 */
    bool needs_more;       /* than its usual arguments and its object; see psf_complete_event() */
    bool fits;             /* the code is known, and has this many words */
    bool was_used;         /* for a record that was taken as sound */
    struct plan_arg args[PLAN_MAX_ARGS];

    uint16_t id;
    enum effect effect;
    size_t first_free_word; /* where its text starts */
    struct plan *older;
};

/* A range of codes that the firmware took for itself. */
struct psf_extension {
    trc_name name;
    unsigned first_code, codes;
};

struct plans {
    struct trace *trace;
    const struct psf_kernel *kernel;
    unsigned version;
    struct psf_words words;
    struct psf_extension extensions[PSF_MAX_EXTENSIONS];
    size_t extension_count;
    struct plan **by_id;
    struct plan *newest;
    struct arena memory;
    struct plan stand_in; /* for when there is no memory */
};

bool plans_init(struct plans *plans, struct trace *trace);
void plans_free(struct plans *plans);

/* These two may drop the plans made so far. */
void plans_follow_header(struct plans *plans, const struct psf_header *header);
void plans_add_extension(struct plans *plans, trc_name name, uint64_t first_code, uint64_t codes);

struct plan *plans_compile(struct plans *plans, unsigned id);

/* Never null. */
static ALWAYS_INLINE struct plan *plan_of(struct plans *plans, unsigned id)
{
    struct plan *plan = plans->by_id[id];
    return LIKELY(plan) ? plan : plans_compile(plans, id);
}

static ALWAYS_INLINE uint64_t plan_handle(const struct plan *plan, const uint8_t *record,
                                          struct psf_words words)
{
    return psf_load_word(record + plan->object_offset, words) & plan->object_mask;
}

static ALWAYS_INLINE struct trc_arg plan_arg_read(const struct plan_arg *arg, const uint8_t *record,
                                                  struct psf_words words)
{
    uint64_t word = psf_load_word(record + arg->offset, words);
    return (struct trc_arg){arg->key, arg->type, {((word & arg->mask) ^ arg->flip) + arg->bias}};
}

#endif
