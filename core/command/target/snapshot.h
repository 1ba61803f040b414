/* A recorder's bytes, as read from an address space at one moment. */
#ifndef TRC_COMMAND_TARGET_SNAPSHOT_H
#define TRC_COMMAND_TARGET_SNAPSHOT_H

#include "command/target/memory.h"
#include "decode/recorder_search.h"

/* `image.bytes` are those of the whole structure, as a file of it holds them; free() their items.
 */
struct snapshot {
    struct recorder_image image;
    uint64_t address; /* of the first of those bytes */
    bool maybe_earlier_run;
};

enum snapshot_outcome {
    SNAPSHOT_READ,
    SNAPSHOT_UNREADABLE, /* also when the job has failed */
    SNAPSHOT_ZEROS,
    SNAPSHOT_NO_RECORDER,
    SNAPSHOT_BAD_SIZE
};

/* Reads the recorder that begins at `address`. What `before` has, if given, is not read again. */
enum snapshot_outcome snapshot_read(struct memory *memory, uint64_t address,
                                    const struct snapshot *before, struct snapshot *snapshot);

/* Says in the trace's info where the snapshot is from. */
void snapshot_describe(const struct snapshot *snapshot, struct trace *trace);

void snapshot_decode(const struct snapshot *snapshot, struct trace *trace);

bool bytes_are_zero(const uint8_t *bytes, size_t length);

#endif
