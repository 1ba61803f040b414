/* Saving a trace buffer as a snapshot folder, which trc and OpenCSD's trc_pkt_lister both open. */
#ifndef TRC_DECODE_CORESIGHT_ETB_SNAPSHOT_SAVER_H
#define TRC_DECODE_CORESIGHT_ETB_SNAPSHOT_SAVER_H

#include "decode/coresight/capture.h"

struct snapshot_saver {
    struct trace *trace;
    const char *folder;
    bool replace;
};

/* Makes the folder, and fails if it holds anything that may not be replaced. */
bool snapshot_saver_prepare(const struct snapshot_saver *saver);

/* Saves the trace, the sources' registers, and the program's sections that cannot be written. */
bool snapshot_saver_save(const struct snapshot_saver *saver, const struct capture_plan *plan,
                         const struct bytes *bytes);

#endif
