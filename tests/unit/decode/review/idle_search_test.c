/* Which task is taken for the idle one, as the load shows. */
#include <stdlib.h>

#include "support/psf_encoder.h"

enum { WORKER = 0x20000100, LOW = 0x20000200, IDLE = 0x20000300, NAME_ENTRY = 0x20000400 };
enum { FREERTOS_DELAY = 0x7A, ZEPHYR_DELAY = 0x2A };

/* Worker takes 10% of the time, Low 30% and the idle task 60%. */
struct system {
    const char *idle_name, *configured_name;
    bool is_zephyr, low_spins, shows_creation;
};

static void assert_load(struct system system, const char *load)
{
    struct psf_encoder encoder = psf_encoder_new();
    uint64_t lowest = system.is_zephyr ? 15 : 0;
    unsigned delay = system.is_zephyr ? ZEPHYR_DELAY : FREERTOS_DELAY;
    size_t entries = 0;
    encoder.platform = system.is_zephyr ? PLATFORM_ZEPHYR : PLATFORM_FREERTOS;
    encoder.entries[entries++] = (struct encoded_entry){WORKER, "Worker", {2}};
    encoder.entries[entries++] = (struct encoded_entry){LOW, "Low", {lowest}};
    if (system.idle_name)
        encoder.entries[entries++] = (struct encoded_entry){IDLE, system.idle_name, {lowest}};
    if (system.configured_name)
        encoder.entries[entries] =
            (struct encoded_entry){NAME_ENTRY, system.configured_name, {0}, PSF_ENTRY_IDLE_NAME};
    psf_encode_start(&encoder);
    if (system.shows_creation)
        ENCODE(&encoder, 0, CODE_TASK_CREATE, LOW, 0);
    if (system.shows_creation && system.idle_name)
        ENCODE(&encoder, 0, CODE_TASK_CREATE, IDLE, 0);
    for (int round = 0; round < 20; round++) {
        ENCODE(&encoder, 600, CODE_SWITCH, WORKER, 2);
        ENCODE(&encoder, 100, CODE_SWITCH, LOW, lowest);
        if (!system.low_spins)
            ENCODE(&encoder, 0, delay, 1);
        ENCODE(&encoder, 300, CODE_SWITCH, IDLE, lowest);
    }
    ENCODE(&encoder, 600, CODE_SWITCH, WORKER, 2);

    struct bytes inputs[] = {encoder.bytes, psf_encode_ring(&encoder, 4000, true)};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        struct outcome outcome =
            run_command("check --max-cpu 50% -", inputs[i].items, inputs[i].count);
        assert_contains(outcome.results, load);
        outcome_free(&outcome);
    }
    free(inputs[1].items);
    psf_encoder_free(&encoder);
}

static void the_lowest_task_that_never_waits_is_idle(void **state)
{
    (void)state;
    assert_load((struct system){"Lazy"}, "busy for 40");
    assert_load((struct system){NULL}, "busy for 40");
    assert_load((struct system){NULL, .is_zephyr = true}, "busy for 40");
}

static void beside_a_background_task_it_is_known_by_name_or_as_the_last_created(void **state)
{
    (void)state;
    assert_load((struct system){"IDL", .low_spins = true}, "busy for 40");
    assert_load((struct system){"Sleepy", "Sleepy head", .low_spins = true}, "busy for 40");
    assert_load((struct system){"Lazy", .low_spins = true, .shows_creation = true}, "busy for 40");
}

static void where_two_could_be_idle_neither_is_taken_for_it(void **state)
{
    (void)state;
    assert_load((struct system){"Lazy", .low_spins = true}, "no idle task ran");
    assert_load((struct system){NULL, .low_spins = true, .shows_creation = true}, "no idle task");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_task_that_never_waits_is_idle),
        cmocka_unit_test(beside_a_background_task_it_is_known_by_name_or_as_the_last_created),
        cmocka_unit_test(where_two_could_be_idle_neither_is_taken_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
