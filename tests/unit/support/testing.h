/* What every unit test includes: cmocka, and ways to run the library as a host would. */
#ifndef TRC_TESTS_TESTING_H
#define TRC_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/array.h"
#include "trc/trc.h"

/* What a command printed. The texts end in NUL. */
struct outcome {
    int exit;
    char *results, *messages, *error;
    size_t results_length;
};

/* Runs a command line, split at spaces, with `input` as the SOURCE "-". */
struct outcome run_command(const char *line, const void *input, size_t length);

/* Runs a command line without a SOURCE on live input, fed in seeded pieces of 1 to `most` bytes. */
struct outcome run_in_pieces(const char *line, const void *input, size_t length, uint64_t seed,
                             size_t most);

/* What such a command has said by the first silence, with the clock stopped; free() it. */
char *messages_at_first_silence(const char *line, const void *input, size_t length);

void outcome_free(struct outcome *outcome);

/* A file under tests/data; free() its items. */
struct bytes read_test_data(const char *path);

/* These fail the test when out of memory. `size` is 1 to 8. */
void put_bytes(struct bytes *bytes, const void *more, size_t length);
void put_number(struct bytes *bytes, uint64_t value, size_t size, bool big_endian);

/* A seeded generator that gives the same numbers on every host. */
uint64_t random_next(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t limit);

size_t count_occurrences(const char *text, const char *part);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* Makes each allocation of the command fail in turn: it must end in an error, and leak nothing. */
void assert_survives_failed_allocations(const char *line, const void *input, size_t length);

#endif
