/*
 * A call's return may come long after what it did: a give returns only once the task that it woke
 * has run. So each call is reported at the first packet that proves how it went.
 */
#include "decode/systemview/calls.h"

#include "decode/systemview/call_events.h"
#include "decode/systemview/description.h"
#include "decode/systemview/user_events.h"

static inline bool is_open(const struct systemview_translator *translator,
                           const struct systemview_call *call)
{
    return call->plan && call->gaps == translator->gaps;
}

static inline struct systemview_call *task_call(struct systemview_translator *translator)
{
    return translator->task ? &translator->task->call : &translator->unknown_task_call;
}

/* The call that the present packet is inside, or null. */
static inline struct systemview_call *innermost_call(struct systemview_translator *translator)
{
    struct systemview_call *call = &translator->isr_calls[translator->running.nesting];
    if (!translator->running.nesting && !is_open(translator, call))
        call = task_call(translator);
    return is_open(translator, call) ? call : NULL;
}

static void disinherit(struct systemview_translator *translator, struct systemview_object *task)
{
    if (task)
        priority_report(translator, TRC_PRIORITY_DISINHERIT, task,
                        task->has_priority ? &task->priority : NULL);
}

static void report_block(struct systemview_translator *translator, struct systemview_call *call)
{
    enum systemview_role role = call->plan->rule->role;
    if (!call->is_blocking && !call->is_done && role != CALL_CREATES)
        call_report(translator, call, role == CALL_MAY_SLEEP ? TRC_NO_RESULT : TRC_BLOCKED);
    call->has_blocked = true;
    call->is_blocking = false;
}

/* It has yet to join the wait list, but a priority is inherited only by way of blocking. */
static void report_block_early(struct systemview_translator *translator,
                               struct systemview_call *call)
{
    report_block(translator, call);
    call->is_blocking = true;
}

static void report_success(struct systemview_translator *translator, struct systemview_call *call)
{
    if (!call->is_done && call->plan->rule->role == CALL_MAY_BLOCK)
        call_report(translator, call, TRC_OK);
    call->is_done = true;
}

/* Zephyr sets the priority of a mutex's owner as it sets any other. */
static void change_priority(struct systemview_translator *translator,
                            struct systemview_object *task, int32_t priority)
{
    struct systemview_call *call = innermost_call(translator);
    if (task->is_boosted && task->has_priority && task->priority == priority &&
        translator->port->zero_is_success) {
        disinherit(translator, task);
    } else if (call && call->plan->kind == TRC_MUTEX_TAKE && task != translator->task) {
        if (!call->has_blocked)
            report_block_early(translator, call);
        priority_report(translator, TRC_PRIORITY_INHERIT, task, &priority);
    } else {
        systemview_set_priority(translator, task, priority);
    }
}

void systemview_stop_ready(struct systemview_translator *translator)
{
    struct systemview_call *call = innermost_call(translator);
    if (call && (!call->has_blocked || call->is_blocking))
        report_block(translator, call);
    else if (!call && translator->task && !translator->running.nesting && !translator->has_said_why)
        systemview_add(translator, translator->wait_kind, TRC_NO_NAME)->result = TRC_BLOCKED;
    translator->has_said_why = false;
}

static void note_mutex(struct systemview_translator *translator, struct systemview_call *call)
{
    struct systemview_object *mutex = call->object;
    if (mutex && mutex->type != OBJECT_MUTEX && (call->plan->rule->flags & CALL_ON_ANY_QUEUE))
        systemview_object_put_to_use(&translator->objects, mutex, OBJECT_MUTEX);
}

static struct systemview_object *holder_in(struct systemview_translator *translator,
                                           const struct systemview_packet *packet)
{
    struct systemview_objects *objects = &translator->objects;
    return id_is_null(objects, packet->numbers[0])
               ? NULL
               : systemview_object_of_id(objects, packet->numbers[0]);
}

/* The holder keeps the priority of the most urgent task that still waits. */
static void disinherit_at_timeout(struct systemview_translator *translator,
                                  const struct systemview_packet *packet)
{
    struct systemview_object *holder = holder_in(translator, packet);
    if (holder && holder->is_boosted && holder->has_priority &&
        (int32_t)packet->numbers[1] <= holder->priority)
        disinherit(translator, holder);
}

static ALWAYS_INLINE void take_step(struct systemview_translator *translator,
                                    enum systemview_role step,
                                    const struct systemview_packet *packet)
{
    struct systemview_call *call = innermost_call(translator);
    if (!call)
        return;
    switch (step) {
    case STEP_TRIES_TO_INHERIT:
        note_mutex(translator, call);
        call->holder = holder_in(translator, packet);
        report_block_early(translator, call);
        break;
    case STEP_TRIES_TO_DISINHERIT:
        note_mutex(translator, call);
        call->holder = holder_in(translator, packet);
        report_success(translator, call);
        break;
    case STEP_DISINHERITS_AT_TIMEOUT:
        disinherit_at_timeout(translator, packet);
        break;
    case STEP_COUNTS_MUTEX:
        note_mutex(translator, call);
        break;
    case STEP_JOINS_WAIT_LIST:
        report_block(translator, call);
        break;
    case STEP_LEAVES_READY_LIST:
        if (call->plan->rule->flags & CALL_HAS_NO_WAIT_LIST)
            report_block(translator, call);
        break;
    case STEP_WAKES_WAITER:
        if (!call->holds_scheduler)
            report_success(translator, call);
        break;
    default:
        call->holds_scheduler = step == STEP_SUSPENDS_SCHEDULER;
    }
}

/* Where a create does not give its object, a mutex is known by the give that follows at once. */
static void report_at_once(struct systemview_translator *translator, struct systemview_call *call)
{
    if (translator->has_created_mutex && call->plan->kind == TRC_QUEUE_SEND && call->object)
        systemview_object_renew(&translator->objects, call->object, OBJECT_MUTEX);
    translator->has_created_mutex =
        call->plan->rule->role == CALL_CREATES && call_created_class(call) == OBJECT_MUTEX;
    trc_name kind = call_report(translator, call, TRC_NO_RESULT)->kind;
    translator->has_said_why = kind == TRC_TASK_DELAY || kind == TRC_TASK_DELAY_UNTIL ||
                               (kind == TRC_TASK_SUSPEND && call->object == translator->task);
}

static void enter_call(struct systemview_translator *translator, const struct call_plan *plan,
                       const struct systemview_packet *packet)
{
    const struct systemview_call *outer = innermost_call(translator);
    bool is_in_isr = translator->running.nesting || (plan->rule->flags & CALL_IN_ISR);
    if (outer && (outer->plan->rule->flags & CALL_WRAPS) && !is_in_isr)
        return;
    struct systemview_call call;
    systemview_call_init(&call, translator, plan, packet);
    if (outer && outer->plan->rule->role == CALL_CREATES && plan->rule->role == CALL_CREATES)
        translator->outer_create = *outer;
    switch (plan->rule->role) {
    case CALL_MAY_BLOCK:
    case CALL_MAY_SLEEP:
    case CALL_CREATES:
        if (!translator->has_returns)
            report_at_once(translator, &call);
        else if (is_in_isr)
            translator->isr_calls[translator->running.nesting] = call;
        else
            *task_call(translator) = call;
        break;
    case CALL_SUCCEEDS:
        translator->unfinished = (struct unfinished_event){call.object, plan};
        break;
    case CALL_INITIALISES:
        if (call.object)
            call.object->type = (enum object_class)plan->object_class;
        call_report(translator, &call, call.object ? TRC_NO_RESULT : TRC_FAILED);
        break;
    case CALL_DELETES:
        if (call.object)
            systemview_delete(translator, call_kind(plan, call.object->type), call.object);
        break;
    case CALL_SETS_PRIORITY:
        if (call.object)
            change_priority(translator, call.object, (int32_t)call.fields[1]);
        break;
    case CALL_NAMES:
        if (call.object)
            call_name_object(translator, &call);
        break;
    case CALL_INHERITS:
        if (call.object)
            priority_report(translator, TRC_PRIORITY_INHERIT, call.object, NULL);
        break;
    case CALL_DISINHERITS:
        disinherit(translator, call.object);
        break;
    default:
        report_at_once(translator, &call);
    }
}

void systemview_begin_call(struct systemview_translator *translator,
                           const struct systemview_packet *packet)
{
    const struct call_plan *plan = &translator->plans[packet->id];
    const struct systemview_port *port = translator->port;
    if (!call_plan_fits(plan, packet)) {
        if (!port || packet->id > port->last_id || (plan->rule && !translator->has_returns))
            systemview_add_unknown(translator, packet);
    } else if (plan->rule->role < STEP_TRIES_TO_INHERIT) {
        enter_call(translator, plan, packet);
    } else if (plan->rule->role == STEP_OF_NEWER_PORT) {
        systemview_set_port(translator, port->newer);
    } else {
        take_step(translator, plan->rule->role, packet);
    }
}

void systemview_finish_call(struct systemview_translator *translator,
                            const struct unfinished_event *call,
                            const struct systemview_packet *next)
{
    struct systemview_call entered = {.plan = call->plan, .object = call->object};
    bool has_failed = next && next->id == SYSTEMVIEW_END_CALL &&
                      next->numbers[0] == call->plan->rule->id &&
                      call_result(translator, &entered, next) == TRC_FAILED;
    call_report(translator, &entered, has_failed ? TRC_FAILED : TRC_OK);
}

static void report_creation(struct systemview_translator *translator, struct systemview_call *call,
                            const struct systemview_packet *end)
{
    struct systemview_objects *objects = &translator->objects;
    if (end->count > 1 && !id_is_null(objects, end->numbers[1])) {
        call->object = systemview_object_of_id(objects, end->numbers[1]);
        systemview_object_renew(objects, call->object, call_created_class(call));
        systemview_object_list(objects, call->object);
    }
    call_report(translator, call, call->object ? TRC_NO_RESULT : TRC_FAILED);
}

static NEVER_INLINE void close_call(struct systemview_translator *translator,
                                    struct systemview_call *call,
                                    const struct systemview_packet *end)
{
    struct systemview_call closed = *call;
    const struct systemview_rule *rule = call->plan->rule;
    call->plan = NULL;
    if (rule->role == CALL_CREATES) {
        report_creation(translator, &closed, end);
        *call = translator->outer_create;
        translator->outer_create.plan = NULL;
    } else if (rule->role == CALL_MAY_BLOCK && !closed.is_done) {
        struct trc_event *event =
            call_report(translator, &closed, call_result(translator, &closed, end));
        if ((rule->flags & CALL_RETURNS_BYTES) && end->count > 1)
            event_add(translator->trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, end->numbers[1]);
    }
}

void systemview_end_call(struct systemview_translator *translator,
                         const struct systemview_packet *packet)
{
    if (UNLIKELY(!translator->has_returns)) {
        translator->has_returns = true;
        const struct systemview_port *port = translator->port;
        systemview_set_port(translator, port && port->newer ? port->newer : port);
    }
    struct systemview_call *call = innermost_call(translator);
    uint32_t id = packet->numbers[0];
    const struct systemview_rule *rule =
        call && id < SYSTEMVIEW_FIRST_MODULE ? translator->plans[id].rule : NULL;
    if (!rule)
        return;
    bool has_changed_priority = call->holder && packet->count > 1 && packet->numbers[1];
    if (rule == call->plan->rule)
        close_call(translator, call, packet);
    else if (rule->role == STEP_TRIES_TO_INHERIT && has_changed_priority)
        priority_report(translator, TRC_PRIORITY_INHERIT, call->holder, NULL);
    else if (rule->role == STEP_TRIES_TO_DISINHERIT && has_changed_priority)
        disinherit(translator, call->holder);
}
