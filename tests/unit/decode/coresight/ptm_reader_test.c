/* Our PTM decoder against the encoder, and against cut and damaged streams. */
#include <stdlib.h>
#include <string.h>

#include "decode/coresight/ptm_encoder.h"
#include "support/testing.h"

static void assert_packet_is(const struct read_packet *read, const struct written_packet *written)
{
    assert_string_equal(read->type, ptm_types[written->type].name);
    assert_same_packet(&read->packet, &written->meaning);
}

static void every_mode_round_trips_in_any_pieces(void **state)
{
    (void)state;
    static const uint32_t piece_sizes[] = {1, 7, 40, 1 << 20};
    for (unsigned mode = 0; mode < PTM_MODE_COUNT; mode++) {
        uint64_t seed = mode + 1;
        struct ptm_encoder encoder = {ptm_mode(mode)};
        ptm_write_random(&encoder, &seed, 500);
        ptm_write_random(&encoder, &seed, 500);
        for (size_t k = 0; k < COUNT_OF(piece_sizes); k++) {
            struct read_packets read = read_ptm(&encoder.config, encoder.bytes.items,
                                                encoder.bytes.count, seed, piece_sizes[k]);
            assert_int_equal(read.count, encoder.count);
            for (size_t i = 0; i < read.count; i++)
                assert_packet_is(&read.items[i], &encoder.packets[i]);
            free(read.items);
        }
        ptm_encoder_free(&encoder);
    }
}

static void a_cut_stream_gives_its_whole_packets_and_reports_the_cut_one(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct ptm_encoder encoder = {ptm_mode(PTM_MODE_COUNT - 1)};
    ptm_write_random(&encoder, &seed, 60);
    ptm_write_random(&encoder, &seed, 10);
    for (size_t whole = 1; whole < encoder.count; whole++) {
        const struct coresight_packet *next = &encoder.packets[whole].meaning;
        for (size_t part = 0; part < next->size; part++) {
            struct read_packets read = read_ptm(&encoder.config, encoder.bytes.items,
                                                (size_t)next->offset + part, seed, 100);
            assert_int_equal(read.count, whole + (part > 0));
            for (size_t i = 0; i < whole; i++)
                assert_packet_is(&read.items[i], &encoder.packets[i]);
            if (part) {
                assert_string_equal(read.items[whole].type, "INCOMPLETE_EOT");
                assert_int_equal(read.items[whole].packet.offset, next->offset);
                assert_int_equal(read.items[whole].packet.size, part);
            }
            free(read.items);
        }
    }
    ptm_encoder_free(&encoder);
}

static void damage_loses_nothing_before_it_or_after_the_second_a_sync(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 300; round++) {
        uint64_t seed = round + 1;
        struct ptm_encoder encoder = {ptm_mode(round % PTM_MODE_COUNT)};
        ptm_write_random(&encoder, &seed, 40);
        size_t hit = 2 + random_below(&seed, 38);
        /* A long false packet may swallow one A-sync whole. */
        ptm_write_random(&encoder, &seed, 10);
        size_t safe = encoder.count;
        ptm_write_random(&encoder, &seed, 20);
        encoder.bytes.items[encoder.packets[hit].meaning.offset] ^=
            (uint8_t)(1 + random_below(&seed, 255));

        struct read_packets read =
            read_ptm(&encoder.config, encoder.bytes.items, encoder.bytes.count, seed, 9);
        for (size_t i = 0; i < hit; i++)
            assert_packet_is(&read.items[i], &encoder.packets[i]);
        for (size_t i = safe + 1; i < encoder.count; i++) {
            struct read_packet *got = &read.items[read.count - (encoder.count - i)];
            /* The high bits of the time stay in doubt until a packet gives them again. */
            got->packet.timestamp = encoder.packets[i].meaning.timestamp;
            assert_packet_is(got, &encoder.packets[i]);
        }
        free(read.items);
        ptm_encoder_free(&encoder);
    }
}

#define A_SYNC 0, 0, 0, 0, 0, 0x80

struct place {
    const char *type;
    uint64_t offset, size;
};

static void assert_layout(const uint8_t *bytes, size_t length, const struct place *places,
                          size_t count)
{
    struct source_config config = ptm_mode(0);
    for (uint32_t most = 1; most < 40; most += 3) {
        struct read_packets read = read_ptm(&config, bytes, length, most, most);
        assert_int_equal(read.count, count);
        for (size_t i = 0; i < count; i++) {
            assert_string_equal(read.items[i].type, places[i].type);
            assert_int_equal(read.items[i].packet.offset, places[i].offset);
            assert_int_equal(read.items[i].packet.size, places[i].size);
        }
        free(read.items);
    }
}

static void each_kind_of_damage_has_its_offset_and_ends_at_an_a_sync(void **state)
{
    (void)state;
    const uint8_t bytes[] = {0x84, 0, 0x80, A_SYNC, 0x84,   0x02, 0x84, 0x84, A_SYNC,
                             0,    0, 0x0C, 0x84,   A_SYNC, 0x0C, 0x08, 0x01};
    const struct place places[] = {
        {"NOTSYNC", 0, 3},       {"ASYNC", 3, 6},           {"ATOM", 9, 1},
        {"RESERVED", 10, 1},     {"NOTSYNC", 11, 2},        {"ASYNC", 13, 6},
        {"BAD_SEQUENCE", 19, 3}, {"NOTSYNC", 22, 1},        {"ASYNC", 23, 6},
        {"TRIGGER", 29, 1},      {"INCOMPLETE_EOT", 30, 2},
    };
    assert_layout(bytes, sizeof bytes, places, COUNT_OF(places));
}

static void an_a_sync_is_found_although_a_cut_packet_took_its_first_zeros(void **state)
{
    (void)state;
    const uint8_t bytes[] = {A_SYNC, 0x08, 0x10, 0x20, 0x30, A_SYNC, 0x0C};
    const struct place places[] = {
        {"ASYNC", 0, 6},  {"ISYNC", 6, 6},    {"BAD_SEQUENCE", 12, 4},
        {"ASYNC", 12, 4}, {"TRIGGER", 16, 1},
    };
    assert_layout(bytes, sizeof bytes, places, COUNT_OF(places));
}

static void any_amount_of_padding_may_lead_an_a_sync(void **state)
{
    (void)state;
    const uint8_t bytes[100] = {A_SYNC, [99] = 0x80};
    const struct place places[] = {{"ASYNC", 0, 6}, {"ASYNC", 6, 94}};
    assert_layout(bytes, sizeof bytes, places, COUNT_OF(places));
}

static void an_address_is_partial_until_its_high_bits_have_been_given(void **state)
{
    (void)state;
    const uint8_t bytes[] = {A_SYNC, 0x05, 0x81, 0x80, 0x80, 0x80, 0x0C, 0x05};
    struct source_config config = ptm_mode(0);
    struct read_packets read = read_ptm(&config, bytes, sizeof bytes, 1, 100);
    assert_int_equal(read.items[1].packet.fields, FIELD_PARTIAL_ADDRESS);
    assert_int_equal(read.items[3].packet.fields, FIELD_ADDRESS | FIELD_ISA);
    assert_int_equal(read.items[3].packet.address, 0x80000008);
    free(read.items);
}

/* OpenCSD falls back to Thumb here, so the differential test stays clear of it. */
static void thumb_ee_from_an_i_sync_lasts_through_a_branch(void **state)
{
    (void)state;
    const uint8_t bytes[] = {A_SYNC, 0x08, 0x01, 0x10, 0, 0, 0x05, 0x05};
    struct source_config config = ptm_mode(0);
    struct read_packets read = read_ptm(&config, bytes, sizeof bytes, 1, 100);
    assert_int_equal(read.items[1].packet.isa, ISA_THUMB_EE);
    assert_int_equal(read.items[2].packet.isa, ISA_THUMB_EE);
    free(read.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_round_trips_in_any_pieces),
        cmocka_unit_test(a_cut_stream_gives_its_whole_packets_and_reports_the_cut_one),
        cmocka_unit_test(damage_loses_nothing_before_it_or_after_the_second_a_sync),
        cmocka_unit_test(each_kind_of_damage_has_its_offset_and_ends_at_an_a_sync),
        cmocka_unit_test(an_a_sync_is_found_although_a_cut_packet_took_its_first_zeros),
        cmocka_unit_test(any_amount_of_padding_may_lead_an_a_sync),
        cmocka_unit_test(an_address_is_partial_until_its_high_bits_have_been_given),
        cmocka_unit_test(thumb_ee_from_an_i_sync_lasts_through_a_branch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
