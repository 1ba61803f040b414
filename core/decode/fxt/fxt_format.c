/* The Fuchsia trace format: cuts a stream into records, and finds step again after damage. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/framer.h"
#include "decode/format.h"
#include "decode/fxt/readers.h"
#include "decode/perfetto/packet_reader.h"

/* All that can come before the payload of a large blob: two strings, and its arguments. */
#define LARGE_HEAD_SIZE ((size_t)(FXT_MAX_ARGS + 3) * 32 * KIB)

struct fxt_decoder {
    struct decoder decoder;
    struct framer framer;
    struct fxt_state state;
    bool big_endian;
    bool out_of_step;
    bool after_zeros;      /* which are harmless if nothing follows them */
    uint64_t likely_start; /* where the last damaged record said that it ends */
    bool told_of_undefined;
};

static const struct record_rule {
    const char *name;
    bool (*read)(struct fxt_record *record);
} record_rules[16] = {
    [FXT_METADATA] = {"metadata", fxt_read_metadata},
    [FXT_INITIALIZATION] = {"initialization", fxt_read_initialization},
    [FXT_STRING] = {"string", fxt_read_string},
    [FXT_THREAD] = {"thread", fxt_read_thread},
    [FXT_EVENT] = {"event", fxt_read_event},
    [FXT_BLOB] = {"blob", fxt_read_blob},
    [FXT_USERSPACE_OBJECT] = {"userspace_object", fxt_read_userspace_object},
    [FXT_KERNEL_OBJECT] = {"kernel_object", fxt_read_kernel_object},
    [FXT_SCHEDULING] = {"scheduling", fxt_read_scheduling},
    [FXT_LOG] = {"log", fxt_read_log},
    [FXT_PROFILER] = {"profiler", fxt_read_profiler},
    [11] = {"unknown", fxt_read_unknown},
    [12] = {"unknown", fxt_read_unknown},
    [13] = {"unknown", fxt_read_unknown},
    [14] = {"unknown", fxt_read_unknown},
    [FXT_LARGE] = {"large", fxt_read_large},
};

/* Whether a header has too much structure for an argument or a number to be mistaken for it. */
static bool is_landmark(uint64_t header)
{
    uint32_t type = fxt_bits(header, 0, 3);
    return header == FXT_MAGIC || type == FXT_STRING ||
           (type == FXT_EVENT && fxt_bits(header, 32, 63)) ||
           (type == FXT_SCHEDULING && fxt_bits(header, 60, 63));
}

/* Returns how far to move on. */
static uint64_t lose_step(struct fxt_decoder *fxt, uint64_t size, const char *why)
{
    if (!fxt->out_of_step) {
        trace_add_damage(fxt->state.import.trace, TRC_FROM_FXT, fxt->framer.offset, "%s", why);
        fxt->likely_start = fxt->framer.offset + size;
    }
    fxt->out_of_step = true;
    return 1;
}

static uint64_t wait_for_more(struct fxt_decoder *fxt)
{
    return fxt->framer.at_end ? lose_step(fxt, 0, "a record is cut short") : 0;
}

static bool decode_record(struct fxt_decoder *fxt, struct fxt_record *record)
{
    struct importer *import = &fxt->state.import;
    const struct record_rule *rule = &record_rules[record_bits(record, 0, 3)];
    if (UNLIKELY(trace_needs(import->trace, NEED_PACKETS))) {
        import_add_packet(import, rule->name, record->offset, fxt_record_size(record->header));
        return true;
    }
    if (!rule->read(record))
        return false;
    if (UNLIKELY(record->undefined && !fxt->told_of_undefined)) {
        fxt->told_of_undefined = true;
        trace_add_damage(import->trace, TRC_FROM_FXT, record->offset,
                         "a record refers to a string or a thread that the trace has not defined");
    }
    return true;
}

static void learn_byte_order(struct fxt_decoder *fxt, const uint8_t *first_word)
{
    struct trace_info *info = &fxt->state.import.trace->info;
    info->has_byte_order = true;
    info->big_endian = fxt->big_endian = load_u64(first_word, true) == FXT_MAGIC;
}

static uint64_t read_record(struct framer *framer, const uint8_t *bytes, size_t length)
{
    struct fxt_decoder *fxt = CONTAINER_OF(framer, struct fxt_decoder, framer);
    if (length < FXT_WORD)
        return wait_for_more(fxt);
    if (UNLIKELY(!framer->offset))
        learn_byte_order(fxt, bytes);
    uint64_t header = load_u64(bytes, fxt->big_endian), size = fxt_record_size(header);
    if (UNLIKELY(fxt->out_of_step)) {
        if (!size || !(is_landmark(header) || framer->offset == fxt->likely_start))
            return 1;
    } else if (UNLIKELY(!header)) {
        fxt->after_zeros = true;
        return FXT_WORD;
    } else if (UNLIKELY(fxt->after_zeros || !size)) {
        fxt->after_zeros = false;
        lose_step(fxt, 0, "a record has no size");
        return size ? read_record(framer, bytes, length) : 1;
    }

    size_t wanted = (size_t)MIN(size, LARGE_HEAD_SIZE);
    if (length < wanted)
        return wait_for_more(fxt);
    struct fxt_record record = {
        &fxt->state,    header,
        framer->offset, cursor_over(bytes + FXT_WORD, wanted - FXT_WORD, fxt->big_endian),
        size - wanted,  fxt->out_of_step};
    if (!decode_record(fxt, &record))
        return lose_step(fxt, size, "a record does not agree with its size");
    fxt->out_of_step = false;
    return size;
}

static struct fxt_decoder *fxt_of(struct decoder *decoder)
{
    return CONTAINER_OF(decoder, struct fxt_decoder, decoder);
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    framer_feed(&fxt_of(decoder)->framer, bytes, length);
}

static void flush(struct decoder *decoder)
{
    import_flush(&fxt_of(decoder)->state.import);
}

static void gap(struct decoder *decoder)
{
    struct fxt_decoder *fxt = fxt_of(decoder);
    fxt->out_of_step = true;
    fxt->after_zeros = false;
    framer_end(&fxt->framer);
    fxt->out_of_step = true;
}

static void finish(struct decoder *decoder)
{
    struct fxt_decoder *fxt = fxt_of(decoder);
    struct fxt_state *state = &fxt->state;
    struct trace *trace = state->import.trace;
    uint64_t missing = framer_end(&fxt->framer);
    if (missing)
        trace_add_damage(trace, TRC_FROM_FXT, fxt->framer.offset,
                         "the last record lacks %" PRIu64 " bytes", missing);
    if (state->embedded)
        packet_reader_finish(state->embedded);
    fxt_settle_clock(state);
    trace_set_fact(trace, "providers", TRC_ARG_UNSIGNED, MAX(state->providers.count - 1, 1));
    if (state->unknown_records)
        trace_set_fact(trace, "unknown_records", TRC_ARG_UNSIGNED, state->unknown_records);
    import_finish(&state->import);
}

static void destroy(struct decoder *decoder)
{
    struct fxt_decoder *fxt = fxt_of(decoder);
    for (size_t i = 0; i < fxt->state.providers.count; i++) {
        id_map_free(&fxt->state.providers.items[i].strings);
        id_map_free(&fxt->state.providers.items[i].threads);
    }
    free(fxt->state.providers.items);
    id_map_free(&fxt->state.provider_by_id);
    packet_reader_free(fxt->state.embedded);
    import_close(&fxt->state.import);
    framer_free(&fxt->framer);
    free(fxt);
}

static struct decoder *open_decoder(struct trace *trace)
{
    struct fxt_decoder *fxt = job_alloc(trace->job, 1, sizeof *fxt);
    if (!fxt)
        return NULL;
    fxt->decoder = (struct decoder){
        .feed = feed, .flush = flush, .gap = gap, .finish = finish, .destroy = destroy};
    framer_init(&fxt->framer, trace->job, read_record);
    trace->info.format = "fxt";
    trace->info.title = "Fuchsia trace";
    if (import_open(&fxt->state.import, trace, TRC_FROM_FXT) &&
        fxt_select_provider(&fxt->state, FXT_NO_PROVIDER))
        return &fxt->decoder;
    destroy(&fxt->decoder);
    return NULL;
}

/* The magic number is optional. Without it, a trace opens with its provider or its tick rate. */
static bool opens_like_a_trace(const uint8_t *head, size_t length)
{
    enum { RECORDS_WANTED = 4 };
    size_t at = 0;
    for (size_t count = 0; count < RECORDS_WANTED; count++) {
        if (at + FXT_WORD > length)
            return false;
        uint64_t header = load_u64(head + at, false), size = fxt_record_size(header);
        bool is_rate = header == (FXT_INITIALIZATION | 2 << 4);
        bool is_provider = fxt_bits(header, 0, 3) == FXT_METADATA &&
                           fxt_bits(header, 16, 19) == FXT_PROVIDER_INFO &&
                           size == FXT_WORD + fxt_padded(fxt_bits(header, 52, 59));
        if (!size || fxt_bits(header, 0, 3) > FXT_PROFILER || (!count && !is_rate && !is_provider))
            return false;
        at += (size_t)size;
    }
    return true;
}

static enum match recognise(const uint8_t *head, size_t length)
{
    bool little = true, big = true;
    for (size_t i = 0; i < MIN(length, FXT_WORD); i++) {
        little &= head[i] == (uint8_t)(FXT_MAGIC >> 8 * i);
        big &= head[i] == (uint8_t)(FXT_MAGIC >> 8 * (FXT_WORD - 1 - i));
    }
    if (little || big)
        return length < FXT_WORD ? MATCH_TOO_SHORT : MATCH_MAGIC;
    return opens_like_a_trace(head, length) ? MATCH_STRUCTURE : MATCH_NO;
}

const struct format fxt_format = {
    .name = "fxt", .recognise = recognise, .open = open_decoder, .has_packets = true};
