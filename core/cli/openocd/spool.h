/* Reads the spool that the hook fills. openocd/hook/decoder.tcl describes its files. */
#ifndef TRC_CLI_OPENOCD_SPOOL_H
#define TRC_CLI_OPENOCD_SPOOL_H

#include "base/job.h"

enum { SPOOL_COUNT_DIGITS = 20 };

struct spool {
    struct job *job;
    const char *folder;
    struct system_file *progress, *part;
    uint64_t part_number, bytes_read;
    char heading[SPOOL_COUNT_DIGITS + 1];
    size_t heading_length;
};

/* Bytes, or a gap, or neither when the spool is empty for now. */
struct spool_piece {
    size_t length;
    uint64_t dropped;
};

/* This also tells the hook that the decoder has started. */
bool spool_open(struct spool *spool, struct job *job, const char *folder);
void spool_close(struct spool *spool);

struct spool_piece spool_read(struct spool *spool, void *bytes, size_t room);

/* Tells the hook why the decoder did not start. */
void spool_leave_error(struct job *job, const char *folder, const char *text);

void spool_remove(struct job *job, const char *folder);

#endif
