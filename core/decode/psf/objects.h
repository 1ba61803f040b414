/* The objects and strings of a target by their address, as they are at this point of the trace. */
#ifndef TRC_DECODE_PSF_OBJECTS_H
#define TRC_DECODE_PSF_OBJECTS_H

#include "base/id_map.h"
#include "decode/trace.h"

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
    uint16_t roles; /* a bit for each object_class that it was used as */
    bool is_error_channel;
    bool was_sought; /* in the program, as a string */
    uint64_t address;
    int64_t priority;
    bool has_priority;
    /* What is known of it holds while the `losses` of its table are still these. */
    uint64_t named_since, seen_since;
    bool has_count, has_owner;
    uint64_t count;
    trc_name owner;
    struct open_call call;
};

struct psf_objects {
    struct trace *trace;
    struct id_map index_of; /* into `all`, plus 1 */
    ARRAY_OF(struct psf_object) all;
    uint64_t losses;
    /* A task that deletes itself runs on for a while, so it is removed when the next one is. */
    uint64_t deleted_task;
};

bool psf_objects_init(struct psf_objects *objects, struct trace *trace);
void psf_objects_free(struct psf_objects *objects);
void psf_objects_clear(struct psf_objects *objects);

struct psf_object *psf_object_add(struct psf_objects *objects, uint64_t address);

/* Null if nothing is known of that address. An object moves when another is added or removed. */
static ALWAYS_INLINE struct psf_object *psf_object_find(struct psf_objects *objects,
                                                        uint64_t address)
{
    uint32_t index = id_map_get(&objects->index_of, address);
    return index ? &objects->all.items[index - 1] : NULL;
}

/* Never null. Address 0 gives an object that stands for none, and so does a failed job. */
static ALWAYS_INLINE struct psf_object *psf_object_at(struct psf_objects *objects, uint64_t address)
{
    struct psf_object *object = psf_object_find(objects, address);
    return LIKELY(object) ? object : psf_object_add(objects, address);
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

/* Lists the kernel objects in trace->info, with counts and owners if `with_state`. */
void psf_objects_describe(const struct psf_objects *objects, bool with_state);

#endif
