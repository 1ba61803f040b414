/* Each protocol numbers exceptions in its own way. */
#include "decode/coresight/exceptions.h"

#include "support/testing.h"

static void codes_have_the_names_and_numbers_of_the_architecture(void **state)
{
    (void)state;
    static const struct {
        enum protocol protocol;
        enum core_profile profile;
        unsigned code;
        struct exception wanted;
    } cases[] = {
        {PROTOCOL_PTM, PROFILE_A, 0, {"none", 0, .is_none = true}},
        {PROTOCOL_PTM, PROFILE_A, 1, {"debug halt", 1, .is_halt = true}},
        {PROTOCOL_PTM, PROFILE_A, 6, {"exception 6", 6}},
        {PROTOCOL_PTM, PROFILE_A, 511, {"exception 511", 511}},
        {PROTOCOL_ETM3, PROFILE_R, 12, {"data abort", 12}},
        {PROTOCOL_ETM3, PROFILE_M, 1, {"IRQ 1", 17}},
        {PROTOCOL_ETM3, PROFILE_M, 8, {"IRQ 0", 16}},
        {PROTOCOL_ETM3, PROFILE_M, 19, {"HardFault", 3}},
        {PROTOCOL_ETM3, PROFILE_M, 21, {"BusFault", 5}},
        {PROTOCOL_ETM3, PROFILE_M, 24, {"IRQ 8", 24}},
        {PROTOCOL_ETM4, PROFILE_M, 3, {"HardFault", 3}},
        {PROTOCOL_ETM4, PROFILE_M, 23, {"IRQ 7", 23}},
        {PROTOCOL_ETM4, PROFILE_M, 24, {"debug halt", 24, .is_halt = true}},
        {PROTOCOL_ETM4, PROFILE_M, 26, {"lockup", 26}},
        {PROTOCOL_ETM4, PROFILE_M, 0x208, {"IRQ 8", 24}},
        {PROTOCOL_ETE, PROFILE_A, 0, {"reset", 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct source_config config = {cases[i].protocol, .profile = cases[i].profile};
        struct exception got = exception_numbered(&config, cases[i].code);
        assert_string_equal(got.name, cases[i].wanted.name);
        assert_int_equal(got.number, cases[i].wanted.number);
        assert_int_equal(got.is_none, cases[i].wanted.is_none);
        assert_int_equal(got.is_halt, cases[i].wanted.is_halt);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_have_the_names_and_numbers_of_the_architecture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
