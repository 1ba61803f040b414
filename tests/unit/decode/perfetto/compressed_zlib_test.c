/* Packets that hold others, compressed. */
#include <stdlib.h>

#include "decode/import/listed.h"
#include "decode/perfetto/perfetto_encoder.h"

static const struct listing_plan plan = {"perfetto"};

static void compressed_packets_give_the_same_events(void **state)
{
    (void)state;
    struct bytes some = packets_of("timestamp:2 track_event{type:3 name:'later'} sequence:1\n"
                                   "timestamp:1 track_event{type:3 name:'earlier'} sequence:2");
    struct bytes plain = {0}, packed = {0};
    for (int i = 0; i < 4000; i++)
        put_bytes(&plain, some.items, some.count);
    put_compressed(&packed, &plain);
    put_compressed(&packed, &some);
    put_bytes(&plain, some.items, some.count);
    char *expected = list_events(plan, &plain);
    assert_listed(plan, packed, expected);

    packed = (struct bytes){0};
    put_compressed(&packed, &some);
    assert_survives_failed_allocations("events -", packed.items, packed.count);
    free(packed.items);
    free(expected);
    free(plain.items);
    free(some.items);
}

static void what_cannot_be_unpacked_is_reported(void **state)
{
    (void)state;
    struct bytes one = packets_of("timestamp:1 track_event{type:3}"), packed = {0}, twice = {0};
    put_compressed(&packed, &one);
    put_compressed(&twice, &packed);
    assert_listed(plan, twice, "- damage offset=0 'a compressed packet holds another'\n");
    packed.items[packed.count - 1] ^= 1;
    assert_listed(plan, packed,
                  "1 instant #1\n- damage offset=0 'a compressed packet is damaged'\n");
    assert_listed(plan, packets_of("zstd:'abc'"), "- lost 'packets compressed with zstd'\n");
    free(one.items);
}

static void a_packet_that_unpacks_to_too_much_is_refused(void **state)
{
    (void)state;
    static const uint8_t unknown_field[64 * KIB] = {0x12, 0xfc, 0xff, 0x03};
    struct bytes plain = {0}, packed = {0};
    while (plain.count <= 64 * MIB)
        put_bytes(&plain, unknown_field, sizeof unknown_field);
    put_compressed(&packed, &plain);
    free(plain.items);
    assert_listed(plan, packed, "failed: a compressed packet unpacks to more than 64 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compressed_packets_give_the_same_events),
        cmocka_unit_test(what_cannot_be_unpacked_is_reported),
        cmocka_unit_test(a_packet_that_unpacks_to_too_much_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
