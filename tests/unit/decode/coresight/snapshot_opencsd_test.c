/* A snapshot folder, from its ini files to its calls, when memory runs out. */
#include "support/testing.h"

static void failed_allocations_are_survived(void **state)
{
    (void)state;
    assert_survives_failed_allocations("calls " TEST_DATA "/coresight/calls --last 5", "", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(failed_allocations_are_survived)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
