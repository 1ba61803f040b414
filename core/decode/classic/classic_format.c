/* TraceRecorder's classic snapshot: how it is recognised, and what its header says of the trace. */
#include <stdio.h>

#include "decode/classic/continuity.h"
#include "decode/classic/events.h"
#include "decode/classic/log_arguments.h"
#include "decode/tracerecorder/advice.h"
#include "decode/tracerecorder/heap.h"

/* A 32-bit counter after the Cortex-M port's divisor of 4. Other ports' laps are multiples of it.
 */
#define SHORTEST_LAP (UINT64_C(1) << 30)

enum { OLDEST_VERSION = 4, NEWEST_VERSION = 7, WRITE_INDEX_AT = 28 };

static const uint8_t start_marker[RECORDER_MARKER_SIZE] = {0x01, 0x02, 0x03, 0x04, 0x71, 0x72,
                                                           0x73, 0x74, 0xF1, 0xF2, 0xF3, 0xF4};
static const uint8_t end_marker[RECORDER_MARKER_SIZE] = {0x0A, 0x0B, 0x0C, 0x0D, 0x71, 0x72,
                                                         0x73, 0x74, 0xF1, 0xF2, 0xF3, 0xF4};

static const struct {
    unsigned id;
    const char *name;
} kernels[] = {{CLASSIC_FREERTOS, "FreeRTOS"}, {0x2AA2, "uC/OS-III"}, {0x6AA6, "SAFERTOS"}};

static enum measure measure(const uint8_t *bytes, size_t length, struct recorder_extent *extent)
{
    *extent = (struct recorder_extent){.size = CLASSIC_HEAD_SIZE};
    if (length < CLASSIC_HEAD_SIZE)
        return MEASURE_NEEDS_MORE;
    struct classic_header header;
    if (!classic_header_read(bytes, length, &header))
        return MEASURE_NO_RECORDER;
    if (header.size > RECORDER_MAX_SIZE)
        return MEASURE_TOO_LARGE;
    extent->size = header.size;
    return MEASURE_DONE;
}

static trc_name kernel_name(struct trace *trace, unsigned id)
{
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        if (kernels[i].id == id)
            return names_add_string(&trace->names, kernels[i].name);
    }
    char text[sizeof "kernel 0xffff"];
    int length = snprintf(text, sizeof text, "kernel 0x%04x", id & 0xFFFF);
    return names_add(&trace->names, text, (size_t)length);
}

static void describe_ring(struct trace *trace, const struct classic_header *header)
{
    struct trace_info *info = &trace->info;
    uint32_t used = header->wrapped ? header->ring_slots : header->write_index;
    info->wrapped = header->wrapped;
    info->buffer_size = (uint64_t)header->ring_slots * CLASSIC_SLOT_SIZE;
    info->buffer_used = (uint64_t)used * CLASSIC_SLOT_SIZE;
    /* It also stops when a user event does not fit in the last slots. */
    info->stopped_when_full = !header->recording && !header->wrapped && !info->recorder_error &&
                              used &&
                              info->buffer_size - info->buffer_used <= LOG_MAX_ARGUMENT_SIZE;
    trace_set_fact(trace, "recording", TRC_ARG_BOOL, header->recording);
}

static void describe(struct trace *trace, const struct classic_layout *layout)
{
    const struct classic_header *header = &layout->header;
    struct trace_info *info = &trace->info;
    info->title = "TraceRecorder classic snapshot";
    info->version = header->version;
    info->has_byte_order = true;
    info->big_endian = header->big_endian;
    info->word_bits = layout->logs.id_size == 8 ? 64 : 32;
    info->cores = 1;
    info->kernel = kernel_name(trace, header->kernel);
    info->stack_in_words = header->kernel == CLASSIC_FREERTOS;
    info->recorder_error =
        layout->error.text ? names_add(&trace->names, layout->error.text, layout->error.length) : 0;
    info->has_heap = false;
    if (header->heap_used || header->heap_peak)
        tracerecorder_add_heap(trace, header->heap_used, header->heap_peak, 0, 32);
    trace_set_frequency(trace, header->frequency);
    trace_state_clock(
        trace, &(struct clock_facts){.lap = SHORTEST_LAP, .advice = &tracerecorder_clock_advice});
    info->setup_advice = &tracerecorder_setup_advice;
    info->idle_sign = header->kernel == CLASSIC_FREERTOS ? IDLE_HAS_PRIORITY_0 : IDLE_BY_NAME_ALONE;
    describe_ring(trace, header);
    if (layout->symbols_size) {
        trace_set_fact(trace, "symbols_used", TRC_ARG_UNSIGNED, layout->symbols_used);
        trace_set_fact(trace, "symbols_size", TRC_ARG_UNSIGNED, layout->symbols_size);
    }
    if (layout->logs.slots)
        trace_set_fact(trace, "user_buffer", TRC_ARG_UNSIGNED,
                       (uint64_t)layout->logs.slots * CLASSIC_SLOT_SIZE);
}

static void decode(struct trace *trace, const uint8_t *bytes, size_t length, uint64_t offset)
{
    struct classic_layout layout;
    if (!classic_layout_read(bytes, length, &layout)) {
        job_fail(trace->job, TRC_BAD_INPUT,
                 "the dump ends within the recorder's header; save the whole of *RecorderDataPtr");
        return;
    }
    struct classic_header *header = &layout.header;
    if (header->version < OLDEST_VERSION) {
        job_fail(trace->job, TRC_BAD_INPUT,
                 "this is format %u of TraceRecorder's snapshot, and trc reads formats %d to %d; "
                 "update the firmware's recorder to release 2.6 or later",
                 header->version, OLDEST_VERSION, NEWEST_VERSION);
        return;
    }
    bool index_is_damaged = header->write_index > header->ring_slots;
    if (index_is_damaged)
        header->write_index = header->wrapped ? header->slots_written % header->ring_slots
                                              : MIN(header->slots_written, header->ring_slots);
    describe(trace, &layout);

    if (header->version > NEWEST_VERSION)
        job_warn(trace->job, "snapshot format %u is not one of %d to %d; it is read as they are",
                 header->version, OLDEST_VERSION, NEWEST_VERSION);
    if (header->kernel != CLASSIC_FREERTOS)
        job_warn(trace->job, "the event codes of %s are not known, so events are shown by number",
                 names_label(&trace->names, trace->info.kernel));
    if (index_is_damaged)
        trace_add_damage(trace, TRC_FROM_RECORDER, offset + WRITE_INDEX_AT,
                         "the write index is beyond the ring, so the order of events is doubtful");
    if (layout.flaw)
        trace_add_damage(trace, TRC_FROM_RECORDER, offset + layout.flaw_at,
                         "the recorder's %s is damaged", layout.flaw);
    classic_add_events(trace, &layout, offset);
}

static const struct recorder recorder = {
    .starts = {{start_marker, RECORDER_MARKER_SIZE}},
    .end = {end_marker, RECORDER_MARKER_SIZE},
    .locate = tracerecorder_locate,
    .explain_absence = tracerecorder_explain_absence,
    .measure = measure,
    .decode = decode,
    .continue_series = classic_continue_series,
    .tables_size = classic_tables_size,
    .fetch_changes = classic_fetch_changes,
};

const struct format classic_format = {.name = "classic", .recorder = &recorder};
