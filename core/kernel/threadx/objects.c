/* ThreadX's rings of objects, and its timers. */
#include "kernel/threadx/threadx.h"

struct value threadx_member(struct value block, const struct created_kind *kind, const char *suffix)
{
    char name[READER_NAME_ROOM];
    snprintf(name, sizeof name, "tx_%s_%s", kind->members, suffix);
    return value_member(block, name);
}

static bool has_id(const struct linked_list *list, struct value block)
{
    const struct type_member *first =
        type_member(block.target, type_resolved(block.target, block.type), 0);
    return first && value_number(value_nth_member(block, first)) == list->mark;
}

bool threadx_walk(struct kernel_reader *reader, const struct created_kind *kind,
                  struct list_nodes *nodes)
{
    char first[READER_NAME_ROOM], count[READER_NAME_ROOM];
    char next[READER_NAME_ROOM], previous[READER_NAME_ROOM];
    snprintf(first, sizeof first, "_tx_%s_created_ptr", kind->variables);
    snprintf(count, sizeof count, "_tx_%s_created_count", kind->variables);
    snprintf(next, sizeof next, "tx_%s_created_next", kind->members);
    snprintf(previous, sizeof previous, "tx_%s_created_previous", kind->members);
    struct value pointer = threadx_variable(reader, first);
    struct linked_list list = {.name = first,
                               .address = pointer.address,
                               .head = value_pointee(pointer),
                               .head_is_a_node = true,
                               .next = next,
                               .previous = previous,
                               .holds = has_id,
                               .mark = kind->id};
    list.has_count = value_read(threadx_variable(reader, count), &list.count);
    nodes->count = 0;
    if (!has_member(list.head, next) || (!list.head.address && !list.count))
        return true;
    return linked_list_walk(reader, &list, nodes);
}

struct timer_wheel threadx_timer_wheel(struct kernel_reader *reader)
{
    struct value slots = threadx_variable(reader, "_tx_timer_list");
    return (struct timer_wheel){slots.address, value_count(slots),
                                value_length(value_element(slots, 0)),
                                value_number(threadx_variable(reader, "_tx_timer_current_ptr"))};
}

/* A timer goes round the wheel as often as it must, and counts a whole turn at its slot. */
uint64_t threadx_ticks_left(const struct timer_wheel *wheel, struct value timer)
{
    uint64_t slot = member_number(timer, "tx_timer_internal_list_head");
    uint64_t remaining = member_number(timer, "tx_timer_internal_remaining_ticks");
    uint64_t later_turns = remaining > wheel->slots ? remaining - wheel->slots : 0;
    uint64_t length = wheel->slots * wheel->slot_size;
    if (slot - wheel->start >= length)
        return later_turns;
    return later_turns + (slot + length - wheel->current) % length / wheel->slot_size + 1;
}

static const struct object_kind {
    struct created_kind created;
    enum object_class type;
    const char *kind, *count, *capacity;
} object_kinds[] = {
    {{"mutex", "mutex", 0x4D555445}, OBJECT_MUTEX, "mutex", "", ""},
    {{"semaphore", "semaphore", 0x53454D41}, OBJECT_SEMAPHORE, "semaphore", "count", ""},
    {{"queue", "queue", 0x51554555}, OBJECT_QUEUE, "queue", "enqueued", "capacity"},
    {{"event_flags", "event_flags_group", 0x4456444E},
     OBJECT_EVENT_GROUP,
     "event flags",
     "current",
     ""},
    {{"timer", "timer", 0x4154494D}, OBJECT_TIMER, "timer", "", ""},
    {{"block_pool", "block_pool", 0x424C4F43}, OBJECT_OTHER, "block pool", "available", "total"},
    {{"byte_pool", "byte_pool", 0x42595445}, OBJECT_OTHER, "byte pool", "available", "size"},
};

static void read_owner(struct kernel_reader *reader, struct kernel_object *mutex,
                       struct value block)
{
    uint64_t owner = member_number(block, "tx_mutex_owner");
    const struct kernel_task *task = kernel_task_at(reader->state, owner);
    mutex->recursion = member_number(block, "tx_mutex_ownership_count");
    if (mutex->recursion)
        reader_set_owner(reader, mutex, owner, owner && !task && !reader->state->may_lack_tasks,
                         task ? task->name : TRC_NO_NAME);
}

static struct kernel_timer read_timer(const struct timer_wheel *wheel, struct value timer)
{
    bool is_active = member_number(timer, "tx_timer_internal_list_head");
    uint64_t period = member_number(timer, "tx_timer_internal_re_initialize_ticks");
    return (struct kernel_timer){
        .callback = member_number(timer, "tx_timer_internal_timeout_function") & ~(uint64_t)1,
        .period = period,
        .is_active = is_active,
        .repeats = period,
        .ticks_left = is_active ? threadx_ticks_left(wheel, timer) : 0,
    };
}

static void read_object(struct kernel_reader *reader, const struct object_kind *kind,
                        const struct timer_wheel *wheel, struct value block)
{
    struct kernel_object *object = reader_add_object(reader, block.address, kind->type, kind->kind);
    if (!object)
        return;
    reader_name_object(reader, object, threadx_member(block, &kind->created, "name"));
    object->has_count =
        value_read(threadx_member(block, &kind->created, kind->count), &object->count);
    object->has_capacity =
        value_read(threadx_member(block, &kind->created, kind->capacity), &object->capacity);
    object->read_position = member_number(block, "tx_queue_read");
    object->write_position = member_number(block, "tx_queue_write");
    if (kind->type == OBJECT_MUTEX)
        read_owner(reader, object, block);
    else if (kind->type == OBJECT_TIMER)
        object->timer = read_timer(wheel, value_member(block, "tx_timer_internal"));

    /* The byte pools together stand in for a heap. */
    struct kernel_heap *heap = &reader->state->heap;
    if (has_member(block, "tx_byte_pool_available")) {
        heap->has_free = true;
        heap->free += object->count;
        heap->size += object->capacity;
    }
}

void threadx_read_objects(struct kernel_reader *reader, struct list_nodes *nodes)
{
    struct timer_wheel wheel = threadx_timer_wheel(reader);
    for (size_t i = 0; i < COUNT_OF(object_kinds); i++) {
        threadx_walk(reader, &object_kinds[i].created, nodes);
        for (size_t n = 0; n < nodes->count; n++)
            read_object(reader, &object_kinds[i], &wheel, nodes->items[n]);
    }
}
