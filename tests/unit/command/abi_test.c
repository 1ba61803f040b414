/* Programs built against a release rely on these. Add to them; never change one. */
#include "support/testing.h"

#include <string.h>

#include "base/vocabulary.h"

#define WORD sizeof(void *)
#define assert_at(type, member, offset) assert_int_equal(offsetof(struct type, member), offset)
/* The first offset after one word that is aligned for a 64-bit number. */
#define AFTER_WORD offsetof(struct word_then_number, number)

struct word_then_number {
    size_t word;
    uint64_t number;
};

static void events_keep_their_layout(void **state)
{
    (void)state;
    assert_at(trc_arg, key, 0);
    assert_at(trc_arg, type, 4);
    assert_at(trc_arg, value, 8);
    assert_int_equal(sizeof(struct trc_arg), 16);

    assert_at(trc_event, ticks, 0);
    assert_at(trc_event, ns, 8);
    assert_at(trc_event, args, 16);
    assert_at(trc_event, message, 16 + WORD);
    assert_at(trc_event, kind, 16 + 2 * WORD);
    assert_at(trc_event, context, 20 + 2 * WORD);
    assert_at(trc_event, object, 24 + 2 * WORD);
    assert_at(trc_event, arg_count, 28 + 2 * WORD);
    assert_at(trc_event, core, 30 + 2 * WORD);
    assert_at(trc_event, flags, 32 + 2 * WORD);
    assert_at(trc_event, source, 34 + 2 * WORD);
    assert_at(trc_event, result, 36 + 2 * WORD);
    assert_int_equal(sizeof(struct trc_event), 40 + 2 * WORD);

    assert_at(trc_batch, count, WORD);
    assert_at(trc_batch, event_size, 2 * WORD);
    assert_at(trc_batch, events, 3 * WORD);
    assert_at(trc_batch, names, 4 * WORD);
    assert_at(trc_batch, frequency, 4 * WORD + AFTER_WORD);
    assert_int_equal(sizeof(struct trc_batch), 4 * WORD + AFTER_WORD + 8);
}

static void the_host_keeps_its_layout(void **state)
{
    (void)state;
    static const size_t members[] = {
        offsetof(struct trc_host, size),
        offsetof(struct trc_host, user),
        offsetof(struct trc_host, write),
        offsetof(struct trc_host, poll),
        offsetof(struct trc_host, describe_display),
        offsetof(struct trc_host, read_input),
        offsetof(struct trc_host, full_screen),
        offsetof(struct trc_host, read_key),
        offsetof(struct trc_host, read_memory),
        offsetof(struct trc_host, write_register),
        offsetof(struct trc_host, describe_target),
        offsetof(struct trc_host, symbol_named),
        offsetof(struct trc_host, symbol_at),
        offsetof(struct trc_host, section),
        offsetof(struct trc_host, processor_register),
        offsetof(struct trc_host, scope_at),
        offsetof(struct trc_host, unwind),
        offsetof(struct trc_host, frame_argument),
        offsetof(struct trc_host, program_path),
        offsetof(struct trc_host, run_target),
        offsetof(struct trc_host, data_symbol),
        offsetof(struct trc_host, describe_variable),
        offsetof(struct trc_host, record_named),
        offsetof(struct trc_host, describe_type),
        offsetof(struct trc_host, type_member),
        sizeof(struct trc_host),
    };
    for (size_t i = 0; i < COUNT_OF(members); i++)
        assert_int_equal(members[i], i * WORD);

    assert_at(trc_display, results_on_terminal, WORD);
    assert_at(trc_display, messages_on_terminal, WORD + 4);
    assert_at(trc_display, colour, WORD + 8);
    assert_at(trc_display, unicode, WORD + 12);
    assert_at(trc_display, columns, WORD + 16);
    assert_at(trc_display, rows, WORD + 20);
    assert_at(trc_display, styles, WORD + 24);
    assert_int_equal(sizeof(struct trc_display), 9 * WORD + 24);

    assert_at(trc_symbol, name, WORD);
    assert_at(trc_symbol, file, 2 * WORD);
    assert_at(trc_symbol, address, 2 * WORD + AFTER_WORD);
    assert_at(trc_symbol, length, 2 * WORD + AFTER_WORD + 8);
    assert_at(trc_symbol, line, 2 * WORD + AFTER_WORD + 16);

    assert_at(trc_section, address, AFTER_WORD);
    assert_at(trc_section, length, AFTER_WORD + 8);
    assert_at(trc_section, writable, AFTER_WORD + 16);
}

static void assert_count_from_zero(const int *constants, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(constants[i], i);
}

#define ASSERT_COUNT_FROM_ZERO(...)                                                                \
    assert_count_from_zero((const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))

static void constants_keep_their_values(void **state)
{
    (void)state;
    ASSERT_COUNT_FROM_ZERO(TRC_DONE, TRC_CANCELLED, TRC_CLOSED, TRC_BAD_USAGE, TRC_BAD_INPUT,
                           TRC_IO_FAILED, TRC_NO_MEMORY, TRC_NOT_FOUND, TRC_UNAVAILABLE);
    ASSERT_COUNT_FROM_ZERO(TRC_EXIT_DONE, TRC_EXIT_FOUND, TRC_EXIT_ERROR);
    ASSERT_COUNT_FROM_ZERO(TRC_RESULTS, TRC_MESSAGES);
    ASSERT_COUNT_FROM_ZERO(TRC_STYLE_TITLE, TRC_STYLE_QUIET, TRC_STYLE_CONTEXT, TRC_STYLE_OBJECT,
                           TRC_STYLE_ADDRESS, TRC_STYLE_FILE, TRC_STYLE_NOTICE, TRC_STYLE_PROBLEM);
    ASSERT_COUNT_FROM_ZERO(TRC_FROM_INPUT, TRC_FROM_RECORDER, TRC_FROM_ITM, TRC_FROM_PERFETTO,
                           TRC_FROM_FXT, TRC_FROM_PTM, TRC_FROM_ETM);
    ASSERT_COUNT_FROM_ZERO(TRC_NO_RESULT, TRC_OK, TRC_BLOCKED, TRC_FAILED);
    ASSERT_COUNT_FROM_ZERO(TRC_ARG_NULL, TRC_ARG_UNSIGNED, TRC_ARG_SIGNED, TRC_ARG_ADDRESS,
                           TRC_ARG_BOOL, TRC_ARG_REAL, TRC_ARG_NAME, TRC_ARG_TEXT);
    ASSERT_COUNT_FROM_ZERO(0, TRC_HAS_TICKS, TRC_HAS_NS, 3, TRC_HAS_CORE, 5, 6, 7, TRC_FROM_ISR);
}

static void the_vocabulary_keeps_its_ids(void **state)
{
    (void)state;
    const char *released =
        "task_switch lost damage restart log counter task_create task_delete task_ready task_delay "
        "task_delay_until task_suspend task_resume task_notify task_notify_take task_notify_wait "
        "priority_set priority_inherit priority_disinherit isr_begin isr_resume isr_end "
        "queue_create queue_delete queue_send queue_receive queue_peek mutex_create mutex_delete "
        "mutex_take mutex_give semaphore_create semaphore_delete semaphore_take semaphore_give "
        "malloc free state_change interval_start interval_stop unused_stack os_tick trace_start "
        "recorder_error unknown itm_write pc_sample sleep exception_enter exception_exit "
        "exception_return data_pc data_address data_value data_match counter_wrap overflow "
        "slice_begin slice_end slice instant flow_begin flow_step flow_end instructions "
        "context_switch count offset address size value state priority old_priority waiting "
        "timeout unused code port pc number comparator write track dur_ns next_pid trace_id start "
        "end function file line flow ";
    for (size_t id = 1; *released; id++) {
        size_t length = strcspn(released, " ");
        assert_true(id < VOCABULARY_SIZE && strlen(vocabulary[id].text) == length);
        assert_memory_equal(vocabulary[id].text, released, length);
        released += length + 1;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_keep_their_layout),
        cmocka_unit_test(the_host_keeps_its_layout),
        cmocka_unit_test(constants_keep_their_values),
        cmocka_unit_test(the_vocabulary_keeps_its_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
