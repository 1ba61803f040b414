#include "decode/ctf/translator.h"

#include "base/clock.h"

/* A record while it is translated. */
struct ctf_occasion {
    const struct ctf_plan *plan;
    const uint8_t *fields;
    struct ctf_record next;
    struct ctf_core *core;
    struct ctf_object *thread; /* null if it names none */
    uint64_t ticks;
};

void ctf_translator_init(struct ctf_translator *translator, struct trace *trace,
                         const struct ctf_schema *schema)
{
    *translator = (struct ctf_translator){
        .trace = trace,
        .schema = schema,
        .objects = {.trace = trace},
        .interrupts = {names_add_handle(&trace->names, "interrupt")},
        .status_key = names_add_string(&trace->names, "status"),
    };
    for (unsigned depth = 1; depth < RUNNING_MAX_NESTING; depth++)
        translator->interrupts[depth] =
            names_add_handle(&trace->names, "nested interrupt %u", depth);
}

void ctf_translator_free(struct ctf_translator *translator)
{
    ctf_objects_free(&translator->objects);
}

void ctf_translator_forget(struct ctf_translator *translator)
{
    memset(translator->cores, 0, sizeof translator->cores);
}

/* K_FOREVER is 2^32 - 1 ticks, turned into microseconds and cut to 32 bits. */
static bool is_forever(uint64_t us)
{
    /* With a tick of whole microseconds, that is minus one tick. */
    if (us > UINT32_MAX - US_PER_SECOND)
        return true;
    for (uint64_t rate = 128; us > US_PER_SECOND && rate <= 65536; rate *= 2) {
        if (us == (uint32_t)((uint64_t)UINT32_MAX * US_PER_SECOND / rate))
            return true;
    }
    return false;
}

static ALWAYS_INLINE struct trc_event *add_event(struct ctf_translator *translator,
                                                 const struct ctf_occasion *now, trc_name kind,
                                                 trc_name object)
{
    struct trc_event *event = trace_add_event(translator->trace, TRC_FROM_RECORDER, kind);
    if (LIKELY(translator->schema->stamp.size))
        event_set_ticks(event, now->ticks);
    event_set_core(event, (unsigned)(now->core - translator->cores));
    event->context = now->core->running.context;
    event->object = object;
    return event;
}

static void add_arguments(struct ctf_translator *translator, const struct ctf_occasion *now,
                          struct trc_event *event)
{
    const struct ctf_plan *plan = now->plan;
    for (size_t i = plan->first_argument; i < plan->first_argument + plan->argument_count; i++) {
        const struct ctf_argument *argument = &translator->schema->arguments.items[i];
        ctf_add_field(translator->trace, event, now->fields, argument->field, argument->type);
    }
    if (plan->flag)
        event_add(translator->trace, event, plan->flag, TRC_ARG_BOOL, 1);
}

static uint64_t signed_number(const uint8_t *fields, struct ctf_field field)
{
    return (uint64_t)sign_extend(ctf_number(fields, field), 8U * field.size);
}

static void add_result(struct ctf_translator *translator, const struct ctf_occasion *now,
                       struct trc_event *event)
{
    const struct ctf_plan *plan = now->plan;
    if (plan->outcome == CTF_SUCCEEDS) {
        event->result = TRC_OK;
    } else if (plan->outcome == CTF_BLOCKS) {
        event->result = TRC_BLOCKED;
        now->core->blocked_in = event->kind;
    } else {
        uint64_t value = signed_number(now->fields, plan->result);
        event->result = !value == (plan->outcome == CTF_OK_IF_ZERO) ? TRC_OK : TRC_FAILED;
        now->core->blocked_in = TRC_NO_NAME;
        if (value && plan->outcome == CTF_OK_IF_ZERO)
            event_add(translator->trace, event, translator->status_key, TRC_ARG_SIGNED, value);
    }
}

/* The event that the plan describes, with all that the record holds. */
static struct trc_event *add_planned_event(struct ctf_translator *translator,
                                           const struct ctf_occasion *now, trc_name kind)
{
    struct trace *trace = translator->trace;
    const struct ctf_plan *plan = now->plan;
    trc_name object = now->thread ? now->thread->name : TRC_NO_NAME;
    if (plan->object.size)
        object = ctf_object_at(&translator->objects, ctf_number(now->fields, plan->object))->name;
    struct trc_event *event = add_event(translator, now, kind, object);
    if (plan->outcome)
        add_result(translator, now, event);
    if (plan->timeout.size) {
        uint64_t us = ctf_number(now->fields, plan->timeout);
        event_add(trace, event, TRC_KEY_TIMEOUT, TRC_ARG_SIGNED, is_forever(us) ? UINT64_MAX : us);
    }
    if (plan->priority.size)
        event_add(trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED,
                  signed_number(now->fields, plan->priority));
    if ((plan->argument_count || plan->flag) && trace_needs(trace, NEED_DETAILS))
        add_arguments(translator, now, event);
    return event;
}

static bool next_has_effect(const struct ctf_occasion *now, enum ctf_effect effect)
{
    return now->next.plan && now->next.plan->effect == effect;
}

static bool has_zero_timeout(const struct ctf_occasion *now)
{
    return now->plan->timeout.size && !ctf_number(now->fields, now->plan->timeout);
}

/* The kernel also writes "blocking" for some calls that may not wait, or that wake a waiter. */
static bool only_claims_to_block(const struct ctf_occasion *now)
{
    return now->plan->outcome == CTF_BLOCKS &&
           (has_zero_timeout(now) ||
            (now->plan->kind == TRC_QUEUE_RECEIVE && next_has_effect(now, CTF_READIES)));
}

static void switch_in(struct ctf_translator *translator, const struct ctf_occasion *now)
{
    trc_name task = now->thread ? now->thread->name : TRC_NO_NAME;
    /* Without CONFIG_THREAD_NAME, the idle thread is known only by what it does. */
    if (next_has_effect(now, CTF_IDLES) && now->thread && task == now->thread->variable)
        names_give_role(&translator->trace->names, task, NAME_IS_IDLE_TASK);
    running_switch(&now->core->running, task);
    now->core->blocked_in = TRC_NO_NAME;
    now->core->is_unlocking = false;
    add_event(translator, now, TRC_TASK_SWITCH, task);
}

static void enter_isr(struct ctf_translator *translator, const struct ctf_occasion *now)
{
    struct running *running = &now->core->running;
    running_enter_isr(running,
                      translator->interrupts[MIN(running->nesting, RUNNING_MAX_NESTING - 1U)]);
    add_event(translator, now, TRC_ISR_BEGIN, running->context);
}

static void leave_isr(struct ctf_translator *translator, const struct ctf_occasion *now)
{
    struct running *running = &now->core->running;
    trc_name isr = running->context, kind = running_leave_isr(running);
    if (kind)
        add_event(translator, now, kind, kind == TRC_ISR_END ? isr : running->context);
}

/* The kernel has one record for every change of priority. The call that it is in tells which. */
static void set_priority(struct ctf_translator *translator, const struct ctf_occasion *now)
{
    struct ctf_object *thread = now->thread;
    const struct ctf_core *core = now->core;
    trc_name kind = TRC_PRIORITY_SET;
    if (thread && thread->name != core->running.task && core->blocked_in == TRC_MUTEX_TAKE)
        kind = TRC_PRIORITY_INHERIT;
    else if (thread && (thread->inherits || core->is_unlocking))
        kind = TRC_PRIORITY_DISINHERIT;
    if (thread)
        thread->inherits = kind == TRC_PRIORITY_INHERIT;
    add_planned_event(translator, now, kind);
}

/* An unlock that fails does so at once. */
static void unlock(struct ctf_translator *translator, const struct ctf_occasion *now)
{
    struct trc_event *event = add_planned_event(translator, now, TRC_MUTEX_GIVE);
    const struct ctf_plan *exit = now->next.plan;
    now->core->is_unlocking = true;
    if (!next_has_effect(now, CTF_HAS_UNLOCKED) || !exit->result.size)
        return;
    uint64_t status =
        signed_number(now->next.bytes + translator->schema->header_size, exit->result);
    if (status) {
        event->result = TRC_FAILED;
        event_add(translator->trace, event, translator->status_key, TRC_ARG_SIGNED, status);
    }
}

/* This is all that shows of a wait in a call with no "blocking" record, such as k_poll(). */
static void pend(struct ctf_translator *translator, const struct ctf_occasion *now)
{
    const struct running *running = &now->core->running;
    if (!now->core->blocked_in && now->thread && now->thread->name == running->context)
        add_event(translator, now, now->plan->kind, TRC_NO_NAME)->result = TRC_BLOCKED;
}

static void add_log(struct ctf_translator *translator, const struct ctf_occasion *now)
{
    static const char format[] = "%u %u %u %u";
    struct trace *trace = translator->trace;
    struct ctf_field name = now->plan->name;
    struct trc_event *event = add_planned_event(translator, now, TRC_LOG);
    event->object = names_add(&trace->names, now->fields + name.at, name.size);
    size_t count = MIN(event->arg_count, sizeof format / 3);
    struct trc_arg *values =
        count ? event_set_message(trace, event, format, 3 * count - 1, count, 32) : NULL;
    if (values)
        memcpy(values, event->args, count * sizeof *values);
}

static NEVER_INLINE struct ctf_core *numbered_core(struct ctf_translator *translator,
                                                   uint64_t number)
{
    struct trace *trace = translator->trace;
    translator->objects.knows_cores = true;
    if (number >= CTF_MAX_CORES) {
        job_fail(trace->job, TRC_BAD_INPUT,
                 "a record names a core beyond the limit of %d; check that the metadata is the "
                 "firmware's own",
                 CTF_MAX_CORES);
        return translator->cores;
    }
    trace->info.cores = MAX(trace->info.cores, (unsigned)number + 1);
    return &translator->cores[number];
}

void ctf_translate(struct ctf_translator *translator, struct ctf_record record,
                   struct ctf_record next)
{
    const struct ctf_schema *schema = translator->schema;
    const struct ctf_plan *plan = record.plan;
    struct ctf_occasion now = {plan, record.bytes + schema->header_size, next, translator->cores};
    if (LIKELY(schema->stamp.size))
        now.ticks =
            ctf_clock_advance(&translator->clock, ctf_number(record.bytes, schema->stamp),
                              ctf_number(next.plan ? next.bytes : record.bytes, schema->stamp),
                              ctf_stamp_mask(schema->stamp.size));
    if (plan->effect == CTF_IGNORED)
        return;
    if (UNLIKELY(schema->core.size))
        now.core = numbered_core(translator, ctf_number(record.bytes, schema->core));
    else if (UNLIKELY(plan->core.size))
        now.core = numbered_core(translator, ctf_number(now.fields, plan->core));
    if (plan->thread.size)
        now.thread = ctf_thread_of(&translator->objects, plan, now.fields);

    switch (plan->effect) {
    case CTF_SWITCHES_IN:
        switch_in(translator, &now);
        break;
    case CTF_ENTERS_ISR:
        enter_isr(translator, &now);
        break;
    case CTF_LEAVES_ISR:
        leave_isr(translator, &now);
        break;
    case CTF_SETS_PRIORITY:
        set_priority(translator, &now);
        break;
    case CTF_UNLOCKS:
        unlock(translator, &now);
        break;
    case CTF_HAS_UNLOCKED:
        now.core->is_unlocking = false;
        break;
    case CTF_PENDS:
        pend(translator, &now);
        break;
    case CTF_LOGS:
        add_log(translator, &now);
        break;
    case CTF_SLEEPS:
        /* To sleep for no time is to yield. */
        if (!has_zero_timeout(&now))
            add_planned_event(translator, &now, plan->kind);
        break;
    default:
        if (!only_claims_to_block(&now))
            add_planned_event(translator, &now, plan->kind);
    }
}
