/* A trace is a message whose one repeated field is the packet. After damage we look for the next.
 */
#include "decode/perfetto/packet_reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/framer.h"
#include "decode/perfetto/packet.h"
#include "input/inflate.h"

enum { PACKET_TAG = TRACE_PACKET << 3 | WIRE_BYTES, MAX_FIELD_HEAD = 2 * WIRE_MAX_VARINT };
enum { MAX_PLAUSIBLE_FIELDS = 64 };

/* The longest thing to wait for on the chance that it is a packet, or a field of a later version.
 */
#define MAX_DOUBTED_SIZE MIB
#define UNPACK_STEP (64 * KIB)

static const char no_packet[] = "bytes that are no packet";

struct packet_stream {
    struct framer framer;
    struct packet_reader *reader;
    bool out_of_step;
};

struct packet_reader {
    struct perfetto_state state;
    struct packet_stream outer, unpacked;
    struct inflater *inflater;
    uint64_t packed_size, unpacked_size;
    bool told_of_zstd, told_of_unknown;
    uint8_t unpacked_bytes[UNPACK_STEP];
};

static bool is_number_field(uint32_t id)
{
    return id == PACKET_TRUSTED_UID || id == PACKET_TIMESTAMP || id == PACKET_SEQUENCE_ID ||
           id == PACKET_SEQUENCE_FLAGS || id == PACKET_CLOCK_ID || id == PACKET_TRUSTED_PID;
}

/* One of these between packets means that the start of its own packet was missed. */
static bool belongs_in_packet(uint32_t id)
{
    return id == PACKET_SEQUENCE_ID || id == PACKET_TRACK_EVENT || id == PACKET_TRUSTED_PID;
}

bool packet_is_plausible(const uint8_t *bytes, size_t length, uint64_t missing, bool *telling)
{
    struct wire wire = wire_over(bytes, length, NULL);
    for (size_t count = 0; wire.at != wire.end; count++) {
        struct proto_field field;
        if (!wire_field_head(&wire, &field))
            return missing && wire.at == wire.end;
        bool is_number = is_number_field(field.id), is_data = packet_type_name(field.id);
        if (count == MAX_PLAUSIBLE_FIELDS || (is_number && field.type != WIRE_VARINT) ||
            (is_data && field.type != WIRE_BYTES) ||
            (field.type != WIRE_VARINT && field.type != WIRE_BYTES))
            return false;
        *telling |= field.id == PACKET_SEQUENCE_ID || (is_data && field.number > 1);
        size_t left = (size_t)(wire.end - wire.at);
        if (field.type == WIRE_BYTES && field.number > left)
            return field.number - left <= missing;
        wire.at += field.type == WIRE_BYTES ? (size_t)field.number : 0;
    }
    return true;
}

static void report(struct packet_reader *reader, const char *why)
{
    struct importer *import = reader->state.import;
    trace_add_damage(import->trace, import->source, reader->state.offset, "%s", why);
}

/* Returns how far to move on. */
static uint64_t lose_step(struct packet_stream *stream, const char *why)
{
    if (!stream->out_of_step)
        report(stream->reader, why);
    stream->out_of_step = true;
    return 1;
}

static uint64_t wait_for_more(struct packet_stream *stream)
{
    return stream->framer.at_end ? lose_step(stream, "a packet is cut short") : 0;
}

static bool unpacking_is_bounded(const struct packet_reader *reader, size_t of_this_packet)
{
    struct job *job = reader->outer.framer.job;
    if (of_this_packet > PERFETTO_MAX_UNPACKED_SIZE)
        return job_fail(job, TRC_BAD_INPUT, "a compressed packet unpacks to more than %u MiB",
                        (unsigned)(PERFETTO_MAX_UNPACKED_SIZE / MIB));
    return reader->unpacked_size <=
               PERFETTO_MAX_UNPACKED_SIZE + reader->packed_size * PERFETTO_MAX_PACKING_RATIO ||
           job_fail(job, TRC_BAD_INPUT,
                    "compressed packets unpack to more than %d times their size",
                    PERFETTO_MAX_PACKING_RATIO);
}

static void unpack(struct packet_reader *reader, const uint8_t *from, size_t left)
{
    struct job *job = reader->outer.framer.job;
    if (!reader->inflater && !(reader->inflater = inflater_new(job)))
        return;
    inflater_reset(reader->inflater);
    reader->packed_size += left;
    reader->unpacked.out_of_step = false;
    enum inflate_result result = INFLATE_MORE;
    for (size_t total = 0, length = 1; result == INFLATE_MORE && (length || left);) {
        length = UNPACK_STEP;
        result = inflater_run(reader->inflater, &from, &left, reader->unpacked_bytes, &length);
        total += length;
        reader->unpacked_size += length;
        if (!unpacking_is_bounded(reader, total) || !job_continue(job))
            return;
        framer_feed(&reader->unpacked.framer, reader->unpacked_bytes, length);
    }
    if (result != INFLATE_END)
        lose_step(&reader->unpacked, "a compressed packet is damaged");
    framer_end(&reader->unpacked.framer);
}

static void read_compressed(struct packet_stream *stream, struct proto_field compressed)
{
    struct packet_reader *reader = stream->reader;
    struct importer *import = reader->state.import;
    if (stream == &reader->unpacked) {
        report(reader, "a compressed packet holds another");
    } else if (compressed.id == PACKET_COMPRESSED) {
        unpack(reader, compressed.bytes, compressed.length);
    } else {
        if (!reader->told_of_zstd)
            job_warn(import->trace->job, "packets compressed with zstd are left out; record with "
                                         "COMPRESSION_TYPE_DEFLATE, or with no compression");
        reader->told_of_zstd = true;
        trace_add_loss(import->trace, import->source, 0, "packets compressed with zstd");
    }
}

static bool decode(struct packet_stream *stream, const uint8_t *bytes, size_t length, size_t size)
{
    struct perfetto_state *state = &stream->reader->state;
    bool broken = false;
    struct perfetto_packet packet;
    if (!packet_scan(&packet, wire_over(bytes, length, &broken)))
        return false;
    state->packets++;
    if (UNLIKELY(trace_needs(state->import->trace, NEED_PACKETS)))
        packet_list(state, &packet, size);
    else if (UNLIKELY(packet.compressed.id))
        read_compressed(stream, packet.compressed);
    else
        packet_decode(state, &packet);
    if (UNLIKELY(broken))
        report(stream->reader, "part of a packet is malformed");
    return true;
}

/* Noise often reads as an unknown field. What it claims as its own then turns out to be packets. */
static bool hides_packet(const uint8_t *bytes, size_t length)
{
    for (size_t at = 1; at < length; at++) {
        bool broken = false, telling = false;
        struct wire rest = wire_over(bytes + at, length - at, &broken);
        struct proto_field packet;
        if (bytes[at] == PACKET_TAG && wire_next(&rest, &packet) &&
            (rest.at == rest.end || *rest.at == PACKET_TAG) &&
            packet_is_plausible(packet.bytes, packet.length, 0, &telling) && telling)
            return true;
    }
    return false;
}

/* The format allows such a field, but no writer makes one, so it may yet be noise. */
static uint64_t skip_unknown(struct packet_reader *reader, size_t size)
{
    if (!reader->told_of_unknown)
        job_warn(reader->outer.framer.job, "at byte %" PRIu64 ": skipped a field that is no packet",
                 reader->state.offset);
    reader->told_of_unknown = true;
    return size;
}

/* A field of unknown meaning, or anything after damage, is judged by what follows it. */
static uint64_t read_doubted(struct packet_stream *stream, const uint8_t *bytes, size_t length,
                             size_t head, uint64_t body)
{
    if (body > MAX_DOUBTED_SIZE)
        return lose_step(stream, no_packet);
    size_t size = head + (size_t)body;
    if (length < size + !stream->framer.at_end)
        return stream->framer.at_end ? lose_step(stream, no_packet) : 0;
    if (length > size && bytes[size] != PACKET_TAG && (stream->out_of_step || bytes[size] < 8))
        return lose_step(stream, no_packet);
    if (!stream->out_of_step)
        return hides_packet(bytes + head, (size_t)body) ? lose_step(stream, no_packet)
                                                        : skip_unknown(stream->reader, size);
    bool telling = false;
    if (!packet_is_plausible(bytes + head, (size_t)body, 0, &telling) || !telling)
        return 1;
    stream->out_of_step = false;
    decode(stream, bytes + head, (size_t)body, size);
    return size;
}

static uint64_t read_field(struct framer *framer, const uint8_t *bytes, size_t length)
{
    struct packet_stream *stream = CONTAINER_OF(framer, struct packet_stream, framer);
    if (stream == &stream->reader->outer)
        stream->reader->state.offset = framer->offset;
    if (UNLIKELY(stream->out_of_step && bytes[0] != PACKET_TAG)) {
        const uint8_t *tag = memchr(bytes, PACKET_TAG, length);
        return tag ? (size_t)(tag - bytes) : length;
    }

    struct wire wire = wire_over(bytes, length, NULL);
    struct proto_field field;
    if (UNLIKELY(!wire_field_head(&wire, &field)))
        return length < MAX_FIELD_HEAD ? wait_for_more(stream) : lose_step(stream, no_packet);
    size_t head = (size_t)(wire.at - bytes);
    uint64_t body = field.type == WIRE_BYTES ? field.number : 0;
    if (UNLIKELY(belongs_in_packet(field.id)))
        return lose_step(stream, no_packet);
    if (UNLIKELY(stream->out_of_step || field.id != TRACE_PACKET || field.type != WIRE_BYTES))
        return read_doubted(stream, bytes, length, head, body);
    if (UNLIKELY(body > PERFETTO_MAX_PACKET_SIZE))
        return lose_step(stream, "a packet claims to be larger than 256 MiB");
    if (body > length - head)
        return wait_for_more(stream);
    if (!decode(stream, wire.at, (size_t)body, head + (size_t)body))
        return lose_step(stream, "a packet is malformed");
    return head + body;
}

struct packet_reader *packet_reader_new(struct importer *import)
{
    struct job *job = import->trace->job;
    struct packet_reader *reader = job_alloc(job, 1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->state.import = import;
    reader->state.clocks = (struct clocks){job, CLOCK_ID_BOOTTIME};
    reader->outer.reader = reader;
    framer_init(&reader->outer.framer, job, read_field);
    reader->unpacked = reader->outer;
    return reader;
}

void packet_reader_free(struct packet_reader *reader)
{
    if (!reader)
        return;
    perfetto_state_free(&reader->state);
    framer_free(&reader->outer.framer);
    framer_free(&reader->unpacked.framer);
    if (reader->inflater)
        inflater_free(reader->inflater);
    free(reader);
}

void packet_reader_feed(struct packet_reader *reader, const uint8_t *bytes, size_t length)
{
    framer_feed(&reader->outer.framer, bytes, length);
}

void packet_reader_feed_at(struct packet_reader *reader, uint64_t offset, const uint8_t *bytes,
                           size_t length)
{
    reader->outer.framer.offset = offset;
    packet_reader_feed(reader, bytes, length);
}

void packet_reader_gap(struct packet_reader *reader)
{
    struct sequences *sequences = &reader->state.sequences;
    reader->outer.out_of_step = true;
    framer_end(&reader->outer.framer);
    reader->outer.out_of_step = true;
    for (size_t i = 0; i < sequences->table.count; i++)
        sequence_break(&sequences->table.items[i]);
}

void packet_reader_finish(struct packet_reader *reader)
{
    framer_end(&reader->outer.framer);
    perfetto_state_finish(&reader->state);
}
