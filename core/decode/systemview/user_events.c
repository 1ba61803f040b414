#include "decode/systemview/user_events.h"

#include <stdio.h>
#include <string.h>

enum { LOG_LEVEL_MASK = 3, LOG_FIRST_VALUE = 2, LONGEST_CONSTANT_TEXT = 256 };
enum data_type { DATA_UNSIGNED, DATA_SIGNED, DATA_FLOAT };

static trc_name name_of(struct systemview_translator *translator, const char *text)
{
    return names_add_string(&translator->trace->names, text);
}

void systemview_add_words(struct trace *trace, struct trc_event *event,
                          const struct systemview_packet *packet, unsigned first)
{
    for (unsigned i = first; i < packet->count; i++) {
        char key[sizeof "word4294967295"];
        snprintf(key, sizeof key, "word%u", i - first);
        event_add(trace, event, names_add_string(&trace->names, key), TRC_ARG_ADDRESS,
                  packet->numbers[i]);
    }
}

void systemview_add_unknown(struct systemview_translator *translator,
                            const struct systemview_packet *packet)
{
    struct trace *trace = translator->trace;
    struct trc_event *event = systemview_add(translator, TRC_UNKNOWN, TRC_NO_NAME);
    event_add(trace, event, TRC_KEY_CODE, TRC_ARG_UNSIGNED, packet->id);
    if (trace_needs(trace, NEED_DETAILS))
        systemview_add_words(trace, event, packet, 0);
}

/* The name that the firmware has sent for this address, or else the constant text that is there. */
static trc_name string_at(struct systemview_translator *translator, uint32_t address)
{
    struct systemview_objects *objects = &translator->objects;
    struct systemview_object *string = systemview_object_find(objects, BY_ADDRESS, address);
    if (string && systemview_object_is_named(objects, string))
        return string->name;
    char text[LONGEST_CONSTANT_TEXT];
    struct trace *trace = translator->trace;
    return names_add(&trace->names, text,
                     target_read_constant(trace->target, address, text, sizeof text));
}

/* The target sends 32 bits for each directive, so a double does not survive. */
static void fit_values(struct systemview_translator *translator,
                       const struct systemview_packet *packet, struct trc_arg *values, size_t count)
{
    struct directive directive = {0};
    for (size_t i = 0;
         i < count && message_next_directive((const char *)packet->text, packet->text_length,
                                             directive.end, &directive);) {
        if (directive.conversion == 's')
            values[i].key = string_at(translator, (uint32_t)values[i].value.number);
        else if (strchr("fFeEgG", directive.conversion))
            values[i].type = TRC_ARG_NULL;
        i += directive.conversion != '%';
    }
}

static void add_log(struct systemview_translator *translator,
                    const struct systemview_packet *packet)
{
    static const char *const channels[LOG_LEVEL_MASK + 1] = {"", "warning", "error", ""};
    struct trace *trace = translator->trace;
    struct trc_event *event = systemview_add(
        translator, TRC_LOG, name_of(translator, channels[packet->numbers[0] & LOG_LEVEL_MASK]));
    if (!trace_needs(trace, NEED_DETAILS))
        return;
    size_t count = MIN(packet->numbers[1], packet->count - LOG_FIRST_VALUE);
    struct trc_arg *values =
        event_set_message(trace, event, packet->text, packet->text_length, count, 32);
    for (size_t i = 0; values && i < count; i++)
        values[i] = (struct trc_arg){.type = TRC_ARG_UNSIGNED,
                                     .value.number = packet->numbers[LOG_FIRST_VALUE + i]};
    if (values)
        fit_values(translator, packet, values, count);
}

static void add_marker(struct systemview_translator *translator, trc_name kind, uint32_t marker)
{
    systemview_add(translator, kind,
                   systemview_object(&translator->objects, BY_MARKER, marker)->name);
}

static void add_sample(struct systemview_translator *translator, uint32_t id, uint32_t bits)
{
    const struct systemview_object *data = systemview_object(&translator->objects, BY_DATA_ID, id);
    struct trc_arg value = {TRC_KEY_VALUE, TRC_ARG_UNSIGNED, {bits}};
    if (data->data_type == DATA_FLOAT) {
        float real;
        memcpy(&real, &bits, sizeof real);
        value.type = TRC_ARG_REAL;
        value.value.real = real;
    } else if (data->data_type == DATA_SIGNED) {
        value.type = TRC_ARG_SIGNED;
        value.value.integer = (int32_t)bits;
    }
    event_add_arg(translator->trace, systemview_add(translator, TRC_COUNTER, data->name), value);
}

static struct trc_event *add_block(struct systemview_translator *translator, trc_name kind,
                                   uint32_t address)
{
    struct trc_event *event = systemview_add(translator, kind, TRC_NO_NAME);
    event_add(translator->trace, event, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, address);
    return event;
}

static void add_malloc(struct systemview_translator *translator, uint32_t address, uint32_t size)
{
    struct trc_event *event = add_block(translator, TRC_MALLOC, address);
    event->result = address ? TRC_OK : TRC_FAILED;
    event_add(translator->trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, size);
}

/* Blocks are given as ids, and sizes are shifted as ids are. */
static void add_heap_event(struct systemview_translator *translator,
                           const struct systemview_packet *packet)
{
    struct systemview_objects *objects = &translator->objects;
    uint32_t block = packet->numbers[2];
    uint32_t address = id_is_null(objects, block) ? 0 : address_of_id(objects, block);
    if (packet->numbers[0] == SYSTEMVIEW_HEAP_FREE) {
        add_block(translator, TRC_FREE, address);
    } else if (packet->numbers[0] == SYSTEMVIEW_HEAP_DEFINE) {
        struct trc_event *event =
            add_block(translator, name_of(translator, "heap_create"), address);
        event->object = systemview_object_of_id(objects, packet->numbers[1])->name;
        event_add(translator->trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED,
                  packet->numbers[3] << objects->shift);
    } else {
        add_malloc(translator, address, packet->numbers[3] << objects->shift);
    }
}

static void translate_extended(struct systemview_translator *translator,
                               const struct systemview_packet *packet)
{
    struct systemview_objects *objects = &translator->objects;
    uint32_t extension = packet->numbers[0];
    if (extension == SYSTEMVIEW_MARK) {
        add_marker(translator, name_of(translator, "mark"), packet->numbers[1]);
    } else if (extension == SYSTEMVIEW_NAME_MARKER || extension == SYSTEMVIEW_REGISTER_DATA) {
        struct systemview_object *object =
            systemview_object(objects, extension == SYSTEMVIEW_NAME_MARKER ? BY_MARKER : BY_DATA_ID,
                              packet->numbers[1]);
        systemview_object_name(objects, object, packet->text, packet->text_length);
        object->data_type = packet->count > 2 ? packet->numbers[2] : DATA_UNSIGNED;
    } else if (extension < SYSTEMVIEW_EXTENSION_COUNT && objects->has_base) {
        add_heap_event(translator, packet);
    } else {
        systemview_add_unknown(translator, packet);
    }
}

static void add_stack_usage(struct systemview_translator *translator,
                            const struct systemview_packet *packet)
{
    uint32_t size = packet->numbers[2], used = packet->numbers[3];
    if (!translator->port || !translator->port->has_stack_usage || !used || used > size)
        return;
    trc_name task = systemview_object_of_id(&translator->objects, packet->numbers[0])->name;
    event_add(translator->trace, systemview_add(translator, TRC_UNUSED_STACK, task), TRC_KEY_UNUSED,
              TRC_ARG_UNSIGNED, size - used);
}

static void translate_module_event(struct systemview_translator *translator,
                                   const struct systemview_packet *packet)
{
    uint32_t first = translator->heap_module_id;
    if (first && packet->id == first && packet->count >= 2)
        add_malloc(translator, packet->numbers[0], packet->numbers[1]);
    else if (first && packet->id == first + 1 && packet->count >= 1)
        add_block(translator, TRC_FREE, packet->numbers[0]);
    else
        systemview_add_unknown(translator, packet);
}

void systemview_translate_user_event(struct systemview_translator *translator,
                                     const struct systemview_packet *packet)
{
    switch (packet->id) {
    case SYSTEMVIEW_PRINT:
        add_log(translator, packet);
        break;
    case SYSTEMVIEW_MARK_START:
        add_marker(translator, TRC_INTERVAL_START, packet->numbers[0]);
        break;
    case SYSTEMVIEW_MARK_STOP:
        add_marker(translator, TRC_INTERVAL_STOP, packet->numbers[0]);
        break;
    case SYSTEMVIEW_DATA_SAMPLE:
        add_sample(translator, packet->numbers[0], packet->numbers[1]);
        break;
    case SYSTEMVIEW_TIMER_ENTER:
        systemview_add(translator, name_of(translator, "timer_expired"),
                       systemview_object_of_id(&translator->objects, packet->numbers[0])->name);
        break;
    case SYSTEMVIEW_TIMER_EXIT:
        systemview_add(translator, name_of(translator, "timer_callback_end"), TRC_NO_NAME);
        break;
    case SYSTEMVIEW_STACK_INFO:
        add_stack_usage(translator, packet);
        break;
    case SYSTEMVIEW_EXTENDED:
        translate_extended(translator, packet);
        break;
    default:
        translate_module_event(translator, packet);
    }
}
