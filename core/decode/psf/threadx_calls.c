/* Inferring when ThreadX calls blocked, and when threads were switched. */
#include "decode/psf/threadx_calls.h"

static const char entered_suffix[] = "_enter";

static void announce(struct trc_names *names, struct open_call *call, const struct trc_event *event)
{
    const struct name *kind = names_get(names, event->kind);
    const struct trc_arg *timeout = event_arg(event, TRC_KEY_TIMEOUT);
    *call = (struct open_call){
        .object = event->object,
        .size = event_number(event, TRC_KEY_SIZE, 0),
        .has_timeout = timeout != NULL,
        .timeout = timeout ? timeout->value.integer : 0,
    };
    call->kind = names_add(names, kind->text, kind->length - strlen(entered_suffix));
}

static void conclude(struct trace *trace, struct open_call *call, struct trc_event *event)
{
    if (call->kind != event->kind || call->object != event->object)
        return;
    if (call->size)
        event_add(trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, call->size);
    call->kind = TRC_NO_NAME;
}

static void suspend(struct trace *trace, const struct open_call *call, struct trc_event *event)
{
    if (!call->kind || (call->has_timeout && !call->timeout))
        return;
    event->kind = call->kind;
    event->object = call->object;
    event->result = TRC_BLOCKED;
    if (call->has_timeout)
        event_add(trace, event, TRC_KEY_TIMEOUT, TRC_ARG_SIGNED, (uint64_t)call->timeout);
    if (call->size)
        event_add(trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, call->size);
}

void threadx_follow(struct psf_translator *translator, const struct plan *plan,
                    const uint8_t *record, struct trc_event *event)
{
    struct trace *trace = translator->trace;
    struct psf_core *core = &translator->cores[event->core];
    struct psf_object *task = psf_object_at(&translator->objects, core->task);
    unsigned counter = psf_record_counter(record, translator->plans.words);
    bool follows_mark = core->mark != NO_EFFECT && counter == (uint16_t)(core->mark_counter + 1);
    bool task_runs = task->name == event->context;

    if (plan->effect == ANNOUNCES && task_runs) {
        announce(&trace->names, &task->call, event);
    } else if (plan->effect == CONCLUDES && task_runs) {
        conclude(trace, &task->call, event);
    } else if (plan->effect == SUSPENDS && task_runs) {
        if (!follows_mark || core->mark != PREEMPTS)
            suspend(trace, &task->call, event);
    } else if (plan->effect == LEAVES_ISR) {
        event->context = event->object = core->context = task->name;
        event->kind = task->name ? TRC_TASK_SWITCH : TRC_ISR_END;
    } else if (plan->effect == HAS_SWITCHED) {
        core->task = plan_handle(plan, record, translator->plans.words);
        /* With more cores, another's events may have come in between. */
        if (follows_mark && core->mark != PREEMPTS && translator->core_count == 1)
            event->ticks = core->mark_ticks;
    }

    if (plan->effect == SUSPENDS || plan->effect == LEAVES_ISR || plan->effect == PREEMPTS) {
        core->mark = plan->effect;
        core->mark_counter = counter;
        core->mark_ticks = event->ticks;
    } else {
        core->mark = NO_EFFECT;
    }
}
