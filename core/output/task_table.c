#include "output/task_table.h"

#include <inttypes.h>

#include "base/escape.h"
#include "base/files.h"
#include "output/json.h"
#include "output/table.h"

static const struct stack_frame *place_of(const struct task_listing *listing,
                                          const struct task_row *row)
{
    struct backtrace own =
        application_frames(listing->names, listing->kernel->traits, row->backtrace);
    return own.count ? own.frames : NULL;
}

void task_listing_fill(struct task_listing *listing, struct target *target,
                       const struct processor_state *processor, const struct patterns *names)
{
    const struct kernel_state *kernel = listing->kernel;
    for (size_t i = 0; i < kernel->tasks.count && job_continue(target->job); i++) {
        const struct kernel_task *task = kernel->tasks.items[i];
        struct task_row *row = patterns_choose(names, names_label(target->names, task->name))
                                   ? ARRAY_PUSH(target->job, &listing->rows)
                                   : NULL;
        if (row)
            *row = (struct task_row){task, kernel_task_backtrace(target, kernel, processor, task)};
    }
}

static void add_place(struct table *table, const struct trc_names *names,
                      const struct stack_frame *frame)
{
    const char *function = frame->function ? names_label(names, frame->function) : "??";
    if (frame->line)
        table_add(table, "%s at %s:%" PRIu32, function,
                  path_base_name(names_label(names, frame->file)), frame->line);
    else
        table_add(table, "%s", function);
}

static const char *const wait_phrases[] = {
    [WAIT_OTHER] = "",
    [WAIT_DELAY] = "delay",
    [WAIT_MUTEX] = "mutex",
    [WAIT_SEMAPHORE] = "semaphore",
    [WAIT_QUEUE_RECEIVE] = "item from",
    [WAIT_QUEUE_SEND] = "room in",
    [WAIT_NOTIFICATION] = "notification",
    [WAIT_EVENT_GROUP] = "event group",
    [WAIT_STREAM_BUFFER] = "buffer",
    [WAIT_WORK_QUEUE] = "work on",
    [WAIT_MEMORY] = "memory from",
    [WAIT_CONDITION] = "condition",
    [WAIT_TIMER] = "timer",
    [WAIT_POLL] = "polled events",
    [WAIT_JOIN] = "another task's end",
};

static void add_wait(struct table *table, const struct trc_names *names,
                     const struct kernel_task *task)
{
    const struct kernel_object *object = task->waits_for;
    if (!task->wait) {
        table_add(table, "%s", task->never_started ? "its start" : "");
        table_add(table, "%s", "");
        return;
    }
    const char *phrase = wait_phrases[task->wait];
    enum owner_kind owner = object ? object->owner_kind : OWNER_NONE;
    bool is_named = (owner == OWNER_LIVE || owner == OWNER_ENDED) && object->owner_name;
    table_add(table, "%s%s%s%s%s%s", phrase, *phrase && object ? " " : "",
              object    ? names_label(names, object->name)
              : *phrase ? ""
                        : "an unknown object",
              is_named               ? ", held by "
              : owner == OWNER_ENDED ? ", held by a task"
                                     : "",
              is_named ? names_label(names, object->owner_name) : "",
              owner == OWNER_ENDED ? " (ended)" : "");
    if (task->has_ticks_left)
        table_add(table, "%" PRIu64 " tick%s", task->ticks_left, plural(task->ticks_left));
    else
        table_add_styled(table, TRC_STYLE_QUIET, "%s", task->can_time_out ? "yes" : "none");
}

static void add_row(struct table *table, const struct task_listing *listing,
                    const struct task_row *row)
{
    const struct kernel_task *task = row->task;
    table_add_styled(table, TRC_STYLE_CONTEXT, "%s", names_label(listing->names, task->name));
    if (task->state == TASK_RUNNING && listing->kernel->scheduler.cores > 1)
        table_add(table, "running on %u", task->core);
    else
        table_add(table, "%s", task_state_text(task->state));
    if (task->priority == task->base_priority)
        table_add(table, "%" PRId64, task->priority);
    else
        table_add(table, "%" PRId64 " (own %" PRId64 ")", task->priority, task->base_priority);
    add_wait(table, listing->names, task);
    if (task->stack.overflow)
        table_add_styled(table, TRC_STYLE_PROBLEM, "overflowed");
    else if (task->stack.has_least_free)
        table_add(table, "%" PRIu64, task->stack.least_free);
    else
        table_add_styled(table, TRC_STYLE_QUIET, "%s",
                         task->state == TASK_DELETED ? "" : "unknown");
    const struct stack_frame *place = place_of(listing, row);
    if (place)
        add_place(table, listing->names, place);
    table_end_row(table);
}

static void write_heading(struct writer *out, const struct kernel_state *kernel)
{
    const struct kernel_scheduler *scheduler = &kernel->scheduler;
    write_format(out, "%s has %zu task%s", kernel->traits->name, kernel->tasks.count,
                 plural(kernel->tasks.count));
    if (!scheduler->started)
        write_string(out, ", and its scheduler has not started");
    else if (scheduler->has_ticks)
        write_format(out, " at tick %" PRIu64, scheduler->ticks);
    if (scheduler->started && scheduler->suspended)
        write_string(out, ", and its scheduler is suspended");
    write_char(out, '.');
    if (kernel->heap.has_free)
        write_format(out, " The heap has %" PRIu64 " bytes free", kernel->heap.free);
    if (kernel->heap.has_free && kernel->heap.has_least_free)
        write_format(out, ", and has had as few as %" PRIu64, kernel->heap.least_free);
    write_string(out, kernel->heap.has_free ? ".\n" : "\n");
}

static void write_call_stack(struct writer *out, const struct task_listing *listing,
                             const struct task_row *row)
{
    const struct name *name = names_get(listing->names, row->task->name);
    write_char(out, '\n');
    write_style(out, TRC_STYLE_CONTEXT);
    write_visible(out, name->text, name->length);
    write_style_end(out);
    write_string(out, row->backtrace.count ? "\n" : "\n  Its registers are not known.\n");
    struct table table = table_new(out->job, 2, NULL);
    for (size_t i = 0; i < row->backtrace.count; i++) {
        const struct stack_frame *frame = &row->backtrace.frames[i];
        table_add(&table, "#%zu", i);
        if (frame->is_inlined)
            table_add_styled(&table, TRC_STYLE_QUIET, "inlined");
        else
            table_add_styled(&table, TRC_STYLE_ADDRESS, "0x%08" PRIx64, frame->pc);
        add_place(&table, listing->names, frame);
        table_end_row(&table);
    }
    table_write(&table, out);
}

static void write_remarks(struct writer *out, const struct task_listing *listing)
{
    const struct kernel_state *kernel = listing->kernel;
    for (size_t i = 0; i < kernel->damage.count; i++) {
        const struct name *what = names_get(listing->names, kernel->damage.items[i].what);
        write_string(out, i ? "" : "\n");
        write_styled(out, TRC_STYLE_PROBLEM, "Corrupt: ");
        write_visible(out, what->text, what->length);
        write_format(out, " %s.\n", names_label(listing->names, kernel->damage.items[i].how));
    }
    bool is_painted = !kernel->tasks.count;
    for (size_t i = 0; i < kernel->tasks.count; i++)
        is_painted |= kernel->tasks.items[i]->stack.has_least_free;
    if (kernel->may_lack_tasks || !is_painted)
        write_char(out, '\n');
    write_style(out, TRC_STYLE_QUIET);
    if (kernel->may_lack_tasks)
        write_format(out, "%s, so some tasks may be missing.\n",
                     kernel->passing_damage.count ? "The kernel was changing its lists at the halt"
                                                  : "There is no whole list of them");
    if (!is_painted)
        write_format(out, "Free stack is known only if stacks are painted: build with %s.\n",
                     kernel->traits->how_to_paint_stacks);
    write_style_end(out);
}

void write_task_table(struct writer *out, const struct task_listing *listing)
{
    write_heading(out, listing->kernel);
    struct table table = table_new(out->job, 0, "lllllr");
    if (listing->rows.count) {
        write_char(out, '\n');
        table_add_headings(&table, "Task|State|Priority|Waits for|Timeout|Free stack|Where");
    }
    for (size_t i = 0; i < listing->rows.count; i++)
        add_row(&table, listing, &listing->rows.items[i]);
    table_write(&table, out);
    for (size_t i = 0; listing->with_backtraces && i < listing->rows.count; i++)
        write_call_stack(out, listing, &listing->rows.items[i]);
    write_remarks(out, listing);
}

static void write_place_json(struct json *json, const struct stack_frame *frame)
{
    json_name(json, "function", frame ? frame->function : TRC_NO_NAME);
    json_name(json, "file", frame ? frame->file : TRC_NO_NAME);
    json_if_known(json, "line", frame && frame->line, frame ? frame->line : 0);
}

static void write_task_json(struct writer *out, const struct task_listing *listing,
                            const struct task_row *row)
{
    const struct kernel_task *task = row->task;
    const struct kernel_object *object = task->waits_for;
    struct json json = json_begin(out, listing->names);
    json_name(&json, "name", task->name);
    json_unsigned(&json, "address", task->address);
    json_string(&json, "state", task_state_text(task->state));
    json_if_known(&json, "core", task->state == TASK_RUNNING, task->core);
    json_signed(&json, "priority", task->priority);
    json_signed(&json, "base_priority", task->base_priority);
    json_string(&json, "wait", wait_kind_text(task->wait));
    json_name(&json, "waits_for", object ? object->name : TRC_NO_NAME);
    json_name(&json, "held_by", object ? object->owner_name : TRC_NO_NAME);
    if (task->wait)
        json_bool(&json, "timeout", task->can_time_out);
    else
        json_null(&json, "timeout");
    json_if_known(&json, "ticks_left", task->has_ticks_left, task->ticks_left);
    json_if_known(&json, "least_free_stack", task->stack.has_least_free, task->stack.least_free);
    json_bool(&json, "stack_overflow", task->stack.overflow);
    write_place_json(&json, place_of(listing, row));
    if (listing->with_backtraces) {
        json_open_array(&json, "backtrace");
        for (size_t i = 0; i < row->backtrace.count; i++) {
            json_open_object(&json, NULL);
            json_unsigned(&json, "pc", row->backtrace.frames[i].pc);
            write_place_json(&json, &row->backtrace.frames[i]);
            json_close_object(&json);
        }
        json_close_array(&json);
    }
    json_end(&json);
}

void write_tasks_json(struct writer *out, const struct task_listing *listing)
{
    for (size_t i = 0; i < listing->rows.count; i++)
        write_task_json(out, listing, &listing->rows.items[i]);
}
