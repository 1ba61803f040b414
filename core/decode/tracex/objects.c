#include "decode/tracex/objects.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decode/address_name.h"
#include "decode/tracex/rules.h"

enum { BYTES_IN_WORD = 4, HAS_PRIORITY = 0x80 };

/* By a slot's type. Pools, and the objects of FileX and NetX, are of no class of ours. */
static const enum object_class slot_classes[] = {OBJECT_OTHER,      OBJECT_TASK,      OBJECT_TIMER,
                                                 OBJECT_QUEUE,      OBJECT_SEMAPHORE, OBJECT_MUTEX,
                                                 OBJECT_EVENT_GROUP};

static struct tracex_object *add_object(struct tracex_objects *objects, uint32_t address)
{
    struct trace *trace = objects->trace;
    struct tracex_object *object = arena_take(trace->job, &objects->memory, sizeof *object);
    struct tracex_object **place = object ? ARRAY_PUSH(trace->job, &objects->all) : NULL;
    if (!place)
        return &objects->spare;
    *place = object;
    *object = (struct tracex_object){
        .address = address,
        .name = names_add_address(&trace->names, address),
        .exists = true,
    };
    id_map_set(trace->job, &objects->numbers, address, (uint32_t)objects->all.count);
    return object;
}

struct tracex_object *tracex_object_at(struct tracex_objects *objects, uint32_t address)
{
    struct tracex_object *object = tracex_object_find(objects, address);
    if (UNLIKELY(!object)) {
        object = add_object(objects, address);
        object->registered_name = object->name =
            name_after_variable(objects->trace, object->name, address);
    }
    if (UNLIKELY(object->gaps != objects->gaps)) {
        object->gaps = objects->gaps;
        object->has_count = object->has_owner = false;
        object->signal.object = object->wait.object = NULL;
    }
    return object;
}

/* A queue that is older than the trace is registered with one word for each of its messages. */
static uint32_t capacity_of(uint32_t bytes, uint32_t words_in_message)
{
    return bytes / BYTES_IN_WORD / MAX(words_in_message, 1);
}

static void read_slot(struct tracex_objects *objects, const struct tracex_layout *layout,
                      const uint8_t *slot)
{
    struct trace *trace = objects->trace;
    struct cursor cursor = cursor_over(slot, layout->slot_size, layout->big_endian);
    bool is_free = cursor_u8(&cursor);
    unsigned type = cursor_u8(&cursor), high = cursor_u8(&cursor), low = cursor_u8(&cursor);
    uint32_t address = cursor_u32(&cursor);
    uint32_t first = cursor_u32(&cursor), second = cursor_u32(&cursor);
    if (!address || tracex_object_find(objects, address))
        return;

    struct tracex_object *object = add_object(objects, address);
    trc_name identity = object->name;
    trc_name name =
        names_add_object(&trace->names, identity, slot + cursor.at, cursor_left(&cursor));
    object->registered_name = object->name =
        name == identity ? name_after_variable(trace, identity, address) : name;
    object->is_registered = true;
    object->exists = !is_free;
    object->type = type < COUNT_OF(slot_classes) ? slot_classes[type] : OBJECT_OTHER;
    object->has_priority = object->type == OBJECT_TASK && (high & HAS_PRIORITY);
    object->priority = (high & ~(unsigned)HAS_PRIORITY) << 8 | low;
    object->inherits = object->type == OBJECT_MUTEX && first;
    object->capacity = object->type == OBJECT_QUEUE ? capacity_of(first, second) : 0;
}

/*
 * The registry describes the last object at an address. A thread's control block is often used
 * again for other work, so earlier threads there get no name. Other objects are made again as they
 * were.
 */
static void hold_back_names(struct tracex_objects *objects, const struct tracex_ring *ring)
{
    struct trace *trace = objects->trace;
    for (size_t i = 0; i < ring->count && job_ok(trace->job); i++) {
        struct tracex_record record = tracex_ring_record(ring, i);
        if (!tracex_record_is_sound(&record) || record.id >= TRACEX_KERNEL_IDS ||
            tracex_rules[record.id].call != TRACEX_CREATES)
            continue;
        struct tracex_object *object = tracex_object_at(objects, record.words[0]);
        if (object->creations_to_come++)
            continue;
        if (object->type == OBJECT_TASK)
            object->name = name_after_variable(trace, names_identity(&trace->names, object->name),
                                               object->address);
        object->has_priority = object->inherits = false;
        object->capacity = 0;
    }
}

void tracex_objects_open(struct tracex_objects *objects, struct trace *trace,
                         const struct tracex_ring *ring, size_t length)
{
    const struct tracex_layout *layout = ring->layout;
    *objects = (struct tracex_objects){.trace = trace};
    size_t slots = MIN(layout->slot_count, (length - layout->registry_at) / layout->slot_size);
    for (size_t i = 0; i < slots && job_ok(trace->job); i++)
        read_slot(objects, layout, ring->bytes + layout->registry_at + i * layout->slot_size);
    hold_back_names(objects, ring);
}

void tracex_objects_free(struct tracex_objects *objects)
{
    id_map_free(&objects->numbers);
    free((void *)objects->all.items);
    arena_free(&objects->memory);
}

void tracex_object_create(struct tracex_object *object, const struct tracex_record *record)
{
    enum object_class type = tracex_rules[record->id].object_class;
    uint32_t second = record->words[1];
    bool is_last = object->creations_to_come <= 1;
    *object = (struct tracex_object){
        .address = object->address,
        .name = is_last ? object->registered_name : object->name,
        .registered_name = object->registered_name,
        .creations_to_come = is_last ? 0 : object->creations_to_come - 1,
        .type = type,
        .is_registered = object->is_registered,
        .exists = true,
        .gaps = object->gaps,
        .has_count = type == OBJECT_QUEUE || type == OBJECT_SEMAPHORE,
        .count = type == OBJECT_SEMAPHORE ? second : 0,
        .capacity = type == OBJECT_QUEUE ? capacity_of(record->words[3], second) : 0,
        .has_owner = type == OBJECT_MUTEX,
        .inherits = type == OBJECT_MUTEX && second,
        .has_priority = type == OBJECT_TASK,
        .priority = second,
    };
}

void tracex_objects_describe(const struct tracex_objects *objects, bool are_at_halt)
{
    struct trace *trace = objects->trace;
    trace->info.objects.count = 0;
    for (size_t i = 0; i < objects->all.count; i++) {
        const struct tracex_object *object = objects->all.items[i];
        if (!object->exists || (!object->is_registered && object->type == OBJECT_OTHER))
            continue;
        struct object_info *row = ARRAY_PUSH(trace->job, &trace->info.objects);
        if (!row)
            return;
        bool has_state = are_at_halt && object->gaps == objects->gaps;
        *row = (struct object_info){
            .name = object->name,
            .type = object->type,
            .has_priority = object->has_priority,
            .priority = object->priority,
            .has_count = has_state && object->has_count,
            .count = object->count,
            .has_owner = has_state && object->has_owner,
            .owner = has_state && object->owner ? object->owner->name : TRC_NO_NAME,
        };
    }
}
