/* A heap that grows, because one task goes on allocating what nobody frees; failed allocations. */
#include "analyze/rules/rule.h"

enum {
    LEAK_BLOCKS = 5,
    LEAK_TURNS = 3, /* times that the task was switched in between its oldest and its newest */
    LEAK_MS = 10,
    MANY_BLOCKS = 64, /* so many count also if the leak began late, or is of kernel objects */
    MANY_BLOCKS_MS = 1000,
    LAST_QUARTER = 8,
    ALL_QUARTERS = 15
};

/* A leak can go on only until the heap runs dry, so it is looked for up to each of these. */
enum horizon { TO_THE_END, TO_FIRST_FAILURE, TO_LAST_SHORTAGE, HORIZONS };

/* The blocks of one task that have not been freed. */
struct holding {
    const struct actor *task;
    uint64_t blocks, bytes;
    uint64_t plain;   /* those that are no kernel objects */
    uint64_t settled; /* those of them that are too old to be merely in use */
    struct heap_block oldest, newest;
    bool is_partial; /* there were too many blocks to follow */
    uint64_t ends[HORIZONS];
    unsigned quarters[HORIZONS]; /* with a birth, of the trace up to that end */
    unsigned own_quarters;       /* likewise, of the time since its oldest block */
};

struct failures {
    trc_name task;
    uint64_t count, size;
    struct mark first, last;
    uint64_t shortage_size, shortage_began; /* the last run of failures of one size */
};

struct heap_faults {
    struct rule rule;
    KEYED_OF(struct holding) leaks;     /* by the task's index */
    KEYED_OF(struct failures) failures; /* by its name */
    struct failures all_failures;
};

struct heap_census {
    KEYED_OF(struct holding) holdings;
};

static void count_failure(struct failures *failures, trc_name task, uint64_t size, struct mark mark)
{
    if (!failures->count++)
        *failures = (struct failures){task, 1, size, mark};
    if (size != failures->shortage_size)
        failures->shortage_began = mark.ticks;
    failures->shortage_size = size;
    failures->last = mark;
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct heap_faults *state = RULE_STATE(struct heap_faults, observer);
    const struct model *model = state->rule.model;
    /* A request for nothing gives null too. */
    if (event->kind != TRC_MALLOC || !malloc_failed(event) || !event_number(event, TRC_KEY_SIZE, 1))
        return;
    const struct actor *caller = model_caller(model, event);
    trc_name task = caller ? caller->id.name : event->context;
    struct failures *failures = KEYED_GET(model->job, &state->failures, task, RULE_MAX_RECORDS);
    if (!failures)
        return;
    uint64_t size = event_number(event, TRC_KEY_SIZE, 0);
    count_failure(failures, task, size, mark_of(event, model->now));
    count_failure(&state->all_failures, task, size, failures->last);
}

static void count_block(struct holding *holding, const struct heap_block *block)
{
    if (!holding->blocks || block->born < holding->oldest.born)
        holding->oldest = *block;
    if (!holding->blocks || block->born >= holding->newest.born)
        holding->newest = *block;
    holding->task = block->owner;
    holding->blocks++;
    holding->bytes += block->size;
}

static unsigned quarter_of(uint64_t time, uint64_t start, uint64_t end)
{
    if (time <= start || end <= start)
        return 1;
    return 1U << MIN(scale_exactly(time - start, 4, end - start), 3U);
}

static void date_block(const struct model *model, struct holding *holding,
                       const struct heap_block *block)
{
    if (block->for_kernel && holding->blocks < MANY_BLOCKS)
        return;
    const struct heap *heap = &model->heap;
    uint64_t usual = heap->paired_frees ? heap->paired_lifetimes / heap->paired_frees : 0;
    uint64_t age = model_elapsed(model, block->born);
    holding->plain++;
    holding->settled += age / 2 >= usual || age > model_elapsed(model, heap->since) / 4;
    uint64_t dry = holding->ends[TO_LAST_SHORTAGE];
    holding->own_quarters |= quarter_of(block->born, holding->oldest.born,
                                        dry >= holding->newest.born ? dry : model->now);
    for (size_t i = 0; i < HORIZONS; i++) {
        if (block->born <= holding->ends[i])
            holding->quarters[i] |= quarter_of(block->born, heap->since, holding->ends[i]);
    }
}

static bool keeps_growing(const struct holding *holding)
{
    for (size_t i = 0; i < HORIZONS; i++) {
        if (__builtin_popcount(holding->quarters[i]) >= 3 && (holding->quarters[i] & LAST_QUARTER))
            return true;
    }
    return false;
}

static bool is_leak(const struct model *model, const struct holding *holding)
{
    uint64_t span = holding->newest.born - holding->oldest.born;
    uint64_t age = model_elapsed(model, holding->oldest.born);
    /* A cache or a backlog lets old blocks go as new ones come. */
    if (holding->plain < LEAK_BLOCKS || holding->settled < LEAK_BLOCKS - 1 ||
        age - age / 4 <= holding->task->longest_lifetime ||
        model->heap.blocks.count < model->heap.unpaired_frees + LEAK_BLOCKS - 1)
        return false;
    if (holding->plain >= MANY_BLOCKS && holding->own_quarters == ALL_QUARTERS &&
        lasts_ms(model, span, MANY_BLOCKS_MS))
        return true;
    /* Setting up allocates much, but in one go. */
    return keeps_growing(holding) &&
           holding->newest.owner_run - holding->oldest.owner_run >= LEAK_TURNS &&
           (lasts_ms(model, span, LEAK_MS) || !model->trace->info.frequency);
}

static void take_census(struct heap_faults *state, struct heap_census *census)
{
    const struct model *model = state->rule.model;
    const struct heap_block *blocks = model->heap.blocks.items;
    for (size_t i = 0; i < model->heap.blocks.count; i++) {
        const struct actor *owner = blocks[i].owner;
        struct holding *holding =
            owner && !owner->is_startup
                ? KEYED_GET(model->job, &census->holdings, owner->id.index, RULE_MAX_RECORDS)
                : NULL;
        if (holding)
            count_block(holding, &blocks[i]);
    }
    for (size_t i = 0; i < census->holdings.keyed.count; i++) {
        struct holding *holding = &census->holdings.items[i];
        const struct failures *failures = KEYED_FIND(&state->failures, holding->task->id.name);
        if (!failures)
            failures = &state->all_failures;
        holding->is_partial = model->heap.blocks.count == HEAP_MAX_BLOCKS;
        holding->ends[TO_THE_END] = model->now;
        holding->ends[TO_FIRST_FAILURE] = failures->first.ticks;
        holding->ends[TO_LAST_SHORTAGE] = failures->shortage_began;
    }
    for (size_t i = 0; i < model->heap.blocks.count; i++) {
        struct holding *holding =
            blocks[i].owner ? KEYED_FIND(&census->holdings, blocks[i].owner->id.index) : NULL;
        if (holding)
            date_block(model, holding, &blocks[i]);
    }
}

static bool ends_in_failure(const struct heap_faults *state, const struct holding *leak)
{
    return state->all_failures.count && state->all_failures.last.ticks >= leak->oldest.born;
}

static bool is_proved(const struct heap_faults *state, const struct holding *leak)
{
    return leak->is_partial || ends_in_failure(state, leak) ||
           lasts_ms(state->rule.model, leak->newest.born - leak->oldest.born, PROOF_MS);
}

static void find_leaks(struct heap_faults *state)
{
    const struct model *model = state->rule.model;
    struct heap_census census = {0};
    take_census(state, &census);
    for (size_t i = 0; i < census.holdings.keyed.count; i++) {
        const struct holding *holding = &census.holdings.items[i];
        /* What is only suspected before a gap is left to the rule that compares stretches. */
        struct holding *worst =
            is_leak(model, holding) && (model_run_ends(model) || is_proved(state, holding))
                ? KEYED_GET(model->job, &state->leaks, holding->task->id.index, RULE_MAX_RECORDS)
                : NULL;
        if (worst && holding->blocks > worst->blocks)
            *worst = *holding;
    }
    KEYED_FREE(&census.holdings);
}

static struct finding *report_leak(const struct heap_faults *state, const struct holding *leak)
{
    const struct rule *rule = &state->rule;
    trc_name task = leak->task->id.name;
    struct finding *finding =
        findings_add(rule->findings, FINDING_HEAP_LEAK, is_proved(state, leak) ? PROBLEM : SUSPECT);
    finding_place(finding, "since", leak->oldest.born, leak->newest.born);
    finding_say(finding,
                "%s allocated %" PRIu64 " blocks over %s that were not freed, %" PRIu64
                " bytes in all; the oldest is %" PRIu64 " bytes at 0x%08" PRIx64,
                label_of(rule, task), leak->blocks,
                span_of(rule, leak->newest.born - leak->oldest.born).text, leak->bytes,
                leak->oldest.size, leak->oldest.address);
    if (leak->is_partial)
        finding_say(finding, "; later blocks were too many to follow");
    finding_add_task(finding, task);
    finding_add_number(finding, "blocks", leak->blocks);
    finding_add_number(finding, "bytes", leak->bytes);
    finding_add_number(finding, "address", leak->oldest.address);
    finding_prove(finding, (struct mark){leak->oldest.born, TRC_MALLOC, task, .result = TRC_OK});
    finding_prove(finding, (struct mark){leak->newest.born, TRC_MALLOC, task, .result = TRC_OK});
    finding_settle_by(finding, "A cache that is warming up looks the same." SETTLED_BY_TIME);
    return finding;
}

static void report_failures(const struct rule *rule, const struct failures *failures,
                            struct finding *leak)
{
    struct finding *finding = findings_add(rule->findings, FINDING_MALLOC_FAILED, PROBLEM);
    if (leak && failures->last.ticks >= leak->start)
        finding_follows(finding, leak);
    finding_place(finding, "at", failures->first.ticks, failures->last.ticks);
    if (failures->task)
        finding_say(finding, "%s asked for", label_of(rule, failures->task));
    else
        finding_say(finding, "code that the trace does not name asked for");
    if (failures->size)
        finding_say(finding, " %" PRIu64 " bytes and got none", failures->size);
    else
        finding_say(finding, " memory and got none");
    if (failures->count > 1)
        finding_say(finding, "; this is the first of %" PRIu64 " failures", failures->count);
    finding_add_task(finding, failures->task);
    finding_add_number(finding, "count", failures->count);
    if (failures->size)
        finding_add_number(finding, "size", failures->size);
    finding_prove(finding, failures->first);
    finding_prove(finding, failures->last);
}

static void forgetting_heap(struct observer *observer)
{
    struct heap_faults *state = RULE_STATE(struct heap_faults, observer);
    const struct model *model = state->rule.model;
    if (model->source == TRC_FROM_RECORDER)
        find_leaks(state);
    if (!model_run_ends(model))
        return;
    struct finding *largest = NULL;
    uint64_t most_bytes = 0;
    for (size_t i = 0; i < state->leaks.keyed.count; i++) {
        struct finding *finding = report_leak(state, &state->leaks.items[i]);
        if (state->leaks.items[i].bytes >= most_bytes) {
            most_bytes = state->leaks.items[i].bytes;
            largest = finding;
        }
    }
    for (size_t i = 0; i < state->failures.keyed.count; i++)
        report_failures(&state->rule, &state->failures.items[i], largest);
    KEYED_CLEAR(&state->leaks);
    KEYED_CLEAR(&state->failures);
    state->all_failures = (struct failures){0};
}

static void release(struct rule *rule)
{
    struct heap_faults *state = RULE_STATE(struct heap_faults, rule);
    KEYED_FREE(&state->leaks);
    KEYED_FREE(&state->failures);
}

const struct rule_type heap_rule = {
    sizeof(struct heap_faults),
    {.forgetting_heap = forgetting_heap, .event = see_event},
    .release = release,
};
