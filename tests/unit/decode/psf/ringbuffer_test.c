/* RingBuffers: their layouts, names, state at the halt, and what can be wrong with them. */
#include <stdlib.h>

#include "decode/psf/decoding.h"
#include "decode/psf/ring_layout.h"

enum { TASK = 0x20000100, OTHER_TASK = 0x20000200, QUEUE = 0x20000300, MUTEX = 0x20000400 };
enum { CAPACITY = 1024, PADDING = 4 };
enum control_field { HEAD, TAIL, SIZE };

/* A ring of seeded activity, and what the same records give as a stream. */
struct sample {
    struct psf_encoder encoder;
    struct bytes ring;
    struct decoding *stream;
    struct ring_layout layout;
    struct ring_control control; /* of core 0 */
    uint8_t *marker;
};

static struct sample sample_of(struct psf_encoder encoder, uint64_t seed, size_t records)
{
    struct sample sample = {encoder};
    psf_name_activity(&sample.encoder);
    psf_encode_start(&sample.encoder);
    psf_encode_activity(&sample.encoder, seed, records);
    sample.ring = psf_encode_ring(&sample.encoder, CAPACITY, true);
    sample.stream = decode_stream(sample.encoder.bytes.items, sample.encoder.bytes.count);
    size_t lead = encoder.version >= 13 ? PADDING : 0;
    sample.marker = sample.ring.items + lead;
    assert_int_equal(ring_layout_read(sample.marker, sample.ring.count - lead, &sample.layout),
                     MEASURE_DONE);
    assert_true(ring_control_read(
        &sample.layout, 0, sample.marker + sample.layout.shares[0].control_at, &sample.control));
    return sample;
}

static void sample_free(struct sample *sample)
{
    decoding_free(sample->stream);
    free(sample->ring.items);
    psf_encoder_free(&sample->encoder);
}

static void set_control(struct sample *sample, enum control_field field, uint32_t value)
{
    uint8_t *bytes = sample->marker + sample->layout.shares[0].control_at + sizeof value * field;
    for (size_t i = 0; i < sizeof value; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

/* Checks that the ring gives only true events, and returns how many. */
static size_t count_events(struct sample *sample, size_t length, size_t damages)
{
    struct decoding *ring = decode_ring(sample->ring.items, length);
    size_t missing = count_missing_events(decoding_lines(sample->stream), decoding_lines(ring));
    assert_int_equal(count_occurrences(decoding_lines(ring), " damage "), damages);
    decoding_free(ring);
    return sample->encoder.records.count - missing;
}

static size_t count_held_records(const struct sample *sample, size_t used)
{
    size_t count = 0;
    for (size_t i = sample->encoder.records.count; used; count++)
        used -= sample->encoder.records.items[--i].size;
    return count;
}

static void every_layout_gives_the_newest_records_at_their_true_time(void **state)
{
    (void)state;
    static const unsigned versions[] = {10, 12, 13, 14};
    for (uint64_t seed = 0; seed < 160; seed++) {
        struct psf_encoder encoder = psf_encoder_new();
        encoder.version = versions[seed % 4];
        encoder.word_size = encoder.version >= 13 && seed % 3 == 0 ? 8 : 4;
        encoder.big_endian = seed % 5 == 0;
        encoder.ticks = 3 * (UINT64_C(1) << 32) - 50 * seed;
        struct sample sample = sample_of(encoder, seed, (size_t)seed);
        struct decoding *ring = decode_ring(sample.ring.items, sample.ring.count);
        const struct trace_info *info = &ring->trace->info;
        size_t held = count_held_records(&sample, (size_t)info->buffer_used);
        assert_int_equal(count_events(&sample, sample.ring.count, 0), held);
        assert_int_equal(info->wrapped, held < seed + 1);
        assert_true(!info->wrapped || info->buffer_used > CAPACITY - 200);
        assert_int_equal(info->buffer_size, CAPACITY);
        assert_int_equal(info->address, ENCODER_RING_ADDRESS);
        assert_int_equal(info->size, sample.ring.count);
        decoding_free(ring);
        sample_free(&sample);
    }
}

static void cores_are_merged_by_time_across_a_wrap_of_the_timer(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.cores = 3;
    encoder.ticks = (UINT64_C(2) << 32) - 25000;
    struct sample sample = sample_of(encoder, 1, 400);
    assert_in_range(count_events(&sample, sample.ring.count, 0), 3 * 40, 3 * 60);
    sample_free(&sample);
}

static void a_ring_cut_anywhere_gives_only_true_events(void **state)
{
    (void)state;
    for (unsigned version = 10; version <= 14; version += 4) {
        struct psf_encoder encoder = psf_encoder_new();
        encoder.version = version;
        struct sample sample = sample_of(encoder, 3, 90);
        size_t before = 0, end = sample.layout.extent.lead + sample.layout.extent.size;
        for (size_t length = 60; length < end; length += 3) {
            size_t count = count_events(&sample, length, 1);
            assert_in_range(count, before, before + 2);
            before = count;
        }
        assert_int_equal(before, count_events(&sample, sample.ring.count, 0));
        sample_free(&sample);
    }
}

static void damage_loses_only_what_is_near(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct sample sample = sample_of(psf_encoder_new(), seed, 40);
        size_t whole = count_events(&sample, sample.ring.count, 0);
        size_t at = sample.encoder.records.items[2 + seed % 30].offset -
                    sample.encoder.records.items[0].offset;
        uint8_t *record = sample.marker + sample.layout.shares[0].records_at + at;
        if (seed % 2)
            memset(record, 0xA5, 20);
        else
            record[7] ^= 0x10;
        assert_in_range(count_events(&sample, sample.ring.count, 1), whole - 4, whole - 1);
        sample_free(&sample);
    }
}

static void a_record_that_is_half_written_is_left_out(void **state)
{
    (void)state;
    struct sample sample = sample_of(psf_encoder_new(), 1, 20);
    size_t newest = sample.encoder.records.items[20].size;
    set_control(&sample, HEAD, (uint32_t)(sample.control.head - newest));
    assert_int_equal(count_events(&sample, sample.ring.count, 0), 20);
    sample_free(&sample);
}

static void a_lap_that_the_recorder_dropped_is_recovered(void **state)
{
    (void)state;
    struct sample sample = sample_of(psf_encoder_new(), 1, 60);
    size_t whole = count_events(&sample, sample.ring.count, 0);
    assert_in_range(sample.control.head, 1, CAPACITY / 2);
    set_control(&sample, TAIL, 0);
    assert_in_range(count_events(&sample, sample.ring.count, 0), whole, whole + 1);
    sample_free(&sample);
}

static void a_tail_inside_a_record_is_the_recorders_fault_with_64_bit_words(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.word_size = 8;
    struct sample sample = sample_of(encoder, 1, 50);
    size_t whole = count_events(&sample, sample.ring.count, 0);
    set_control(&sample, TAIL, sample.control.tail + 4);
    assert_int_equal(count_events(&sample, sample.ring.count, 0), whole - 1);
    sample_free(&sample);
}

static void records_are_found_without_a_sound_head_and_tail(void **state)
{
    (void)state;
    for (enum control_field field = HEAD; field <= SIZE; field++) {
        struct sample sample = sample_of(psf_encoder_new(), 1, 70);
        size_t whole = count_events(&sample, sample.ring.count, 0);
        set_control(&sample, field, 0xDEADBEEF);
        assert_in_range(count_events(&sample, sample.ring.count, 1), whole, whole + 1);
        sample_free(&sample);
    }
}

static struct decoding *decode_as_ring(struct psf_encoder *encoder, size_t capacity,
                                       bool overwrites)
{
    struct bytes ring = psf_encode_ring(encoder, capacity, overwrites);
    struct decoding *decoding = decode_ring(ring.items, ring.count);
    free(ring.items);
    psf_encoder_free(encoder);
    return decoding;
}

static void an_object_has_the_name_that_it_had_then(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.entries[0] = (struct encoded_entry){QUEUE, "Third"};
    ENCODE(&encoder, 1, CODE_QUEUE_SEND, QUEUE, 1);
    ENCODE_TEXT(&encoder, 1, CODE_NAME, "First", QUEUE);
    ENCODE(&encoder, 1, CODE_QUEUE_DELETE, QUEUE, 1);
    ENCODE(&encoder, 1, CODE_QUEUE_CREATE, QUEUE, 2);
    ENCODE(&encoder, 1, CODE_QUEUE_DELETE, QUEUE, 0);
    ENCODE(&encoder, 1, CODE_TASK_CREATE, QUEUE, 3);
    struct decoding *decoding = decode_as_ring(&encoder, CAPACITY, true);
    assert_string_equal(decoding_lines(decoding), "1 - queue_send First ok waiting=1\n"
                                                  "2 - object_name First\n"
                                                  "3 - queue_delete First waiting=1\n"
                                                  "4 - queue_create 0x20000300 length=2\n"
                                                  "5 - queue_delete 0x20000300 waiting=0\n"
                                                  "6 - task_create Third priority=3\n");
    decoding_free(decoding);
}

static const struct object_info *object_named(const struct decoding *decoding, const char *name)
{
    const struct trace *trace = decoding->trace;
    for (size_t i = 0; i < trace->info.objects.count; i++) {
        if (strcmp(names_label(&trace->names, trace->info.objects.items[i].name), name) == 0)
            return &trace->info.objects.items[i];
    }
    return NULL;
}

static struct psf_encoder system_at_work(void)
{
    struct psf_encoder encoder = psf_encoder_new();
    psf_name_activity(&encoder);
    encoder.entries[3] = (struct encoded_entry){MUTEX, "Bus"};
    encoder.entries[4] = (struct encoded_entry){ENCODER_RING_ADDRESS + 100, "a string"};
    encoder.entries[5] =
        (struct encoded_entry){ENCODER_RING_ADDRESS + 200, "Heap", {10, 20, 30}, PSF_ENTRY_HEAP};
    psf_encode_start(&encoder);
    ENCODE(&encoder, 1, CODE_SWITCH, OTHER_TASK, 2);
    ENCODE(&encoder, 1, CODE_QUEUE_SEND, QUEUE, 3);
    ENCODE(&encoder, 1, CODE_MUTEX_TAKE, MUTEX, 0);
    ENCODE(&encoder, 1, CODE_MUTEX_TAKE, MUTEX, 0);
    ENCODE(&encoder, 1, CODE_MUTEX_GIVE, MUTEX);
    return encoder;
}

static void the_state_at_the_halt_is_described(void **state)
{
    (void)state;
    struct psf_encoder encoder = system_at_work();
    struct decoding *decoding = decode_as_ring(&encoder, CAPACITY, true);
    const struct trace_info *info = &decoding->trace->info;
    assert_true(info->has_heap && info->heap_used == 10 && info->heap_peak == 20);
    assert_int_equal(info->heap_size, 30);
    assert_int_equal(info->objects.count, 4);
    assert_int_equal(object_named(decoding, "Producer")->type, OBJECT_OTHER);
    assert_int_equal(object_named(decoding, "Consumer")->type, OBJECT_TASK);
    assert_int_equal(object_named(decoding, "Consumer")->priority, 2);
    assert_int_equal(object_named(decoding, "Mail")->count, 3);
    decoding_free(decoding);
}

static void a_ring_that_stopped_when_full_does_not_know_the_state_at_the_halt(void **state)
{
    (void)state;
    struct psf_encoder encoder = system_at_work();
    ENCODE_TEXT(&encoder, 1, CODE_LOG + 1, "this is too long to fit in", TASK);
    ENCODE(&encoder, 1, CODE_READY, TASK);
    struct decoding *decoding = decode_as_ring(&encoder, 104, false);
    assert_contains(decoding_lines(decoding), "7 - lost - count=1\n7 - task_ready Producer\n");
    assert_true(decoding->trace->info.stopped_when_full && !decoding->trace->info.wrapped);
    assert_false(object_named(decoding, "Mail")->has_count);
    decoding_free(decoding);
}

static void impossible_sizes_are_refused(void **state)
{
    (void)state;
    struct sample sample = sample_of(psf_encoder_new(), 1, 5);
    size_t length = sample.layout.shares[0].control_at;
    uint8_t *area_size = sample.marker + length - sizeof(uint32_t);
    memset(area_size, 0xFF, sizeof(uint32_t));
    assert_int_equal(ring_layout_read(sample.marker, length, &sample.layout), MEASURE_TOO_LARGE);
    memset(area_size, 0, sizeof(uint32_t));
    assert_int_equal(ring_layout_read(sample.marker, length, &sample.layout), MEASURE_NO_RECORDER);
    sample.marker[RECORDER_MARKER_SIZE + PSF_MAGIC_SIZE] = 9;
    assert_int_equal(ring_layout_read(sample.marker, length, &sample.layout), MEASURE_NO_RECORDER);
    sample_free(&sample);
}

static void failed_allocations_end_in_an_error(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.version = 10;
    encoder.cores = 2;
    struct sample sample = sample_of(encoder, 1, 150);
    assert_survives_failed_allocations("events -", sample.ring.items, sample.ring.count);
    sample_free(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_newest_records_at_their_true_time),
        cmocka_unit_test(cores_are_merged_by_time_across_a_wrap_of_the_timer),
        cmocka_unit_test(a_ring_cut_anywhere_gives_only_true_events),
        cmocka_unit_test(damage_loses_only_what_is_near),
        cmocka_unit_test(a_record_that_is_half_written_is_left_out),
        cmocka_unit_test(a_lap_that_the_recorder_dropped_is_recovered),
        cmocka_unit_test(a_tail_inside_a_record_is_the_recorders_fault_with_64_bit_words),
        cmocka_unit_test(records_are_found_without_a_sound_head_and_tail),
        cmocka_unit_test(an_object_has_the_name_that_it_had_then),
        cmocka_unit_test(the_state_at_the_halt_is_described),
        cmocka_unit_test(a_ring_that_stopped_when_full_does_not_know_the_state_at_the_halt),
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(failed_allocations_end_in_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
