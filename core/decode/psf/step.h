/*
 * Keeping in step with records. They have no sync mark and no checksum, so the evidence is that
 * each core numbers its records in turn, and that a known code comes with its usual length.
 */
#ifndef TRC_DECODE_PSF_STEP_H
#define TRC_DECODE_PSF_STEP_H

#include "decode/psf/plan.h"

enum {
    PSF_COUNTER_UNKNOWN = 1 << 16,
    PSF_RUN_RECORDS = 8,
    PSF_RUN_SIZE = PSF_RUN_RECORDS * PSF_MAX_RECORD_SIZE
};

/* With no header to go by: whether PSF_RUN_RECORDS records of some known kernel start here. */
bool psf_is_run_of_records(const uint8_t *bytes, size_t length, struct psf_words words);

struct psf_step {
    struct plans *plans;
    unsigned cores;
    unsigned count_mask;    /* the bits of a counter that count; any others give the core */
    unsigned sequence_mask; /* 0 when all cores share one count */
    uint32_t expected[PSF_MAX_CORES];
};

void psf_step_begin(struct psf_step *step, struct plans *plans, const struct psf_header *header);

static ALWAYS_INLINE unsigned psf_core_of(const struct psf_step *step, unsigned counter)
{
    return (counter & ~step->count_mask) >> 12;
}

/* Which of the counts this counter belongs to. */
static ALWAYS_INLINE unsigned psf_sequence_of(const struct psf_step *step, unsigned counter)
{
    return counter >> 12 & step->sequence_mask;
}

static ALWAYS_INLINE unsigned psf_counter_after(const struct psf_step *step, unsigned counter)
{
    return (counter & ~step->count_mask) | ((counter + 1) & step->count_mask);
}

/* Takes a record's counter, and returns how many records were lost before it. */
static ALWAYS_INLINE unsigned psf_step_count(struct psf_step *step, unsigned counter)
{
    uint32_t *expected = &step->expected[psf_sequence_of(step, counter)];
    unsigned lost = *expected == PSF_COUNTER_UNKNOWN ? 0 : (counter - *expected) & step->count_mask;
    *expected = psf_counter_after(step, counter);
    return lost;
}

/* What is known of the bytes after those at hand. */
enum psf_future { PSF_MORE_COMES, PSF_PAUSED, PSF_ENDED };

struct psf_view {
    const uint8_t *bytes;
    size_t length;
    enum psf_future future;
};

static inline struct psf_view psf_view_from(struct psf_view view, size_t at)
{
    return (struct psf_view){view.bytes + at, view.length - at, view.future};
}

/* Until the input pauses or ends, a verdict never depends on how many bytes are at hand. */
enum psf_verdict { PSF_NO, PSF_WAIT, PSF_YES };

enum psf_verdict psf_header_starts(struct psf_view view);

/*
 * Whether a record or a header starts where the record before it ended. `previous` is that record
 * if it has not been counted yet, else null.
 */
enum psf_verdict psf_step_continues(const struct psf_step *step, struct psf_view view,
                                    const uint8_t *previous);

/* Moves `*at` to the first place where a record or a header surely starts, or may yet. */
enum psf_verdict psf_step_find(const struct psf_step *step, struct psf_view view, size_t *at);

#endif
