/* The objects and strings of a target by their address, as they are at this point of the trace. */
#ifndef TRC_DECODE_PSF_OBJECTS_H
#define TRC_DECODE_PSF_OBJECTS_H

#include "base/id_map.h"
#include "decode/trace.h"

/* The recorder's handle for whatever runs before the first task. */
enum { PSF_STARTUP_HANDLE = 2 };

/* A ThreadX call that a task has entered and not left. */
struct open_call {
    trc_name kind; /* TRC_NO_NAME when there is none */
    trc_name object;
    uint64_t size;
    int64_t timeout;
    bool has_timeout;
};

struct psf_object {
    trc_name name;  /* its identity, while the trace has not named it */
    uint32_t roles; /* a bit for each object_class that it was used as */
    bool is_error_channel;
    bool was_sought; /* in the program, as a string */
    uint64_t address;
    int64_t priority;
    bool has_priority;
    /* What is known of it holds while the `losses` of its table are still these. */
    uint64_t named_since, seen_since;
    bool has_count;
    uint64_t count;
    struct open_call call;
};

/* What nearly every record needs of its object, kept where one look finds it. */
struct recent_object {
    uint64_t address;
    trc_name name;
    uint32_t roles;
};

enum { RECENT_OBJECT_BITS = 11 };

struct psf_objects {
    struct trace *trace;
    struct id_map index_of; /* into `all`, whose first stands for none */
    ARRAY_OF(struct psf_object) all;
    uint64_t losses;
    /* A task that deletes itself runs on for a while, so it is removed when the next one is. */
    uint64_t deleted_task;
    uint32_t multiplier, misses;
    struct recent_object recent[1 << RECENT_OBJECT_BITS];
};

bool psf_objects_init(struct psf_objects *objects, struct trace *trace);
void psf_objects_free(struct psf_objects *objects);
void psf_objects_clear(struct psf_objects *objects);

/* Null if nothing is known of that address. An object moves when another is added or removed. */
struct psf_object *psf_object_find(struct psf_objects *objects, uint64_t address);

/* Never null. Address 0 gives an object that stands for none, and so does a failed job. */
struct psf_object *psf_object_at(struct psf_objects *objects, uint64_t address);

static ALWAYS_INLINE struct recent_object *psf_recent_object(struct psf_objects *objects,
                                                             uint64_t address)
{
    return &objects->recent[(uint32_t)address * objects->multiplier >> (32 - RECENT_OBJECT_BITS)];
}

trc_name psf_object_recall(struct psf_objects *objects, uint64_t address, uint32_t roles);

/* Notes that the object was used in these roles, and returns its name. */
static ALWAYS_INLINE trc_name psf_object_use(struct psf_objects *objects, uint64_t address,
                                             uint32_t roles)
{
    const struct recent_object *recent = psf_recent_object(objects, address);
    if (UNLIKELY(recent->address != address || (roles & ~recent->roles)))
        return psf_object_recall(objects, address, roles);
    return recent->name;
}

bool psf_object_is_named(const struct psf_objects *objects, const struct psf_object *object);

/* Text ends at a NUL, if any. Empty text takes the name away. */
void psf_object_name(struct psf_objects *objects, struct psf_object *object, const void *text,
                     size_t length);
/* `name` is one that this object had, or TRC_NO_NAME. */
void psf_object_rename(struct psf_objects *objects, struct psf_object *object, trc_name name);
/* Keeps nothing of an earlier object at its address, but a name that was just given. */
void psf_object_create(struct psf_objects *objects, struct psf_object *object);
void psf_object_delete(struct psf_objects *objects, struct psf_object *object);

/* Records were lost. */
void psf_objects_lose_track(struct psf_objects *objects);

/* Lists the kernel objects in trace->info, with counts if `with_state`. */
void psf_objects_describe(const struct psf_objects *objects, bool with_state);

#endif
