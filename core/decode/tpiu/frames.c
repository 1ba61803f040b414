/*
 * In a frame each odd byte is data. An even byte is data less its low bit, or, with that bit set, a
 * new id. The last byte has a flag for each even one: the missing bit, or that the new id takes
 * effect a byte late.
 */
#include "decode/tpiu/frames.h"

#include "base/cursor.h"

enum { FLAGS_AT = TPIU_FRAME_SIZE - 1, SYNC_ONES = 0xFF, SYNC_END = 0x7F, FULL_SYNC_ONES = 3 };

#define EVEN_LOW_BITS UINT64_C(0x0001000100010001)

static void start_run(struct tpiu_reader *reader, struct tpiu_unpacked *out, unsigned id,
                      uint64_t offset)
{
    reader->id = (uint8_t)id;
    out->runs[out->run_count++] = (struct tpiu_run){offset, (uint16_t)out->count, (uint8_t)id};
}

static void put_data(struct tpiu_unpacked *out, unsigned byte, uint64_t offset)
{
    out->bytes[out->count] = (uint8_t)byte;
    out->offsets[out->count++] = offset;
}

static ALWAYS_INLINE void unpack_frame(struct tpiu_reader *reader, const struct piece *frame,
                                       struct tpiu_unpacked *out)
{
    unsigned flags = frame->bytes[FLAGS_AT];
    for (size_t at = 0; at < TPIU_FRAME_SIZE; at += 2, flags >>= 1) {
        unsigned even = frame->bytes[at];
        bool has_odd = at + 1 != FLAGS_AT;
        bool is_id = even & 1;
        bool is_late = is_id && has_odd && (flags & 1);
        if (!is_id)
            put_data(out, even | (flags & 1), piece_offset(frame, at));
        else if (!is_late)
            start_run(reader, out, even >> 1, piece_offset(frame, at));
        if (has_odd)
            put_data(out, frame->bytes[at + 1], piece_offset(frame, at + 1));
        if (is_late)
            start_run(reader, out, even >> 1, piece_offset(frame, at));
    }
}

static void store_little_endian(uint8_t *to, uint64_t word)
{
    word = HOST_IS_BIG_ENDIAN ? __builtin_bswap64(word) : word;
    memcpy(to, &word, sizeof word);
}

/* Moves four flags to the low bits of a word's even bytes. */
static uint64_t spread_flags(unsigned flags)
{
    return (flags & 0xF) * UINT64_C(0x0000200040008001) & EVEN_LOW_BITS;
}

static bool has_sync_byte(uint64_t word)
{
    return ((word & 0xFF * EVEN_LOW_BITS) + EVEN_LOW_BITS) & EVEN_LOW_BITS << 8;
}

/* Takes the next 16 bytes as a frame, unless there is a sync among them. */
static bool take_whole_frame(struct tpiu_reader *reader, const uint8_t *bytes, uint64_t offset,
                             struct tpiu_unpacked *out)
{
    uint64_t low = load_u64(bytes, false), high = load_u64(bytes + 8, false);
    if ((low | high) & EVEN_LOW_BITS) {
        if (has_sync_byte(low) || has_sync_byte(high))
            return false;
        unpack_frame(reader, &(struct piece){bytes, TPIU_FRAME_SIZE, NULL, offset}, out);
        return true;
    }
    size_t count = out->count;
    store_little_endian(out->bytes + count, low | spread_flags(bytes[FLAGS_AT]));
    store_little_endian(out->bytes + count + 8, high | spread_flags(bytes[FLAGS_AT] >> 4));
    for (size_t i = 0; i < TPIU_FRAME_SIZE; i++)
        out->offsets[count + i] = offset + i;
    out->count = count + FLAGS_AT;
    return true;
}

static void fill_frame(struct tpiu_reader *reader, uint8_t byte, uint64_t offset,
                       struct tpiu_unpacked *out)
{
    reader->frame[reader->filled] = byte;
    reader->offsets[reader->filled++] = offset;
    if (reader->filled == TPIU_FRAME_SIZE) {
        unpack_frame(reader, &(struct piece){reader->frame, TPIU_FRAME_SIZE, reader->offsets}, out);
        reader->filled = 0;
    }
}

static void end_sync(struct tpiu_reader *reader, uint64_t offset, struct tpiu_unpacked *out)
{
    bool is_half = reader->ones == 1;
    bool is_between_frames = reader->ones == FULL_SYNC_ONES && !reader->filled;
    if (!is_half && !is_between_frames) {
        start_run(reader, out, TPIU_ID_BROKEN, offset - MIN(offset, FULL_SYNC_ONES));
        start_run(reader, out, TPIU_ID_UNKNOWN, offset);
        reader->filled = 0;
    }
    reader->ones = 0;
}

/* 0xFF in an even place would be the id 0x7F, which is forbidden so that it can start a sync. */
static void take_byte(struct tpiu_reader *reader, uint8_t byte, uint64_t offset,
                      struct tpiu_unpacked *out)
{
    if (byte == SYNC_ONES && reader->ones == FULL_SYNC_ONES) {
        fill_frame(reader, SYNC_ONES, offset - FULL_SYNC_ONES, out);
    } else if (byte == SYNC_ONES && (reader->ones || reader->filled % 2 == 0)) {
        reader->ones++;
    } else if (byte == SYNC_END && reader->ones) {
        end_sync(reader, offset, out);
    } else {
        for (; reader->ones; reader->ones--)
            fill_frame(reader, SYNC_ONES, offset - reader->ones, out);
        fill_frame(reader, byte, offset, out);
    }
}

void tpiu_unpack(struct tpiu_reader *reader, const struct piece *input, struct tpiu_unpacked *out)
{
    out->count = out->run_count = 0;
    start_run(reader, out, reader->id, input->offset);
    for (size_t at = 0; at < input->length;) {
        if (!reader->filled && !reader->ones && input->length - at >= TPIU_FRAME_SIZE &&
            take_whole_frame(reader, input->bytes + at, input->offset + at, out)) {
            at += TPIU_FRAME_SIZE;
        } else {
            take_byte(reader, input->bytes[at], input->offset + at, out);
            at++;
        }
    }
}

struct piece tpiu_gather(const struct tpiu_unpacked *unpacked, unsigned id, uint8_t *bytes,
                         uint64_t *offsets)
{
    size_t count = 0;
    for (size_t i = 0; i < unpacked->run_count; i++) {
        if (unpacked->runs[i].id != id)
            continue;
        struct piece run = tpiu_run_piece(unpacked, i);
        memcpy(bytes + count, run.bytes, run.length);
        memcpy(offsets + count, run.offsets, run.length * sizeof *offsets);
        count += run.length;
    }
    return (struct piece){bytes, count, offsets};
}
