#include "decode/systemview/call_events.h"

enum { QUEUE_ITEM_FIELD = 1, QUEUE_OVERWRITE = 2, WAITED_BITS_FIELD = 1, WAIT_ALL_FIELD = 3 };
enum { LONGEST_NAME = 64, SYNC_FIELDS = 4, SYNC_BITS_FIELD = 2 };

/* Null for none. */
static struct systemview_object *object_of(struct systemview_translator *translator,
                                           const struct call_plan *plan, uint32_t number)
{
    struct systemview_objects *objects = &translator->objects;
    bool is_task = plan->object_class == OBJECT_TASK;
    /* Without the base, a task's address does not lead to its id, and null looks like a task. */
    if (UNLIKELY(is_task && !objects->has_base))
        return plan->rule->flags & CALL_BY_ADDRESS ? NULL
                                                   : systemview_object_find(objects, BY_ID, number);
    if (plan->rule->flags & CALL_BY_ADDRESS)
        return number ? systemview_object(objects, BY_ADDRESS, number) : NULL;
    /* To FreeRTOS, no task means the caller. */
    if (UNLIKELY(id_is_null(objects, number)))
        return is_task ? translator->task : NULL;
    return systemview_object_of_id(objects, number);
}

void systemview_call_init(struct systemview_call *call, struct systemview_translator *translator,
                          const struct call_plan *plan, const struct systemview_packet *packet)
{
    *call = (struct systemview_call){.plan = plan, .gaps = translator->gaps};
    for (unsigned i = 0; i < packet->count; i++)
        call->fields[i] = packet->numbers[i];
    if (plan->object_field != CALL_NO_FIELD)
        call->object = object_of(translator, plan, packet->numbers[plan->object_field]);
}

trc_name call_kind(const struct call_plan *plan, enum object_class type)
{
    if (!(plan->rule->flags & CALL_ON_ANY_QUEUE) ||
        (type != OBJECT_MUTEX && type != OBJECT_SEMAPHORE))
        return plan->kind;
    bool is_mutex = type == OBJECT_MUTEX;
    switch (plan->kind) {
    case TRC_QUEUE_CREATE:
        return is_mutex ? TRC_MUTEX_CREATE : TRC_SEMAPHORE_CREATE;
    case TRC_QUEUE_DELETE:
        return is_mutex ? TRC_MUTEX_DELETE : TRC_SEMAPHORE_DELETE;
    case TRC_QUEUE_SEND:
        return is_mutex ? TRC_MUTEX_GIVE : TRC_SEMAPHORE_GIVE;
    default:
        return is_mutex ? TRC_MUTEX_TAKE : TRC_SEMAPHORE_TAKE;
    }
}

enum object_class call_created_class(const struct systemview_call *call)
{
    static const enum object_class by_queue_type[] = {OBJECT_QUEUE, OBJECT_MUTEX, OBJECT_SEMAPHORE,
                                                      OBJECT_SEMAPHORE, OBJECT_MUTEX};
    if (!(call->plan->rule->flags & CALL_ON_ANY_QUEUE))
        return OBJECT_OTHER;
    uint32_t type = call->fields[call->plan->most_fields - 1];
    return type < COUNT_OF(by_queue_type) ? by_queue_type[type] : OBJECT_QUEUE;
}

static bool waits_for_ever(const struct systemview_call *call)
{
    const struct call_plan *plan = call->plan;
    return plan->arg_count && plan->args[0].key == TRC_KEY_TIMEOUT &&
           call->fields[plan->args[0].field] == UINT32_MAX;
}

static bool has_waited_bits(const struct systemview_call *call, uint32_t bits)
{
    bool is_sync = call->plan->most_fields == SYNC_FIELDS;
    uint32_t wanted = call->fields[is_sync ? SYNC_BITS_FIELD : WAITED_BITS_FIELD];
    return is_sync || call->fields[WAIT_ALL_FIELD] ? (bits & wanted) == wanted : bits & wanted;
}

enum trc_result call_result(const struct systemview_translator *translator,
                            const struct systemview_call *call, const struct systemview_packet *end)
{
    unsigned flags = call->plan->rule->flags;
    if (end->count < 2)
        return waits_for_ever(call) ? TRC_OK : TRC_NO_RESULT;
    uint32_t value = end->numbers[1];
    if (flags & CALL_WAITS_FOR_BITS)
        return has_waited_bits(call, value) ? TRC_OK : TRC_FAILED;
    bool zero_is_success = translator->port->zero_is_success && !(flags & CALL_RETURNS_POINTER);
    return (value == 0) == zero_is_success ? TRC_OK : TRC_FAILED;
}

/*
 * The class of a FreeRTOS object whose creation was not seen. A call on a mutex shows that before
 * it succeeds or blocks, and only a queue's calls have an item.
 */
static enum object_class class_by_use(const struct systemview_translator *translator,
                                      const struct systemview_call *call, enum trc_result result)
{
    const struct call_plan *plan = call->plan;
    if (!(plan->rule->flags & CALL_ON_ANY_QUEUE))
        return (enum object_class)plan->object_class;
    if (result != TRC_OK && result != TRC_BLOCKED)
        return OBJECT_OTHER;
    if (plan->kind == TRC_SEMAPHORE_TAKE)
        return OBJECT_SEMAPHORE;
    if (!translator->objects.has_base)
        return OBJECT_OTHER;
    return id_is_null(&translator->objects, call->fields[QUEUE_ITEM_FIELD]) ? OBJECT_SEMAPHORE
                                                                            : OBJECT_QUEUE;
}

static void add_args(struct trace *trace, struct trc_event *event,
                     const struct systemview_call *call)
{
    const struct call_plan *plan = call->plan;
    for (unsigned i = 0; i < plan->arg_count; i++) {
        uint32_t value =
            plan->args[i].field == CALL_NO_FIELD ? 1 : call->fields[plan->args[i].field];
        bool is_signed = plan->args[i].type == TRC_ARG_SIGNED;
        event_add(trace, event, plan->args[i].key, (enum trc_arg_type)plan->args[i].type,
                  is_signed ? (uint64_t)(int64_t)(int32_t)value : value);
    }
    /* Only a queue of one item may be overwritten. */
    if ((plan->rule->flags & CALL_MAY_OVERWRITE) &&
        call->fields[plan->most_fields - 1] == QUEUE_OVERWRITE)
        event_add(trace, event, TRC_KEY_WAITING, TRC_ARG_UNSIGNED, 1);
}

struct trc_event *call_report(struct systemview_translator *translator,
                              const struct systemview_call *call, enum trc_result result)
{
    const struct call_plan *plan = call->plan;
    struct systemview_object *object = call->object;
    bool creates = plan->rule->role == CALL_CREATES || plan->rule->role == CALL_INITIALISES;
    if (object && !creates && plan->object_class != OBJECT_TASK &&
        UNLIKELY(!object->is_in_use || object->type == OBJECT_OTHER)) {
        enum object_class type =
            object->type ? object->type : class_by_use(translator, call, result);
        if (!object->is_in_use || type != OBJECT_OTHER)
            systemview_object_put_to_use(&translator->objects, object, type);
    }
    enum object_class type = object ? object->type : OBJECT_OTHER;
    if (!object && creates)
        type = call_created_class(call);
    trc_name kind = call_kind(plan, type);
    struct trc_event *event = systemview_add(translator, kind, object ? object->name : TRC_NO_NAME);
    event->result = (uint16_t)result;
    if (plan->rule->flags & CALL_IN_ISR)
        event->flags |= TRC_FROM_ISR;
    /* What a call on a queue has beyond its object means nothing for a give or a create. */
    if (kind == plan->kind || kind == TRC_MUTEX_TAKE || kind == TRC_SEMAPHORE_TAKE)
        add_args(translator->trace, event, call);
    return event;
}

void call_name_object(struct systemview_translator *translator, const struct systemview_call *call)
{
    struct systemview_objects *objects = &translator->objects;
    bool is_id = call->plan->rule->flags & CALL_HAS_TEXT_AS_ID;
    /* A shifted id has lost the low bits, and a text may start at any byte. */
    if (is_id && (!objects->has_base || objects->shift))
        return;
    char text[LONGEST_NAME];
    uint32_t address = is_id ? address_of_id(objects, call->fields[1]) : call->fields[1];
    size_t length = target_read_constant(translator->trace->target, address, text, sizeof text);
    if (length)
        systemview_object_name(objects, call->object, text, length);
}

void priority_report(struct systemview_translator *translator, trc_name kind,
                     struct systemview_object *task, const int32_t *priority)
{
    if (kind != TRC_PRIORITY_SET)
        task->is_boosted = kind == TRC_PRIORITY_INHERIT;
    struct trc_event *event = systemview_add(translator, kind, task->name);
    if (priority)
        event_add(translator->trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED,
                  (uint64_t)(int64_t)*priority);
}

void systemview_delete(struct systemview_translator *translator, trc_name kind,
                       struct systemview_object *object)
{
    if (object && !object->is_deleted)
        systemview_add(translator, kind, object->name);
    if (object && object->type != OBJECT_TASK && kind != TRC_TASK_DELETE)
        systemview_object_renew(&translator->objects, object, OBJECT_OTHER);
    else if (object)
        object->is_deleted = true;
}

void systemview_set_priority(struct systemview_translator *translator,
                             struct systemview_object *task, int32_t priority)
{
    if (task->has_priority && task->priority == priority)
        return;
    task->has_priority = true;
    task->priority = priority;
    priority_report(translator, TRC_PRIORITY_SET, task, &priority);
    systemview_object_list(&translator->objects, task);
}
