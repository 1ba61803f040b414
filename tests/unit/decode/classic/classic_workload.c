/* A seeded run of made-up firmware on the classic encoder. */
#include "decode/classic/classic_workload.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t below(struct classic_workload *workload, uint32_t limit)
{
    return random_below(&workload->random, limit);
}

/* Of any width, so that every extension is needed now and then. */
static uint32_t any_number(struct classic_workload *workload)
{
    uint32_t number = (uint32_t)random_next(&workload->random);
    return number >> below(workload, 32);
}

PRINTF_LIKE(2) static void did(struct classic_workload *workload, const char *format, ...)
{
    char line[200];
    int length = snprintf(line, sizeof line, "%" PRIu64 " ", workload->encoder.now);
    va_list values;
    va_start(values, format);
    vsnprintf(line + length, sizeof line - (size_t)length, format, values);
    va_end(values);
    workload->truth.count--;
    put_bytes(&workload->truth, line, strlen(line));
    put_bytes(&workload->truth, "\n", 2);
    workload->event_count++;
    workload->encoder.now +=
        1 + (below(workload, 8) ? below(workload, 200) : any_number(workload) / 16);
}

/* With 16-bit handles, these are 255 itself and two that need an extension. */
static unsigned handle_of(const struct classic_workload *workload, unsigned object)
{
    return workload->encoder.config.handles - object;
}

static unsigned priority_of(struct classic_workload *workload, unsigned task)
{
    return classic_entry(&workload->encoder, CLASS_TASK,
                         handle_of(workload, task))[CLASSIC_NAME_SIZE + 1];
}

static void create(struct classic_workload *workload, unsigned type, unsigned object)
{
    char *name = workload->names[type == CLASS_TASK][object];
    unsigned handle = handle_of(workload, object), priority = below(workload, 8);
    snprintf(name, CLASSIC_NAME_SIZE, "%c%u", type == CLASS_TASK ? 'T' : 'Q',
             below(workload, 30) % 30);
    classic_name(&workload->encoder, type, handle, name, type == CLASS_TASK ? priority : 0);
    classic_call(&workload->encoder, 0x18 + type, handle);
    if (type == CLASS_TASK)
        did(workload, "task_create %s priority=%u", name, priority);
    else
        did(workload, "queue_create %s", name);
}

static void replace(struct classic_workload *workload, unsigned type, unsigned object)
{
    classic_delete(&workload->encoder, type, handle_of(workload, object));
    did(workload, "%s_delete %s", type == CLASS_TASK ? "task" : "queue",
        workload->names[type == CLASS_TASK][object]);
    create(workload, type, object);
}

static void log_numbers(struct classic_workload *workload)
{
    static const char *const texts[] = {"idle", "%u", "%u %u %u", "%u %u %u %u %u %u %u"};
    const char *format = texts[below(workload, COUNT_OF(texts))];
    struct bytes arguments = {0};
    char text[100] = "idle";
    for (size_t i = 0, length = 0; i < count_occurrences(format, "%"); i++) {
        uint32_t number = (uint32_t)random_next(&workload->random);
        put_number(&arguments, number, 4, workload->encoder.config.big_endian);
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%" PRIu32, i ? " " : "",
                                   number);
    }
    classic_log(&workload->encoder, "App", format, &arguments);
    did(workload, "log App '%s'", text);
    free(arguments.items);
}

static void step(struct classic_workload *workload)
{
    struct classic_encoder *encoder = &workload->encoder;
    unsigned object = below(workload, WORKLOAD_OBJECTS), handle = handle_of(workload, object);
    const char *queue = workload->names[0][object], *task = workload->names[1][object];
    uint32_t number = any_number(workload), address = any_number(workload) | 8;
    unsigned priority = priority_of(workload, object), choice = below(workload, 20);
    if (choice < 4) {
        classic_call(encoder, 0x06 + choice % 2, handle);
        did(workload, "task_switch %s priority=%u", task, priority);
    } else if (choice < 7) {
        classic_call(encoder, 0x20, handle);
        did(workload, "queue_send %s ok", queue);
    } else if (choice < 9) {
        classic_call_with(encoder, 0xEA, handle, number);
        did(workload, "unused_stack %s unused=%" PRIu32, task, number);
    } else if (choice < 11) {
        classic_number(encoder, 0x03, number);
        did(workload, "os_tick count=%" PRIu32, number);
    } else if (choice < 13) {
        classic_heap(encoder, 0x94, address, number);
        did(workload, "malloc ok address=%" PRIu32 " size=%" PRIu32, address, number);
    } else if (choice < 14) {
        classic_set_priority(encoder, 0x8D, handle, number % 8);
        did(workload, "priority_set %s priority=%" PRIu32 " old_priority=%u", task, number % 8,
            priority);
    } else if (choice < 16) {
        replace(workload, choice % 2 ? CLASS_TASK : CLASS_QUEUE, object);
    } else {
        log_numbers(workload);
    }
}

struct classic_workload classic_workload_start(uint64_t seed, struct classic_config config)
{
    static const unsigned versions[] = {4, 5, 7};
    struct classic_workload workload = {.random = seed};
    config.big_endian = below(&workload, 2);
    config.version = config.version ? config.version : versions[below(&workload, 3)];
    config.handles = config.handles ? config.handles : (below(&workload, 3) ? 4 : 257);
    config.ring_slots = config.ring_slots ? config.ring_slots : 150 + below(&workload, 150);
    config.id_size = 2U << below(&workload, 3);
    workload.encoder = encode_classic(config);
    put_bytes(&workload.truth, "", 1);
    for (unsigned object = 0; object < WORKLOAD_OBJECTS; object++) {
        create(&workload, CLASS_QUEUE, object);
        create(&workload, CLASS_TASK, object);
    }
    return workload;
}

void classic_workload_run(struct classic_workload *workload, size_t steps)
{
    while (steps--)
        step(workload);
}

void classic_workload_free(struct classic_workload *workload)
{
    free(workload->encoder.bytes.items);
    free(workload->truth.items);
}
