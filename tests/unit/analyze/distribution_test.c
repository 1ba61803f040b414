/* Percentiles: exact for few values, and within the stated error for any number. */
#include "analyze/distribution.h"
#include "support/testing.h"

static struct summary summarise(uint64_t count, uint64_t step, struct distribution *extremes)
{
    static const struct trc_host host = {sizeof(host)};
    struct job job;
    job_init(&job, &host);
    struct distribution distribution = {0};
    for (uint64_t i = count; i; i--)
        distribution_add(&job, &distribution, i * step, count - i + 7);
    struct summary summary = distribution_summary(&distribution);
    *extremes = distribution;
    distribution_free(&distribution);
    return summary;
}

static void few_values_give_exact_percentiles(void **state)
{
    (void)state;
    static const uint64_t cases[][3] = {
        {1, 1, 1}, {2, 1, 2}, {100, 50, 99}, {101, 51, 100}, {1024, 512, 1014}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct distribution extremes;
        struct summary summary = summarise(cases[i][0], 1001, &extremes);
        assert_int_equal(summary.median, cases[i][1] * 1001);
        assert_int_equal(summary.p99, cases[i][2] * 1001);
    }
}

static void assert_close(uint64_t got, uint64_t exact)
{
    assert_true(MAX(got, exact) - MIN(got, exact) <= exact / 64);
}

static void many_values_of_any_size_stay_within_the_error(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    for (uint64_t step = 1; step <= UINT64_MAX / COUNT; step += step / 2 + 1) {
        struct distribution extremes;
        struct summary summary = summarise(COUNT, step, &extremes);
        assert_close(summary.median, 1500 * step);
        assert_close(summary.p99, 2970 * step);
        assert_true(summary.min == step && extremes.max == COUNT * step && extremes.max_at == 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_values_give_exact_percentiles),
        cmocka_unit_test(many_values_of_any_size_stay_within_the_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
