#include "decode/systemview/description.h"

#include <stdio.h>
#include <string.h>

#include "base/parse.h"
#include "decode/systemview/call_events.h"

void systemview_set_port(struct systemview_translator *translator,
                         const struct systemview_port *port)
{
    struct trace *trace = translator->trace;
    if (port != translator->port) {
        call_plans_make(translator->plans, port, &trace->names);
        translator->gaps++;
    }
    translator->port = port;
    translator->has_returns |= port && port->always_returns;
    bool has_results = port && port->rules && translator->has_returns;
    trace->info.low_priority_number_wins = port && port->low_priority_number_wins;
    trace->info.blind_spots =
        (port ? port->blind_spots : BLIND_TO_PRIORITIES) | (has_results ? 0 : BLIND_TO_RESULTS);
    if (port && !translator->kernel[0])
        trace->info.kernel = names_add_string(&trace->names, port->kernel);
    if (port && port->name)
        trace_set_fact(trace, "port", TRC_ARG_NAME, names_add_string(&trace->names, port->name));
}

static void take_init(struct systemview_translator *translator,
                      const struct systemview_packet *packet)
{
    translator->frequency = packet->numbers[0];
    trace_set_frequency(translator->trace, translator->frequency);
    if (packet->numbers[1])
        trace_set_fact(translator->trace, "cpu_frequency", TRC_ARG_UNSIGNED, packet->numbers[1]);
    translator->objects.has_base = true;
    translator->objects.base = packet->numbers[2];
    translator->objects.shift = packet->numbers[3] % 32;
}

static void take_setting(struct systemview_translator *translator, const char *key,
                         const char *value)
{
    struct trace *trace = translator->trace;
    struct trc_names *names = &trace->names;
    uint64_t number;
    if (strncmp(key, "I#", 2) == 0 && parse_number(key + 2, &number) && number <= UINT32_MAX) {
        struct systemview_objects *objects = &translator->objects;
        systemview_object_name(objects, systemview_object(objects, BY_ISR_NUMBER, (uint32_t)number),
                               value, strlen(value));
    } else if (strcmp(key, "N") == 0 && *value) {
        trace_set_fact(trace, "application", TRC_ARG_NAME, names_add_string(names, value));
    } else if (strcmp(key, "D") == 0 && *value) {
        trace_set_fact(trace, "device", TRC_ARG_NAME, names_add_string(names, value));
        snprintf(translator->device, sizeof translator->device, "%s", value);
    } else if (strcmp(key, "O") == 0 && *value) {
        trace->info.kernel = names_add_string(names, value);
        snprintf(translator->kernel, sizeof translator->kernel, "%s", value);
    }
}

/* A list such as "N=Demo,O=FreeRTOS,I#15=SysTick". */
static void take_description(struct systemview_translator *translator,
                             const struct systemview_packet *packet)
{
    char text[SYSTEMVIEW_MAX_PAYLOAD + 2];
    memcpy(text, packet->text, packet->text_length);
    text[packet->text_length] = text[packet->text_length + 1] = '\0';
    for (char *item = text, *end; *item; item = end + 1) {
        end = item + strcspn(item, ",");
        *end = '\0';
        char *equals = strchr(item, '=');
        if (equals) {
            *equals = '\0';
            take_setting(translator, item + strspn(item, " "), equals + 1);
        }
    }
    const struct systemview_port *port =
        systemview_port_named(translator->kernel, translator->device);
    if (translator->kernel[0] && !(port && port->newer && port->newer == translator->port))
        systemview_set_port(translator, port);
}

/* What Zephyr calls a thread that has no name: "T0x200000f8E0x20000158". */
static bool is_stand_in_name(const struct systemview_packet *info)
{
    return info->text_length > 10 && memcmp(info->text, "T0x", 3) == 0;
}

void systemview_describe_task(struct systemview_translator *translator,
                              const struct systemview_packet *info)
{
    struct systemview_objects *objects = &translator->objects;
    struct systemview_object *task = systemview_object_of_id(objects, info->numbers[0]);
    task->type = OBJECT_TASK;
    task->is_deleted = false;
    if (info->text_length && !is_stand_in_name(info))
        systemview_object_name(objects, task, info->text, info->text_length);
    if (task == translator->task) {
        translator->running.task = task->name;
        if (!translator->running.nesting)
            translator->running.context = task->name;
    }
    /* A priority says nothing until it is known which way the kernel counts. */
    int32_t priority = (int32_t)info->numbers[1];
    if (task->has_priority && !task->is_boosted && !systemview_is_copy(translator)) {
        systemview_set_priority(translator, task, priority);
    } else if (translator->port && !task->has_priority) {
        task->has_priority = true;
        task->priority = priority;
    }
    systemview_object_list(objects, task);
}

static void name_resource(struct systemview_translator *translator,
                          const struct systemview_packet *packet)
{
    struct systemview_objects *objects = &translator->objects;
    systemview_object_name(objects, systemview_object_of_id(objects, packet->numbers[0]),
                           packet->text, packet->text_length);
}

static void take_module(struct systemview_translator *translator,
                        const struct systemview_packet *packet)
{
    static const char heap_tracing[] = "Heap Tracing";
    for (size_t at = 0; at + strlen(heap_tracing) <= packet->text_length; at++) {
        if (memcmp(packet->text + at, heap_tracing, strlen(heap_tracing)) == 0)
            translator->heap_module_id = packet->numbers[1];
    }
}

static void add_loss(struct systemview_translator *translator, uint64_t count, const char *reason)
{
    systemview_lose_track(translator);
    if (systemview_is_copy(translator))
        return;
    struct trc_event *event = trace_add_loss(translator->trace, TRC_FROM_RECORDER, count, reason);
    event_set_ticks(event, translator->ticks);
    event_set_core(event, translator->core);
}

/* The total runs on from gap to gap, and misses the first packet of each. */
static void take_overflow(struct systemview_translator *translator, uint32_t total)
{
    struct systemview_run *run = &translator->run;
    bool is_counted = run->knows_drop_total && total - run->drop_total <= INT32_MAX;
    add_loss(translator, is_counted ? (uint64_t)(total - run->drop_total) + 1 : 0, NULL);
    run->knows_drop_total = true;
    run->drop_total = total;
    run->is_starting = false;
}

/* A ring repeats it, and so does a host that connects again: by itself it is no restart. */
static void take_start(struct systemview_translator *translator)
{
    struct systemview_run *run = &translator->run;
    if (run->is_stopped)
        add_loss(translator, 0, "recording was stopped, and started again");
    if (!run->has_started || run->is_stopped) {
        if (!run->has_switched && !systemview_is_copy(translator))
            systemview_add(translator, TRC_TRACE_START, TRC_NO_NAME);
        run->knows_drop_total |= !run->has_switched;
    }
    run->has_started = run->is_starting = true;
    run->is_stopped = false;
    run->had_tasks |= run->has_tasks;
    run->has_tasks = false;
}

static void restart(struct systemview_translator *translator)
{
    static const char text[] = "the target restarted";
    systemview_lose_track(translator);
    translator->run = (struct systemview_run){.has_started = true, .knows_drop_total = true};
    if (!systemview_is_copy(translator))
        event_set_message(translator->trace, systemview_add(translator, TRC_RESTART, TRC_NO_NAME),
                          text, strlen(text), 0, 0);
}

/* Only a reset turns the kernel's time back, or parts a cycle count from the packets' own. */
static bool is_from_another_run(const struct systemview_translator *translator, uint64_t systime,
                                bool in_cycles)
{
    const struct systemview_run *run = &translator->run;
    if (!run->is_starting || !run->has_systime)
        return false;
    if (!in_cycles)
        return systime < run->systime;
    /* A timer may have fewer than 32 bits, so only those that it has shown are compared. */
    uint32_t mask = UINT32_MAX;
    while (!(translator->port && translator->port->systime_in_cycles) &&
           mask >> 1 >= MAX(systime, run->systime) && mask)
        mask >>= 1;
    uint32_t ahead = (uint32_t)(systime - run->systime - (translator->ticks - run->systime_ticks));
    return translator->frequency &&
           MIN(ahead & mask, (0 - ahead) & mask) > translator->frequency / 20;
}

static void take_systime(struct systemview_translator *translator,
                         const struct systemview_packet *packet)
{
    bool is_long = packet->id == SYSTEMVIEW_SYSTIME_US;
    uint64_t systime = packet->numbers[0] | (is_long ? (uint64_t)packet->numbers[1] << 32 : 0);
    if (is_from_another_run(translator, systime,
                            !is_long || (translator->port && translator->port->systime_in_cycles)))
        restart(translator);
    translator->run.has_systime = true;
    translator->run.systime = systime;
    translator->run.systime_ticks = translator->ticks;
}

/* It ends the packets of a start. If these list no task where there were some, all are gone. */
static void take_module_count(struct systemview_translator *translator)
{
    struct systemview_run *run = &translator->run;
    if (run->is_starting && run->had_tasks && !run->has_tasks && run->has_systime && !run->systime)
        restart(translator);
    run->is_starting = false;
}

bool systemview_follow_recording(struct systemview_translator *translator,
                                 const struct systemview_packet *packet)
{
    switch (packet->id) {
    case SYSTEMVIEW_OVERFLOW:
        take_overflow(translator, packet->numbers[0]);
        return true;
    case SYSTEMVIEW_TRACE_START:
        take_start(translator);
        return true;
    case SYSTEMVIEW_TRACE_STOP:
        translator->run.is_stopped = true;
        if (!systemview_is_copy(translator))
            systemview_add(translator, names_add_string(&translator->trace->names, "trace_stop"),
                           TRC_NO_NAME);
        return true;
    case SYSTEMVIEW_SYSTIME_CYCLES:
    case SYSTEMVIEW_SYSTIME_US:
        take_systime(translator, packet);
        return true;
    case SYSTEMVIEW_MODULE_COUNT:
        take_module_count(translator);
        return true;
    case SYSTEMVIEW_TASK_INFO:
        translator->run.has_tasks = true;
        systemview_describe_task(translator, packet);
        return true;
    case SYSTEMVIEW_INIT:
        take_init(translator, packet);
        return true;
    case SYSTEMVIEW_DESCRIPTION:
        take_description(translator, packet);
        return true;
    case SYSTEMVIEW_NAME_RESOURCE:
        name_resource(translator, packet);
        return true;
    case SYSTEMVIEW_MODULE:
        take_module(translator, packet);
        return true;
    default:
        return false;
    }
}
