#include "support/testing.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/saved_file.h"
#include "base/system.h"

#define FOLDER "saved f\xC3\xAFle \xE6\x97\xA5"
#define PATH FOLDER "/dump 10.bin"

static const struct trc_host no_host;

static void assert_holds(const char *path, const char *text)
{
    struct job job = {.host = &no_host};
    struct bytes bytes = {0};
    assert_true(file_read_whole(&job, path, KIB, &bytes));
    put_bytes(&bytes, "", 1);
    assert_string_equal((const char *)bytes.items, text);
    free(bytes.items);
}

/* The folder can be removed only if no draft is left in it. */
static void remove_all(void)
{
    assert_int_equal(system_remove(PATH), 0);
    assert_int_equal(system_remove(FOLDER), 0);
}

static void a_file_is_replaced_only_when_that_is_asked_for(void **state)
{
    (void)state;
    struct job job = {0};
    assert_true(folder_make(&job, FOLDER) && save_bytes(&job, PATH, true, "old\n", 4));
    assert_false(save_bytes(&job, PATH, false, "new", 3));
    assert_contains(job.error, "--force");
    assert_holds(PATH, "old\n");
    job = (struct job){0};
    assert_true(save_bytes(&job, PATH, true, "new", 3));
    assert_holds(PATH, "new");
    remove_all();
}

static void a_file_that_appears_meanwhile_is_not_overwritten(void **state)
{
    (void)state;
    struct job job = {0};
    struct saved_file saved;
    assert_true(folder_make(&job, FOLDER));
    assert_true(saved_file_open(&saved, &job, PATH, false));
    assert_int_equal(system_append(PATH, "theirs", 6), 0);
    write_string(&saved.writer, "ours");
    assert_false(saved_file_commit(&saved));
    saved_file_close(&saved);
    assert_holds(PATH, "theirs");
    remove_all();
}

static void a_failed_job_leaves_the_old_file_and_no_draft(void **state)
{
    (void)state;
    struct job job = {0};
    struct saved_file saved;
    assert_true(folder_make(&job, FOLDER) && save_bytes(&job, PATH, true, "old", 3));
    assert_true(saved_file_open(&saved, &job, PATH, true));
    write_repeated(&saved.writer, 'x', MIB);
    job_fail(&job, TRC_CANCELLED, "interrupted");
    assert_false(saved_file_commit(&saved));
    saved_file_close(&saved);
    assert_holds(PATH, "old");
    remove_all();
}

static void a_folder_lists_numbers_by_value(void **state)
{
    (void)state;
    struct job job = {0};
    struct path_list paths = {0};
    assert_true(folder_make(&job, FOLDER) && save_bytes(&job, PATH, true, "", 0));
    assert_true(save_bytes(&job, FOLDER "/dump 9.bin", true, "", 0));
    assert_true(folder_list(&job, FOLDER, &paths));
    assert_int_equal(paths.count, 2);
    assert_string_equal(paths.items[1], PATH);
    assert_false(system_same_file(paths.items[0], PATH));
    assert_true(system_same_file(FOLDER "/./dump 10.bin", PATH));
    assert_int_equal(system_remove(paths.items[0]), 0);
    path_list_free(&paths);
    remove_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_only_when_that_is_asked_for),
        cmocka_unit_test(a_file_that_appears_meanwhile_is_not_overwritten),
        cmocka_unit_test(a_failed_job_leaves_the_old_file_and_no_draft),
        cmocka_unit_test(a_folder_lists_numbers_by_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
