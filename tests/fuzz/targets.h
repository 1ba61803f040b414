/* What is fuzzed: a parser, the way its input arrives, and the commands behind it. */
#ifndef TRC_TESTS_FUZZ_TARGETS_H
#define TRC_TESTS_FUZZ_TARGETS_H

enum delivery {
    AS_PIPE,
    AS_LIVE, /* in pieces, with silences and gaps between some */
    AS_FILE,
    AS_FOLDER, /* each line "=== NAME" starts a file */
    AS_TARGET  /* RAM at 0x20000000, which is read twice: the first half of the input, then the
                  second */
};

/* Lists end in null. The input's size chooses from each, so that a capture is a seed as it is. */
struct fuzz_target {
    const char *name;
    enum delivery delivery;
    const char *const *commands;
    const char *const *options;
};

/* Ends in one with no name. */
extern const struct fuzz_target fuzz_targets[];

#endif
