/* Keeping track of objects by address. */
#include "decode/psf/objects.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "decode/tracerecorder/roles.h"

/* Two busy objects may share a place among the recent ones. After this many misses, all move. */
enum { MISSES_TO_REHASH = 512 };
#define GOLDEN_RATIO UINT32_C(0x9E3779B1)

static const char startup_name[] = TRACERECORDER_STARTUP_NAME;

bool psf_objects_init(struct psf_objects *objects, struct trace *trace)
{
    *objects = (struct psf_objects){.trace = trace, .multiplier = GOLDEN_RATIO};
    if (!ARRAY_RESERVE(trace->job, &objects->all, 1))
        return false;
    psf_objects_clear(objects);
    return true;
}

void psf_objects_free(struct psf_objects *objects)
{
    id_map_free(&objects->index_of);
    free(objects->all.items);
}

void psf_objects_clear(struct psf_objects *objects)
{
    /* Freed, since clearing a large map at each of many small headers would be slow. */
    id_map_free(&objects->index_of);
    objects->index_of = (struct id_map){0};
    objects->all.count = 1;
    objects->all.items[0] = (struct psf_object){0};
    objects->deleted_task = 0;
    memset(objects->recent, 0, sizeof objects->recent);
}

struct psf_object *psf_object_find(struct psf_objects *objects, uint64_t address)
{
    uint32_t index = id_map_get(&objects->index_of, address);
    return index ? &objects->all.items[index] : NULL;
}

struct psf_object *psf_object_at(struct psf_objects *objects, uint64_t address)
{
    struct job *job = objects->trace->job;
    struct psf_object *object = psf_object_find(objects, address);
    if (object)
        return object;
    if (!address || !job_ok(job) || !ARRAY_RESERVE(job, &objects->all, objects->all.count + 1) ||
        !id_map_set(job, &objects->index_of, address, (uint32_t)objects->all.count))
        return objects->all.items;

    object = &objects->all.items[objects->all.count++];
    *object = (struct psf_object){
        .address = address,
        .name = names_add_address(&objects->trace->names, address),
    };
    if (address == PSF_STARTUP_HANDLE)
        psf_object_name(objects, object, startup_name, strlen(startup_name));
    return object;
}

trc_name psf_object_recall(struct psf_objects *objects, uint64_t address, uint32_t roles)
{
    struct psf_object *object = psf_object_at(objects, address);
    object->roles |= roles;
    if (++objects->misses % MISSES_TO_REHASH == 0) {
        objects->multiplier *= GOLDEN_RATIO;
        memset(objects->recent, 0, sizeof objects->recent);
    }
    *psf_recent_object(objects, address) =
        (struct recent_object){address, object->name, object->roles};
    return object->name;
}

bool psf_object_is_named(const struct psf_objects *objects, const struct psf_object *object)
{
    return object->name && !names_get(&objects->trace->names, object->name)->is_handle;
}

void psf_object_rename(struct psf_objects *objects, struct psf_object *object, trc_name name)
{
    const struct trc_names *names = &objects->trace->names;
    object->name = name ? name : names_identity(names, object->name);
    object->named_since = objects->losses;
    *psf_recent_object(objects, object->address) = (struct recent_object){0};
    if (object->address == objects->deleted_task)
        objects->deleted_task = 0;
    object->is_error_channel = names_role(names, object->name) == NAME_IS_RECORDERS_LOG;
}

void psf_object_name(struct psf_objects *objects, struct psf_object *object, const void *text,
                     size_t length)
{
    struct trc_names *names = &objects->trace->names;
    if (object->address) {
        trc_name identity = names_identity(names, object->name);
        trc_name name = names_add_object(names, identity, text, length);
        psf_object_rename(objects, object, tracerecorder_mark_role(names, name));
        tracerecorder_notice_esp_idf(objects->trace, name, object->address);
    }
}

void psf_object_create(struct psf_objects *objects, struct psf_object *object)
{
    /* A name from before a loss may be that of an object whose deletion was lost. */
    bool is_stale =
        object->named_since != objects->losses || object->address == objects->deleted_task;
    *object = (struct psf_object){.name = object->name, .address = object->address};
    psf_object_rename(objects, object, is_stale ? TRC_NO_NAME : object->name);
}

static void remove_address(struct psf_objects *objects, uint64_t address)
{
    struct job *job = objects->trace->job;
    struct psf_object *object = psf_object_find(objects, address);
    if (!object || !job_ok(job))
        return;
    *psf_recent_object(objects, address) = (struct recent_object){0};
    *object = objects->all.items[--objects->all.count];
    id_map_set(job, &objects->index_of, object->address, (uint32_t)(object - objects->all.items));
    id_map_set(job, &objects->index_of, address, 0);
}

void psf_object_delete(struct psf_objects *objects, struct psf_object *object)
{
    uint64_t address = object->address;
    if (object->roles & 1U << OBJECT_TASK) {
        uint64_t earlier = objects->deleted_task;
        objects->deleted_task = address;
        address = earlier == address ? 0 : earlier;
    }
    remove_address(objects, address);
}

void psf_objects_lose_track(struct psf_objects *objects)
{
    objects->losses++;
    remove_address(objects, objects->deleted_task);
    objects->deleted_task = 0;
}

static enum object_class class_of(const struct psf_object *object)
{
    enum object_class type = OBJECT_TASK;
    while (type < OBJECT_CLASS_COUNT && !(object->roles & 1U << type))
        type++;
    return type < OBJECT_CLASS_COUNT ? type : OBJECT_OTHER;
}

void psf_objects_describe(const struct psf_objects *objects, bool with_state)
{
    struct trace *trace = objects->trace;
    trace->info.objects.count = 0;
    trace->info.table_lacks_classes = true;
    for (size_t i = 1; i < objects->all.count; i++) {
        const struct psf_object *object = &objects->all.items[i];
        if (!object->roles || object->address == PSF_STARTUP_HANDLE ||
            object->address == objects->deleted_task)
            continue;
        struct object_info *info = ARRAY_PUSH(trace->job, &trace->info.objects);
        if (!info)
            return;
        enum object_class type = class_of(object);
        /* FreeRTOS names every task, and a stream has all the names unless some were lost. */
        if (type == OBJECT_TASK && !psf_object_is_named(objects, object) && !objects->losses &&
            trace->info.idle_sign == IDLE_HAS_PRIORITY_0 && !trace->info.is_snapshot)
            trace->info.setup_faults |= 1U << SETUP_UNNAMED_TASK;
        bool is_current = with_state && object->seen_since == objects->losses;
        *info = (struct object_info){
            .name = object->name,
            .type = type,
            .has_priority = object->has_priority && (type == OBJECT_TASK || type == OBJECT_ISR),
            .priority = object->priority,
            .has_count = is_current && object->has_count,
            .count = object->count,
        };
    }
}
