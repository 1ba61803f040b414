/* What the default view of a snapshot leaves out. */
#include <stdlib.h>

#include "decode/classic/classic_encoder.h"

enum { IDLE = 1, CONTROL, RADIO, READY = 0x02, TICK = 0x03, SWITCH = 0x06, DELAY = 0x89 };

static void control_round(struct classic_encoder *encoder, unsigned next_task)
{
    classic_number(encoder, TICK, 1);
    classic_call(encoder, READY, CONTROL);
    classic_call(encoder, SWITCH, CONTROL);
    classic_number(encoder, DELAY, 10);
    classic_call(encoder, SWITCH, next_task);
}

static void what_led_to_a_hang_stays_in_view(void **state)
{
    (void)state;
    struct classic_encoder encoder = encode_classic((struct classic_config){0});
    classic_name(&encoder, CLASS_TASK, IDLE, "IDLE", 0);
    classic_name(&encoder, CLASS_TASK, CONTROL, "TzCtrl", 1);
    classic_name(&encoder, CLASS_TASK, RADIO, "Radio", 1);
    control_round(&encoder, RADIO);
    classic_log(&encoder, "App", "last words", NULL);
    classic_call(&encoder, SWITCH, IDLE);
    for (int i = 0; i < 30; i++)
        control_round(&encoder, IDLE);

    struct outcome view =
        run_command("snapshot --from -", encoder.bytes.items, encoder.bytes.count);
    assert_contains(view.results, "last words");
    assert_int_equal(count_occurrences(view.results, "task_switch"), 3);
    assert_contains(view.results, "--last N lists them all");
    outcome_free(&view);

    view = run_command("snapshot --from - --last 20", encoder.bytes.items, encoder.bytes.count);
    assert_int_equal(count_occurrences(view.results, "task_switch"), 8);
    assert_lacks(view.results, "--last N");
    outcome_free(&view);
    free(encoder.bytes.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_led_to_a_hang_stays_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
