/* Frames come apart into the bytes that went in, each with its place in the input. */
#include "decode/tpiu/deframer.h"

#include <stdlib.h>

#include "decode/tpiu/formatter.h"

struct received {
    struct formatter bytes; /* only for its list of tagged bytes */
    size_t slips;
};

static void take_payload(void *user, unsigned id, const struct piece *piece)
{
    struct formatter *bytes = &((struct received *)user)->bytes;
    for (size_t i = 0; i < piece->length; i++) {
        formatter_add(bytes, id, piece->bytes + i, 1);
        bytes->input.items[bytes->input.count - 1].offset = (size_t)piece_offset(piece, i);
    }
}

static void take_slip(void *user, uint64_t offset)
{
    (void)offset;
    ((struct received *)user)->slips++;
}

/* `gap_at` is where to say that bytes are missing, or 0. */
static struct received deframe(const struct bytes *frames, bool is_aligned, uint64_t seed,
                               size_t gap_at)
{
    struct trc_host host = {.size = sizeof host};
    struct job job;
    job_init(&job, &host);
    struct received received = {0};
    struct deframer_client client = {&received, take_payload, take_slip, NULL, is_aligned};
    struct deframer *deframer = deframer_new(&job, &client, 0);
    for (size_t at = 0, part; at < frames->count; at += part) {
        part = 1 + random_below(&seed, seed % 2 ? 9000 : 20);
        part = MIN(part, (at < gap_at ? gap_at : frames->count) - at);
        deframer_feed(deframer, frames->items + at, part);
        if (at + part == gap_at)
            deframer_gap(deframer);
    }
    deframer_flush(deframer);
    assert_int_equal(deframer_leftover(deframer), 0);
    deframer_free(deframer);
    return received;
}

static void add_sources(struct formatter *formatter, uint64_t seed, size_t runs)
{
    static const uint8_t ids[] = {1, 2, 0x10, 0x6F};
    for (size_t run = 0; run < runs; run++) {
        unsigned id = ids[random_below(&seed, COUNT_OF(ids))];
        for (size_t left = 1 + random_below(&seed, 40); left; left--)
            formatter_add(formatter, id, &(uint8_t){(uint8_t)random_below(&seed, 256)}, 1);
    }
}

static void any_sources_come_back_with_their_offsets(void **state)
{
    (void)state;
    for (unsigned seed = 1; seed <= 72; seed++) {
        struct formatter sent = {seed, seed % 3 ? 0 : 20, seed % 4 ? 0 : 10};
        add_sources(&sent, seed, 10 * seed);
        struct bytes frames = {0};
        formatter_write(&sent, &frames);
        struct received got = deframe(&frames, seed > 36, seed, 0);
        assert_int_equal(got.slips, 0);
        assert_int_equal(got.bytes.input.count, sent.input.count);
        for (size_t i = 0; i < sent.input.count; i++) {
            const struct tagged_byte *a = &got.bytes.input.items[i], *b = &sent.input.items[i];
            assert_true(a->id == b->id && a->value == b->value && a->offset == b->offset);
        }
        free(got.bytes.input.items);
        free(sent.input.items);
        free(frames.items);
    }
}

static void assert_ends_alike(const struct formatter *got, const struct formatter *sent,
                              size_t count)
{
    assert_true(got->input.count >= count);
    for (size_t i = 1; i <= count; i++) {
        const struct tagged_byte *a = &got->input.items[got->input.count - i];
        const struct tagged_byte *b = &sent->input.items[sent->input.count - i];
        assert_true(a->id == b->id && a->value == b->value);
    }
}

static void a_full_sync_or_a_reported_gap_restores_the_step(void **state)
{
    (void)state;
    for (size_t lost = 1; lost < 2 * TPIU_FRAME_SIZE; lost++) {
        bool has_syncs = lost < TPIU_FRAME_SIZE;
        struct formatter before = {1, has_syncs ? 100 : 0}, after = {2, has_syncs ? 100 : 0};
        add_sources(&before, lost, 50);
        add_sources(&after, lost + 100, 50);
        struct bytes frames = {0};
        formatter_write(&before, &frames);
        size_t cut = frames.count -= lost;
        formatter_write(&after, &frames);

        struct received got = deframe(&frames, has_syncs, lost, has_syncs ? 0 : cut);
        assert_int_equal(got.slips, has_syncs);
        assert_ends_alike(&got.bytes, &after, after.input.count - 2 * TPIU_FRAME_SIZE);
        free(got.bytes.input.items);
        free(before.input.items);
        free(after.input.items);
        free(frames.items);
    }
}

static void random_bytes_are_no_frames(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct bytes noise = {0};
    for (size_t i = 0; i < 2048; i++)
        put_number(&noise, random_next(&seed), 8, false);
    struct received got = deframe(&noise, false, 1, 0);
    assert_int_equal(got.bytes.input.count, 0);
    free(noise.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sources_come_back_with_their_offsets),
        cmocka_unit_test(a_full_sync_or_a_reported_gap_restores_the_step),
        cmocka_unit_test(random_bytes_are_no_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
