#include "decode/systemview/packet.h"

#include "base/cursor.h"

enum { LONG_TEXT = 255 };

#define NOT_A_NUMBER UINT64_MAX

static const struct systemview_layout layouts[SYSTEMVIEW_FIRST_CALL] = {
    [SYSTEMVIEW_NOP] = {"sync", ""},
    [SYSTEMVIEW_OVERFLOW] = {"overflow", "n", {"total"}},
    [SYSTEMVIEW_ISR_ENTER] = {"isr_enter", "n", {"number"}},
    [SYSTEMVIEW_ISR_EXIT] = {"isr_exit", ""},
    [SYSTEMVIEW_TASK_START_EXEC] = {"task_start_exec", "n", {"task"}},
    [SYSTEMVIEW_TASK_STOP_EXEC] = {"task_stop_exec", ""},
    [SYSTEMVIEW_TASK_START_READY] = {"task_start_ready", "n", {"task"}},
    [SYSTEMVIEW_TASK_STOP_READY] = {"task_stop_ready", "nn", {"task", "cause"}},
    [SYSTEMVIEW_TASK_CREATE] = {"task_create", "n", {"task"}},
    [SYSTEMVIEW_TASK_INFO] = {"task_info", "nns", {"task", "priority"}},
    [SYSTEMVIEW_TRACE_START] = {"trace_start", ""},
    [SYSTEMVIEW_TRACE_STOP] = {"trace_stop", ""},
    [SYSTEMVIEW_SYSTIME_CYCLES] = {"systime_cycles", "n", {"cycles"}},
    [SYSTEMVIEW_SYSTIME_US] = {"systime_us", "nn", {"low", "high"}},
    [SYSTEMVIEW_DESCRIPTION] = {"description", "s"},
    [SYSTEMVIEW_MARK_START] = {"mark_start", "n", {"marker"}},
    [SYSTEMVIEW_MARK_STOP] = {"mark_stop", "n", {"marker"}},
    [SYSTEMVIEW_IDLE] = {"idle", ""},
    [SYSTEMVIEW_ISR_TO_SCHEDULER] = {"isr_to_scheduler", ""},
    [SYSTEMVIEW_TIMER_ENTER] = {"timer_enter", "n", {"timer"}},
    [SYSTEMVIEW_TIMER_EXIT] = {"timer_exit", ""},
    [SYSTEMVIEW_STACK_INFO] = {"stack_info", "nnnn", {"task", "base", "size", "used"}},
    [SYSTEMVIEW_MODULE] = {"module", "nns", {"module", "first_id"}},
    [SYSTEMVIEW_DATA_SAMPLE] = {"data_sample", "nn", {"data", "value"}},
    [SYSTEMVIEW_INIT] = {"init", "nnnn", {"frequency", "cpu_frequency", "base", "shift"}},
    [SYSTEMVIEW_NAME_RESOURCE] = {"name_resource", "ns", {"resource"}},
    [SYSTEMVIEW_PRINT] = {"print", "snn", {"options", "count"}},
    [SYSTEMVIEW_MODULE_COUNT] = {"module_count", "n", {"count"}},
    [SYSTEMVIEW_END_CALL] = {"end_call", "n", {"call", "result"}},
    [SYSTEMVIEW_TASK_TERMINATE] = {"task_terminate", "n", {"task"}},
    [SYSTEMVIEW_TASK_TERMINATE + 1] = {"reserved", ""},
    [SYSTEMVIEW_EXTENDED] = {"extended", "n", {"extension"}},
};

/* Their shapes leave out the number that says which they are. */
static const struct systemview_layout extensions[SYSTEMVIEW_EXTENSION_COUNT] = {
    [SYSTEMVIEW_MARK] = {"mark", "n", {"extension", "marker"}},
    [SYSTEMVIEW_NAME_MARKER] = {"name_marker", "ns", {"extension", "marker"}},
    [SYSTEMVIEW_HEAP_DEFINE] = {"heap_define",
                                "nnnn",
                                {"extension", "heap", "base", "size", "metadata"}},
    [SYSTEMVIEW_HEAP_ALLOC] = {"heap_alloc", "nnn", {"extension", "heap", "block", "size"}},
    [SYSTEMVIEW_HEAP_ALLOC_TAGGED] = {"heap_alloc",
                                      "nnnn",
                                      {"extension", "heap", "block", "size", "tag"}},
    [SYSTEMVIEW_HEAP_FREE] = {"heap_free", "nn", {"extension", "heap", "block"}},
    [SYSTEMVIEW_REGISTER_DATA] = {"register_data", "ns", {"extension", "data", "data_type"}},
};

const struct systemview_layout *systemview_layout_of(const struct systemview_packet *packet)
{
    static const struct systemview_layout call = {"call", ""}, module = {"module_event", ""};
    if (packet->id >= SYSTEMVIEW_FIRST_CALL)
        return packet->id < SYSTEMVIEW_FIRST_MODULE ? &call : &module;
    if (packet->id == SYSTEMVIEW_EXTENDED && packet->numbers[0] < SYSTEMVIEW_EXTENSION_COUNT)
        return &extensions[packet->numbers[0]];
    return &layouts[packet->id];
}

/* NOT_A_NUMBER if it has over 32 bits, or the bytes end. */
static ALWAYS_INLINE uint64_t take_number(struct cursor *cursor)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        if (UNLIKELY(!cursor_left(cursor))) {
            cursor->overrun = true;
            return NOT_A_NUMBER;
        }
        uint8_t byte = cursor->bytes[cursor->at++];
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number <= UINT32_MAX ? number : NOT_A_NUMBER;
    }
    return NOT_A_NUMBER;
}

/*
 * Releases differ in the byte order of a long text's length. Within a counted payload it is the
 * longer reading if that fits. Elsewhere texts are names, so it is the shorter.
 */
static ALWAYS_INLINE bool take_text(struct cursor *cursor, struct systemview_packet *packet)
{
    size_t length = cursor_u8(cursor);
    if (length == LONG_TEXT) {
        uint16_t one = cursor_u16(cursor), other = __builtin_bswap16(one);
        bool is_counted = packet->id >= SYSTEMVIEW_FIRST_COUNTED;
        length = MAX(one, other);
        if (!is_counted || length > cursor_left(cursor))
            length = MIN(one, other);
    }
    if (length > SYSTEMVIEW_MAX_PAYLOAD)
        return false;
    packet->text_length = length;
    packet->text = cursor_take(cursor, length);
    return !cursor->overrun;
}

static ALWAYS_INLINE bool take_shape(struct cursor *cursor, const char *shape,
                                     struct systemview_packet *packet)
{
    for (; *shape; shape++) {
        if (UNLIKELY(*shape == 's')) {
            if (!take_text(cursor, packet))
                return false;
            continue;
        }
        uint64_t number = take_number(cursor);
        if (UNLIKELY(number == NOT_A_NUMBER))
            return false;
        packet->numbers[packet->count++] = (uint32_t)number;
    }
    return true;
}

static ALWAYS_INLINE bool take_payload(struct cursor payload, struct systemview_packet *packet)
{
    if (packet->id < SYSTEMVIEW_FIRST_CALL) {
        if (!take_shape(&payload, layouts[packet->id].shape, packet))
            return false;
        if (packet->id == SYSTEMVIEW_EXTENDED && packet->numbers[0] < SYSTEMVIEW_EXTENSION_COUNT &&
            !take_shape(&payload, extensions[packet->numbers[0]].shape, packet))
            return false;
    }
    while (cursor_left(&payload)) {
        uint64_t number = take_number(&payload);
        if (UNLIKELY(number == NOT_A_NUMBER)) {
            packet->has_other_bytes = true;
            break;
        }
        if (LIKELY(packet->count < SYSTEMVIEW_MAX_NUMBERS))
            packet->numbers[packet->count++] = (uint32_t)number;
    }
    return true;
}

static ALWAYS_INLINE bool take_packet(struct cursor *cursor, struct systemview_packet *packet)
{
    uint64_t id = take_number(cursor);
    if (UNLIKELY(id > SYSTEMVIEW_MAX_ID))
        return false;
    packet->id = (uint32_t)id;
    if (id >= SYSTEMVIEW_FIRST_COUNTED) {
        uint64_t length = take_number(cursor);
        const uint8_t *payload =
            length <= SYSTEMVIEW_MAX_PAYLOAD ? cursor_take(cursor, length) : NULL;
        if (UNLIKELY(!payload ||
                     !take_payload(cursor_over(payload, (size_t)length, false), packet)))
            return false;
    } else if (UNLIKELY(!take_shape(cursor, layouts[id].shape, packet))) {
        return false;
    }
    uint64_t delta = UNLIKELY(id == SYSTEMVIEW_NOP) ? 0 : take_number(cursor);
    packet->delta = (uint32_t)delta;
    return delta != NOT_A_NUMBER;
}

enum systemview_reading systemview_packet_read(const uint8_t *bytes, size_t length,
                                               struct systemview_packet *packet)
{
    struct cursor cursor = cursor_over(bytes, length, false);
    packet->count = 0;
    packet->text = NULL;
    packet->text_length = 0;
    packet->has_other_bytes = false;
    if (UNLIKELY(!take_packet(&cursor, packet)))
        return cursor.overrun ? SYSTEMVIEW_CUT : SYSTEMVIEW_INVALID;
    packet->size = cursor.at;
    return SYSTEMVIEW_WHOLE;
}
