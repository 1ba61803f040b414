/* A snapshot folder, as Arm DS and OpenCSD's tools write it: ini files, trace buffers and dumps. */
#ifndef TRC_DECODE_CORESIGHT_SNAPSHOT_SNAPSHOT_H
#define TRC_DECODE_CORESIGHT_SNAPSHOT_SNAPSHOT_H

#include "decode/coresight/capture.h"
#include "decode/coresight/snapshot/ini.h"

#define SNAPSHOT_INDEX_NAME "snapshot.ini"

enum { SNAPSHOT_MAX_DEVICES = 256, SNAPSHOT_MAX_BUFFERS = 256 };

/* A core, a trace source, or any other part of the chip. */
struct snapshot_device {
    const char *name, *type, *location;
    bool is_core;
    bool is_source, has_decoder;
    struct source_config config; /* of a core, only `profile` and `core` */
};

struct snapshot_buffer {
    const char *name, *path;
    enum framing framing;
    bool has_block_trailers; /* a DSTREAM ends each 512 bytes with 8 of its own */
    ARRAY_OF(struct source_config) sources;
};

struct coresight_snapshot {
    struct trace *trace;
    struct arena memory;
    const char *folder; /* empty, or ends in a separator */
    struct image image;
    size_t dump_count, missing_dump_count;
    const char *missing_dump; /* the first */
    unsigned core_count;
    ARRAY_OF(struct snapshot_device) devices;
    ARRAY_OF(struct snapshot_buffer) buffers;
    uint64_t frequency;
};

/* `path` is that of the snapshot.ini. With --trace-id, other sources are left out. Free it also
 * when this fails. */
bool snapshot_load(struct coresight_snapshot *snapshot, struct trace *trace, const char *path);
void snapshot_free(struct coresight_snapshot *snapshot);

/* A file that an ini file names. Null when the job fails. */
const char *snapshot_path(struct coresight_snapshot *snapshot, const char *name);

/* Fails the job unless the path is that of a plain file. */
bool snapshot_has_file(struct coresight_snapshot *snapshot, const char *path);

/* Adds the device that a file describes, and its dumps. */
void snapshot_load_device(struct coresight_snapshot *snapshot, const char *path);

#endif
