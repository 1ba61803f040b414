/* A call's record has the state that the call found, and no result. This works the result out. */
#include "decode/tracex/translator.h"

/* Interrupts and other cores may write this many records in the middle of a call. */
enum { LOOK_AHEAD = 256 };

/* The bits of the option with which flags are got and set. */
enum { FLAGS_CLEAR = 1, FLAGS_AND = 2 };

/* The next record by the same thread or interrupt. It has id 0 if there is none. */
static struct tracex_record next_of_caller(const struct tracex_translator *translator)
{
    const struct tracex_record *record = &translator->record;
    size_t end = MIN(translator->end, translator->index + LOOK_AHEAD);
    for (size_t i = translator->index + 1; i < end; i++) {
        struct tracex_record next = tracex_ring_record(translator->ring, i);
        if (!tracex_record_is_sound(&next))
            break;
        if (next.thread == record->thread && (translator->caller || next.core == record->core))
            return next;
    }
    return (struct tracex_record){0};
}

/* For a call whose record does not settle it. `otherwise` is its result if it did not block. */
static enum trc_result blocked_if_suspended(const struct tracex_translator *translator,
                                            enum trc_result otherwise)
{
    if (!translator->caller)
        return otherwise;
    struct tracex_record next = next_of_caller(translator);
    if (!translator->ring->has_scheduling || !next.id)
        return TRC_NO_RESULT;
    bool is_suspended =
        next.id == TRACEX_SUSPEND && next.words[0] == next.thread && next.words[1] > TRACEX_ASLEEP;
    return is_suspended ? TRC_BLOCKED : otherwise;
}

static enum trc_result ok_if(const struct tracex_translator *translator, bool can_succeed,
                             uint32_t wait_option)
{
    if (can_succeed)
        return TRC_OK;
    return wait_option && translator->caller ? TRC_BLOCKED : TRC_FAILED;
}

static enum trc_result get_mutex(struct tracex_translator *translator, struct tracex_object *mutex)
{
    const uint32_t *words = translator->record.words;
    bool is_free = !words[3];
    bool is_own = words[2] == (translator->caller ? translator->caller->address : 0);
    mutex->has_owner = true;
    mutex->owner = is_free || is_own ? translator->caller
                   : words[2]        ? tracex_object_at(&translator->objects, words[2])
                                     : NULL;
    return ok_if(translator, is_free || is_own, words[1]);
}

static enum trc_result put_mutex(struct tracex_translator *translator, struct tracex_object *mutex)
{
    const uint32_t *words = translator->record.words;
    struct tracex_object *owner =
        words[1] && words[2] ? tracex_object_at(&translator->objects, words[1]) : NULL;
    /* The kernel gives back the mutexes of a thread that ends, in whichever context that is. */
    bool succeeds = words[2] && (owner == translator->caller || (owner && owner->has_ended));
    mutex->has_owner = true;
    mutex->owner = succeeds && words[2] == 1 ? NULL : owner;
    return succeeds ? TRC_OK : TRC_FAILED;
}

static enum trc_result leave_count(struct tracex_object *object, enum trc_result result,
                                   uint32_t found, int change)
{
    object->has_count = result != TRC_NO_RESULT;
    object->count = found + (result == TRC_OK ? (uint32_t)change : 0);
    return result;
}

/* A message that goes straight to or from a waiter leaves the queue as full as it was. */
static bool wakes_queue_waiter(const struct tracex_translator *translator)
{
    struct tracex_record next = next_of_caller(translator);
    if (next.id != TRACEX_RESUME || next.words[1] != TRACEX_ON_QUEUE)
        return false;
    const struct tracex_object *waiter = tracex_object_find(&translator->objects, next.words[0]);
    return !waiter || !waiter->wait.object ||
           waiter->wait.object->address == translator->record.words[0];
}

static enum trc_result send(struct tracex_translator *translator, struct tracex_object *queue)
{
    uint32_t wait_option = translator->record.words[2], depth = translator->record.words[3];
    enum trc_result result = TRC_NO_RESULT;
    if (!depth || queue->capacity)
        result = ok_if(translator, !depth || depth < queue->capacity, wait_option);
    else if (wait_option)
        result = blocked_if_suspended(translator, TRC_OK);
    return leave_count(queue, result, depth, depth || !wakes_queue_waiter(translator));
}

static enum trc_result receive(struct tracex_translator *translator, struct tracex_object *queue)
{
    uint32_t wait_option = translator->record.words[2], depth = translator->record.words[3];
    bool may_be_full = depth && depth >= queue->capacity;
    return leave_count(queue, ok_if(translator, depth, wait_option), depth,
                       may_be_full && wakes_queue_waiter(translator) ? 0 : -1);
}

/* Whether `flags` satisfy this get, which then clears what it asked for, if it is to. */
static bool take_flags(struct tracex_object *group, const struct tracex_record *get, uint32_t flags)
{
    uint32_t wanted = get->words[1], option = get->words[3];
    bool satisfies = option & FLAGS_AND ? (flags & wanted) == wanted : (flags & wanted) != 0;
    if (satisfies && (option & FLAGS_CLEAR))
        group->flags &= ~wanted;
    return satisfies;
}

static enum trc_result get_flags(const struct tracex_translator *translator,
                                 struct tracex_object *group)
{
    group->flags = translator->record.words[2];
    if (take_flags(group, &translator->record, group->flags))
        return TRC_OK;
    return blocked_if_suspended(translator, TRC_FAILED);
}

static enum trc_result allocate_bytes(const struct tracex_translator *translator)
{
    const struct tracex_record *record = &translator->record;
    uint32_t address = record->words[1], wait_option = record->words[3];
    if (address)
        return wait_option && blocked_if_suspended(translator, TRC_OK) == TRC_BLOCKED ? TRC_BLOCKED
                                                                                      : TRC_OK;
    /* Until the caller's next record, it may still be searching the pool. */
    if (wait_option)
        return blocked_if_suspended(translator, TRC_FAILED);
    return next_of_caller(translator).id ? TRC_FAILED : TRC_NO_RESULT;
}

static enum trc_result result_of(struct tracex_translator *translator, enum tracex_call call,
                                 struct tracex_object *object)
{
    const uint32_t *words = translator->record.words;
    switch (call) {
    case TRACEX_CREATES:
        tracex_object_create(object, &translator->record);
        return TRC_NO_RESULT;
    case TRACEX_DELETES:
        object->exists = false;
        return TRC_NO_RESULT;
    case TRACEX_GETS_MUTEX:
        return get_mutex(translator, object);
    case TRACEX_PUTS_MUTEX:
        return put_mutex(translator, object);
    case TRACEX_GETS_SEMAPHORE:
        return leave_count(object, ok_if(translator, words[2], words[1]), words[2], -1);
    case TRACEX_PUTS_SEMAPHORE:
        return leave_count(object, TRC_OK, words[1], !words[2]);
    case TRACEX_PUTS_BELOW_CEILING:
        return leave_count(object, ok_if(translator, words[2] || words[1] < words[3], 0), words[1],
                           !words[2]);
    case TRACEX_RECEIVES:
        return receive(translator, object);
    case TRACEX_SENDS:
        return send(translator, object);
    case TRACEX_FLUSHES:
        return leave_count(object, TRC_OK, 0, 0);
    case TRACEX_GETS_FLAGS:
        return get_flags(translator, object);
    case TRACEX_SETS_FLAGS:
        object->flags = words[2] & FLAGS_AND ? object->flags & words[1] : object->flags | words[1];
        object->flags_when_set = object->flags;
        return TRC_OK;
    case TRACEX_ALLOCATES_BLOCK:
        return ok_if(translator, words[3], words[2]);
    case TRACEX_ALLOCATES_BYTES:
        return allocate_bytes(translator);
    default:
        return TRC_OK;
    }
}

static struct tracex_signal *signal_of_context(struct tracex_translator *translator)
{
    return translator->caller ? &translator->caller->signal : &translator->core->isr_signal;
}

static void add_call(struct tracex_translator *translator, const struct tracex_record *record,
                     const struct tracex_object *object, enum trc_result result)
{
    struct trc_event *event = tracex_add_planned_event(translator, record, result);
    /* An allocation with no address would pass for one that failed. */
    if (event->kind == TRC_MALLOC && !result)
        event->kind = names_add_string(&translator->trace->names, "malloc_enter");
    if (result == TRC_OK && object->has_count)
        event_add(translator->trace, event, TRC_KEY_WAITING, TRC_ARG_UNSIGNED, object->count);
}

void tracex_lend_priority(struct tracex_translator *translator, struct tracex_object *holder)
{
    unsigned priority = translator->caller->priority;
    if (holder->has_priority && holder->priority <= priority)
        return;
    holder->inherits = holder->has_priority = true;
    holder->priority = priority;
    event_add(translator->trace, tracex_add_event(translator, TRC_PRIORITY_INHERIT, holder->name),
              TRC_KEY_PRIORITY, TRC_ARG_SIGNED, priority);
}

static void follow_thread_call(struct tracex_translator *translator)
{
    const struct tracex_record *record = &translator->record;
    if (record->id == TRACEX_PRIORITY_CHANGE) {
        struct tracex_object *thread = tracex_object_at(&translator->objects, record->words[0]);
        thread->priority = record->words[1];
        thread->has_priority = true;
        thread->inherits = false;
    } else if (record->id == TRACEX_TERMINATE) {
        struct tracex_object *thread = tracex_object_at(&translator->objects, record->words[0]);
        thread->has_ended = true;
        thread->wait.object = NULL;
    }
    /* A sleep of no ticks returns at once. */
    bool returns = record->id == TRACEX_SLEEP && !record->words[0];
    tracex_add_planned_event(translator, record, returns ? TRC_OK : TRC_NO_RESULT);
}

void tracex_call(struct tracex_translator *translator)
{
    const struct tracex_record *record = &translator->record;
    const struct tracex_rule *rule = &tracex_rules[record->id];
    if (rule->call == TRACEX_NO_CALL) {
        follow_thread_call(translator);
        return;
    }
    struct tracex_object *object = tracex_object_at(&translator->objects, record->words[0]);
    if (rule->object_class != OBJECT_OTHER)
        object->type = rule->object_class;
    enum trc_result result = result_of(translator, rule->call, object);
    add_call(translator, record, object, result);

    bool wakes_all = rule->call == TRACEX_SETS_FLAGS || rule->call == TRACEX_RELEASES_BYTES ||
                     rule->call == TRACEX_FLUSHES;
    *signal_of_context(translator) =
        (struct tracex_signal){result == TRC_OK ? object : NULL, translator->index, wakes_all};
    if (translator->caller)
        translator->caller->wait =
            (struct tracex_wait){result == TRC_BLOCKED ? object : NULL, translator->index};
    /* A holder that is not ready is raised with no record. */
    if (result == TRC_BLOCKED && rule->call == TRACEX_GETS_MUTEX && object->inherits &&
        object->owner && object->owner->has_priority)
        tracex_lend_priority(translator, object->owner);
}

/* A timer's function may set flags just before the same thread times out a wait for others. */
static bool satisfies_wait(const struct tracex_translator *translator,
                           const struct tracex_wait *wait)
{
    struct tracex_record call = tracex_ring_record(translator->ring, wait->index);
    return tracex_rules[call.id].call != TRACEX_GETS_FLAGS ||
           take_flags(wait->object, &call, wait->object->flags_when_set);
}

void tracex_end_wait(struct tracex_translator *translator, struct tracex_object *thread)
{
    struct tracex_signal *signal = signal_of_context(translator);
    struct tracex_wait *wait = &thread->wait;
    bool is_signalled = wait->object ? signal->object == wait->object && signal->index > wait->index
                                     : signal->object != NULL;
    /* The mutex passes to the waiter at once, even if its take is older than the ring. */
    if (is_signalled && translator->record.words[1] == TRACEX_ON_MUTEX &&
        signal->object->type == OBJECT_MUTEX && !signal->object->owner)
        signal->object->owner = thread;
    if (wait->object && !wait->result)
        wait->result = is_signalled && satisfies_wait(translator, wait) ? TRC_OK : TRC_FAILED;
    if (is_signalled && !signal->wakes_all)
        signal->object = NULL;
}

void tracex_return_from_wait(struct tracex_translator *translator, struct tracex_object *thread)
{
    struct tracex_wait wait = thread->wait;
    if (LIKELY(!wait.object || !wait.result))
        return;
    struct tracex_record call = tracex_ring_record(translator->ring, wait.index);
    thread->wait.object = NULL;
    /* The bytes that were released may not have been enough. The address tells, once it has run. */
    if (tracex_rules[call.id].call == TRACEX_ALLOCATES_BYTES && wait.result == TRC_OK &&
        !call.words[1])
        wait.result = translator->index + 1 < translator->end ? TRC_FAILED : TRC_NO_RESULT;
    add_call(translator, &call, wait.object, wait.result);
}
