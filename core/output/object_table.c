#include "output/object_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernel/looks.h"
#include "output/table.h"

static const char *const class_names[OBJECT_CLASS_COUNT] = {
    [OBJECT_OTHER] = "other",
    [OBJECT_TASK] = "task",
    [OBJECT_ISR] = "isr",
    [OBJECT_QUEUE] = "queue",
    [OBJECT_SEMAPHORE] = "semaphore",
    [OBJECT_MUTEX] = "mutex",
    [OBJECT_TIMER] = "timer",
    [OBJECT_EVENT_GROUP] = "event_group",
    [OBJECT_STREAM_BUFFER] = "stream_buffer",
    [OBJECT_MESSAGE_BUFFER] = "message_buffer",
};

struct object_row {
    struct object_info info;
    const struct kernel_task *task; /* these two are null unless the kernel has it */
    const struct kernel_object *object;
};

struct object_rows {
    const struct trace *trace;
    ARRAY_OF(struct object_row) list;
    struct id_map numbers; /* by identity, and by class and text; counted from 1 */
};

static uint64_t text_key(const struct object_rows *rows, const struct object_info *info)
{
    return hash_pair(info->type, hash_text(names_label(&rows->trace->names, info->name)));
}

static void add_row(struct object_rows *rows, struct object_row row)
{
    struct job *job = rows->trace->job;
    struct object_row *kept = ARRAY_PUSH(job, &rows->list);
    if (!kept)
        return;
    *kept = row;
    uint32_t number = (uint32_t)rows->list.count;
    id_map_set(job, &rows->numbers, names_identity(&rows->trace->names, row.info.name), number);
    id_map_set(job, &rows->numbers, text_key(rows, &row.info), number);
}

/* The state wins. Some recorders number their objects, and then only the name shows which it is. */
static void merge_row(struct object_rows *rows, struct object_row row)
{
    const struct trc_names *names = &rows->trace->names;
    uint32_t number = id_map_get(&rows->numbers, names_identity(names, row.info.name));
    number = number ? number : id_map_get(&rows->numbers, text_key(rows, &row.info));
    struct object_row *known = number ? &rows->list.items[number - 1] : NULL;
    if (!known || known->task || known->object) {
        add_row(rows, row);
        return;
    }
    if (!names_get(names, known->info.name)->is_handle)
        row.info.name = known->info.name;
    *known = row;
}

static struct object_rows rows_of(const struct trace *trace)
{
    struct object_rows rows = {.trace = trace};
    for (size_t i = 0; i < trace->info.objects.count; i++)
        add_row(&rows, (struct object_row){trace->info.objects.items[i]});
    const struct look *look = looks_newest(trace->looks);
    for (size_t i = 0; look && i < look->kernel.tasks.count; i++) {
        const struct kernel_task *task = look->kernel.tasks.items[i];
        struct object_info info = {.name = task->name,
                                   .type = OBJECT_TASK,
                                   .has_priority = true,
                                   .priority = task->priority};
        merge_row(&rows, (struct object_row){info, .task = task});
    }
    for (size_t i = 0; look && i < look->kernel.objects.count; i++) {
        const struct kernel_object *object = look->kernel.objects.items[i];
        bool is_known = object->owner_name || object->owner_kind == OWNER_NONE;
        struct object_info info = {.name = object->name,
                                   .type = object->type,
                                   .has_count = object->has_count,
                                   .count = object->count,
                                   .has_owner = object->type == OBJECT_MUTEX && is_known,
                                   .owner = object->owner_name};
        merge_row(&rows, (struct object_row){info, .object = object});
    }
    id_map_free(&rows.numbers);
    return rows;
}

static void add_state(struct table *table, const struct trc_names *names,
                      const struct object_row *row)
{
    const struct object_info *info = &row->info;
    const struct kernel_object *object = row->object;
    if (row->task)
        table_add(table, "priority %" PRId64 ", %s", info->priority,
                  task_state_text(row->task->state));
    else if (info->has_priority)
        table_add(table, "priority %" PRId64, info->priority);
    else if (info->has_owner)
        table_add(table, "%s%s%s", info->owner ? "held by " : "free",
                  names_label(names, info->owner),
                  object && object->owner_kind == OWNER_ENDED ? " (ended)" : "");
    else if (object && object->type == OBJECT_EVENT_GROUP)
        table_add(table, "bits 0x%" PRIx64, info->count);
    else if (object && object->has_count && object->has_capacity)
        table_add(table, "count %" PRIu64 " of %" PRIu64, info->count, object->capacity);
    else if (info->has_count)
        table_add(table, "count %" PRIu64, info->count);
    else if (object && object->type == OBJECT_TIMER)
        table_add(table, "%s",
                  !object->timer.is_active      ? "stopped"
                  : object->timer.ticks_overdue ? "overdue"
                                                : "active");
    else if (object)
        table_add(table, "%s", object->owner_kind ? "held" : "");
}

static void add_waiters(struct table *table, const struct trc_names *names,
                        const struct kernel_object *object)
{
    enum { MOST_NAMED = 3 };
    const char *named[MOST_NAMED] = {"", "", ""};
    for (size_t i = 0; i < MIN(object->waiter_count, MOST_NAMED); i++)
        named[i] = names_label(names, object->waiters[i]->name);
    if (object->waiter_count > MOST_NAMED)
        table_add(table, "%s, %s and %zu more", named[0], named[1], object->waiter_count - 2);
    else if (object->waiter_count)
        table_add(table, "%s%s%s%s%s", named[0], *named[1] ? ", " : "", named[1],
                  *named[2] ? ", " : "", named[2]);
}

static void add_table_row(struct table *table, const struct trc_names *names,
                          const struct object_row *row)
{
    enum object_class type = row->info.type;
    table_add(table, "%s", row->object && !type ? row->object->kind : class_names[type]);
    table_add_styled(
        table, type == OBJECT_TASK || type == OBJECT_ISR ? TRC_STYLE_CONTEXT : TRC_STYLE_OBJECT,
        "%s", names_label(names, row->info.name));
    add_state(table, names, row);
    if (row->object)
        add_waiters(table, names, row->object);
    if (row->task && (row->task->stack.overflow || row->task->stack.has_least_free)) {
        table_add(table, "%s", "");
        if (row->task->stack.overflow)
            table_add_styled(table, TRC_STYLE_PROBLEM, "overflowed");
        else
            table_add(table, "%" PRIu64, row->task->stack.least_free);
    }
    table_end_row(table);
}

void write_object_table(struct writer *out, const struct trace *trace)
{
    struct object_rows rows = rows_of(trace);
    if (!rows.list.count)
        return;
    struct table table = table_new(out->job, 0, "llllr");
    table_add_headings(&table, look_has_kernel(looks_newest(trace->looks))
                                   ? "type|name|state|waiters|free stack"
                                   : "type|name|state");
    for (unsigned rank = 1; rank <= OBJECT_CLASS_COUNT; rank++) {
        for (size_t i = 0; i < rows.list.count; i++) {
            if (rows.list.items[i].info.type == rank % OBJECT_CLASS_COUNT)
                add_table_row(&table, &trace->names, &rows.list.items[i]);
        }
    }
    write_char(out, '\n');
    table_write(&table, out);
    free(rows.list.items);
}

static void write_row_json(struct json *json, const struct object_row *row)
{
    const struct object_info *info = &row->info;
    json_string(json, "type", class_names[info->type]);
    json_name(json, "name",
              names_get(json->names, info->name)->is_handle ? TRC_NO_NAME : info->name);
    json_name(json, "handle", names_identity(json->names, info->name));
    if (info->has_priority)
        json_signed(json, "priority", info->priority);
    if (info->has_count)
        json_unsigned(json, "count", info->count);
    if (info->has_owner)
        json_name(json, "owner", info->owner);
    if (row->task) {
        const struct task_stack *stack = &row->task->stack;
        json_string(json, "state", task_state_text(row->task->state));
        json_if_known(json, "least_free_stack", stack->has_least_free, stack->least_free);
    }
    if (!row->object)
        return;
    if (row->object->has_capacity)
        json_unsigned(json, "capacity", row->object->capacity);
    json_open_array(json, "waiters");
    for (size_t i = 0; i < row->object->waiter_count; i++)
        json_name(json, NULL, row->object->waiters[i]->name);
    json_close_array(json);
}

void write_objects_json(struct json *json, const struct trace *trace)
{
    struct object_rows rows = rows_of(trace);
    json_open_array(json, "objects");
    for (size_t i = 0; i < rows.list.count; i++) {
        json_open_object(json, NULL);
        write_row_json(json, &rows.list.items[i]);
        json_close_object(json);
    }
    json_close_array(json);
    free(rows.list.items);
}
