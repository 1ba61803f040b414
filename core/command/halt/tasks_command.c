/* `trc tasks`: every task of the kernel at a halt, what it waits for, and where it is. */
#include <stdlib.h>

#include "base/system.h"
#include "command/halt/halt.h"
#include "kernel/kernel.h"
#include "output/task_table.h"

static const struct option tasks_options[] = {
    {"backtrace", OPTION_FLAG, NULL, "Show each task's call stack"},
    {0},
};

/* The first operand is a file, unless the host has a target and there is no such file. */
static bool attach(struct invocation *invocation, struct patterns *names)
{
    struct arguments *arguments = &invocation->arguments;
    size_t count = arguments->operands.count;
    size_t files = count && (!invocation->job.host->read_memory ||
                             system_path_kind(arguments->operands.items[0]) == PATH_FILE);
    *names = (struct patterns){count ? arguments->operands.items + files : NULL, count - files};
    arguments->operands.count = files;
    return halt_attach(invocation);
}

static bool read_kernel(struct target *target, struct kernel_state *kernel)
{
    struct job *job = target->job;
    if (!target_has_symbols(target))
        return job_fail(job, TRC_BAD_USAGE,
                        "tasks are found by the firmware's symbols; add --elf FILE");
    if (!kernel_read(target, kernel))
        return false;
    if (!kernel->traits)
        return job_fail(job, TRC_NOT_FOUND,
                        "the firmware's symbols show no FreeRTOS, ThreadX or Zephyr; if it has "
                        "one, load the ELF file that the linker wrote, not a stripped one");
    return !kernel->unreadable || job_fail(job, TRC_BAD_INPUT, "%s", kernel->unreadable);
}

/* Reading a recorder takes time, so it is done only for a name that would be shown. */
static void take_recorders_names(struct invocation *invocation, struct kernel_state *kernel)
{
    struct trace *trace = invocation->trace;
    bool lacks_names = false;
    for (size_t i = 0; i < kernel->tasks.count; i++) {
        const struct kernel_task *task = kernel->tasks.items[i];
        lacks_names |= task->name_origin != NAMED_BY_KERNEL ||
                       (task->waits_for && task->waits_for->name_origin != NAMED_BY_KERNEL);
    }
    trace->sink = lacks_names ? sink_ignoring_events(trace->job) : NULL;
    if (!trace->sink)
        return;
    trace->needs = NEEDS_OF_SUMMARY;
    struct absence absence = {0};
    halt_decode_recorder(invocation, &absence);
    kernel_take_names(kernel, trace);
}

static void list_tasks(struct target *target, const struct patterns *names,
                       struct task_listing *listing)
{
    struct processor_state processor;
    kernel_read_processor(target, listing->kernel, &processor);
    task_listing_fill(listing, target, &processor, names);
    if (names->count && !listing->rows.count)
        job_fail(target->job, TRC_NOT_FOUND,
                 "no task is called %s; leave the name out to list them", names->items[0]);
}

static void run_tasks(struct invocation *invocation)
{
    struct target *target = invocation->trace->target;
    struct kernel_state kernel = {0};
    struct patterns names;
    struct task_listing listing = {.names = target->names,
                                   .kernel = &kernel,
                                   .with_backtraces =
                                       arguments_have(&invocation->arguments, "backtrace")};
    if (attach(invocation, &names) && read_kernel(target, &kernel)) {
        take_recorders_names(invocation, &kernel);
        list_tasks(target, &names, &listing);
    }
    if (job_ok(target->job) && arguments_have(&invocation->arguments, "json")) {
        write_tasks_json(&invocation->out, &listing);
        for (size_t i = 0; i < kernel.damage.count; i++)
            job_warn(target->job, "%s %s", names_label(target->names, kernel.damage.items[i].what),
                     names_label(target->names, kernel.damage.items[i].how));
    } else if (job_ok(target->job)) {
        write_task_table(&invocation->out, &listing);
    }
    free(listing.rows.items);
    kernel_state_free(&kernel);
}

const struct command tasks_command = {
    .name = "tasks",
    .operands = "[CORE] [NAME...]",
    .summary = "List the kernel's tasks: what each waits for, and where it is in your code",
    .help = "Reads FreeRTOS, ThreadX or Zephyr from a halted target, or from a core file with\n"
            "--elf. It needs no recorder, only the kernel's debug info. Free stack is the least\n"
            "that a task has ever had, in bytes. A NAME may have wildcards.\n",
    .options = {tasks_options, json_option, source_options},
    .run = run_tasks,
};
