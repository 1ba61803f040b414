#include "support/testing.h"

#include "base/job.h"

enum { LINE_ROOM = 64 };

static void keep_line(void *user, int channel, const char *text, size_t length, int *status)
{
    (void)channel;
    snprintf(user, LINE_ROOM, "%.*s", (int)length, text);
    *status = TRC_DONE;
}

static void progress_gives_a_size_only_when_there_is_one(void **state)
{
    (void)state;
    static const struct {
        uint64_t done, total;
        const char *shown;
    } cases[] = {
        {3, 10, "\rtrc: 30%\033[K"},
        {3 * MIB, 10 * MIB, "\rtrc: 30% of 10 MiB\033[K"},
        {3 * MIB, 0, "\rtrc: 3 MiB\033[K"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[LINE_ROOM] = "";
        struct trc_host host = {.size = sizeof host, .user = line, .write = keep_line};
        struct job job = {.host = &host, .display.messages_on_terminal = true};
        job_progress(&job, cases[i].done, cases[i].total);
        assert_string_equal(line, cases[i].shown);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_gives_a_size_only_when_there_is_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
