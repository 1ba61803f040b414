/* The packets that say what runs, and where each of the others goes. */
#include "decode/systemview/translator.h"

#include "decode/idle_name.h"
#include "decode/systemview/call_events.h"
#include "decode/systemview/calls.h"
#include "decode/systemview/description.h"
#include "decode/systemview/quick_packet.h"
#include "decode/systemview/user_events.h"

void systemview_translator_init(struct systemview_translator *translator, struct trace *trace)
{
    *translator = (struct systemview_translator){.trace = trace};
    systemview_objects_init(&translator->objects, trace);
    systemview_set_port(translator, NULL);
    translator->idle = name_idling(&trace->names, 0);
    translator->wait_kind = names_add_string(&trace->names, "task_wait");
}

void systemview_translator_free(struct systemview_translator *translator)
{
    systemview_objects_free(&translator->objects);
}

void systemview_lose_track(struct systemview_translator *translator)
{
    systemview_release(translator);
    translator->running = (struct running){0};
    translator->task = NULL;
    translator->gaps++;
    translator->has_created_mutex = false;
}

void systemview_begin_core(struct systemview_translator *translator, unsigned core)
{
    systemview_lose_track(translator);
    translator->core = core;
    translator->is_one_of_several = true;
    translator->ticks = 0;
    translator->run = (struct systemview_run){0};
    translator->idle = name_idling(&translator->trace->names, core);
}

static ALWAYS_INLINE struct systemview_object *task_of(struct systemview_translator *translator,
                                                       uint32_t id)
{
    return systemview_object_of_id(&translator->objects, id);
}

static ALWAYS_INLINE void switch_to(struct systemview_translator *translator,
                                    struct systemview_object *task)
{
    if (task && UNLIKELY(!task->is_in_use)) {
        /* The idle task never runs under its id, so this was another that had no name. */
        if (task->name == translator->idle)
            systemview_object_name(&translator->objects, task, "", 0);
        systemview_object_put_to_use(&translator->objects, task, OBJECT_TASK);
    }
    trc_name name = task ? task->name : translator->idle;
    translator->task = task;
    translator->unknown_task_call.plan = NULL;
    translator->has_said_why = false;
    translator->run.has_switched = true;
    running_switch(&translator->running, name);
    systemview_add(translator, TRC_TASK_SWITCH, name);
}

static ALWAYS_INLINE void enter_isr(struct systemview_translator *translator, uint32_t number)
{
    struct systemview_object *isr = systemview_object(&translator->objects, BY_ISR_NUMBER, number);
    if (UNLIKELY(!isr->is_in_use))
        systemview_object_put_to_use(&translator->objects, isr, OBJECT_ISR);
    running_enter_isr(&translator->running, isr->name);
    translator->isr_calls[translator->running.nesting].plan = NULL;
    systemview_add(translator, TRC_ISR_BEGIN, isr->name);
}

static ALWAYS_INLINE void leave_isr(struct systemview_translator *translator)
{
    trc_name isr = translator->running.context;
    trc_name kind = running_leave_isr(&translator->running);
    if (kind)
        systemview_add(translator, kind, kind == TRC_ISR_END ? isr : translator->running.context);
}

static ALWAYS_INLINE void make_ready(struct systemview_translator *translator, uint32_t id)
{
    if (UNLIKELY(systemview_is_copy(translator)))
        return;
    struct trc_event *event =
        systemview_add(translator, TRC_TASK_READY, task_of(translator, id)->name);
    /* A packet that is in every core's stream does not say which of them wrote it. */
    if (UNLIKELY(translator->is_one_of_several) && translator->port &&
        translator->port->copies_to_each_core)
        event->context = TRC_NO_NAME;
}

static void create_task(struct systemview_translator *translator, uint32_t id)
{
    struct systemview_object *task = task_of(translator, id);
    systemview_object_renew(&translator->objects, task, OBJECT_TASK);
    translator->unfinished = (struct unfinished_event){task, NULL};
}

/* The port leaves out the idle task's info, and warns when it has no room for another task's. */
static bool is_unnamed_idle(const struct systemview_translator *translator,
                            const struct systemview_packet *next)
{
    return translator->port && translator->port->idle_has_no_info &&
           !translator->run.has_switched && next->id != SYSTEMVIEW_PRINT &&
           next->id != SYSTEMVIEW_OVERFLOW;
}

/* `next` is null when no packet follows. */
static NEVER_INLINE void finish_event(struct systemview_translator *translator,
                                      const struct systemview_packet *next)
{
    struct unfinished_event unfinished = translator->unfinished;
    struct systemview_object *object = unfinished.object;
    translator->unfinished.object = NULL;
    if (unfinished.plan) {
        systemview_finish_call(translator, &unfinished, next);
        return;
    }
    if (next && next->id == SYSTEMVIEW_TASK_INFO && task_of(translator, next->numbers[0]) == object)
        systemview_describe_task(translator, next);
    else if (next && is_unnamed_idle(translator, next))
        object->name = translator->idle;
    struct trc_event *event = systemview_add(translator, TRC_TASK_CREATE, object->name);
    if (object->has_priority)
        event_add(translator->trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED,
                  (uint64_t)(int64_t)object->priority);
}

void systemview_release(struct systemview_translator *translator)
{
    if (translator->unfinished.object)
        finish_event(translator, NULL);
}

static NEVER_INLINE void translate_rare(struct systemview_translator *translator,
                                        const struct systemview_packet *packet)
{
    if (packet->id == SYSTEMVIEW_TASK_CREATE)
        create_task(translator, packet->numbers[0]);
    else if (packet->id == SYSTEMVIEW_TASK_TERMINATE)
        systemview_delete(translator, TRC_TASK_DELETE, task_of(translator, packet->numbers[0]));
    else if (!systemview_follow_recording(translator, packet))
        systemview_translate_user_event(translator, packet);
}

static ALWAYS_INLINE void translate(struct systemview_translator *translator,
                                    const struct systemview_packet *packet)
{
    translator->ticks += packet->delta;
    switch (packet->id) {
    case SYSTEMVIEW_NOP:
    case SYSTEMVIEW_TASK_STOP_EXEC:
        break;
    case SYSTEMVIEW_ISR_ENTER:
        enter_isr(translator, packet->numbers[0]);
        break;
    case SYSTEMVIEW_ISR_EXIT:
        leave_isr(translator);
        break;
    case SYSTEMVIEW_ISR_TO_SCHEDULER:
        /* The interrupt is charged until the switch that follows. */
        running_leave_isr(&translator->running);
        break;
    case SYSTEMVIEW_TASK_START_EXEC:
        switch_to(translator, task_of(translator, packet->numbers[0]));
        break;
    case SYSTEMVIEW_IDLE:
        switch_to(translator, NULL);
        break;
    case SYSTEMVIEW_TASK_START_READY:
        make_ready(translator, packet->numbers[0]);
        break;
    case SYSTEMVIEW_TASK_STOP_READY:
        if (!translator->task || translator->task == task_of(translator, packet->numbers[0]))
            systemview_stop_ready(translator);
        break;
    case SYSTEMVIEW_END_CALL:
        systemview_end_call(translator, packet);
        break;
    default:
        if (packet->id >= SYSTEMVIEW_FIRST_CALL && packet->id < SYSTEMVIEW_FIRST_MODULE)
            systemview_begin_call(translator, packet);
        else
            translate_rare(translator, packet);
    }
}

/* Returns the packet's size, or 0 if it is not whole. */
static NEVER_INLINE size_t translate_any(struct systemview_translator *translator,
                                         const uint8_t *bytes, size_t length)
{
    struct systemview_packet packet;
    if (systemview_packet_read(bytes, length, &packet) != SYSTEMVIEW_WHOLE)
        return 0;
    if (translator->unfinished.object)
        finish_event(translator, &packet);
    translate(translator, &packet);
    return packet.size;
}

size_t systemview_translate(struct systemview_translator *translator, const uint8_t *bytes,
                            size_t length)
{
    struct systemview_packet packet = {0};
    size_t at = 0;
    for (size_t size;; at += size) {
        if (LIKELY(length - at >= QUICK_PACKET_REACH && !translator->unfinished.object &&
                   systemview_packet_read_quickly(bytes + at, &packet))) {
            size = packet.size;
            translate(translator, &packet);
            continue;
        }
        size = translate_any(translator, bytes + at, length - at);
        if (!size)
            return at;
    }
}
