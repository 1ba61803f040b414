/* trc fault */
#include "base/escape.h"
#include "command/halt/halt.h"
#include "command/last_events.h"
#include "kernel/kernel.h"
#include "output/failure_details.h"
#include "output/info_report.h"

struct fault_heading {
    struct last_events_heading heading;
    bool has_named_task;
};

static void write_running(struct writer *out, const char *task)
{
    write_string(out, "Running task: ");
    write_style(out, TRC_STYLE_CONTEXT);
    write_visible(out, task, strlen(task));
    write_style_end(out);
    write_char(out, '\n');
}

static void write_failure(struct invocation *invocation, const struct kernel_state *kernel)
{
    struct trace *trace = invocation->trace;
    struct processor_state processor;
    if (!kernel_read_processor(trace->target, kernel, &processor))
        return;
    if (!processor.is_known) {
        job_fail(&invocation->job, TRC_BAD_INPUT, "%s is not a Cortex-M, or does not show xPSR",
                 trace->target->name);
    } else if (!processor.failure.kind && !processor.exception) {
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "%s is in no fault handler; `trc catch fault` stops it in one",
                 trace->target->name);
    } else {
        struct table table = table_new(&invocation->job, 2, NULL);
        write_style(&invocation->out, TRC_STYLE_PROBLEM);
        failure_write_headline(&trace->names, &invocation->out, &processor, kernel);
        write_style_end(&invocation->out);
        write_char(&invocation->out, '\n');
        failure_add_details(trace, &table, &processor);
        table_write(&table, &invocation->out);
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
    struct trace *trace = invocation->trace;
    struct kernel_state kernel = {0};
    if (halt_attach(invocation) && kernel_read(trace->target, &kernel))
        write_failure(invocation, &kernel);
    const struct kernel_task *running = kernel_running_task(&kernel, 0);
    trc_name task = running ? running->name : TRC_NO_NAME;
    kernel_state_free(&kernel);
    if (task)
        write_running(&invocation->out, names_label(&trace->names, task));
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
    .summary = "Explain the fault or failed assertion that has stopped the firmware",
    .help = "Shows the fault registers, the faulting function and line, the running task and the\n"
            "last events, of the halted target or of a core file.\n",
    .options = {filter_options, source_options},
    .run = run,
};
