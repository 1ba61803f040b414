/* What `trc fault` and `trc catch fault` show, given the registers that only a debugger can read.
 */
#include <stdlib.h>

#include "base/escape.h"
#include "command/fault/description.h"
#include "command/fault/handlers.h"
#include "command/target/target.h"
#include "output/info_report.h"
#include "output/listing.h"

enum { TASK_NAME_ROOM = 33, DEFAULT_LAST = 20, SRAM_START = 0x20000000, SRAM_END = 0x40000000 };

static const struct option fault_options[] = {
    {"handlers", OPTION_FLAG, NULL, "Only list the addresses of the fault handlers"},
    {"halted", OPTION_FLAG, NULL, "With --handlers: the target can be asked too"},
    {"exception", OPTION_NUMBER, "N", "The exception that is being handled"},
    {"exc-return", OPTION_NUMBER, "VALUE", "LR as its handler was entered"},
    {"msp", OPTION_NUMBER, "ADDRESS", "MSP, likewise"},
    {"psp", OPTION_NUMBER, "ADDRESS", "PSP, likewise"},
    {"hook", OPTION_TEXT, "FAILURE", "Instead: the failure whose hook the kernel has called"},
    {"caller", OPTION_NUMBER, "ADDRESS", "Where that hook returns to"},
    {"culprit", OPTION_NUMBER, "ADDRESS", "The name of the task that it was called for"},
    {"task", OPTION_NUMBER, "ADDRESS", "The name of the task that the kernel has running"},
    {0},
};

/* Notes the task that ran last, on the way to the listing. */
struct task_watch {
    struct sink sink;
    struct sink *next;
    trc_name task;
};

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct task_watch *watch = CONTAINER_OF(sink, struct task_watch, sink);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == TRC_TASK_SWITCH)
            watch->task = events[i].object;
    }
    watch->next->consume(watch->next, events, count);
}

/* The text at the address that an option gives, or null. */
static const char *read_name(struct invocation *invocation, const char *option,
                             char name[TASK_NAME_ROOM])
{
    uint64_t address = arguments_number(&invocation->arguments, option, 0);
    size_t length = 0;
    /* A task may be on a heap, which is in no section. A low address is a field of a null task. */
    if (address >= SRAM_START && address < SRAM_END)
        length = read_target_bytes(&invocation->job, address, name, TASK_NAME_ROOM - 1)
                     ? TASK_NAME_ROOM - 1
                     : 0;
    else if (address >= KIB)
        length = program_read(invocation->trace->program, address, name, TASK_NAME_ROOM - 1);
    name[length] = '\0';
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

static bool target_is_big_endian(struct job *job)
{
    int pointer_size = 0;
    int big_endian = 0;
    int status = TRC_CANCELLED;
    if (!job->host->describe_target)
        return false;
    job->host->describe_target(job->host->user, &pointer_size, &big_endian, &status);
    return job_host_answered(job, status) && big_endian;
}

static void write_failure(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    const struct arguments *arguments = &invocation->arguments;
    const char *hook = arguments_text(arguments, "hook");
    const struct handler_entry entry = {
        .exception = (unsigned)arguments_number(arguments, "exception", 0),
        .has_exc_return = arguments_have(arguments, "exc-return"),
        .has_msp = arguments_have(arguments, "msp"),
        .has_psp = arguments_have(arguments, "psp"),
        .exc_return = (uint32_t)arguments_number(arguments, "exc-return", 0),
        .msp = (uint32_t)arguments_number(arguments, "msp", 0),
        .psp = (uint32_t)arguments_number(arguments, "psp", 0),
    };
    struct table table = {.job = job, .indent = 2};
    char name[TASK_NAME_ROOM];
    if (hook) {
        describe_hook(invocation->trace, &invocation->out, &table, hook,
                      read_name(invocation, "culprit", name),
                      arguments_number(arguments, "caller", 0));
    } else if (entry.exception) {
        struct fault fault = fault_read(job, &entry, target_is_big_endian(job));
        describe_fault(invocation->trace, &invocation->out, &table, entry.exception, &fault);
    } else {
        job_fail(job, TRC_BAD_USAGE,
                 "the target is in no fault handler; `trc catch fault` stops it in one");
    }
    table_write(&table, &invocation->out);
}

static void write_history(struct invocation *invocation)
{
    struct trace *trace = invocation->trace;
    struct writer *out = &invocation->out;
    char name[TASK_NAME_ROOM];
    const char *task = read_name(invocation, "task", name);
    if (task)
        write_running(out, task);
    /* The fault is shown even if there turns out to be no recorder. */
    writer_flush(out);
    if (!job_ok(&invocation->job) || !target_take_snapshot(invocation))
        return;

    struct filter_options filter = filter_options_from(&invocation->job, &invocation->arguments);
    filter.last = filter.has_last ? filter.last : DEFAULT_LAST;
    filter.has_last = true;
    struct text_listing_options style = {.from_end = true};
    struct task_watch watch = {
        .sink = {.consume = consume},
        .next = filter_open(trace, &filter, text_listing_open(trace, out, style))};
    if (!watch.next)
        return;
    trace->sink = &watch.sink;
    target_decode(invocation);
    trace_deliver(trace);
    trace->sink = watch.next;
    if (!task && watch.task && trace->info.cores <= 1 && !trace->info.stopped_when_full &&
        !trace->info.maybe_earlier_run)
        write_running(out, names_label(&trace->names, watch.task));
    write_char(out, '\n');
    info_write_summary(out, trace);
    write_char(out, '\n');
    invocation_finish_sink(invocation);
}

static void run(struct invocation *invocation)
{
    if (!invocation->job.host->read_memory) {
        job_fail(&invocation->job, TRC_BAD_USAGE, "this is a step of `trc fault`, in GDB");
    } else if (arguments_have(&invocation->arguments, "handlers")) {
        write_fault_handlers(invocation->trace, &invocation->out,
                             arguments_have(&invocation->arguments, "halted"));
    } else {
        write_failure(invocation);
        write_history(invocation);
    }
}

const struct command fault_report_command = {
    .name = "fault-report",
    .summary = "Explain a fault of the halted target, and show the events that led to it",
    .place = COMMAND_INTERNAL,
    .options = {fault_options, filter_options, source_options},
    .run = run,
};
