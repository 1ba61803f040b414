/* The ways of leaving a function that a plain program does not show. */
#include "analyze/call_stack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode/trace.h"
#include "support/testing.h"

/* Function "a" is at 0x100, "b" at 0x200, and so on. */
enum { A = 0x100, B = 0x200, C = 0x300, D = 0x400, H = 0x800, FUNCTION_SIZE = 0x100 };

struct fixture {
    struct trc_host host;
    struct job job;
    struct trace *trace;
    struct call_stack stack;
    char name[2];
    char log[256];
    size_t deepest;
};

static void symbol_at(void *user, uint64_t address, struct trc_symbol *symbol, int *status)
{
    struct fixture *fixture = user;
    fixture->name[0] = (char)('a' + address / FUNCTION_SIZE - 1);
    symbol->name = fixture->name;
    symbol->address = address - address % FUNCTION_SIZE;
    *status = TRC_DONE;
}

static void note(struct call_stack *stack, const char *mark, const char *name)
{
    struct fixture *fixture = CONTAINER_OF(stack, struct fixture, stack);
    size_t used = strlen(fixture->log);
    snprintf(fixture->log + used, sizeof fixture->log - used, "%s%s", mark, name);
    fixture->deepest = MAX(fixture->deepest, stack->frames.count);
}

/* "(a" is a call, "[a" an entry that was not seen, ")" a return and "!" a call that was cut. */
static void entered(struct call_stack *stack, const struct call_frame *frame)
{
    struct fixture *fixture = CONTAINER_OF(stack, struct fixture, stack);
    note(stack, frame->entry <= ENTRY_RETURN ? "[" : "(",
         names_label(&fixture->trace->names, frame->place.function));
}

static void left(struct call_stack *stack, const struct call_frame *frame, bool is_cut)
{
    (void)frame;
    note(stack, is_cut ? "!" : ")", "");
}

static int set_up(void **state)
{
    struct fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    fixture->host = (struct trc_host){sizeof fixture->host, fixture, .symbol_at = symbol_at};
    job_init(&fixture->job, &fixture->host);
    fixture->trace = trace_new(&fixture->job);
    fixture->trace->target = target_open(&fixture->job, &fixture->trace->names, NULL);
    call_stack_init(&fixture->stack, &fixture->job, fixture->trace->target, entered, left);
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    call_stack_free(&fixture->stack);
    trace_free(fixture->trace);
    free(fixture);
    return 0;
}

/* Runs 16 bytes of code. */
static void run(struct fixture *fixture, uint64_t address, enum flow_step step)
{
    call_stack_run(&fixture->stack, address, (struct position){step, address + 16});
}

static void interrupt(struct fixture *fixture)
{
    call_stack_take_exception(&fixture->stack, names_add_string(&fixture->trace->names, "*"));
}

static void a_long_jump_unwinds_to_the_function_that_it_lands_in(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, A, STEP_CALL);
    run(fixture, B, STEP_CALL);
    run(fixture, C, STEP_INDIRECT);
    run(fixture, A + 64, STEP_ONWARD);
    assert_string_equal(fixture->log, "[a(b(c))");
}

static void a_call_into_the_middle_of_its_own_function_is_a_branch(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, A, STEP_CALL);
    run(fixture, A + 128, STEP_CALL);
    run(fixture, A, STEP_ONWARD);
    assert_string_equal(fixture->log, "[a(a");
}

static void a_call_that_was_interrupted_at_once_is_entered_afterwards(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, A, STEP_CALL);
    interrupt(fixture);
    run(fixture, H, STEP_RETURN);
    call_stack_end_exception(&fixture->stack);
    run(fixture, B, STEP_RETURN);
    run(fixture, A + 16, STEP_ONWARD);
    assert_string_equal(fixture->log, "[a(*(h))(b)");
}

static void chained_exceptions_follow_each_other_and_others_nest(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, A, STEP_ONWARD);
    interrupt(fixture);
    run(fixture, H, STEP_RETURN);
    interrupt(fixture);
    run(fixture, C, STEP_ONWARD);
    interrupt(fixture);
    run(fixture, D, STEP_RETURN);
    run(fixture, C + 16, STEP_RETURN);
    run(fixture, A + 16, STEP_ONWARD);
    assert_string_equal(fixture->log, "[a(*(h))(*(c(*(d))))");
}

static void a_switch_of_task_drops_the_callers_of_the_old_one(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, A, STEP_CALL);
    run(fixture, B, STEP_ONWARD);
    interrupt(fixture);
    run(fixture, H, STEP_RETURN);
    run(fixture, C + 32, STEP_ONWARD);
    assert_string_equal(fixture->log, "[a(b(*(h))!![c");
}

static void a_switch_within_one_function_is_noticed_at_its_return(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, A, STEP_CALL);
    run(fixture, B, STEP_ONWARD);
    interrupt(fixture);
    run(fixture, H, STEP_RETURN);
    run(fixture, B + 16, STEP_RETURN);
    run(fixture, D + 16, STEP_ONWARD);
    assert_string_equal(fixture->log, "[a(b(*(h)))![d");
}

static void a_pause_keeps_the_callers_only_if_trace_resumes_where_they_wait(void **state)
{
    struct fixture *fixture = *state;
    run(fixture, A, STEP_CALL);
    run(fixture, B, STEP_CALL);
    call_stack_pause(&fixture->stack);
    run(fixture, B + 16, STEP_ONWARD);
    call_stack_pause(&fixture->stack);
    run(fixture, A + 16, STEP_ONWARD);
    call_stack_pause(&fixture->stack);
    run(fixture, A + 128, STEP_ONWARD);
    assert_string_equal(fixture->log, "[a(b)![a");
}

static void endless_recursion_takes_bounded_memory(void **state)
{
    struct fixture *fixture = *state;
    for (int i = 0; i < 3 * CALLS_MAX_DEPTH; i++)
        run(fixture, A, STEP_CALL);
    assert_int_equal(fixture->deepest, CALLS_MAX_DEPTH);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_long_jump_unwinds_to_the_function_that_it_lands_in),
        TEST(a_call_into_the_middle_of_its_own_function_is_a_branch),
        TEST(a_call_that_was_interrupted_at_once_is_entered_afterwards),
        TEST(chained_exceptions_follow_each_other_and_others_nest),
        TEST(a_switch_of_task_drops_the_callers_of_the_old_one),
        TEST(a_switch_within_one_function_is_noticed_at_its_return),
        TEST(a_pause_keeps_the_callers_only_if_trace_resumes_where_they_wait),
        TEST(endless_recursion_takes_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
