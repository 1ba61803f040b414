#include "decode/tracex/translator.h"

#include <stdlib.h>

#include "decode/idle_name.h"

/* A word that is not listed is an unsigned number. All bits set is a wait for ever, shown as -1. */
static const struct {
    const char *key;
    enum trc_arg_type type;
} word_types[] = {
    {"timeout", TRC_ARG_SIGNED},  {"priority", TRC_ARG_SIGNED}, {"old_priority", TRC_ARG_SIGNED},
    {"address", TRC_ARG_ADDRESS}, {"bits", TRC_ARG_ADDRESS},    {"buffer", TRC_ARG_ADDRESS},
    {"active", TRC_ARG_BOOL},     {"inherits", TRC_ARG_BOOL},
};

static bool is_object_word(const char *word)
{
    return word && word[0] == '@';
}

static void make_plan(struct trc_names *names, const struct tracex_rule *rule,
                      struct tracex_plan *plan)
{
    plan->kind = names_add_string(names, rule->kind);
    plan->flag = names_add_string(names, rule->flag);
    for (size_t i = 0; i < COUNT_OF(rule->words); i++) {
        if (!rule->words[i] || is_object_word(rule->words[i]))
            continue;
        plan->keys[i] = names_add_string(names, rule->words[i]);
        plan->types[i] = TRC_ARG_UNSIGNED;
        for (size_t known = 0; known < COUNT_OF(word_types); known++) {
            if (!strcmp(word_types[known].key, rule->words[i]))
                plan->types[i] = (uint8_t)word_types[known].type;
        }
    }
}

static void make_names(struct tracex_translator *translator)
{
    static const char *const word_keys[] = {"word0", "word1", "word2", "word3"};
    struct trc_names *names = &translator->trace->names;
    for (unsigned core = 0; core < translator->ring->cores; core++)
        translator->idle[core] = name_idling(names, core);
    translator->startup =
        names_give_role(names, names_add_string(names, "(startup)"), NAME_IS_STARTUP);
    translator->unmarked_isr = names_add_handle(names, "interrupt");
    for (size_t i = 0; i < COUNT_OF(word_keys); i++)
        translator->word_keys[i] = names_add_string(names, word_keys[i]);
    for (size_t id = 0; id < TRACEX_KERNEL_IDS; id++)
        make_plan(names, &tracex_rules[id], &translator->plans[id]);
}

struct trc_event *tracex_add_event(struct tracex_translator *translator, trc_name kind,
                                   trc_name object)
{
    struct trc_event *event = trace_add_event(translator->trace, TRC_FROM_RECORDER, kind);
    event_set_ticks(event, translator->clock.ticks);
    event_set_core(event, translator->record.core);
    event->context = translator->core->running.context;
    event->object = object;
    return event;
}

static uint64_t value_of(uint32_t word, enum trc_arg_type type)
{
    if (type == TRC_ARG_BOOL)
        return word != 0;
    return type == TRC_ARG_SIGNED && word == UINT32_MAX ? UINT64_MAX : word;
}

struct trc_event *tracex_add_planned_event(struct tracex_translator *translator,
                                           const struct tracex_record *record,
                                           enum trc_result result)
{
    const struct tracex_plan *plan = &translator->plans[record->id];
    trc_name object = is_object_word(tracex_rules[record->id].words[0])
                          ? tracex_object_at(&translator->objects, record->words[0])->name
                          : TRC_NO_NAME;
    struct trc_event *event = tracex_add_event(translator, plan->kind, object);
    event->result = (uint16_t)result;
    if (record->thread == TRACEX_IN_ISR)
        event->flags |= TRC_FROM_ISR;
    for (size_t i = 0; i < COUNT_OF(plan->keys); i++) {
        /* The kernel fills an address in afterwards, also in the record of a call that blocked. */
        if (plan->keys[i] && (plan->keys[i] != TRC_KEY_ADDRESS || result != TRC_BLOCKED))
            event_add(translator->trace, event, plan->keys[i], plan->types[i],
                      value_of(record->words[i], plan->types[i]));
    }
    if (plan->flag)
        event_add(translator->trace, event, plan->flag, TRC_ARG_BOOL, 1);
    return event;
}

/* The records of other libraries and of the user are four words, often led by an object. */
static void add_other_event(struct tracex_translator *translator)
{
    struct trace *trace = translator->trace;
    const struct tracex_record *record = &translator->record;
    const struct tracex_object *object = tracex_object_find(&translator->objects, record->words[0]);
    struct trc_event *event = tracex_add_event(
        translator, names_add_string(&trace->names, tracex_kind_of_range(record->id)),
        object && object->is_registered ? object->name : TRC_NO_NAME);
    event_add(trace, event, TRC_KEY_CODE, TRC_ARG_UNSIGNED, record->id);
    for (size_t i = 0; i < COUNT_OF(record->words); i++)
        event_add(trace, event, translator->word_keys[i], TRC_ARG_ADDRESS, record->words[i]);
}

static void translate_record(struct tracex_translator *translator)
{
    uint32_t id = translator->record.id;
    tracex_enter_record(translator);
    if (id == TRACEX_RESUME)
        tracex_resume(translator);
    else if (id == TRACEX_SUSPEND)
        tracex_suspend(translator);
    else if (id == TRACEX_ISR_ENTER)
        tracex_enter_isr(translator);
    else if (id < TRACEX_KERNEL_IDS && tracex_rules[id].kind)
        tracex_call(translator);
    else if (id != TRACEX_ISR_EXIT && id != TRACEX_RUNNING)
        add_other_event(translator);
    tracex_leave_record(translator);
}

static void skip_damage(struct tracex_translator *translator, uint64_t offset)
{
    memset(translator->cores, 0, sizeof translator->cores);
    translator->objects.gaps++;
    if (translator->index < translator->trace->old_records)
        return;
    struct trc_event *event =
        trace_add_damage(translator->trace, TRC_FROM_RECORDER,
                         offset + tracex_ring_offset(translator->ring, translator->index),
                         "the records are overwritten here; going on at the next sound one");
    if (translator->clock.has_begun)
        event_set_ticks(event, translator->clock.ticks);
}

static void translate_ring(struct tracex_translator *translator, uint64_t offset)
{
    struct trace *trace = translator->trace;
    const struct tracex_ring *ring = translator->ring;
    bool was_sound = true;
    for (size_t i = 0; i < ring->count && job_ok(trace->job); i++) {
        struct tracex_record record = tracex_ring_record(ring, i);
        bool is_sound = tracex_record_is_sound(&record), is_old = i < trace->old_records;
        translator->index = i;
        /* Old records are read as they were then, so that what follows fits on to their events. */
        translator->end = is_old ? MIN(trace->old_records, ring->count) : ring->count;
        if (is_sound) {
            tracex_clock_advance(&translator->clock, ring, &record);
            translator->record = record;
            translator->core = &translator->cores[record.core];
            translate_record(translator);
        } else if (was_sound) {
            skip_damage(translator, offset);
        }
        was_sound = is_sound;
        if (is_old)
            trace_drop_batch(trace);
    }
}

void tracex_translate(struct trace *trace, const struct tracex_ring *ring, size_t length,
                      uint64_t offset)
{
    struct tracex_translator *translator = job_alloc(trace->job, 1, sizeof *translator);
    if (!translator)
        return;
    translator->trace = trace;
    translator->ring = ring;
    make_names(translator);
    tracex_objects_open(&translator->objects, trace, ring, length);
    tracex_objects_describe(&translator->objects, false);
    translate_ring(translator, offset);
    tracex_objects_describe(&translator->objects, length >= ring->layout->size);
    tracex_objects_free(&translator->objects);
    id_map_free(&translator->isr_names);
    free(translator);
}
