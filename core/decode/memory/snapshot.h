/* A recorder's bytes, as read from a target at one moment. */
#ifndef TRC_DECODE_MEMORY_SNAPSHOT_H
#define TRC_DECODE_MEMORY_SNAPSHOT_H

#include "decode/memory/recorder.h"

struct snapshot {
    struct recorder_image image;
    uint64_t address; /* of the first of its bytes */
    bool maybe_earlier_run;
};

/* Reads the recorder that begins at `address`. What `before` has, if given, is not read again. */
enum snapshot_outcome snapshot_read(struct target *target, uint64_t address,
                                    const struct snapshot *before, struct snapshot *snapshot);

/* Reads the recorder of this format that a clue leads to. */
enum snapshot_outcome snapshot_read_by_clue(struct trace *trace, const struct format *format,
                                            const struct recorder_clue *clue,
                                            const struct snapshot *before,
                                            struct snapshot *snapshot);

/* Says in the trace's info where the snapshot is from. */
void snapshot_describe(const struct snapshot *snapshot, struct trace *trace);

void snapshot_decode(const struct snapshot *snapshot, struct trace *trace);

bool bytes_are_zero(const uint8_t *bytes, size_t length);

#endif
