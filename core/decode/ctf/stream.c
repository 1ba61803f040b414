#include "decode/ctf/stream.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/framer.h"
#include "decode/ctf/packets.h"
#include "decode/ctf/step.h"
#include "decode/ctf/translator.h"
#include "decode/memory/snapshot.h"

enum {
    RECORDS_AT_START = 4,  /* bear out the first byte of the input */
    RECORDS_FOR_TRUST = 16 /* bear out the metadata */
};

/* What is in doubt is settled by this much of what follows, however the input is cut. */
enum { WINDOW = 1024 };

enum ctf_phase { CTF_AT_START, CTF_IN_STEP, CTF_AT_NO_RECORD, CTF_SEEKING_STEP, CTF_ENDED };

struct ctf_stream {
    struct decoder decoder;
    struct framer framer;
    struct trace *trace;
    struct ctf_schema schema;
    struct ctf_translator translator;
    enum ctf_phase phase;
    bool is_flushing;
    bool has_told_of_skip; /* that is under way, from `used` on */
    bool began_with_zeros, ended_in_zeros;
    uint64_t records, used;
};

const char ctf_request_for_metadata[] =
    "Zephyr's CTF needs the firmware's metadata file, which is subsys/tracing/ctf/tsdl/metadata in "
    "its Zephyr tree. Give --metadata FILE, or in GDB `set trc metadata FILE`";

static struct ctf_stream *stream_of(struct decoder *decoder)
{
    return CONTAINER_OF(decoder, struct ctf_stream, decoder);
}

static void take_other_header(struct ctf_stream *stream, const struct ctf_schema *other)
{
    struct ctf_schema *schema = &stream->schema;
    struct trace *trace = stream->trace;
    if (other->stamp.size || other->id.size != schema->id.size) {
        job_fail(trace->job, TRC_BAD_INPUT,
                 "%s is from another release of Zephyr than the trace: it has times of %d bits and "
                 "ids of %d, and the records have %d and %d. Copy subsys/tracing/ctf/tsdl/metadata "
                 "from the tree that the firmware was built from",
                 trace->options.metadata, 8 * schema->stamp.size, 8 * schema->id.size,
                 8 * other->stamp.size, 8 * other->id.size);
        return;
    }
    *schema = *other;
    job_warn(trace->job, "the records have no times; CONFIG_TRACING_CTF_TIMESTAMP=y adds them");
}

/* A stream may be joined late, or follow a boot message, so its first byte needs proof too. */
static void read_start(struct ctf_stream *stream, const uint8_t *bytes, size_t length)
{
    const struct ctf_schema *schema = &stream->schema;
    struct ctf_run run = ctf_follow_run(schema, bytes, length, RECORDS_AT_START);
    bool is_proved = run.end == CTF_RUN_IS_LONG_ENOUGH && run.begins_likely && run.likely_records;
    if (!is_proved && !stream->framer.at_end && (length < WINDOW || run.end == CTF_RUN_IS_CUT))
        return;
    length = MIN(length, WINDOW);
    struct ctf_schema other;
    stream->phase = CTF_IN_STEP;
    if (is_proved)
        return;
    if (ctf_fits_other_header(schema, bytes, length, &other)) {
        take_other_header(stream, &other);
        return;
    }
    bool is_possible = run.begins_likely || (run.records && run.end != CTF_RUN_BREAKS);
    bool is_likely = run.begins_likely && run.has_name && run.records > 1;
    if (!is_likely && (!is_possible || ctf_has_step(schema, bytes, length))) {
        stream->phase = CTF_SEEKING_STEP;
        stream->began_with_zeros = bytes_are_zero(bytes, length);
    }
}

/* The record that is whole at `bytes`, or none. */
static ALWAYS_INLINE struct ctf_record record_at(const struct ctf_schema *schema,
                                                 const uint8_t *bytes, size_t length, bool *is_cut)
{
    const struct ctf_plan *plan = length < schema->header_size ? NULL : ctf_plan_of(schema, bytes);
    *is_cut = length < schema->header_size + (plan ? plan->size : 0);
    return (struct ctf_record){*is_cut ? NULL : plan, bytes};
}

/* The newest record waits for the next, which may change its meaning or its time. */
static size_t read_records(struct ctf_stream *stream, const uint8_t *bytes, size_t length)
{
    const struct ctf_schema *schema = &stream->schema;
    bool may_wait = !stream->framer.at_end && !stream->is_flushing;
    bool lists_packets = trace_needs(stream->trace, NEED_PACKETS);
    bool is_cut = false;
    size_t at = 0;
    struct ctf_record record = record_at(schema, bytes, length, &is_cut);
    if (!record.plan && (!is_cut || stream->framer.at_end))
        stream->phase = CTF_AT_NO_RECORD;
    while (record.plan) {
        size_t end = at + schema->header_size + record.plan->size;
        struct ctf_record next = record_at(schema, bytes + end, length - end, &is_cut);
        if (UNLIKELY(is_cut) && may_wait)
            break;
        if (UNLIKELY(lists_packets))
            ctf_list_record(stream->trace, schema, record.plan, record.bytes,
                            stream->framer.offset + at);
        else
            ctf_translate(&stream->translator, record, next);
        stream->records++;
        record = next;
        at = end;
    }
    stream->used = stream->framer.offset + at;
    return at;
}

static void report_id(struct ctf_stream *stream, uint64_t id, const char *what_next)
{
    struct trace *trace = stream->trace;
    const struct ctf_metadata *metadata = &stream->schema.metadata;
    for (size_t i = 0; i < metadata->events.count && id; i++) {
        const struct ctf_event_type *type = &metadata->events.items[i];
        if (type->id != id || !type->layout.unreadable)
            continue;
        trace_add_damage(trace, TRC_FROM_RECORDER, stream->used,
                         "the field '%s' of %s is not supported: trc reads whole-byte numbers and "
                         "arrays of a fixed size, in records of up to %d bytes and %d fields. %s",
                         names_label(&trace->names, type->layout.unreadable),
                         names_label(&trace->names, type->name), CTF_MAX_RECORD_SIZE,
                         CTF_MAX_FIELDS, what_next);
        return;
    }
    trace_add_damage(trace, TRC_FROM_RECORDER, stream->used,
                     "unknown event id 0x%02" PRIx64 ": bytes were lost, or the metadata is not "
                     "that of this firmware. %s",
                     id, what_next);
}

/* Id 0 is also what a reader that has lost step finds in the padding of a name. */
static bool is_end_of_records(const struct ctf_stream *stream, const uint8_t *bytes, size_t length)
{
    const struct ctf_schema *schema = &stream->schema;
    size_t after_id = MIN(length, 4 * schema->header_size) - schema->id.at;
    return (stream->records >= RECORDS_FOR_TRUST ||
            bytes_are_zero(bytes + schema->id.at, after_id)) &&
           !ctf_has_step(schema, bytes, length);
}

static void read_no_record(struct ctf_stream *stream, const uint8_t *bytes, size_t length)
{
    const struct ctf_schema *schema = &stream->schema;
    if (length < schema->header_size || ctf_plan_of(schema, bytes)) {
        stream->ended_in_zeros = bytes_are_zero(bytes, length);
        if (!stream->ended_in_zeros)
            trace_add_damage(stream->trace, TRC_FROM_RECORDER, stream->used,
                             "the last record is cut short, after %zu bytes", length);
        stream->phase = CTF_ENDED;
        return;
    }
    uint64_t id = ctf_number(bytes, schema->id);
    if (stream->trace->is_endless) {
        /* Zeros are damage only if records come after them. */
        if (id)
            report_id(stream, id, "Going on at the next sound records");
        stream->has_told_of_skip = id;
        stream->phase = CTF_SEEKING_STEP;
    } else if (id || length >= WINDOW || stream->framer.at_end) {
        stream->ended_in_zeros = !id && is_end_of_records(stream, bytes, MIN(length, WINDOW));
        if (!stream->ended_in_zeros)
            report_id(stream, id, "The record's size is unknown, so the rest is not read");
        stream->phase = CTF_ENDED;
    }
}

static size_t seek_step(struct ctf_stream *stream, const uint8_t *bytes, size_t length)
{
    size_t at = 0;
    for (; at < length; at++) {
        enum ctf_step step = ctf_step_at(&stream->schema, bytes + at, length - at);
        if (step == CTF_STEP)
            break;
        if (step == CTF_STEP_NEEDS_MORE && !stream->framer.at_end)
            return at;
    }
    if (at == length)
        return at;
    uint64_t skipped = stream->framer.offset + at - stream->used;
    if (skipped && !stream->has_told_of_skip)
        trace_add_damage(stream->trace, TRC_FROM_RECORDER, stream->used,
                         "%" PRIu64 " bytes that are no whole record were skipped", skipped);
    stream->trace->skipped_bytes += skipped;
    stream->has_told_of_skip = false;
    ctf_translator_forget(&stream->translator);
    stream->phase = CTF_IN_STEP;
    return at;
}

static uint64_t read_some(struct framer *framer, const uint8_t *bytes, size_t length)
{
    struct ctf_stream *stream = CONTAINER_OF(framer, struct ctf_stream, framer);
    for (;;) {
        enum ctf_phase phase = stream->phase;
        size_t used = 0;
        if (phase == CTF_IN_STEP)
            used = read_records(stream, bytes, length);
        else if (phase == CTF_AT_START)
            read_start(stream, bytes, length);
        else if (phase == CTF_AT_NO_RECORD)
            read_no_record(stream, bytes, length);
        else
            used = phase == CTF_SEEKING_STEP ? seek_step(stream, bytes, length) : length;
        if (used || stream->phase == phase || !job_ok(framer->job))
            return used;
    }
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    framer_feed(&stream_of(decoder)->framer, bytes, length);
}

static void flush(struct decoder *decoder)
{
    struct ctf_stream *stream = stream_of(decoder);
    stream->is_flushing = true;
    framer_retry(&stream->framer);
    stream->is_flushing = false;
}

static void gap(struct decoder *decoder)
{
    struct ctf_stream *stream = stream_of(decoder);
    flush(decoder);
    stream->phase = CTF_ENDED;
    framer_end(&stream->framer);
    stream->phase = CTF_SEEKING_STEP;
    stream->has_told_of_skip = true;
}

static void finish(struct decoder *decoder)
{
    struct ctf_stream *stream = stream_of(decoder);
    struct trace *trace = stream->trace;
    framer_end(&stream->framer);
    if (stream->ended_in_zeros)
        ctf_stream_describe_array(decoder);
    else if (stream->phase == CTF_ENDED || stream->has_told_of_skip)
        trace->last_skipped_bytes = stream->framer.offset - stream->used;
    trace->skipped_bytes += trace->last_skipped_bytes;
    if (stream->records)
        return;
    if (stream->began_with_zeros || !stream->framer.offset)
        trace_diagnose(trace, "the trace has no records yet. With CONFIG_TRACING_HANDLE_HOST_CMD, "
                              "tracing begins when the host sends \"enable\"");
    else
        job_fail(trace->job, TRC_BAD_INPUT,
                 "the input has no records that %s describes. Check that it is Zephyr's CTF, and "
                 "that the metadata is from the tree that the firmware was built from",
                 trace->options.metadata);
}

static void destroy(struct decoder *decoder)
{
    struct ctf_stream *stream = stream_of(decoder);
    ctf_translator_free(&stream->translator);
    ctf_schema_free(&stream->schema);
    framer_free(&stream->framer);
    free(stream);
}

struct decoder *ctf_stream_open(struct trace *trace)
{
    trace_use_options(trace, "metadata");
    if (!trace->options.metadata) {
        job_fail(trace->job, TRC_BAD_USAGE, "%s", ctf_request_for_metadata);
        return NULL;
    }
    struct ctf_stream *stream = job_alloc(trace->job, 1, sizeof *stream);
    if (!stream)
        return NULL;
    stream->decoder = (struct decoder){
        .feed = feed, .flush = flush, .gap = gap, .finish = finish, .destroy = destroy};
    stream->trace = trace;
    framer_init(&stream->framer, trace->job, read_some);
    ctf_translator_init(&stream->translator, trace, &stream->schema);
    if (ctf_schema_load(&stream->schema, trace, trace->options.metadata))
        return &stream->decoder;
    destroy(&stream->decoder);
    return NULL;
}

void ctf_stream_describe_array(struct decoder *decoder)
{
    /* That of thread_info, the largest record that every firmware writes. */
    enum { LARGE_FIELDS = 32 };
    const struct ctf_stream *stream = stream_of(decoder);
    struct trace_info *info = &stream->trace->info;
    info->buffer_size = stream->framer.offset;
    info->buffer_used = stream->used;
    info->stopped_when_full =
        stream->framer.offset - stream->used < stream->schema.header_size + LARGE_FIELDS;
}
