/* Judging whether a record starts at some place, from the records that would follow it. */
#include "decode/psf/step.h"

enum {
    /* How many records are looked at to find the next of the same core. */
    MAX_RECORDS_AHEAD = 64,
    /* A loss of fewer records than this is itself a sign of being in step. */
    SMALL_LOSS = 256,
    ENOUGH_LINKS = 3
};

/* What speaks for a record, and against it. */
struct record_evidence {
    bool is_first;   /* of its core, so that any counter will do */
    bool is_near;    /* its counter is the expected one, or little beyond */
    bool is_outlier; /* the next counter goes on as if this one had not come between */
    unsigned links;  /* how many counters after it come in turn */
    bool is_last;    /* as far as can be seen, no record of its core follows but those in turn */
    bool is_cut;     /* the bytes end inside it */
    const uint8_t *next;
};

static bool some_kernel_has(const uint16_t *ids)
{
    for (const struct psf_kernel *const *kernel = psf_kernels; *kernel; kernel++) {
        unsigned fitting = 0;
        for (size_t i = 0; i < PSF_RUN_RECORDS; i++) {
            bool fits;
            kernel_rule(*kernel, PSF_NEWEST_VERSION, psf_id_code(ids[i]), psf_id_words(ids[i]),
                        &fits);
            fitting += fits && psf_id_words(ids[i]);
        }
        if (fitting > PSF_RUN_RECORDS / 2)
            return true;
    }
    return false;
}

bool psf_is_run_of_records(const uint8_t *bytes, size_t length, struct psf_words words)
{
    /* The top of a counter may be a core, or may be counting. */
    uint16_t ids[PSF_RUN_RECORDS], last[PSF_MAX_CORES] = {0};
    unsigned seen = 0, links = 0;
    size_t at = 0;
    for (size_t i = 0; i < PSF_RUN_RECORDS; i++) {
        if (at + PSF_RECORD_HEAD_SIZE > length)
            return false;
        unsigned counter = psf_record_counter(bytes + at, words), top = counter >> 12;
        links += (seen >> top & 1) && ((counter - last[top]) & 0xFFF) == 1;
        seen |= 1U << top;
        last[top] = (uint16_t)counter;
        ids[i] = (uint16_t)psf_record_id(bytes + at, words);
        at += psf_record_size(bytes + at, words);
    }
    return links >= PSF_RUN_RECORDS / 2 && some_kernel_has(ids);
}

void psf_step_begin(struct psf_step *step, struct plans *plans, const struct psf_header *header)
{
    *step = (struct psf_step){
        .plans = plans,
        .cores = header->cores,
        .count_mask = header->cores > 1 ? 0xFFF : 0xFFFF,
        .sequence_mask = header->cores > 1 && header->version >= 10 ? PSF_MAX_CORES - 1 : 0,
    };
    for (size_t i = 0; i < PSF_MAX_CORES; i++)
        step->expected[i] = PSF_COUNTER_UNKNOWN;
}

enum psf_verdict psf_header_starts(struct psf_view view)
{
    static const uint8_t magics[2][PSF_MAGIC_SIZE] = {{0, 'F', 'S', 'P'}, {'P', 'S', 'F', 0}};
    if (view.length >= PSF_MAGIC_SIZE && !psf_is_magic(view.bytes))
        return PSF_NO;
    size_t length = MIN(view.length, PSF_MAGIC_SIZE);
    if (memcmp(view.bytes, magics[0], length) != 0 && memcmp(view.bytes, magics[1], length) != 0)
        return PSF_NO;
    struct psf_header header;
    enum psf_reading reading = psf_header_read(view.bytes, view.length, &header);
    if (reading != PSF_INCOMPLETE)
        return reading == PSF_INVALID ? PSF_NO : PSF_YES;
    if (view.future != PSF_ENDED)
        return PSF_WAIT;
    return length == PSF_MAGIC_SIZE ? PSF_YES : PSF_NO;
}

static unsigned steps_between(const struct psf_step *step, uint32_t from, unsigned to)
{
    return (to - from) & step->count_mask;
}

static bool fits(const struct psf_step *step, const uint8_t *record)
{
    struct plans *plans = step->plans;
    unsigned id = psf_record_id(record, plans->words);
    return plan_of(plans, id)->fits;
}

/* Walks on from a record until enough counters have followed it, or one does not. */
static enum psf_verdict gather(const struct psf_step *step, struct psf_view view, uint32_t expected,
                               struct record_evidence *evidence)
{
    struct psf_words words = step->plans->words;
    unsigned last = psf_record_counter(view.bytes, words);
    size_t at = psf_record_size(view.bytes, words);
    evidence->is_cut = at > view.length;
    for (unsigned ahead = 0; ahead < MAX_RECORDS_AHEAD; ahead++) {
        if (at + PSF_RECORD_HEAD_SIZE > view.length) {
            evidence->is_last = !evidence->is_cut;
            return view.future == PSF_MORE_COMES ? PSF_WAIT : PSF_YES;
        }
        const uint8_t *record = view.bytes + at;
        unsigned counter = psf_record_counter(record, words);
        if (psf_is_magic(record))
            break;
        if (psf_core_of(step, counter) >= step->cores)
            return PSF_YES;
        evidence->next = ahead ? evidence->next : record;
        if (psf_sequence_of(step, counter) != psf_sequence_of(step, last)) {
            if (step->plans->kernel->name && !fits(step, record))
                return PSF_YES;
        } else if (steps_between(step, last, counter) != 1) {
            unsigned lost = steps_between(step, expected, counter);
            evidence->is_outlier = !evidence->is_first && !evidence->links && lost < SMALL_LOSS &&
                                   lost <= steps_between(step, expected, last);
            return PSF_YES;
        } else if (++evidence->links == ENOUGH_LINKS) {
            return PSF_YES;
        } else {
            last = counter;
        }
        at += psf_record_size(record, words);
    }
    evidence->is_last = true;
    return PSF_YES;
}

/* At the end of a record, little is needed: a stream that drops much has few counters in turn. */
static bool is_likely(const struct psf_step *step, struct psf_view view,
                      const struct record_evidence *evidence)
{
    bool is_possible = evidence->is_near || evidence->is_first;
    if (evidence->links >= 2 || (is_possible && (evidence->links || evidence->is_last)))
        return true;
    if (evidence->is_outlier || !fits(step, view.bytes))
        return false;
    return evidence->is_last || (evidence->next && fits(step, evidence->next)) ||
           (evidence->is_cut && is_possible && view.future == PSF_ENDED);
}

static bool is_sure(const struct psf_step *step, struct psf_view view,
                    const struct record_evidence *evidence)
{
    if (!evidence->links && !evidence->is_last)
        return false;
    bool is_fitting = fits(step, view.bytes);
    if (!is_fitting && step->plans->kernel->name)
        return evidence->is_near && evidence->links >= 2;
    unsigned signs = evidence->links + is_fitting + evidence->is_near +
                     (evidence->next && fits(step, evidence->next));
    return signs >= (evidence->links ? 3 : 2);
}

static uint32_t expected_counter(const struct psf_step *step, unsigned counter,
                                 const uint8_t *previous)
{
    unsigned sequence = psf_sequence_of(step, counter);
    if (previous) {
        unsigned before = psf_record_counter(previous, step->plans->words);
        if (psf_sequence_of(step, before) == sequence)
            return psf_counter_after(step, before);
    }
    return step->expected[sequence];
}

static enum psf_verdict judge(const struct psf_step *step, struct psf_view view,
                              const uint8_t *previous, bool at_boundary)
{
    enum psf_verdict header = psf_header_starts(view);
    if (header != PSF_NO)
        return header;
    if (view.length < PSF_RECORD_HEAD_SIZE)
        return view.future == PSF_ENDED ? PSF_NO : PSF_WAIT;
    unsigned counter = psf_record_counter(view.bytes, step->plans->words);
    if (psf_core_of(step, counter) >= step->cores)
        return PSF_NO;

    uint32_t expected = expected_counter(step, counter, previous);
    bool is_first = expected == PSF_COUNTER_UNKNOWN;
    unsigned lost = steps_between(step, expected, counter);
    if (at_boundary && !is_first && !lost)
        return PSF_YES;
    struct record_evidence evidence = {
        .is_first = is_first && psf_record_id(view.bytes, step->plans->words),
        .is_near = !is_first && lost < SMALL_LOSS,
    };
    if (gather(step, view, expected, &evidence) == PSF_WAIT)
        return PSF_WAIT;
    if (at_boundary ? is_likely(step, view, &evidence) : is_sure(step, view, &evidence))
        return PSF_YES;
    bool may_grow = evidence.is_last || evidence.is_cut;
    return view.future == PSF_PAUSED && may_grow ? PSF_WAIT : PSF_NO;
}

enum psf_verdict psf_step_continues(const struct psf_step *step, struct psf_view view,
                                    const uint8_t *previous)
{
    return judge(step, view, previous, true);
}

/* Damage that ends within an id leaves a record that is sound in all but its code. */
static bool has_doubtful_code(const struct psf_step *step, struct psf_view view)
{
    if (psf_is_magic(view.bytes))
        return false;
    unsigned counter = psf_record_counter(view.bytes, step->plans->words);
    uint32_t expected = step->expected[psf_sequence_of(step, counter)];
    return expected != PSF_COUNTER_UNKNOWN && (expected != counter || step->cores > 1) &&
           !plan_of(step->plans, psf_record_id(view.bytes, step->plans->words))->was_used &&
           psf_record_size(view.bytes, step->plans->words) + PSF_RECORD_HEAD_SIZE <= view.length;
}

enum psf_verdict psf_step_find(const struct psf_step *step, struct psf_view view, size_t *at)
{
    size_t first_doubt = view.length;
    for (; *at < view.length; ++*at) {
        enum psf_verdict verdict = judge(step, psf_view_from(view, *at), NULL, false);
        if (verdict == PSF_YES && has_doubtful_code(step, psf_view_from(view, *at)))
            *at += psf_record_size(view.bytes + *at, step->plans->words);
        if (verdict == PSF_YES || (verdict == PSF_WAIT && view.future != PSF_PAUSED))
            return verdict;
        if (verdict == PSF_WAIT)
            first_doubt = MIN(first_doubt, *at);
    }
    *at = first_doubt;
    return first_doubt < view.length ? PSF_WAIT : PSF_NO;
}
