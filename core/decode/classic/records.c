/* Reads the ring's slots as records. */
#include "decode/classic/records.h"

#include "base/cursor.h"
#include "decode/classic/log_arguments.h"

enum { EXTENDED_HANDLE = 255 };

/* What the extension slots before an event add to it. */
struct extensions {
    uint32_t parameter, handle;
    bool has_short_delta;
};

struct record_reader record_reader_over(const struct classic_layout *layout, struct slot_span span)
{
    return (struct record_reader){.layout = layout, .left = span, .slot_count = span.count};
}

static const uint8_t *next_slot(const struct record_reader *reader)
{
    const struct classic_layout *layout = reader->layout;
    return layout->bytes + layout->ring_at + (size_t)reader->left.first * CLASSIC_SLOT_SIZE;
}

/* `count` is no more than the span has left. */
static void skip_slots(struct record_reader *reader, uint32_t count)
{
    reader->left.count -= count;
    reader->left.first += count;
    if (reader->left.first >= reader->layout->header.ring_slots)
        reader->left.first -= reader->layout->header.ring_slots;
}

static uint32_t wide_field(const struct record_reader *reader, const uint8_t *slot)
{
    return load_u16(slot + 2, reader->layout->header.big_endian);
}

/* Takes extensions and blanks up to the next slot that is neither, and returns that, or null. */
static const uint8_t *take_extensions(struct record_reader *reader, struct extensions *more)
{
    for (; reader->left.count; skip_slots(reader, 1)) {
        const uint8_t *slot = next_slot(reader);
        uint32_t wide = wide_field(reader, slot);
        switch (classic_freertos_rules[slot[0]].shape) {
        case SLOT_BLANK:
            /* A heap event's first slot has this code until its second is written. */
            reader->ticks += slot[1];
            break;
        case SLOT_MORE_SHORT_DELTA:
            reader->ticks += (uint32_t)slot[1] << 24 | wide << 8;
            more->has_short_delta = true;
            break;
        case SLOT_MORE_DELTA:
            reader->ticks += wide << 16;
            break;
        case SLOT_MORE_PARAMETER:
            more->parameter = wide << 16 | (uint32_t)slot[1] << 8;
            break;
        case SLOT_MORE_HANDLE:
            more->handle = wide;
            break;
        default:
            return slot;
        }
    }
    return NULL;
}

static const struct classic_rule *rule_of(const uint8_t *slot, const struct extensions *more)
{
    unsigned row = slot[0];
    bool has_parameter = more->parameter || more->has_short_delta;
    /* A failed creation leaves one of its two fields 0. */
    if (row == CODE_TIMER_CREATE_FAILED && slot[1] && (slot[2] || slot[3] || more->parameter))
        row = RULE_TIMER_PERIOD_FROM_ISR;
    else if (row == CODE_EVENT_GROUP_CREATE && has_parameter)
        row = RULE_TIMER_PERIOD_FROM_ISR_FAILED;
    return &classic_freertos_rules[row];
}

static void read_fields(struct record_reader *reader, const struct extensions *more,
                        struct classic_record *record)
{
    const uint8_t *slot = record->slot;
    uint32_t wide = wide_field(reader, slot);
    record->handle = slot[1] == EXTENDED_HANDLE && more->handle ? more->handle : slot[1];
    switch (record->rule->shape) {
    case SLOT_HANDLE:
    case SLOT_DELTA:
        reader->ticks += wide;
        break;
    case SLOT_PARAMETER:
    case SLOT_SHORT_DELTA:
        reader->ticks += slot[3];
        record->parameter = more->parameter | slot[2];
        break;
    case SLOT_NUMBER:
    case SLOT_HEAP_SIZE:
        reader->ticks += slot[1];
        record->parameter = more->parameter | wide;
        break;
    case SLOT_LOG:
    case SLOT_HALF_WRITTEN:
        reader->ticks += slot[1];
        record->parameter = wide;
        break;
    case SLOT_FAILED_CREATE:
        reader->ticks += slot[1] | wide;
        break;
    case SLOT_CLOSE_STATE:
        record->parameter = slot[1];
        break;
    default:
        record->parameter = wide;
    }
}

static bool take_address(struct record_reader *reader, struct classic_record *record)
{
    struct extensions more = {0};
    const uint8_t *slot = take_extensions(reader, &more);
    if (!slot)
        return false;
    if (slot[0] != record->slot[0] + 1) {
        record->flaw = "a heap event has no address";
        return true;
    }
    record->address = more.parameter | (uint32_t)slot[1] << 16 | wide_field(reader, slot);
    skip_slots(reader, 1);
    return true;
}

static bool take_log_arguments(struct record_reader *reader, struct classic_record *record)
{
    uint32_t slots = record->slot[0] - (uint32_t)CODE_FIRST_LOG;
    struct classic_text format = classic_symbol(reader->layout, record->parameter);
    uint32_t expected = slots && format.text ? log_argument_slots(format) : slots;
    /* Arguments never go round the ring's end. */
    uint32_t before_end =
        reader->left.first ? reader->layout->header.ring_slots - reader->left.first : 0;
    uint32_t most = MIN(before_end, CLASSIC_LONGEST_LOG - 1);
    if (slots != expected || slots > most) {
        record->flaw = "a user event does not fit its format";
        slots = MIN(slots, expected) > most ? 0 : MIN(slots, expected);
    }
    if (!format.text && !reader->layout->flaw)
        record->flaw = LOG_WITHOUT_TEXT;
    bool is_whole = slots <= reader->left.count;
    record->argument_size = (size_t)slots * CLASSIC_SLOT_SIZE;
    skip_slots(reader, MIN(slots, reader->left.count));
    return is_whole;
}

/* A stray one would rename all that came before it. An event group's has no state after it. */
static void check_close_name(const struct record_reader *reader, struct classic_record *record)
{
    if (reader->left.count && record->rule->type != CLASS_EVENT_GROUP &&
        classic_freertos_rules[*next_slot(reader)].shape != SLOT_CLOSE_STATE)
        record->flaw = "a deleted object has a name and no state";
}

static void check_handle(const struct classic_layout *layout, struct classic_record *record)
{
    const struct classic_rule *rule = record->rule;
    /* Handle 0 is that of an object made before the recorder was initialised. */
    if (!layout->flaw && rule->kind && rule->type != CLASS_NONE &&
        record->handle > layout->classes[rule->type].count)
        record->flaw = "an event's handle is beyond the object table";
}

/* Takes the slots that belong to the record, and looks for flaws. False if the span ends first. */
static bool complete(struct record_reader *reader, struct classic_record *record)
{
    switch (record->rule->shape) {
    case SLOT_HEAP_SIZE:
        return take_address(reader, record);
    case SLOT_LOG:
        return take_log_arguments(reader, record);
    case SLOT_HEAP_ADDRESS:
        record->flaw = "a heap event has no size";
        break;
    case SLOT_HALF_WRITTEN:
        record->flaw = "a user event was never finished";
        skip_slots(reader,
                   MIN(log_argument_slots(classic_symbol(reader->layout, record->parameter)),
                       reader->left.count));
        break;
    case SLOT_CLOSE_NAME:
        check_close_name(reader, record);
        break;
    default:
        check_handle(reader->layout, record);
    }
    return true;
}

static bool is_doubtful_start(const struct record_reader *reader,
                              const struct classic_record *record)
{
    const struct classic_rule *rule = record->rule;
    if (record->flaw)
        return reader->slot_count - reader->left.count <= 2 * CLASSIC_LONGEST_LOG;
    if (reader->has_begun)
        return false;
    if (reader->left.follows_cut && rule->parameter)
        return true;
    return record->handle == EXTENDED_HANDLE && rule->type != CLASS_NONE &&
           reader->layout->classes[rule->type].count > EXTENDED_HANDLE;
}

bool record_reader_next(struct record_reader *reader, struct classic_record *record)
{
    for (;;) {
        struct extensions more = {0};
        const uint8_t *slot = take_extensions(reader, &more);
        if (!slot)
            return false;
        skip_slots(reader, 1);
        *record = (struct classic_record){.rule = rule_of(slot, &more), .slot = slot};
        read_fields(reader, &more, record);
        bool is_shown = complete(reader, record) &&
                        !(reader->left.starts_anywhere && is_doubtful_start(reader, record));
        reader->has_begun = true;
        if (is_shown)
            return true;
    }
}
