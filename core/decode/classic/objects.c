/* Names objects, and works out their priorities, as they were at each point of the ring. */
#include "decode/classic/objects.h"

#include <stdlib.h>

#include "decode/tracerecorder/roles.h"
#include "trc/vocabulary.h"

/* The first byte of an entry that was never given a name. An older name may follow it. */
enum { UNNAMED_MARK = 1 };

/* What follows the name in an entry. */
enum { STATE_AT = 0, PRIORITY_AT = 1 };

static const struct {
    const char *label;
    enum object_class type;
} class_meanings[CLASS_COUNT] = {
    [CLASS_QUEUE] = {"queue", OBJECT_QUEUE},
    [CLASS_SEMAPHORE] = {"semaphore", OBJECT_SEMAPHORE},
    [CLASS_MUTEX] = {"mutex", OBJECT_MUTEX},
    [CLASS_TASK] = {"task", OBJECT_TASK},
    [CLASS_ISR] = {"isr", OBJECT_ISR},
    [CLASS_TIMER] = {"timer", OBJECT_TIMER},
    [CLASS_EVENT_GROUP] = {"event group", OBJECT_EVENT_GROUP},
    [CLASS_STREAM_BUFFER] = {"stream buffer", OBJECT_STREAM_BUFFER},
    [CLASS_MESSAGE_BUFFER] = {"message buffer", OBJECT_MESSAGE_BUFFER},
};

/* What was true of an object up to some record. Changes are numbered from 1. */
struct object_change {
    uint32_t next;   /* for the same handle */
    uint32_t ending; /* the first change, from this one on, that ends the object's life */
    uint16_t symbol; /* an ending's name */
    int16_t priority;
};

/* All that have had one handle, one after another. */
struct classic_object {
    enum classic_class_id type;
    unsigned handle;
    uint32_t next_change, last_change;
    uint32_t first_of_life; /* the first change that has no ending yet */
    bool is_alive;          /* at the end of what has been foreseen */
    bool was_deleted;       /* at the point that has been followed */
    bool has_inherited;
    struct object_state state; /* it has no name until it is worked out */
};

static const uint8_t *entry_of(const struct classic_layout *layout, unsigned type, unsigned handle)
{
    const struct classic_class *table = &layout->classes[type];
    if (!handle || handle > table->count)
        return NULL;
    return table->entries + (size_t)(handle - 1) * table->entry_size;
}

static int table_priority(const struct classic_layout *layout, unsigned type, unsigned handle)
{
    const struct classic_class *table = &layout->classes[type];
    const uint8_t *entry = entry_of(layout, type, handle);
    if (!entry || (type != CLASS_TASK && type != CLASS_ISR) ||
        table->name_size + PRIORITY_AT >= table->entry_size)
        return PRIORITY_UNKNOWN;
    return entry[table->name_size + PRIORITY_AT];
}

/* A name that fills its field has no NUL, so its symbol runs on into the entry's properties. */
static trc_name name_of(struct classic_objects *objects, unsigned type, unsigned handle,
                        struct classic_text text)
{
    struct trc_names *names = &objects->trace->names;
    trc_name identity = names_add_handle(names, "%s #%u", class_meanings[type].label, handle);
    if (!text.length || text.text[0] == UNNAMED_MARK)
        return identity;
    size_t room = objects->layout->classes[type].name_size;
    trc_name name = names_add_object(names, identity, text.text, MIN(text.length, room));
    tracerecorder_notice_esp_idf(objects->trace, name, 0);
    return tracerecorder_mark_role(names, name);
}

static trc_name table_name(struct classic_objects *objects, unsigned type, unsigned handle)
{
    const uint8_t *entry = entry_of(objects->layout, type, handle);
    size_t room = objects->layout->classes[type].name_size;
    return name_of(objects, type, handle,
                   entry ? classic_text_in(entry, room) : (struct classic_text){0});
}

static bool has_object(const struct classic_rule *rule)
{
    return (rule->kind || rule->shape == SLOT_CLOSE_NAME) && rule->type != CLASS_NONE;
}

static uint64_t key_of(unsigned type, unsigned handle)
{
    return (uint64_t)type << 16 | handle;
}

/* Its place among the objects, from 1; 0 when out of memory. */
static uint32_t number_of(struct classic_objects *objects, const struct classic_record *record)
{
    struct job *job = objects->trace->job;
    uint64_t key = key_of(record->rule->type, record->handle);
    uint32_t number = id_map_get(&objects->by_handle, key);
    if (number)
        return number;
    struct classic_object *object = ARRAY_PUSH(job, &objects->objects);
    if (!object)
        return 0;
    *object = (struct classic_object){.type = record->rule->type, .handle = record->handle};
    number = (uint32_t)objects->objects.count;
    return id_map_set(job, &objects->by_handle, key, number) ? number : 0;
}

static struct object_change *change_at(const struct classic_objects *objects, uint32_t number)
{
    return &objects->changes.items[number - 1];
}

static uint32_t add_change(struct classic_objects *objects, struct classic_object *object,
                           int priority, unsigned symbol)
{
    struct job *job = objects->trace->job;
    if (objects->changes.count == CLASSIC_MAX_CHANGES) {
        job_fail(job, TRC_BAD_INPUT,
                 "the ring holds more than %d deletions and priority changes, which is the limit",
                 CLASSIC_MAX_CHANGES);
        return 0;
    }
    struct object_change *change = ARRAY_PUSH(job, &objects->changes);
    if (!change)
        return 0;
    *change = (struct object_change){.symbol = (uint16_t)symbol, .priority = (int16_t)priority};
    uint32_t number = (uint32_t)objects->changes.count;
    if (object->last_change)
        change_at(objects, object->last_change)->next = number;
    else
        object->next_change = number;
    object->last_change = number;
    if (!object->first_of_life)
        object->first_of_life = number;
    return number;
}

static uint32_t add_ending(struct classic_objects *objects, struct classic_object *object,
                           unsigned symbol)
{
    uint32_t ending = add_change(objects, object, PRIORITY_UNKNOWN, symbol);
    for (uint32_t at = object->first_of_life; at; at = change_at(objects, at)->next)
        change_at(objects, at)->ending = ending;
    object->first_of_life = 0;
    object->is_alive = false;
    return ending;
}

/* A task that deletes itself runs until the next switch, and a deleted timer may still expire. */
static bool outlasts_deletion(struct classic_objects *objects, const struct classic_record *record,
                              uint32_t number)
{
    const struct classic_rule *rule = record->rule;
    if (rule->type != CLASS_TASK || !(rule->flags & RULE_RUNS))
        return rule->flags & RULE_AFTER_DELETE;
    bool was_running = objects->running == number;
    objects->running = number;
    return was_running;
}

void classic_objects_foresee(struct classic_objects *objects, const struct classic_record *record)
{
    const struct classic_rule *rule = record->rule;
    if (rule->shape == SLOT_CLOSE_STATE && rule->type == CLASS_TASK && objects->closing)
        change_at(objects, objects->closing)->priority = (int16_t)record->parameter;
    objects->closing = 0;

    uint32_t number = has_object(rule) ? number_of(objects, record) : 0;
    if (!number)
        return;
    struct classic_object *object = &objects->objects.items[number - 1];
    if (rule->shape == SLOT_CLOSE_NAME) {
        objects->closing = add_ending(objects, object, record->handle ? record->parameter : 0);
        return;
    }
    /* The deletion went unrecorded, as while the recorder was paused, and the name with it. */
    if ((rule->flags & RULE_CREATES) && object->is_alive)
        add_ending(objects, object, 0);
    if (rule->flags & RULE_SETS_PRIORITY)
        add_change(objects, object, (uint8_t)record->parameter, 0);
    if (!outlasts_deletion(objects, record, number) || !object->last_change)
        object->is_alive = true;
}

static void work_out_state(struct classic_objects *objects, struct classic_object *object)
{
    const struct classic_layout *layout = objects->layout;
    const struct object_change *change =
        object->next_change ? change_at(objects, object->next_change) : NULL;
    if (change && change->ending) {
        unsigned symbol = change_at(objects, change->ending)->symbol;
        object->state.name =
            name_of(objects, object->type, object->handle, classic_symbol(layout, symbol));
    } else {
        object->state.name = table_name(objects, object->type, object->handle);
    }

    /* The table goes on changing after the recorder stops, and what is inherited is soon lost. */
    bool table_follows =
        object->type == CLASS_ISR ||
        (objects->ring_is_whole && (layout->header.recording || !object->has_inherited));
    if (change)
        object->state.priority = change->priority;
    else if (table_follows)
        object->state.priority = table_priority(layout, object->type, object->handle);
    else
        object->state.priority = PRIORITY_UNKNOWN;
}

static void pass_change(struct classic_objects *objects, struct classic_object *object)
{
    if (object->next_change)
        object->next_change = change_at(objects, object->next_change)->next;
}

static void begin_life(struct classic_object *object)
{
    object->was_deleted = object->has_inherited = false;
    object->state.name = TRC_NO_NAME;
}

struct object_state classic_objects_follow(struct classic_objects *objects,
                                           const struct classic_record *record)
{
    const struct classic_rule *rule = record->rule;
    uint32_t number = has_object(rule) ? number_of(objects, record) : 0;
    if (!number)
        return (struct object_state){TRC_NO_NAME, PRIORITY_UNKNOWN};
    struct classic_object *object = &objects->objects.items[number - 1];

    if ((rule->flags & RULE_CREATES) && object->state.name && !object->was_deleted) {
        pass_change(objects, object);
        begin_life(object);
    }
    if (!outlasts_deletion(objects, record, number) && object->was_deleted)
        begin_life(object);
    if (rule->flags & RULE_SETS_PRIORITY) {
        pass_change(objects, object);
        object->has_inherited = rule->flags & RULE_INHERITS;
        object->state.name = TRC_NO_NAME;
    }
    if (!object->state.name)
        work_out_state(objects, object);
    if (rule->shape == SLOT_CLOSE_NAME) {
        pass_change(objects, object);
        object->was_deleted = true;
    }
    return object->state;
}

/* The entry has only the low byte of its owner's handle, which may fit several tasks. */
static void describe_owner(struct classic_objects *objects, unsigned low_byte,
                           struct object_info *info)
{
    unsigned owner = 0, fitting = 0;
    for (unsigned handle = low_byte; handle <= objects->layout->classes[CLASS_TASK].count;
         handle += 256) {
        const uint8_t *entry = entry_of(objects->layout, CLASS_TASK, handle);
        if (!handle || (entry && entry[0])) {
            owner = handle;
            fitting++;
        }
    }
    info->has_owner = fitting == 1;
    if (info->has_owner && owner)
        info->owner = table_name(objects, CLASS_TASK, owner);
}

static bool is_in_use(const struct classic_objects *objects, unsigned type, unsigned handle)
{
    uint32_t number = id_map_get(&objects->by_handle, key_of(type, handle));
    if (number)
        return objects->objects.items[number - 1].is_alive;
    return entry_of(objects->layout, type, handle)[0] != 0;
}

static struct object_info describe(struct classic_objects *objects, unsigned type, unsigned handle)
{
    const struct classic_layout *layout = objects->layout;
    unsigned state = entry_of(layout, type, handle)[layout->classes[type].name_size + STATE_AT];
    int priority = table_priority(layout, type, handle);
    struct object_info info = {.name = table_name(objects, type, handle),
                               .type = class_meanings[type].type,
                               .has_priority = priority != PRIORITY_UNKNOWN,
                               .priority = MAX(priority, 0)};
    if (type == CLASS_MUTEX) {
        describe_owner(objects, state, &info);
    } else if (type == CLASS_QUEUE || type == CLASS_SEMAPHORE) {
        info.has_count = true;
        info.count = state;
    }
    return info;
}

void classic_objects_describe(struct classic_objects *objects)
{
    struct trace *trace = objects->trace;
    for (unsigned type = 0; type < CLASS_COUNT; type++) {
        for (unsigned handle = 1; handle <= objects->layout->classes[type].count; handle++) {
            if (!is_in_use(objects, type, handle))
                continue;
            struct object_info *info = ARRAY_PUSH(trace->job, &trace->info.objects);
            if (!info)
                return;
            *info = describe(objects, type, handle);
        }
    }
}

void classic_objects_init(struct classic_objects *objects, struct trace *trace,
                          const struct classic_layout *layout, bool ring_is_whole)
{
    *objects = (struct classic_objects){trace, layout, ring_is_whole};
}

void classic_objects_free(struct classic_objects *objects)
{
    id_map_free(&objects->by_handle);
    free(objects->objects.items);
    free(objects->changes.items);
}
