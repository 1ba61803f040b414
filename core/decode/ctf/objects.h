/* The threads and kernel objects of a CTF trace, by address, under the names that they now have. */
#ifndef TRC_DECODE_CTF_OBJECTS_H
#define TRC_DECODE_CTF_OBJECTS_H

#include "base/id_map.h"
#include "decode/ctf/schema.h"

enum { CTF_THREAD_NAME_SIZE = 20 };

struct ctf_object {
    trc_name name;
    trc_name variable;                   /* its name while the firmware gives it none */
    bool inherits;                       /* a thread that runs at a waiter's priority */
    uint8_t field[CTF_THREAD_NAME_SIZE]; /* that `name` was made from */
};

struct ctf_objects {
    struct trace *trace;
    struct id_map numbers; /* by address, counted from 1 */
    ARRAY_OF(struct ctf_object) all;
    struct ctf_object spare; /* stands in once the job has failed */
    bool knows_cores;        /* the records say which core wrote them */
};

struct ctf_object *ctf_object_add(struct ctf_objects *objects, uint64_t address);
void ctf_object_rename(struct ctf_objects *objects, struct ctf_object *thread, const uint8_t *field,
                       size_t size);
void ctf_objects_free(struct ctf_objects *objects);

/* Never null. It moves when another is added. */
static ALWAYS_INLINE struct ctf_object *ctf_object_at(struct ctf_objects *objects, uint64_t address)
{
    uint32_t number = id_map_get(&objects->numbers, address);
    return LIKELY(number) ? &objects->all.items[number - 1] : ctf_object_add(objects, address);
}

/* The thread that a record's fields are about, under the name that they give it. */
static ALWAYS_INLINE struct ctf_object *
ctf_thread_of(struct ctf_objects *objects, const struct ctf_plan *plan, const uint8_t *fields)
{
    struct ctf_object *thread = ctf_object_at(objects, ctf_number(fields, plan->thread));
    const uint8_t *field = fields + plan->name.at;
    bool is_same = plan->name.size == CTF_THREAD_NAME_SIZE &&
                   !memcmp(thread->field, field, CTF_THREAD_NAME_SIZE);
    if (UNLIKELY(!is_same) && plan->name.size)
        ctf_object_rename(objects, thread, field, plan->name.size);
    return thread;
}

#endif
