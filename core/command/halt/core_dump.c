/*
 * The ELF file's sections are not all of the RAM in use: the main stack and the C library's heap
 * lie above them, and a kernel's heap may be anywhere.
 */
#include "command/halt/core_dump.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decode/memory/finder.h"
#include "kernel/call_stacks.h"
#include "kernel/kernel.h"
#include "target/provider.h"

#define LARGEST_HEAP_GAP (2 * MIB)
#define LARGEST_STACK (1 * MIB)
#define LONE_STACK (2 * KIB)

/* Stands between the target and its machine, and notes what is read. */
struct read_log {
    struct machine_provider provider;
    struct machine_provider *machine;
    struct job *job;
    ARRAY_OF(struct memory_range) ranges;
};

static void note_range(struct read_log *log, struct memory_range range)
{
    struct memory_range *kept = range.length ? ARRAY_PUSH(log->job, &log->ranges) : NULL;
    if (kept)
        *kept = range;
}

static bool read_and_note(struct machine_provider *provider, uint64_t address, void *bytes,
                          size_t length)
{
    struct read_log *log = CONTAINER_OF(provider, struct read_log, provider);
    bool is_read = log->machine->read(log->machine, address, bytes, length);
    if (is_read)
        note_range(log, (struct memory_range){address, length});
    return is_read;
}

static bool pass_register(struct machine_provider *provider, const char *name, uint64_t *value)
{
    struct machine_provider *machine = CONTAINER_OF(provider, struct read_log, provider)->machine;
    return machine->read_register(machine, name, value);
}

/* Whatever the kernel's reader and the recorder's finder read now, they will want of the file. */
static void note_kernel_and_recorder(struct trace *trace, struct read_log *log)
{
    struct target *target = trace->target;
    struct kernel_state kernel = {0};
    struct snapshot snapshot;
    struct absence absence = {0};
    target->machine = &log->provider;
    kernel_read(target, &kernel);
    if (find_recorder(trace, &(struct finder_hints){0}, &snapshot, &absence))
        free(snapshot.image.bytes.items);
    target->machine = log->machine;
    for (size_t i = 0; i < kernel.tasks.count; i++) {
        const struct kernel_task *task = kernel.tasks.items[i];
        struct memory_range stack = kernel_stack_of(&kernel, task);
        if (stack.length <= LARGEST_STACK)
            note_range(log, stack);
        if (task->registers.known && !memory_range_holds(stack, task->registers.sp))
            note_range(log, (struct memory_range){task->registers.sp, LONE_STACK});
    }
    kernel_state_free(&kernel);
}

static void note_stacks_and_heap(struct target *target, struct read_log *log)
{
    static const char *const pointers[] = {"sp", "msp", "psp", "msp_ns", "psp_ns"};
    struct vector_table table;
    vector_table_find(target, &table);
    uint64_t top = table.count ? table.vectors[0] : 0, highest_end = 0;
    for (size_t i = 0; i < target->writable.count; i++) {
        struct memory_range range = target->writable.items[i];
        if (range.address < top)
            highest_end = range.address + range.length;
    }
    if (highest_end && highest_end < top && top - highest_end <= LARGEST_HEAP_GAP)
        note_range(log, (struct memory_range){highest_end, top - highest_end});
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        uint64_t sp;
        if (target_register(target, pointers[i], &sp) && sp && sp != top)
            note_range(log, (struct memory_range){sp, top - sp <= 32 * LONE_STACK ? top - sp
                                                                                  : LONE_STACK});
    }
}

static bool is_in_flash(struct target *target, struct memory_range range)
{
    struct trc_section section;
    for (size_t i = 0; target_section(target, i, &section); i++) {
        if (!section.writable && section.address < range.address + range.length &&
            range.address < section.address + section.length)
            return !target_is_writable(target, range.address);
    }
    return false;
}

bool core_dump_read(struct invocation *invocation, struct core_image *image)
{
    struct job *job = &invocation->job;
    struct target *target = invocation->trace->target;
    *image = (struct core_image){0};
    if (!target_attach_host(target))
        return false;
    struct read_log log = {{read_and_note, pass_register}, target->machine, job};
    note_kernel_and_recorder(invocation->trace, &log);
    note_stacks_and_heap(target, &log);
    size_t count = 0;
    const char *const *given = arguments_all(job, &invocation->arguments, "range", &count);
    struct memory_range range;
    for (size_t i = 0; i < count && memory_range_parse(job, given[i], &range); i++)
        target_add_writable(target, range);
    for (size_t i = 0; i < log.ranges.count; i++) {
        range = log.ranges.items[i];
        if (!is_in_flash(target, range) && !target_is_peripheral(target, range.address))
            target_add_writable(target, range);
    }
    free(log.ranges.items);
    if (job_ok(job) && core_image_read(target, image) && image->unread_size)
        job_warn(job,
                 "%" PRIu64 " bytes of the firmware's variables cannot be read, and are left out",
                 image->unread_size);
    return job_ok(job);
}
