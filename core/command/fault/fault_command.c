/* trc fault */
#include "base/escape.h"
#include "command/fault/description.h"
#include "command/fault/hooks.h"
#include "command/halt/halt.h"
#include "command/last_events.h"
#include "output/info_report.h"

enum { TASK_NAME_ROOM = 33 };

const struct failure_hook failure_hooks[] = {
    {"vApplicationStackOverflowHook", "FreeRTOS: stack overflow", true},
    {"vApplicationMallocFailedHook", "FreeRTOS: malloc failed"},
    {0},
};

static const struct option fault_options[] = {
    {"task", OPTION_NUMBER, "ADDRESS", "The name of the task that the kernel has running"},
    {0},
};

struct fault_heading {
    struct last_events_heading heading;
    bool has_named_task;
};

/* The text at an address, or null. A low address is that of a field of a null task. */
static const char *read_name(struct target *target, uint64_t address, char name[TASK_NAME_ROOM])
{
    bool is_read = address >= KIB && !target_is_peripheral(target, address) &&
                   target_read(target, address, name, TASK_NAME_ROOM - 1);
    name[is_read ? TASK_NAME_ROOM - 1 : 0] = '\0';
    return name[0] ? name : NULL;
}

static void write_running(struct writer *out, const char *task)
{
    write_string(out, "Running task: ");
    write_style(out, TRC_STYLE_CONTEXT);
    write_visible(out, task, strlen(task));
    write_style_end(out);
    write_char(out, '\n');
}

static bool describe_if_in_hook(struct invocation *invocation, struct table *table)
{
    struct trace *trace = invocation->trace;
    uint64_t pc, culprit = 0, caller;
    if (!target_register(trace->target, "pc", &pc))
        return false;
    struct code_place place = target_locate(trace->target, pc);
    const struct failure_hook *hook = failure_hooks;
    while (hook->function &&
           strcmp(hook->function, names_label(&trace->names, place.function)) != 0)
        hook++;
    if (!hook->function)
        return false;
    /* Only at the hook's first instruction is its second parameter sure to be in its register. */
    if (hook->is_given_task_name && pc == place.start)
        target_register(trace->target, "r1", &culprit);
    target_register(trace->target, "caller_pc", &caller);
    char name[TASK_NAME_ROOM];
    describe_hook(trace, &invocation->out, table, hook->failure,
                  read_name(trace->target, culprit, name), caller);
    return true;
}

static void describe_exception(struct invocation *invocation, struct table *table)
{
    struct handler_entry entry;
    if (!handler_entry_read(invocation->trace->target, &entry)) {
        job_fail(&invocation->job, TRC_BAD_INPUT, "%s is not a Cortex-M, or does not show xPSR",
                 invocation->trace->target->name);
    } else if (!entry.exception) {
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "%s is in no fault handler; `trc catch fault` stops it in one",
                 invocation->trace->target->name);
    } else {
        struct fault fault = fault_read(invocation->trace->target, &entry);
        describe_fault(invocation->trace, &invocation->out, table, entry.exception, &fault);
    }
}

static void write_heading(struct last_events_heading *heading, struct invocation *invocation)
{
    const struct trace *trace = invocation->trace;
    if (!CONTAINER_OF(heading, struct fault_heading, heading)->has_named_task &&
        heading->last_task && trace->info.cores <= 1 && !trace->info.stopped_when_full &&
        !trace->info.maybe_earlier_run)
        write_running(&invocation->out, names_label(&trace->names, heading->last_task));
    write_char(&invocation->out, '\n');
    info_write_summary(&invocation->out, trace);
}

static void run(struct invocation *invocation)
{
    struct table table = table_new(&invocation->job, 2, NULL);
    if (!halt_attach(invocation))
        return;
    if (!describe_if_in_hook(invocation, &table))
        describe_exception(invocation, &table);
    table_write(&table, &invocation->out);

    char name[TASK_NAME_ROOM];
    const char *task = read_name(invocation->trace->target,
                                 arguments_number(&invocation->arguments, "task", 0), name);
    if (task)
        write_running(&invocation->out, task);
    /* The fault is shown even if the recorder cannot be read. */
    writer_flush(&invocation->out);

    struct fault_heading heading = {{write_heading}, task};
    struct absence absence = {0};
    if (!job_ok(&invocation->job) || !last_events_open(invocation, &heading.heading))
        return;
    if (halt_decode_recorder(invocation, &absence))
        invocation_finish_sink(invocation);
    else if (job_ok(&invocation->job))
        job_note(&invocation->job, "no events are shown: %s", absence.reason);
}

const struct command fault_command = {
    .name = "fault",
    .operands = "[CORE]",
    .summary = "Explain the fault that the target is handling",
    .help = "Shows the fault registers, the faulting function and line, the running task and the\n"
            "last events, of the halted target or of a core file.\n",
    .options = {fault_options, filter_options, source_options},
    .run = run,
};
