/* A stream that is joined late is described only at its next start, if one comes at all. */
#include "decode/systemview/read_ahead.h"

#include "decode/systemview/description.h"
#include "decode/systemview/step.h"

static bool read_next(const uint8_t *bytes, size_t length, size_t *at,
                      struct systemview_packet *packet)
{
    if (systemview_packet_read(bytes + *at, length - *at, packet) != SYSTEMVIEW_WHOLE)
        return false;
    *at += packet->size;
    return true;
}

/* Takes the names and settings that follow a start. They end at the first switch. */
static void learn_from_start(struct systemview_translator *translator, const uint8_t *bytes,
                             size_t length)
{
    struct systemview_packet packet;
    for (size_t at = 0; read_next(bytes, length, &at, &packet);) {
        switch (packet.id) {
        case SYSTEMVIEW_TASK_START_EXEC:
        case SYSTEMVIEW_IDLE:
        case SYSTEMVIEW_TASK_CREATE:
            return;
        case SYSTEMVIEW_TASK_INFO:
            if (!systemview_object_of_id(&translator->objects, packet.numbers[0])->has_priority)
                systemview_describe_task(translator, &packet);
            break;
        case SYSTEMVIEW_INIT:
        case SYSTEMVIEW_DESCRIPTION:
        case SYSTEMVIEW_NAME_RESOURCE:
        case SYSTEMVIEW_MODULE:
            systemview_follow_recording(translator, &packet);
            break;
        default:
            break;
        }
    }
}

/* A task that is created on the way may have the address of another, whose name is unknown. */
static void unlearn_created_tasks(struct systemview_translator *translator, const uint8_t *bytes,
                                  size_t length)
{
    struct systemview_objects *objects = &translator->objects;
    struct systemview_packet packet;
    for (size_t at = 0; read_next(bytes, length, &at, &packet);) {
        if (packet.id == SYSTEMVIEW_TASK_CREATE)
            systemview_object_renew(objects, systemview_object_of_id(objects, packet.numbers[0]),
                                    OBJECT_TASK);
    }
}

void systemview_read_ahead(struct systemview_translator *translator, const uint8_t *bytes,
                           size_t length)
{
    struct systemview_packet packet;
    for (size_t at = 0; !translator->has_returns && read_next(bytes, length, &at, &packet);)
        translator->has_returns = packet.id == SYSTEMVIEW_END_CALL;

    size_t start = systemview_find_start(bytes, length);
    if (start < length) {
        learn_from_start(translator, bytes + start, length - start);
        unlearn_created_tasks(translator, bytes, start);
    }
    const struct systemview_port *port = translator->port;
    if (!port && !translator->kernel[0])
        port = systemview_port_of_packets(bytes, length);
    systemview_set_port(translator,
                        port && port->newer && translator->has_returns ? port->newer : port);
}
