/*
 * The name and priority that each object had at each point of the ring.
 *
 * The object table shows only the halt, and the recorder writes a name or a priority into the ring
 * when it stops being true. So every record is first shown to classic_objects_foresee(), which
 * lists those changes, and then again, in the same order, to classic_objects_follow().
 */
#ifndef TRC_DECODE_CLASSIC_OBJECTS_H
#define TRC_DECODE_CLASSIC_OBJECTS_H

#include "base/id_map.h"
#include "decode/classic/records.h"

enum { CLASSIC_MAX_CHANGES = 1 << 22, PRIORITY_UNKNOWN = -1 };

struct classic_objects {
    struct trace *trace;
    const struct classic_layout *layout;
    bool ring_is_whole; /* no change is missing between the last record and the table */
    struct id_map by_handle;
    ARRAY_OF(struct classic_object) objects;
    ARRAY_OF(struct object_change) changes;
    uint32_t closing; /* the change that a SLOT_CLOSE_STATE would complete */
    uint32_t running; /* the task, as in `by_handle` */
};

struct object_state {
    trc_name name;
    int priority;
};

void classic_objects_init(struct classic_objects *objects, struct trace *trace,
                          const struct classic_layout *layout, bool ring_is_whole);
void classic_objects_foresee(struct classic_objects *objects, const struct classic_record *record);

/* The record's object as it is after the record; no name if the record has none. */
struct object_state classic_objects_follow(struct classic_objects *objects,
                                           const struct classic_record *record);

/* Lists the table's objects in the trace's info, less those whose deletion was foreseen. */
void classic_objects_describe(struct classic_objects *objects);

void classic_objects_free(struct classic_objects *objects);

#endif
