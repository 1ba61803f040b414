/* Two sessions, on two boards, that save into one folder at the same time. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/system.h"
#include "command/halt/mock_target.h"

#define FOLDER "shared_folder_test.folder"

struct session {
    struct mock_target *target;
    char command[160];
};

static struct path_list list_folder(void)
{
    struct job job;
    struct path_list paths = {0};
    job_init(&job, &(struct trc_host){0});
    folder_list(&job, FOLDER, &paths);
    return paths;
}

static int remove_folder(void **state)
{
    (void)state;
    struct path_list paths = list_folder();
    for (size_t i = 0; i < paths.count; i++)
        system_remove(paths.items[i]);
    path_list_free(&paths);
    system_remove(FOLDER);
    return 0;
}

static struct session start(const char *options)
{
    struct session session = {mock_target_new()};
    const char *words = mock_target_run(session.target, "dump " FOLDER " --start");
    snprintf(session.command, sizeof session.command, "dump " FOLDER " %.*s%s",
             (int)strcspn(words, "\n"), words, options);
    return session;
}

static const char *stop_at(struct session *session, unsigned step)
{
    char name[64];
    snprintf(name, sizeof name, "series/classic/%02u.bin", step);
    struct bytes recorder = read_test_data(name);
    mock_target_load(session->target, recorder);
    free(recorder.items);
    return mock_target_run(session->target, session->command);
}

static void each_keeps_its_own_and_is_a_run_of_its_own(void **state)
{
    (void)state;
    struct session all = start("");
    system_sleep_ms(2); /* since both are in one process */
    struct session few = start(" --keep 2");
    for (unsigned step = 1; step <= 4; step++) {
        char expected[32];
        snprintf(expected, sizeof expected, "Dump %06u.bin", 2 * step - 1);
        assert_contains(stop_at(&all, step), expected);
        /* The boards are alike, so what is new depends on whose dump came before. */
        const char *shown = stop_at(&few, step);
        assert_contains(shown, strchr((const char *)all.target->output.items, '('));
    }

    static const char *const left[] = {"000001.bin", "000003.bin", "000005.bin", "000006.bin",
                                       "000007.bin", "000008.bin", "index.csv"};
    struct path_list paths = list_folder();
    assert_int_equal(paths.count, COUNT_OF(left));
    for (size_t i = 0; i < paths.count; i++)
        assert_string_equal(path_base_name(paths.items[i]), left[i]);
    path_list_free(&paths);

    static const char *const readings[] = {"events --kind restart,lost " FOLDER,
                                           "events --kind restart,lost " FOLDER
                                           "/000005.bin " FOLDER "/000006.bin " FOLDER
                                           "/000007.bin " FOLDER "/000008.bin"};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        const char *breaks = mock_target_run(all.target, readings[i]);
        assert_int_equal(count_occurrences(breaks, "another debugging session"), 1);
        assert_int_equal(count_occurrences(breaks, "\n"), 2);
    }
    mock_target_free(all.target);
    mock_target_free(few.target);
}

static void a_stop_goes_by_the_index_however_long_and_not_by_a_listing(void **state)
{
    (void)state;
    struct session session = start("");
    assert_contains(stop_at(&session, 1), "Dump 000001.bin");
    assert_int_equal(system_append(FOLDER "/900000.bin", "", 0), 0);
    for (unsigned number = 2; number < 2000; number++) {
        char row[80];
        snprintf(row, sizeof row, "%06u.bin,2026-01-31T03:00:00Z,halt,,,,,7\n", number);
        assert_int_equal(system_append(FOLDER "/index.csv", row, strlen(row)), 0);
    }
    assert_contains(stop_at(&session, 1), "Dump 002000.bin (halt): no new events");
    assert_contains(stop_at(&session, 1), "Dump 002001.bin (halt): no new events");
    mock_target_free(session.target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_keeps_its_own_and_is_a_run_of_its_own, remove_folder,
                                        remove_folder),
        cmocka_unit_test_setup_teardown(a_stop_goes_by_the_index_however_long_and_not_by_a_listing,
                                        remove_folder, remove_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
