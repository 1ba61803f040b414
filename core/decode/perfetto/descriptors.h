/* Packets that describe tracks, threads and processes. */
#ifndef TRC_DECODE_PERFETTO_DESCRIPTORS_H
#define TRC_DECODE_PERFETTO_DESCRIPTORS_H

#include "decode/perfetto/sequence.h"

enum { TRACKS_MAX = 1 << 22 };

struct perfetto_track {
    uint64_t parent;
    int64_t multiplier; /* of a counter's values */
    trc_name name;
    thread_id thread;   /* when it is that thread's own */
    process_id process; /* when it is that process's own */
    bool is_incremental;
};

/* A track that says nothing but its uuid is not kept: Chrome makes one for every request. */
struct tracks {
    ARRAY_OF(struct perfetto_track) table;
    struct id_map by_uuid;
};

static inline const struct perfetto_track *tracks_find(const struct tracks *tracks, uint64_t uuid)
{
    uint32_t number = id_map_get(&tracks->by_uuid, uuid);
    return number ? &tracks->table.items[number - 1] : NULL;
}

/* Where the events of a track lie. One that is not a thread's own belongs to its parents. */
struct track_place tracks_place(const struct tracks *tracks, const struct importer *import,
                                uint64_t uuid);

void tracks_free(struct tracks *tracks);

void read_track_descriptor(struct importer *import, struct tracks *tracks,
                           struct sequence *sequence, struct wire descriptor);
thread_id read_thread_descriptor(struct importer *import, struct sequence *sequence,
                                 struct wire descriptor);
process_id read_process_descriptor(struct importer *import, struct wire descriptor);
void read_process_tree(struct importer *import, struct wire tree);

#endif
