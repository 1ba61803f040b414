/* The tasks, interrupts, kernel objects and markers that a stream refers to by number. */
#ifndef TRC_DECODE_SYSTEMVIEW_OBJECTS_H
#define TRC_DECODE_SYSTEMVIEW_OBJECTS_H

#include "base/id_map.h"
#include "decode/systemview/plan.h"
#include "decode/trace.h"

enum { SYSTEMVIEW_MAX_OBJECTS = 1 << 18 };

/* Each of these numbers its objects by itself. */
enum numbering {
    BY_ADDRESS,
    BY_ID, /* while the base that would make it an address is unknown */
    BY_ISR_NUMBER,
    BY_MARKER,
    BY_DATA_ID
};

/* A call that has been entered and has not returned. */
struct systemview_call {
    const struct call_plan *plan; /* null when there is none */
    struct systemview_object *object;
    struct systemview_object *holder; /* of the mutex, once the kernel has named it */
    uint32_t fields[CALL_MAX_FIELDS];
    uint32_t gaps; /* before its entry; after another, its return may have been missed */
    bool is_done;  /* its result has been given */
    bool has_blocked;
    bool is_blocking;     /* that was given, though it has yet to join the wait list */
    bool holds_scheduler; /* so whatever it wakes is woken for an interrupt */
};

struct systemview_object {
    trc_name name;
    uint64_t key;
    uint32_t row; /* in the trace's list of objects, from 1 */
    enum object_class type;
    int32_t priority; /* without what it has inherited */
    uint32_t data_type;
    bool has_priority, is_boosted, is_deleted;
    bool is_in_use; /* beyond being created and named */
    struct systemview_call call;
};

struct systemview_objects {
    struct trace *trace;
    bool has_base;
    uint32_t base;
    unsigned shift;
    struct id_map index_of;
    ARRAY_OF(struct systemview_object *) all;
    struct arena memory;
    struct systemview_object spare; /* stands for every object once the job has failed */
};

void systemview_objects_init(struct systemview_objects *objects, struct trace *trace);
void systemview_objects_free(struct systemview_objects *objects);

static inline uint32_t address_of_id(const struct systemview_objects *objects, uint32_t id)
{
    return (id << objects->shift) + objects->base;
}

static inline bool id_is_null(const struct systemview_objects *objects, uint32_t id)
{
    return objects->has_base && id == (0 - objects->base) >> objects->shift;
}

struct systemview_object *systemview_object_add(struct systemview_objects *objects, uint64_t key);

/* Null if it has not been seen. */
static inline struct systemview_object *
systemview_object_find(const struct systemview_objects *objects, enum numbering by, uint32_t number)
{
    uint32_t index = id_map_get(&objects->index_of, (uint64_t)by << 32 | number);
    return LIKELY(index) ? objects->all.items[index - 1] : NULL;
}

/* Never null, and it never moves. */
static inline struct systemview_object *systemview_object(struct systemview_objects *objects,
                                                          enum numbering by, uint32_t number)
{
    struct systemview_object *object = systemview_object_find(objects, by, number);
    return LIKELY(object) ? object : systemview_object_add(objects, (uint64_t)by << 32 | number);
}

static inline struct systemview_object *systemview_object_of_id(struct systemview_objects *objects,
                                                                uint32_t id)
{
    return systemview_object(objects, objects->has_base ? BY_ADDRESS : BY_ID,
                             address_of_id(objects, id));
}

bool systemview_object_is_named(const struct systemview_objects *objects,
                                const struct systemview_object *object);

/* Empty text takes its name away. */
void systemview_object_name(struct systemview_objects *objects, struct systemview_object *object,
                            const void *text, size_t length);

/* Brings its line in `trc info` up to date. */
void systemview_object_list(struct systemview_objects *objects, struct systemview_object *object);

/* For a list that has been emptied. */
void systemview_objects_list_again(struct systemview_objects *objects);

/* Another object now has its number. */
void systemview_object_renew(struct systemview_objects *objects, struct systemview_object *object,
                             enum object_class type);

/* One that the stream has not named by now is named after its variable. `type` may be unknown. */
void systemview_object_put_to_use(struct systemview_objects *objects,
                                  struct systemview_object *object, enum object_class type);

#endif
