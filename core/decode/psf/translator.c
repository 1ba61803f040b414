/* What headers and the less common records do to names, contexts and trace->info. */
#include "decode/psf/translator.h"

#include "decode/psf/logs.h"
#include "decode/psf/threadx_calls.h"
#include "decode/psf/timeline.h"
#include "decode/psf/zephyr_heap.h"
#include "decode/tracerecorder/advice.h"
#include "decode/tracerecorder/heap.h"

enum { HEAP_USED, HEAP_PEAK, HEAP_SIZE };
enum { EXTENSION_FIRST_CODE = 1, EXTENSION_CODES };

bool psf_translator_init(struct psf_translator *translator, struct trace *trace)
{
    *translator = (struct psf_translator){.trace = trace};
    return plans_init(&translator->plans, trace) && psf_objects_init(&translator->objects, trace);
}

void psf_translator_free(struct psf_translator *translator)
{
    plans_free(&translator->plans);
    id_map_free(&translator->open_allocations);
    psf_objects_free(&translator->objects);
}

static void describe_clock(struct trace *trace, const struct psf_timer *timer)
{
    struct psf_clock clock = psf_clock_of(timer);
    /* A port with no kernel gives a rate of 1. */
    bool has_kernel = timer->os_tick_rate > 1;
    trace_state_clock(trace, &(struct clock_facts){has_kernel ? timer->os_tick_rate : 0, clock.lap,
                                                   has_kernel && clock.counts_os_ticks,
                                                   &tracerecorder_clock_advice});
    if (has_kernel)
        trace_set_fact(trace, "os_tick_rate", TRC_ARG_UNSIGNED, timer->os_tick_rate);
}

static void describe_header(struct trace *trace, const struct psf_header *header,
                            const struct psf_kernel *kernel)
{
    struct trace_info *info = &trace->info;
    info->version = header->version;
    info->has_byte_order = true;
    info->big_endian = header->big_endian;
    info->word_bits = header->word_size * 8;
    info->cores = MAX(info->cores, header->cores);
    info->low_priority_number_wins = kernel->low_priority_number_wins;
    info->stack_in_words = kernel->stack_in_words;
    info->blind_spots = kernel->blind_spots;
    info->idle_sign = kernel->idle_sign;
    info->setup_advice =
        header->version < 10 ? &tracerecorder_old_stream_advice : &tracerecorder_setup_advice;
    info->has_heap = false;
    if (kernel->name)
        info->kernel = names_add_string(&trace->names, kernel->name);
    else
        trace_set_fact(trace, "kernel_id", TRC_ARG_ADDRESS, header->platform);
    describe_clock(trace, &header->timer);
}

static void take_entry(struct psf_translator *translator, const struct psf_header *header,
                       const struct psf_entry *entry)
{
    struct trace_info *info = &translator->trace->info;
    struct psf_object *object = psf_object_at(&translator->objects, entry->address);
    /* Of two entries for one address, the recorder keeps the first up to date. */
    if (psf_object_is_named(&translator->objects, object))
        return;
    psf_object_name(&translator->objects, object, entry->text, header->entry_text_size);
    /* Where 0 is the top priority, it is also what a thread older than the recorder is given. */
    object->has_priority =
        header->entry_states > 0 && (entry->states[0] || !info->low_priority_number_wins);
    object->priority = sign_extend(entry->states[0], header->word_size * 8);

    if (entry->options & (PSF_ENTRY_STATE_MACHINE | PSF_ENTRY_INTERVAL | PSF_ENTRY_COUNTER))
        object->roles |= 1U << OBJECT_OTHER;
    if (entry->options & PSF_ENTRY_EXTENSION)
        plans_add_extension(&translator->plans, object->name, entry->states[EXTENSION_FIRST_CODE],
                            entry->states[EXTENSION_CODES]);
    if (entry->options & PSF_ENTRY_IDLE_NAME)
        info->idle_name = object->name;
    if ((entry->options & PSF_ENTRY_HEAP) && info->is_snapshot)
        tracerecorder_add_heap(translator->trace, entry->states[HEAP_USED],
                               entry->states[HEAP_PEAK], entry->states[HEAP_SIZE], info->word_bits);
}

void psf_translator_begin(struct psf_translator *translator, const struct psf_header *header,
                          const uint8_t *bytes, size_t entry_count)
{
    memset(translator->cores, 0, sizeof translator->cores);
    translator->core_count = header->cores;
    plans_follow_header(&translator->plans, header);
    describe_header(translator->trace, header, translator->plans.kernel);
    psf_objects_clear(&translator->objects);
    id_map_clear(&translator->open_allocations);
    size_t used = 0;
    for (size_t i = 0; i < entry_count; i++) {
        struct psf_entry entry = psf_entry_read(header, bytes, i);
        if (entry.address)
            take_entry(translator, header, &entry);
        used += entry.address != 0;
    }
    /* A stream has only the slots that are in use. */
    struct trace_info *info = &translator->trace->info;
    if (info->is_snapshot && used && used == header->entry_count)
        info->setup_faults |= 1U << SETUP_TABLE_FULL;
}

NEVER_INLINE void psf_commit_events(struct psf_translator *translator, struct trc_event *event,
                                    struct trc_arg *args)
{
    translator->trace->next_event = event;
    translator->trace->next_arg = args;
}

void psf_translate_loss(struct psf_translator *translator, const struct timed_record *record)
{
    struct trc_event *event =
        trace_add_loss(translator->trace, TRC_FROM_RECORDER, record->lost_before, NULL);
    event_set_ticks(event, record->ticks);
    event_set_core(event, record->core);
    translator->cores[record->core] = (struct psf_core){0};
    psf_objects_lose_track(&translator->objects);
    id_map_clear(&translator->open_allocations);
}

struct trc_event *psf_translate_timed(struct psf_translator *translator,
                                      const struct timed_record *record)
{
    if (record->lost_before)
        psf_translate_loss(translator, record);
    struct psf_batch_cursor cursor = psf_batch_cursor_load(translator, record->core);
    psf_translate(translator, &cursor, record->bytes, record->ticks, translator->plans.words);
    psf_batch_cursor_store(translator, &cursor);
    return cursor.event - 1;
}

static void complete_args(struct psf_translator *translator, const struct plan *plan,
                          const uint8_t *record)
{
    struct trc_arg *args = translator->trace->next_arg - plan->event.arg_count;
    for (size_t i = 0; i < plan->event.arg_count; i++) {
        args[i] = plan_arg_read(&plan->args[i], record, translator->plans.words);
        if (args[i].type != TRC_ARG_NAME)
            continue;
        args[i].value.number = psf_object_at(&translator->objects, args[i].value.number)->name;
        if (!args[i].value.number)
            args[i].type = TRC_ARG_NULL;
    }
}

static void note_priority(struct psf_object *object, const struct trc_event *event)
{
    const struct trc_arg *priority = event_arg(event, TRC_KEY_PRIORITY);
    if (priority) {
        object->has_priority = true;
        object->priority = priority->value.integer;
    }
}

/* Since version 10 the words are the running task of each core; before, the second is. */
static void start_trace(struct psf_translator *translator, const uint8_t *record,
                        struct trc_event *event)
{
    bool is_old = translator->plans.version < 10;
    for (unsigned core = 0; core < translator->core_count; core++) {
        if (is_old && core != event->core)
            continue;
        uint64_t task = psf_record_word(record, is_old ? 1 : core, translator->plans.words);
        /* Before the first tick, old releases give the task that the scheduler would start with. */
        if (translator->plans.version < 6 && !psf_record_word(record, 0, translator->plans.words))
            task = PSF_STARTUP_HANDLE;
        translator->cores[core].context =
            psf_object_use(&translator->objects, task, 1U << OBJECT_TASK);
    }
    event->context = translator->cores[event->core].context;
}

static void list_words(struct psf_translator *translator, const struct plan *plan,
                       const uint8_t *record, struct trc_event *event)
{
    static const char *const keys[PSF_MAX_WORDS] = {
        "word0", "word1", "word2",  "word3",  "word4",  "word5",  "word6",  "word7",
        "word8", "word9", "word10", "word11", "word12", "word13", "word14",
    };
    struct trace *trace = translator->trace;
    event->object = plan->event.object;
    for (size_t i = 0; i < psf_id_words(plan->id) && trace_needs(trace, NEED_DETAILS); i++)
        event_add(trace, event, names_add_string(&trace->names, keys[i]), TRC_ARG_ADDRESS,
                  psf_record_word(record, i, translator->plans.words));
}

static void change_object(struct psf_translator *translator, const struct plan *plan,
                          const uint8_t *record, struct trc_event *event)
{
    struct psf_objects *objects = &translator->objects;
    struct psf_words words = translator->plans.words;
    struct psf_object *object = psf_object_at(objects, plan_handle(plan, record, words));
    if (plan->effect == DELETES) {
        psf_object_delete(objects, object);
        return;
    }
    if (plan->effect == NAMES) {
        struct psf_text text = psf_record_text(record, plan->first_free_word, words);
        psf_object_name(objects, object, text.bytes, text.length);
    } else if (plan->effect != PRIORITISES) {
        psf_object_create(objects, object);
        object->roles = plan->roles;
    }
    note_priority(object, event);
    event->object = object->name;
    if (plan->effect == CREATES_EXTENSION)
        plans_add_extension(&translator->plans, event->object,
                            psf_record_word(record, 1 + EXTENSION_FIRST_CODE, words),
                            psf_record_word(record, 1 + EXTENSION_CODES, words));
}

void psf_complete_event(struct psf_translator *translator, const struct plan *plan,
                        const uint8_t *record, struct trc_event *event)
{
    complete_args(translator, plan, record);
    switch (plan->effect) {
    case NO_EFFECT:
    case RUNS:
        break;
    case CREATES:
    case CREATES_EXTENSION:
    case DELETES:
    case NAMES:
    case PRIORITISES:
        change_object(translator, plan, record, event);
        break;
    case STARTS_TRACE:
        start_trace(translator, record, event);
        break;
    case TOGGLES_INTERVAL:
        if (!psf_record_word(record, 1, translator->plans.words))
            event->kind = TRC_INTERVAL_STOP;
        break;
    case MAY_LACK_SIZE:
        if (!event_number(event, TRC_KEY_SIZE, 1)) {
            event->arg_count--;
            translator->trace->next_arg--;
        }
        break;
    case FAILS_AT_ADDRESS_0:
        if (!event_number(event, TRC_KEY_ADDRESS, 1))
            event->result = TRC_FAILED;
        break;
    case ASKS_FOR_MEMORY:
    case ALLOCATES:
    case RETURNS_MEMORY:
    case RETURNS_SYSTEM_MEMORY:
        zephyr_follow_heap(translator, plan, event);
        break;
    case ANNOUNCES:
    case CONCLUDES:
    case PREEMPTS:
    case SUSPENDS:
    case LEAVES_ISR:
    case HAS_SWITCHED:
        threadx_follow(translator, plan, record, event);
        break;
    case LOGS_TEXT:
    case LOGS_HANDLE:
        psf_complete_log(translator, plan, record, event);
        break;
    case LISTS_WORDS:
        list_words(translator, plan, record, event);
        break;
    case RUNS_NUMBERED_ISR:
        event->context = event->object = translator->cores[event->core].context =
            plan->event.object;
        break;
    }
}
