/* The step of autodump that saves a stop, when memory runs out in the middle of it. */
#include <stdlib.h>

#include "base/files.h"
#include "base/system.h"
#include "command/halt/mock_target.h"
#include "support/allocation.h"

#define FOLDER "dump_test.folder"
#define DUMP "dump " FOLDER " --session 1 --keep 1 --pc 0x100"

/* Checks that only the index and whole dumps are there, removes them, and returns their number. */
static size_t empty_folder(size_t dump_size)
{
    struct job job;
    struct path_list paths = {0};
    job_init(&job, &(struct trc_host){0});
    folder_list(&job, FOLDER, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        struct bytes bytes = {0};
        assert_true(file_read_whole(&job, paths.items[i], MIB, &bytes));
        if (dump_size && !path_has_suffix(paths.items[i], "index.csv"))
            assert_int_equal(bytes.count, dump_size);
        free(bytes.items);
        system_remove(paths.items[i]);
    }
    size_t count = paths.count;
    path_list_free(&paths);
    system_remove(FOLDER);
    assert_int_equal(system_path_kind(FOLDER), PATH_MISSING); /* so no hidden draft was left */
    return count;
}

static void a_failed_allocation_leaves_only_whole_dumps(void **state)
{
    (void)state;
    struct bytes first = read_test_data("series/classic/01.bin");
    struct bytes second = read_test_data("series/classic/02.bin");
    empty_folder(0);
    bool has_failed = true;
    for (size_t index = 0; has_failed; index++) {
        struct mock_target *target = mock_target_new();
        mock_target_load(target, first);
        assert_contains(mock_target_run(target, DUMP), "Dump 000001.bin (halt): ");
        mock_target_load(target, second);

        allocation_failure_plan(index);
        allocation_failure_arm(true);
        const char *said = mock_target_run(target, DUMP);
        allocation_failure_arm(false);
        has_failed = allocation_failure_happened();
        assert_contains(said, has_failed ? "memory" : "Dump 000002.bin");
        assert_in_range(empty_folder(first.count), 2, has_failed ? 3 : 2);
        mock_target_free(target);
    }
    free(first.items);
    free(second.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_leaves_only_whole_dumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
