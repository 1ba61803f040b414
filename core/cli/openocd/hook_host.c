#include "cli/openocd/hook_host.h"

#include <inttypes.h>

/* An answer fits in a pipe, so the hook does not wait to write one. */
enum { MOST_WORDS = 1024 };

static int status_of(bool is_answered)
{
    return is_answered ? TRC_DONE : TRC_IO_FAILED;
}

static void on_write(void *user, int channel, const char *text, size_t length, int *status)
{
    struct hook_link *link = ((struct hook_host *)user)->link;

    hook_link_say(link, channel, text, length);
    *status = (int)link->job.status;
}

static void on_poll(void *user, int *status)
{
    (void)user;
    hook_link_say_busy();
    *status = TRC_DONE;
}

static void on_describe_target(void *user, int *pointer_size, int *big_endian, int *status)
{
    struct hook_host *hook = user;

    *pointer_size = 4;
    *big_endian = hook->big_endian;
    *status = status_of(hook_link_ask(hook->link, NULL, 0, "target"));
}

/* Memory is read in whole words, which probes do fastest. */
static void on_read_memory(void *user, uint64_t address, void *bytes, size_t length, int *status)
{
    struct hook_host *hook = user;
    uint8_t *to = bytes;
    uint64_t words[MOST_WORDS];

    *status = TRC_IO_FAILED;
    while (length) {
        size_t at = address % 4;
        size_t end = MIN(at + length, sizeof(uint32_t) * MOST_WORDS);
        size_t count = (end + 3) / 4;

        if (!hook_link_ask(hook->link, words, count, "read %" PRIu64 " %zu", address - at, count))
            return;
        for (; at < end; at++, address++, length--)
            *to++ = (uint8_t)(words[at / 4] >> 8 * (hook->big_endian ? 3 - at % 4 : at % 4));
    }
    *status = TRC_DONE;
}

static void on_write_register(void *user, uint64_t address, uint32_t value, int *status)
{
    struct hook_host *hook = user;

    *status =
        status_of(hook_link_ask(hook->link, NULL, 0, "write %" PRIu64 " %" PRIu32, address, value));
}

static void on_processor_register(void *user, const char *name, uint64_t *value, int *status)
{
    struct hook_host *hook = user;

    *status = hook_link_ask(hook->link, value, 1, "register %s", name) ? TRC_DONE : TRC_NOT_FOUND;
}

static void on_run_target(void *user, uint32_t milliseconds, uint32_t *ran_ms, int *status)
{
    enum { TIME, IS_IN_FULL, ANSWER_COUNT };
    struct hook_host *hook = user;
    uint64_t answer[ANSWER_COUNT];

    *status = TRC_IO_FAILED;
    if (!hook_link_ask(hook->link, answer, ANSWER_COUNT, "run %" PRIu32, milliseconds))
        return;
    *ran_ms = (uint32_t)answer[TIME];
    *status = answer[IS_IN_FULL] ? TRC_DONE : TRC_CLOSED;
}

void hook_host_init(struct hook_host *hook, struct hook_link *link, bool big_endian)
{
    *hook = (struct hook_host){.link = link, .big_endian = big_endian};
    hook->host = (struct trc_host){
        .size = sizeof hook->host,
        .user = hook,
        .write = on_write,
        .poll = on_poll,
        .describe_target = on_describe_target,
        .read_memory = on_read_memory,
        .write_register = on_write_register,
        .processor_register = on_processor_register,
        .run_target = on_run_target,
    };
}
