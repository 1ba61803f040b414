#include "decode/systemview/objects.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decode/address_name.h"
#include "decode/idle_name.h"

void systemview_objects_init(struct systemview_objects *objects, struct trace *trace)
{
    *objects = (struct systemview_objects){.trace = trace};
}

void systemview_objects_free(struct systemview_objects *objects)
{
    id_map_free(&objects->index_of);
    free(objects->all.items);
    arena_free(&objects->memory);
}

static trc_name identity_of(struct trc_names *names, uint64_t key)
{
    static const char *const prefixes[] = {
        [BY_ISR_NUMBER] = "ISR", [BY_MARKER] = "marker", [BY_DATA_ID] = "data"};
    uint32_t number = (uint32_t)key;
    switch (key >> 32) {
    case BY_ADDRESS:
        return names_add_address(names, number);
    case BY_ID:
        return names_add_handle(names, "id 0x%" PRIx32, number);
    default:
        return names_add_handle(names, "%s #%" PRIu32, prefixes[key >> 32], number);
    }
}

struct systemview_object *systemview_object_add(struct systemview_objects *objects, uint64_t key)
{
    struct job *job = objects->trace->job;
    if (objects->all.count == SYSTEMVIEW_MAX_OBJECTS)
        job_fail(job, TRC_BAD_INPUT,
                 "the trace refers to more than %d tasks and objects, so it is probably damaged; "
                 "`trc packets` can still list it",
                 SYSTEMVIEW_MAX_OBJECTS);
    struct systemview_object *object =
        job_ok(job) ? arena_take(job, &objects->memory, sizeof *object) : NULL;
    struct systemview_object **place = object ? ARRAY_PUSH(job, &objects->all) : NULL;
    if (!place)
        return &objects->spare;
    *object =
        (struct systemview_object){.name = identity_of(&objects->trace->names, key), .key = key};
    *place = object;
    id_map_set(job, &objects->index_of, key, (uint32_t)objects->all.count);
    return object;
}

bool systemview_object_is_named(const struct systemview_objects *objects,
                                const struct systemview_object *object)
{
    return object->name && !names_get(&objects->trace->names, object->name)->is_handle;
}

void systemview_object_list(struct systemview_objects *objects, struct systemview_object *object)
{
    struct trace_info *info = &objects->trace->info;
    if (object->type == OBJECT_OTHER || !job_ok(objects->trace->job))
        return;
    if (!object->row && ARRAY_RESERVE(objects->trace->job, &info->objects, info->objects.count + 1))
        object->row = (uint32_t)++info->objects.count;
    if (object->row)
        info->objects.items[object->row - 1] = (struct object_info){
            .name = object->name,
            .type = object->type,
            .has_priority = object->has_priority,
            .priority = object->priority,
        };
}

void systemview_objects_list_again(struct systemview_objects *objects)
{
    for (size_t i = 0; i < objects->all.count; i++) {
        struct systemview_object *object = objects->all.items[i];
        bool was_listed = object->row;
        object->row = 0;
        if (was_listed)
            systemview_object_list(objects, object);
    }
}

void systemview_object_name(struct systemview_objects *objects, struct systemview_object *object,
                            const void *text, size_t length)
{
    struct trc_names *names = &objects->trace->names;
    object->name = names_add_object(names, identity_of(names, object->key), text, length);
    if (object->type == OBJECT_TASK)
        mark_if_named_idle(names, object->name);
    systemview_object_list(objects, object);
}

void systemview_object_renew(struct systemview_objects *objects, struct systemview_object *object,
                             enum object_class type)
{
    *object = (struct systemview_object){.name = identity_of(&objects->trace->names, object->key),
                                         .key = object->key,
                                         .row = object->row,
                                         .type = type};
}

void systemview_object_put_to_use(struct systemview_objects *objects,
                                  struct systemview_object *object, enum object_class type)
{
    object->is_in_use = true;
    if (type != OBJECT_OTHER)
        object->type = type;
    if (object->key >> 32 == BY_ADDRESS && !systemview_object_is_named(objects, object))
        object->name = name_after_variable(objects->trace, object->name, object->key);
    systemview_object_list(objects, object);
}
