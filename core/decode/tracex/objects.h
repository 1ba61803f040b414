/* The kernel's objects by address: what the registry says of them, and what the records add. */
#ifndef TRC_DECODE_TRACEX_OBJECTS_H
#define TRC_DECODE_TRACEX_OBJECTS_H

#include "base/id_map.h"
#include "decode/trace.h"
#include "decode/tracex/ring.h"

/* A call that may end another's wait. */
struct tracex_signal {
    struct tracex_object *object; /* null for none */
    size_t index;                 /* of its record */
    bool wakes_all;
};

/* A thread's blocked call. Its end has no record. */
struct tracex_wait {
    struct tracex_object *object; /* null while the thread is in no such call */
    size_t index;
    enum trc_result result; /* once the thread is resumed */
};

struct tracex_object {
    uint32_t address;
    trc_name name;
    trc_name registered_name; /* that of the last object at this address */
    size_t creations_to_come;
    enum object_class type;
    bool is_registered, exists;

    size_t gaps; /* before its state was last looked at */
    bool has_count, has_owner, has_priority;
    uint32_t count;                 /* of a queue or a semaphore */
    uint32_t capacity;              /* of a queue, or 0 */
    uint32_t flags, flags_when_set; /* of a group: now, and before waiters cleared any */
    struct tracex_object *owner;
    bool inherits; /* a mutex that lends priorities, or a thread that has been lent one */

    unsigned priority;
    bool has_ended;
    struct tracex_signal signal;
    struct tracex_wait wait;
};

struct tracex_objects {
    struct trace *trace;
    struct id_map numbers; /* by address, counted from 1 */
    ARRAY_OF(struct tracex_object *) all;
    struct arena memory;
    size_t gaps; /* so far. A state that was learned before the last one is unknown. */
    struct tracex_object spare; /* stands in once the job has failed */
};

/* Reads the registry, as far as `length` reaches, and names the objects as at the oldest record. */
void tracex_objects_open(struct tracex_objects *objects, struct trace *trace,
                         const struct tracex_ring *ring, size_t length);
void tracex_objects_free(struct tracex_objects *objects);

/* Never null, and it does not move. */
struct tracex_object *tracex_object_at(struct tracex_objects *objects, uint32_t address);

static inline struct tracex_object *tracex_object_find(const struct tracex_objects *objects,
                                                       uint32_t address)
{
    uint32_t number = id_map_get(&objects->numbers, address);
    return number ? objects->all.items[number - 1] : NULL;
}

/* A new object takes the place of any earlier one at its address. */
void tracex_object_create(struct tracex_object *object, const struct tracex_record *record);

/* Lists the objects that now exist in the trace's info, with their states if `are_at_halt`. */
void tracex_objects_describe(const struct tracex_objects *objects, bool are_at_halt);

#endif
