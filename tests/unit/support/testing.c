#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "support/allocation.h"
#include "support/clock.h"

enum { MAX_WORDS = 32, LINE_ROOM = 1024 };

struct test_host {
    const uint8_t *input;
    size_t input_left;
    struct bytes output[2];
};

struct command_line {
    char text[LINE_ROOM];
    const char *words[MAX_WORDS];
    int count;
};

void put_bytes(struct bytes *bytes, const void *more, size_t length)
{
    struct job job = {0};
    bool was_armed = allocation_failure_arm(false);
    assert_true(bytes_append(&job, bytes, more, length));
    allocation_failure_arm(was_armed);
}

void put_number(struct bytes *bytes, uint64_t value, size_t size, bool big_endian)
{
    uint8_t encoded[8];
    for (size_t i = 0; i < size; i++)
        encoded[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
    put_bytes(bytes, encoded, size);
}

static void collect(void *user, int channel, const char *text, size_t length, int *status)
{
    put_bytes(&((struct test_host *)user)->output[channel], text, length);
    *status = TRC_DONE;
}

static void supply(void *user, void *bytes, size_t *length, int timeout_ms, int *status)
{
    (void)timeout_ms;
    struct test_host *host = user;
    *length = MIN(*length, host->input_left);
    *status = *length ? TRC_DONE : TRC_CLOSED;
    if (*length) {
        memcpy(bytes, host->input, *length);
        host->input += *length;
        host->input_left -= *length;
    }
}

static struct trc_session *start(struct test_host *host, struct command_line *line,
                                 const char *text)
{
    snprintf(line->text, sizeof line->text, "%s", text);
    line->count = 0;
    for (char *word = strtok(line->text, " "); word; word = strtok(NULL, " ")) {
        assert_true(line->count < MAX_WORDS);
        line->words[line->count++] = word;
    }
    struct trc_session *session = trc_session_new(&(struct trc_host){
        .size = sizeof(struct trc_host), .user = host, .write = collect, .read_input = supply});
    assert_non_null(session);
    clock_freeze(true);
    return session;
}

static char *as_text(struct bytes *bytes)
{
    put_bytes(bytes, "", 1);
    return (char *)bytes->items;
}

static struct outcome conclude(struct test_host *host, struct trc_session *session, int exit)
{
    struct bytes error = {0};
    clock_freeze(false);
    put_bytes(&error, trc_session_error(session), strlen(trc_session_error(session)));
    trc_session_free(session);
    size_t length = host->output[TRC_RESULTS].count;
    return (struct outcome){exit, as_text(&host->output[TRC_RESULTS]),
                            as_text(&host->output[TRC_MESSAGES]), as_text(&error), length};
}

struct outcome run_command(const char *line, const void *input, size_t length)
{
    struct test_host host = {.input = input, .input_left = length};
    struct command_line words;
    struct trc_session *session = start(&host, &words, line);
    allocation_failure_arm(true);
    int exit = trc_run(session, words.count, words.words);
    allocation_failure_arm(false);
    return conclude(&host, session, exit);
}

struct outcome run_in_pieces(const char *line, const void *input, size_t length, uint64_t seed,
                             size_t most)
{
    struct test_host host = {0};
    struct command_line words;
    struct trc_session *session = start(&host, &words, line);
    struct trc_live *live = trc_live_open(session, words.count, words.words);
    for (size_t at = 0; live && at < length;) {
        size_t piece = 1 + random_below(&seed, (uint32_t)most);
        piece = MIN(piece, length - at);
        /* A copy of just this size, so that a read beyond the piece is caught. */
        void *copy = malloc(piece);
        assert_non_null(copy);
        trc_live_feed(live, memcpy(copy, (const uint8_t *)input + at, piece), piece);
        free(copy);
        at += piece;
    }
    return conclude(&host, session, live ? trc_live_close(live) : TRC_EXIT_ERROR);
}

char *messages_at_first_silence(const char *line, const void *input, size_t length)
{
    struct test_host host = {0};
    struct command_line words;
    struct trc_session *session = start(&host, &words, line);
    struct trc_live *live = trc_live_open(session, words.count, words.words);
    assert_non_null(live);
    trc_live_feed(live, input, length);
    trc_live_flush(live);
    struct bytes told = host.output[TRC_MESSAGES];
    host.output[TRC_MESSAGES] = (struct bytes){0};
    struct outcome rest = conclude(&host, session, trc_live_close(live));
    outcome_free(&rest);
    return as_text(&told);
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->results);
    free(outcome->messages);
    free(outcome->error);
    *outcome = (struct outcome){0};
}

struct bytes read_test_data(const char *path)
{
    char whole[LINE_ROOM];
    struct trc_host host = {0};
    struct job job = {.host = &host};
    struct bytes bytes = {0};
    snprintf(whole, sizeof whole, "%s/%s", TEST_DATA, path);
    if (!file_read_whole(&job, whole, 64 * MIB, &bytes))
        fail_msg("%s", job.error);
    return bytes;
}

/* SplitMix64. */
uint64_t random_next(uint64_t *state)
{
    uint64_t value = *state += UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

uint32_t random_below(uint64_t *state, uint32_t limit)
{
    return (uint32_t)((random_next(state) >> 32) * limit >> 32);
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    size_t length = strlen(part);
    for (; *text; text++)
        count += *text == *part && !strncmp(text, part, length);
    return count;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (!strstr(text, part) == wanted) {
        print_error("expected %s\n  %s\nin\n", wanted ? "to find" : "not to find", part);
        print_error("%.900s\n", text);
        _fail(file, line);
    }
}

void assert_survives_failed_allocations(const char *line, const void *input, size_t length)
{
    for (size_t index = 0;; index++) {
        allocation_failure_plan(index);
        struct outcome outcome = run_command(line, input, length);
        bool failed = allocation_failure_happened();
        allocation_failure_plan(SIZE_MAX);
        if (failed && outcome.exit != TRC_EXIT_ERROR)
            fail_msg("'%s' went on as if allocation %u had not failed", line, (unsigned)index);
        if (failed)
            assert_contains(outcome.error, "memory");
        else
            assert_int_not_equal(outcome.exit, TRC_EXIT_ERROR);
        outcome_free(&outcome);
        if (!failed)
            return;
    }
}
