/* TraceRecorder's RingBuffer: its events under the names that they had, and the state at the halt.
 */
#include "decode/psf/ring_records.h"

static enum measure measure(const uint8_t *bytes, size_t length, struct recorder_extent *extent)
{
    struct ring_layout layout;
    enum measure result = ring_layout_read(bytes, length, &layout);
    *extent = layout.extent;
    return result;
}

static bool changes_lifetime(const struct plan *plan)
{
    return plan->effect == CREATES || plan->effect == CREATES_EXTENSION || plan->effect == DELETES;
}

static const struct plan *plan_of_item(struct psf_translator *translator,
                                       const struct ring_item *item)
{
    return plan_of(&translator->plans, psf_record_id(item->record.bytes, translator->plans.words));
}

/*
 * The table has the names at the halt, and a deleted object's is written just before its deletion.
 * So a name holds backwards, as far as the object's creation. This leaves the objects named as they
 * were at the oldest record, and notes each later change in its item.
 */
static void carry_names_back(struct ring_records *ring)
{
    struct psf_translator *translator = ring->translator;
    struct psf_objects *objects = &translator->objects;
    struct psf_words words = translator->plans.words;
    for (size_t i = ring->items.count; i-- > 0;) {
        struct ring_item *item = &ring->items.items[i];
        const struct plan *plan = item->record.bytes ? plan_of_item(translator, item) : NULL;
        if (!plan || (plan->effect != NAMES && !changes_lifetime(plan)))
            continue;
        struct psf_object *object =
            psf_object_at(objects, plan_handle(plan, item->record.bytes, words));
        if (plan->effect == NAMES) {
            struct psf_text text =
                psf_record_text(item->record.bytes, plan->first_free_word, words);
            psf_object_name(objects, object, text.bytes, text.length);
        } else {
            item->name = psf_object_is_named(objects, object) ? object->name : TRC_NO_NAME;
            psf_object_rename(objects, object, TRC_NO_NAME);
        }
    }
}

/* The table has no counts, so those at the halt are what the newest events left. */
static void follow_state(struct psf_objects *objects, struct psf_object *object,
                         const struct trc_event *event)
{
    if (object->seen_since != objects->losses)
        object->has_count = false;
    object->seen_since = objects->losses;

    const struct trc_arg *waiting = event_arg(event, TRC_KEY_WAITING);
    const struct trc_arg *priority = event_arg(event, TRC_KEY_PRIORITY);
    if (waiting) {
        object->has_count = true;
        object->count = waiting->value.number;
    } else if (event->result == TRC_OK) {
        object->has_count = false;
    } else if (priority && event->kind == TRC_TASK_SWITCH && !object->has_priority) {
        object->has_priority = true;
        object->priority = priority->value.integer;
    }
}

static void translate_item(struct psf_translator *translator, const struct ring_item *item)
{
    struct psf_objects *objects = &translator->objects;
    struct timed_record record = item->record;
    const struct plan *plan = plan_of_item(translator, item);
    uint64_t handle = plan_handle(plan, record.bytes, translator->plans.words);
    bool deletes = plan->effect == DELETES;
    bool creates = changes_lifetime(plan) && !deletes;

    if (record.lost_before)
        psf_translate_loss(translator, &record);
    record.lost_before = 0;
    if (creates)
        psf_object_rename(objects, psf_object_at(objects, handle), item->name);
    const struct trc_event *event = psf_translate_timed(translator, &record);
    if (!deletes)
        follow_state(objects, psf_object_at(objects, handle), event);
    else if (item->name)
        psf_object_rename(objects, psf_object_at(objects, handle), item->name);
}

static void report_damage(const struct ring_records *ring, const struct ring_item *item,
                          uint64_t offset)
{
    bool in_control = item->offset == ring->layout->shares[item->record.core].control_at;
    struct trc_event *event = trace_add_damage(
        ring->translator->trace, TRC_FROM_RECORDER, offset + item->offset, "%s",
        in_control ? "the ring's head and tail are damaged; its records were "
                     "found by their counters"
                   : "the records are damaged here; going on at the next sound one");
    if (item->record.ticks)
        event_set_ticks(event, item->record.ticks);
}

/* The table does not say what its objects are, but the records that use them do. */
static void classify_objects(const struct ring_records *ring)
{
    struct psf_translator *translator = ring->translator;
    for (size_t i = 0; i < ring->items.count; i++) {
        const struct ring_item *item = &ring->items.items[i];
        if (!item->record.bytes)
            continue;
        const struct plan *plan = plan_of_item(translator, item);
        struct psf_object *object = psf_object_find(
            &translator->objects, plan_handle(plan, item->record.bytes, translator->plans.words));
        if (object)
            object->roles = plan->effect == DELETES ? 0 : object->roles | plan->roles;
    }

    /* A string's handle is the address of its own entry; a kernel object lives elsewhere. */
    const struct trace_info *info = &translator->trace->info;
    for (size_t i = 0; i < translator->objects.all.count && info->has_address; i++) {
        struct psf_object *object = &translator->objects.all.items[i];
        if (object->address - info->address >= info->size)
            object->roles |= 1U << OBJECT_OTHER;
    }
}

static void translate_items(struct ring_records *ring, uint64_t offset)
{
    struct psf_translator *translator = ring->translator;
    struct trace *trace = translator->trace;
    classify_objects(ring);
    psf_objects_describe(&translator->objects, false);
    carry_names_back(ring);
    for (size_t i = 0; i < ring->items.count && job_ok(trace->job); i++) {
        const struct ring_item *item = &ring->items.items[i];
        if (item->record.bytes)
            translate_item(translator, item);
        else
            report_damage(ring, item, offset);
    }
    bool reaches_halt = !trace->info.stopped_when_full && ring->length >= ring->layout->extent.size;
    psf_objects_describe(&translator->objects, reaches_halt);
}

static void decode(struct trace *trace, const uint8_t *bytes, size_t length, uint64_t offset)
{
    struct ring_layout layout;
    const struct psf_header *header = &layout.header;
    bool has_area = ring_layout_read(bytes, length, &layout) == MEASURE_DONE;
    trace->info.format = "ringbuffer";
    trace->info.title = "TraceRecorder RingBuffer";
    trace->info.is_snapshot = true;
    if (!layout.entries_at)
        return;
    trace_set_frequency(trace, header->timer.frequency);

    struct psf_translator translator;
    if (psf_translator_init(&translator, trace)) {
        size_t entries =
            MIN(header->entry_count, (length - layout.entries_at) / header->entry_size);
        psf_translator_begin(&translator, header, bytes + RECORDER_MARKER_SIZE, entries);
        if (has_area) {
            trace->info.size = layout.extent.lead + layout.extent.size + layout.extent.trail;
            struct ring_records ring;
            ring_records_read(&ring, &translator, &layout, bytes, length);
            translate_items(&ring, offset);
            ring_records_free(&ring);
        }
    }
    psf_translator_free(&translator);
}

static const struct recorder recorder = {
    .starts = {{ring_start_marker, RECORDER_MARKER_SIZE}},
    .end = {ring_end_marker, RECORDER_MARKER_SIZE},
    .locate = tracerecorder_locate,
    .explain_absence = tracerecorder_explain_absence,
    .measure = measure,
    .decode = decode,
    .tables_size = ring_tables_size,
    .fetch_changes = ring_fetch_changes,
};

const struct format ringbuffer_format = {.name = "ringbuffer", .recorder = &recorder};
