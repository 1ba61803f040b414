/* A host with a halted 32-bit target, which counts what is read of it. */
#ifndef TRC_TESTS_MOCK_TARGET_H
#define TRC_TESTS_MOCK_TARGET_H

#include "support/testing.h"

enum { MOCK_RAM = 0x20000000, MOCK_RAM_SIZE = 0x18000, MOCK_RECORDER = MOCK_RAM + 0x7F00 };

struct mock_target {
    struct trc_session *session;
    uint8_t ram[MOCK_RAM_SIZE];
    bool big_endian;
    bool reads_changes; /* in mock_target_check_snapshot() */
    bool gives_zeros;   /* as OpenOCD does for a read that leaves the RAM; else it fails */
    const char *symbol; /* its one symbol, which lies at MOCK_RAM */
    struct trc_section sections[2];

    /* Of the last command. */
    size_t reads, bytes_read, bytes_read_again;
    uint64_t highest_read;
    bool was_read[MOCK_RAM_SIZE];
    struct bytes output; /* both channels; ends in NUL */
};

/* It has RecorderDataPtr, which is null, and its RAM is one writable section. */
struct mock_target *mock_target_new(void);
void mock_target_free(struct mock_target *target);

void mock_target_point_at(struct mock_target *target, uint32_t address);
/* Puts a recorder at MOCK_RECORDER, and points at it. */
void mock_target_load(struct mock_target *target, struct bytes recorder);

/* Runs a command line, split at spaces. Returns what it printed, or else its error. */
const char *mock_target_run(struct mock_target *target, const char *line);

/* Takes a snapshot, and checks that it is equal to the RAM and that no byte was read twice. */
void mock_target_check_snapshot(struct mock_target *target, size_t size);

#endif
