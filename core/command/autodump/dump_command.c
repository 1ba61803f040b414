/* One stop of `trc autodump`, for GDB and OpenOCD: saves the target, and shows what is new. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/files.h"
#include "base/system.h"
#include "command/autodump/folder.h"
#include "command/halt/core_dump.h"
#include "command/halt/halt.h"
#include "command/last_events.h"
#include "command/source/source.h"
#include "decode/join/joiner.h"
#include "kernel/call_stacks.h"
#include "kernel/kernel.h"
#include "kernel/looks.h"
#include "output/problem_lines.h"

static const struct option dump_options[] = {
    {"start", OPTION_FLAG, NULL, "Only make the folder, and print the options for each stop"},
    {"session", OPTION_NUMBER, "N", "What --start printed: who is writing"},
    {"first", OPTION_NUMBER, "N", "Likewise: where its dumps begin"},
    {"reason", OPTION_TEXT, "TEXT", "Why the target stopped"},
    {"pc", OPTION_NUMBER, "ADDRESS", "Where it stopped"},
    {"keep", OPTION_NUMBER, "N", "Keep only the newest N dumps of this session"},
    {"core", OPTION_FLAG, NULL, "Save a core file at every stop"},
    {"quiet", OPTION_FLAG, NULL, "Show nothing"},
    {0},
};

static struct target_stop stop_of(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *reason = arguments_text(arguments, "reason");
    struct trace *trace = invocation->trace;
    struct target_stop stop = {.reason = reason ? reason : "halt",
                               .has_pc = arguments_have(arguments, "pc"),
                               .pc = arguments_number(arguments, "pc", 0)};
    struct code_place place = target_locate(stop.has_pc ? trace->target : NULL, stop.pc);
    stop.function = names_label(&trace->names, place.function);
    stop.file = names_label(&trace->names, place.file);
    stop.line = place.line;
    return stop;
}

struct dump_heading {
    struct last_events_heading heading;
    const char *path;
    const struct target_stop *stop;
};

static void write_stop(struct writer *out, const char *lead, const char *path,
                       const struct target_stop *stop)
{
    write_string(out, lead);
    write_styled(out, TRC_STYLE_FILE, path_base_name(path));
    write_string(out, " (");
    write_visible(out, stop->reason, strlen(stop->reason));
    if (*stop->function) {
        write_string(out, " in ");
        write_visible(out, stop->function, strlen(stop->function));
    }
    write_char(out, ')');
}

static void write_heading(struct last_events_heading *heading, struct invocation *invocation)
{
    const struct dump_heading *dump = CONTAINER_OF(heading, struct dump_heading, heading);
    struct writer *out = &invocation->out;
    uint64_t count = invocation->trace->event_count;
    write_stop(out, "Dump ", dump->path, dump->stop);
    if (count)
        write_format(out, ": %" PRIu64 " new event%s", count, plural(count));
    else
        write_string(out, ": no new events");
    if (invocation->trace->info.maybe_earlier_run) {
        write_string(out, "; ");
        write_styled(out, TRC_STYLE_NOTICE, "possibly from an earlier run");
    }
    write_char(out, '\n');
}

/* The folder's newest dump is the snapshot, and the one before it is where the last stop ended. */
static void show_new_events(struct invocation *invocation, struct dump_folder *folder,
                            const struct snapshot *snapshot, const struct target_stop *stop)
{
    struct job *job = &invocation->job;
    struct trace *trace = invocation->trace;
    char *path = dump_folder_path(folder, folder->newest, DUMP_RECORDER);
    char *earlier_path =
        folder->previous ? dump_folder_path(folder, folder->previous, DUMP_RECORDER) : NULL;
    struct recorder_image earlier = {0};
    bool has_earlier = earlier_path && system_path_kind(earlier_path) == PATH_FILE &&
                       source_load_recorder(trace, earlier_path, &earlier) &&
                       recorder_image_is_whole(&earlier);

    struct dump_heading heading = {{write_heading}, path, stop};
    trace->sink = job_ok(job) ? last_events_view(invocation, &heading.heading) : NULL;
    if (job_ok(job)) {
        recorder_image_decode_since(has_earlier ? &earlier : NULL, &snapshot->image, trace);
        snapshot_describe(snapshot, trace);
        invocation_finish_sink(invocation);
    }
    free(earlier.bytes.items);
    free(earlier_path);
    free(path);
}

/* A problem may lie in older events or in the kernel's state, so this is a trace of its own. */
static void show_problems(struct invocation *invocation, const struct snapshot *snapshot)
{
    struct job *job = &invocation->job;
    struct trace *new_events = invocation->trace;
    struct trace *whole = trace_new(job);
    if (!whole)
        return;
    invocation->trace = whole;
    whole->options = new_events->options;
    whole->warned_of_recorder = true;
    trace_set_frequency(whole, 0);
    whole->target = target_open(job, &whole->names, arguments_text(&invocation->arguments, "elf"));
    whole->sink = problem_lines_open(whole, &invocation->out, sink_ignoring_events(job), false);
    if (job_ok(job) && target_attach_host(whole->target) && halt_take_look(invocation, 0)) {
        if (snapshot) {
            recorder_image_decode(&snapshot->image, whole);
            snapshot_describe(snapshot, whole);
        }
        invocation_finish_sink(invocation);
    }
    if (whole->sink)
        whole->sink->destroy(whole->sink);
    looks_free(whole->looks);
    trace_free(whole);
    invocation->trace = new_events;
}

/* By the registers alone, since unwinding at every stop would cost too much. */
static bool has_failed(struct target *target, const struct register_set *registers)
{
    const struct kernel *kernel = kernel_detect(target);
    const struct kernel_functions functions = kernel_functions_of(kernel ? kernel->traits : NULL);
    unsigned exception = registers->status & XPSR_EXCEPTION;
    trc_name function = target_locate(target, registers->pc).function;
    return (exception >= FIRST_FAULT && exception <= LAST_FAULT) ||
           failure_hook_named(&functions, names_label(target->names, function));
}

static bool wants_core(struct invocation *invocation, bool lacks_recorder)
{
    struct target *target = invocation->trace->target;
    struct register_set registers;
    return arguments_have(&invocation->arguments, "core") ||
           (target_has_symbols(target) && processor_read_registers(target, &registers) &&
            (lacks_recorder || has_failed(target, &registers)));
}

static void show_core(struct invocation *invocation, struct dump_folder *folder,
                      const struct target_stop *stop)
{
    char *path = dump_folder_path(folder, folder->newest, DUMP_CORE);
    if (path)
        write_stop(&invocation->out, "Core file ", path, stop);
    write_char(&invocation->out, '\n');
    free(path);
}

static void take_dump(struct invocation *invocation, struct dump_folder *folder)
{
    struct job *job = &invocation->job;
    struct absence absence = {0};
    struct core_image core = {0};
    if (!target_attach_host(invocation->trace->target))
        return;
    const struct snapshot *snapshot = history_take_snapshot(invocation, &absence);
    if (job_ok(job) && wants_core(invocation, !snapshot && absence.status == TRC_NOT_FOUND))
        core_dump_read(invocation, &core);
    else if (!snapshot)
        job_fail(job, absence.status, "%s", absence.reason);

    struct target_stop stop = stop_of(invocation);
    const struct bytes files[] = {snapshot ? snapshot->image.bytes : (struct bytes){0}, core.file};
    bool is_shown = job_ok(job) && dump_folder_add(folder, files, &stop) &&
                    !arguments_have(&invocation->arguments, "quiet");
    if (is_shown && core.file.count)
        show_core(invocation, folder, &stop);
    if (is_shown && snapshot)
        show_new_events(invocation, folder, snapshot, &stop);
    if (is_shown && job_ok(job))
        show_problems(invocation, snapshot);
    if (job_ok(job))
        dump_folder_prune(folder, arguments_number(&invocation->arguments, "keep", 0));
    free(core.file.items);
}

static void run(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    const struct arguments *arguments = &invocation->arguments;
    bool is_start = arguments_have(arguments, "start");
    if (!arguments_number(arguments, "keep", 1))
        job_fail(job, TRC_BAD_USAGE, "--keep takes 1 or more; leave it out to keep every dump");
    else if (arguments->operands.count != 1 || !*arguments->operands.items[0])
        job_fail(job, TRC_BAD_USAGE, "name one folder for the dumps");
    else if (!is_start &&
             !((uint32_t)arguments_number(arguments, "session", 0) && job->host->read_memory))
        job_fail(job, TRC_BAD_USAGE, "this is a step of `trc autodump`, in GDB or OpenOCD");
    if (!job_ok(job))
        return;

    /* The start warns of options that no step will use, and the steps need not do so again. */
    arguments_use(&invocation->arguments, is_start ? "core,format,range,read,reread" : "*");
    if (!arguments_have(arguments, "quiet"))
        arguments_use(&invocation->arguments, "kind,context,object,grep,last");
    struct dump_folder folder = {.job = job,
                                 .path = arguments->operands.items[0],
                                 .session = (uint32_t)arguments_number(arguments, "session", 0),
                                 .first = arguments_number(arguments, "first", 1)};
    if (!is_start)
        take_dump(invocation, &folder);
    else if (dump_folder_start_session(&folder))
        write_format(&invocation->out, "--session %" PRIu32 " --first %" PRIu64 "\n",
                     folder.session, folder.first);
}

const struct command dump_command = {
    .name = "dump",
    .operands = "FOLDER",
    .summary = "Add the target's recorder to a folder of dumps, and show the new events",
    .place = COMMAND_INTERNAL,
    .options = {dump_options, filter_options, source_options},
    .run = run,
};
