/* Unrolling each core's ring, in spite of cuts, damage and the recorder's own faults. */
#include "decode/psf/ring_records.h"

#include <stdlib.h>

#include "decode/psf/step.h"
#include "decode/psf/timeline.h"

/* One core's part of the dump, which may be cut short. */
struct core_reader {
    struct ring_records *ring;
    struct psf_step step;
    struct psf_words words;
    uint16_t core;
    const struct ring_share *share;
    const uint8_t *area;
    size_t present;
    size_t first_item;
};

static void add_item(struct core_reader *reader, const uint8_t *record, size_t at)
{
    struct ring_records *ring = reader->ring;
    struct ring_item *item = ARRAY_PUSH(ring->translator->trace->job, &ring->items);
    if (!item)
        return;
    *item = (struct ring_item){
        .record = {.bytes = record, .core = reader->core},
        .offset = (uint32_t)(reader->share->records_at + at % reader->share->capacity),
        .order = (uint32_t)ring->items.count,
    };
    if (record) {
        item->record.lost_before =
            (uint16_t)psf_step_count(&reader->step, psf_record_counter(record, reader->words));
        plan_of(reader->step.plans, psf_record_id(record, reader->words))->was_used = true;
    }
}

/* `start` is the place of the view in the area. A cut view may end inside a record. */
static void read_view(struct core_reader *reader, struct psf_view view, size_t start, bool is_cut)
{
    bool in_step = psf_step_continues(&reader->step, view, NULL) == PSF_YES;
    for (size_t at = 0; at < view.length && job_ok(reader->ring->translator->trace->job);) {
        const uint8_t *record = view.bytes + at;
        size_t left = view.length - at;
        size_t size =
            left < PSF_RECORD_HEAD_SIZE ? SIZE_MAX : psf_record_size(record, reader->words);
        if (size > left && is_cut)
            return;
        if (in_step && size <= left &&
            (left - size < (is_cut ? PSF_RECORD_HEAD_SIZE : 1) ||
             psf_step_continues(&reader->step, psf_view_from(view, at + size), record) ==
                 PSF_YES)) {
            add_item(reader, record, start + at);
            at += size;
            continue;
        }
        add_item(reader, NULL, start + at);
        at++;
        in_step = psf_step_find(&reader->step, view, &at) == PSF_YES;
    }
}

static void read_span(struct core_reader *reader, struct ring_span span)
{
    size_t end = MIN(span.end, reader->present);
    if (span.start < end)
        read_view(reader, (struct psf_view){reader->area + span.start, end - span.start, PSF_ENDED},
                  span.start, end < span.end);
}

/* In a dump that is cut short, the start of the area may hold the end of a record that is not
 * there. */
static void skip_split_record(const struct core_reader *reader, struct ring_span *span)
{
    struct psf_view view = {reader->area, MIN(span->end, reader->present), PSF_ENDED};
    psf_step_find(&reader->step, view, &span->start);
}

static void read_across_end(struct core_reader *reader, const struct ring_span spans[2])
{
    struct job *job = reader->ring->translator->trace->job;
    struct bytes *copy = &reader->ring->straightened[reader->core];
    if (bytes_append(job, copy, reader->area + spans[0].start, spans[0].end - spans[0].start) &&
        bytes_append(job, copy, reader->area, spans[1].end))
        read_view(reader, (struct psf_view){copy->items, copy->count, PSF_ENDED}, spans[0].start,
                  false);
}

/* The whole records from `start` on whose counters come in turn. */
static struct ring_span run_from(const struct core_reader *reader, size_t start, unsigned *next)
{
    size_t at = start;
    while (reader->present - at >= PSF_RECORD_HEAD_SIZE) {
        size_t size = psf_record_size(reader->area + at, reader->words);
        unsigned counter = psf_record_counter(reader->area + at, reader->words);
        if (size > reader->present - at || (at > start && counter != *next))
            break;
        *next = psf_counter_after(&reader->step, counter);
        at += size;
    }
    return (struct ring_span){start, at};
}

/* What is left of the lap before, beyond `from`, if it leads up to the record at the very start. */
static struct ring_span earlier_lap(const struct core_reader *reader, size_t from)
{
    struct psf_view view = {reader->area, reader->present, PSF_ENDED};
    while (from < view.length && psf_step_find(&reader->step, view, &from) == PSF_YES) {
        unsigned next = PSF_COUNTER_UNKNOWN;
        struct ring_span run = run_from(reader, from, &next);
        if (next == psf_record_counter(reader->area, reader->words))
            return run;
        from = MAX(run.end, from + 1);
    }
    return (struct ring_span){0};
}

static bool starts_trace(const struct core_reader *reader, size_t at)
{
    return at + PSF_RECORD_HEAD_SIZE <= reader->present &&
           psf_id_code(psf_record_id(reader->area + at, reader->words)) == PSF_CODE_START;
}

/* Now and then the recorder drops a whole lap as it wraps, though the records are all still there.
 */
static void recover_dropped_lap(const struct core_reader *reader, struct ring_control *control)
{
    size_t head = MAX(control->head, control->next_head);
    size_t usual_gap = 2 * psf_word_offset(PSF_MAX_WORDS, reader->words);
    if (control->tail || !control->head || !control->overwrites || starts_trace(reader, 0) ||
        reader->present < head + usual_gap)
        return;
    control->spans[1] = control->spans[0];
    control->spans[0] = earlier_lap(reader, head);
}

/* With 64-bit words, release 4.8 moves the tail as if they had 32, and leaves it inside a record.
 */
static void mend_tail(const struct core_reader *reader, struct ring_span spans[2])
{
    if (reader->words.size == 4 || !spans[0].start || spans[0].end > reader->present)
        return;
    size_t last = MIN(spans[0].start + PSF_MAX_RECORD_SIZE, spans[0].end);
    for (size_t at = spans[0].start; at <= last; at += sizeof(uint32_t)) {
        unsigned next = PSF_COUNTER_UNKNOWN;
        bool leads_on = run_from(reader, at, &next).end == spans[0].end &&
                        (!spans[1].end || next == psf_record_counter(reader->area, reader->words));
        if (leads_on || at == spans[0].end) {
            spans[0].start = at;
            return;
        }
    }
}

/* Without a control block, the newest records are the run at the start of the area. */
static void guess_spans(struct core_reader *reader, struct ring_control *control)
{
    struct psf_view view = {reader->area, reader->present, PSF_ENDED};
    size_t first = 0;
    unsigned next = PSF_COUNTER_UNKNOWN;
    *control = (struct ring_control){.overwrites = true};
    add_item(reader, NULL, 0);
    if (reader->ring->items.count > reader->first_item)
        reader->ring->items.items[reader->first_item].offset = (uint32_t)reader->share->control_at;
    if (psf_step_find(&reader->step, view, &first) != PSF_YES)
        return;
    control->spans[1] = run_from(reader, first, &next);
    control->spans[0] = earlier_lap(reader, control->spans[1].end);
}

static bool is_astray(const struct core_reader *reader, const struct psf_clock *clock,
                      const struct psf_time *time, const struct ring_item *item)
{
    const struct ring_records *ring = reader->ring;
    return item + 1 < ring->items.items + ring->items.count && item[1].record.bytes &&
           psf_stamp_is_astray(clock, time, psf_record_stamp(item->record.bytes, reader->words),
                               psf_record_stamp(item[1].record.bytes, reader->words));
}

/* The count of wraps belongs to the newest record, so the times are anchored there. */
static void time_items(const struct core_reader *reader, uint32_t wraps)
{
    struct ring_records *ring = reader->ring;
    struct psf_clock clock = psf_clock_of(&ring->layout->header.timer);
    struct psf_time time = {0};
    size_t first_timed = SIZE_MAX;
    uint32_t stamp = 0;
    uint64_t ticks = 0;
    for (size_t i = reader->first_item; i < ring->items.count; i++) {
        struct ring_item *item = &ring->items.items[i];
        if (item->record.bytes && i > first_timed && is_astray(reader, &clock, &time, item)) {
            item[1].record.lost_before =
                (uint16_t)(item[1].record.lost_before + item->record.lost_before + 1);
            item->record.bytes = NULL;
        }
        if (item->record.bytes) {
            stamp = psf_record_stamp(item->record.bytes, reader->words);
            if (i < first_timed)
                time = psf_time_at(&clock, 0, stamp);
            first_timed = MIN(first_timed, i);
            ticks = psf_time_advance(&clock, &time, stamp);
        }
        item->record.ticks = ticks;
    }

    uint64_t unanchored = time.ticks;
    psf_time_catch_up(&clock, &time, psf_time_at(&clock, wraps, stamp).ticks + clock.lap / 2);
    for (size_t i = first_timed; i < ring->items.count; i++)
        ring->items.items[i].record.ticks += time.ticks - unanchored;
}

static void describe_buffer(const struct core_reader *reader, const struct ring_control *control)
{
    struct trace_info *info = &reader->ring->translator->trace->info;
    const struct ring_span *spans = control->spans;
    size_t used = spans[0].end - spans[0].start + spans[1].end - spans[1].start;
    info->buffer_used += used;
    if (control->overwrites)
        info->wrapped |= spans[0].start > 0 || spans[1].end > spans[0].end;
    else
        info->stopped_when_full |=
            reader->share->capacity - used < psf_word_offset(PSF_MAX_WORDS, reader->words);
    if (control->records_address && !info->has_address) {
        info->has_address = true;
        info->address = control->records_address - reader->share->records_at -
                        reader->ring->layout->extent.lead;
    }
}

/* Returns whether the core's oldest record shows that nothing has been overwritten. */
static bool read_core(struct ring_records *ring, unsigned core)
{
    const struct ring_layout *layout = ring->layout;
    const struct ring_share *share = &layout->shares[core];
    struct core_reader reader = {
        .ring = ring,
        .words = ring->translator->plans.words,
        .core = (uint16_t)core,
        .share = share,
        .area = ring->bytes + share->records_at,
        .present = MIN(share->capacity, ring->length - share->records_at),
        .first_item = ring->items.count,
    };
    psf_step_begin(&reader.step, &ring->translator->plans, &layout->header);

    struct ring_control control;
    if (!ring_control_read(layout, core, ring->bytes + share->control_at, &control))
        guess_spans(&reader, &control);
    else if (layout->header.version >= 12)
        recover_dropped_lap(&reader, &control);
    describe_buffer(&reader, &control);
    mend_tail(&reader, control.spans);

    if (layout->header.version < 12 && control.spans[0].end == reader.present) {
        read_across_end(&reader, control.spans);
    } else {
        read_span(&reader, control.spans[0]);
        if (layout->header.version < 12)
            skip_split_record(&reader, &control.spans[1]);
        read_span(&reader, control.spans[1]);
    }
    time_items(&reader, control.timer_wraps);
    return !control.overwrites || starts_trace(&reader, 0);
}

static int compare_items(const void *left, const void *right)
{
    const struct ring_item *a = left, *b = right;
    if (a->record.ticks != b->record.ticks)
        return a->record.ticks < b->record.ticks ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void ring_records_read(struct ring_records *ring, struct psf_translator *translator,
                       const struct ring_layout *layout, const uint8_t *bytes, size_t length)
{
    *ring = (struct ring_records){translator, layout, bytes, length};
    struct trace_info *info = &translator->trace->info;
    bool holds_start = false;
    for (unsigned core = 0; core < layout->header.cores; core++) {
        info->buffer_size += layout->shares[core].capacity;
        if (layout->shares[core].records_at <= ring->length)
            holds_start |= read_core(ring, core);
    }
    info->wrapped |= ring->items.count && !holds_start;
    if (layout->header.cores > 1 && ring->items.count)
        qsort(ring->items.items, ring->items.count, sizeof *ring->items.items, compare_items);
}

void ring_records_free(struct ring_records *ring)
{
    free(ring->items.items);
    for (size_t core = 0; core < PSF_MAX_CORES; core++)
        free(ring->straightened[core].items);
}
