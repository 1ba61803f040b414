/* ThreadX's event trace, which TraceX shows. A .trx file is the buffer as it lay in memory. */
#include "decode/memory/recorder.h"
#include "decode/tracex/translator.h"

static const uint8_t little_magic[] = {'B', 'T', 'X', 'T'}, big_magic[] = {'T', 'X', 'T', 'B'};

static struct recorder_clue locate(struct trace *trace)
{
    return recorder_follow_pointer(trace->target, "_tx_trace_header_ptr", "tx_trace_enable()");
}

static bool explain_absence(struct target *target, struct absence *absence)
{
    struct trc_symbol symbol;
    if (!target_find_symbol(target, "_tx_thread_created_ptr", &symbol))
        return false;
    absence_explain(absence, TRC_NOT_FOUND,
                    "no recorder in %s: build ThreadX with TX_ENABLE_EVENT_TRACE, and give it a "
                    "buffer with tx_trace_enable()",
                    target->name);
    return true;
}

static enum measure measure(const uint8_t *bytes, size_t length, struct recorder_extent *extent)
{
    struct tracex_layout layout;
    *extent = (struct recorder_extent){.size = TRACEX_HEADER_SIZE};
    if (length < TRACEX_HEADER_SIZE)
        return MEASURE_NEEDS_MORE;
    if (!tracex_layout_read(bytes, &layout))
        return MEASURE_NO_RECORDER;
    extent->size = layout.size;
    return layout.size > RECORDER_MAX_SIZE ? MEASURE_TOO_LARGE : MEASURE_DONE;
}

static void describe(struct trace *trace, const struct tracex_ring *ring)
{
    static const char never_ran[] =
        "Start the timer that TX_TRACE_TIME_SOURCE reads. On Cortex-M that is "
        "the cycle counter: set TRCENA in DEMCR, and CYCCNTENA in DWT_CTRL.";
    static const struct clock_advice advice = {{[CLOCK_NEVER_RAN] = never_ran}};
    const struct tracex_layout *layout = ring->layout;
    struct trace_info *info = &trace->info;
    info->kernel = names_add_string(&trace->names, "ThreadX");
    info->has_byte_order = info->has_address = info->low_priority_number_wins = true;
    info->big_endian = layout->big_endian;
    info->address = layout->address;
    info->word_bits = 32;
    info->cores = ring->cores;
    info->wrapped = ring->wrapped;
    info->buffer_size = layout->record_count * TRACEX_RECORD_SIZE;
    info->buffer_used = ring->wrapped ? info->buffer_size : ring->count * TRACEX_RECORD_SIZE;
    info->blind_spots = ring->has_scheduling ? 0 : BLIND_TO_WAKE_UPS;
    trace_expect_source(trace, TRC_FROM_RECORDER);
    trace_set_frequency(trace, 0);
    trace_state_clock(trace, &(struct clock_facts){.lap = ring->timer_period, .advice = &advice});
    trace_set_fact(trace, "timer_period", TRC_ARG_UNSIGNED, ring->timer_period);
    trace_set_fact(trace, "timer_counts", TRC_ARG_NAME,
                   names_add_string(&trace->names, ring->timer_counts_down ? "down" : "up"));
    if (ring->timer_counts_records)
        trace_diagnose(trace, "the stamps only count the records, so they are no times; define "
                              "TX_TRACE_TIME_SOURCE as a timer that runs freely");
}

static void list_packets(struct trace *trace, const struct tracex_ring *ring, uint64_t offset)
{
    static const char *const key_texts[] = {"thread", "priority", "stamp", "word0",
                                            "word1",  "word2",    "word3"};
    trc_name type = names_add_string(&trace->names, "record");
    trc_name core_key = names_add_string(&trace->names, "core"), keys[COUNT_OF(key_texts)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = names_add_string(&trace->names, key_texts[i]);
    for (size_t i = 0; i < ring->count && job_ok(trace->job); i++) {
        struct tracex_record record = tracex_ring_record(ring, i);
        const uint32_t values[] = {record.thread,   record.priority, record.stamp,
                                   record.words[0], record.words[1], record.words[2],
                                   record.words[3]};
        struct trc_event *packet = trace_add_event(trace, TRC_FROM_RECORDER, type);
        packet->ticks = offset + tracex_ring_offset(ring, i);
        event_add(trace, packet, TRC_KEY_CODE, TRC_ARG_UNSIGNED, record.id);
        if (ring->cores > 1)
            event_add(trace, packet, core_key, TRC_ARG_UNSIGNED, record.core);
        for (size_t field = 0; field < COUNT_OF(keys); field++)
            event_add(trace, packet, keys[field], TRC_ARG_ADDRESS, values[field]);
    }
}

static void decode(struct trace *trace, const uint8_t *bytes, size_t length, uint64_t offset)
{
    struct tracex_layout layout;
    struct tracex_ring ring;
    trace->info.title = "TraceX";
    if (length < TRACEX_HEADER_SIZE || !tracex_layout_read(bytes, &layout))
        return;
    tracex_ring_open(&ring, &layout, bytes, length);
    describe(trace, &ring);
    if (layout.current == layout.record_count)
        trace_add_damage(trace, TRC_FROM_RECORDER, offset + TRACEX_CURRENT_AT,
                         "the pointer to the next record is overwritten, so the order of the "
                         "records is unknown; `trc info` still lists the objects");
    if (trace_needs(trace, NEED_PACKETS))
        list_packets(trace, &ring, offset);
    else
        tracex_translate(trace, &ring, length, offset);
}

/* Records stay in their slots, so the later dump overlaps if it still has the earlier's newest. */
static struct continuation continue_series(const uint8_t *earlier, const uint8_t *later,
                                           size_t size)
{
    struct tracex_layout old_layout, new_layout;
    struct tracex_ring old, new;
    if (!earlier || size < TRACEX_HEADER_SIZE || memcmp(earlier, later, TRACEX_CURRENT_AT) != 0 ||
        !tracex_layout_read(earlier, &old_layout) || !tracex_layout_read(later, &new_layout))
        return (struct continuation){.is_new_run = true};
    tracex_ring_open(&old, &old_layout, earlier, size);
    tracex_ring_open(&new, &new_layout, later, size);
    struct continuation continuation = {.has_seam = true, .has_gap = new.wrapped};
    if (!old.count)
        return continuation;

    size_t at = tracex_ring_offset(&old, old.count - 1), slots = new_layout.record_count;
    size_t index = ((at - new_layout.records_at) / TRACEX_RECORD_SIZE + slots - new.oldest) % slots;
    uint64_t end = tracex_ring_ticks_at(&old, old.count - 1);
    if (index < new.count && !memcmp(earlier + at, later + at, TRACEX_FIXED_SIZE)) {
        continuation.has_gap = false;
        continuation.old_records = index + 1;
        continuation.seam_shift = end - tracex_ring_ticks_at(&new, index);
    } else if (new.wrapped &&new.count) {
        uint64_t silence = tracex_ring_step(&new, tracex_ring_record(&old, old.count - 1).stamp,
                                            tracex_ring_record(&new, 0).stamp);
        continuation.seam_shift = end + silence - tracex_ring_ticks_at(&new, 0);
    } else {
        continuation.is_new_run = true;
    }
    return continuation;
}

static const struct recorder recorder = {
    .starts = {{little_magic, sizeof little_magic}, {big_magic, sizeof big_magic}},
    .locate = locate,
    .explain_absence = explain_absence,
    .measure = measure,
    .decode = decode,
    .continue_series = continue_series,
};

const struct format tracex_format = {.name = "tracex", .has_packets = true, .recorder = &recorder};
