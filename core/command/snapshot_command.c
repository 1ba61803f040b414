/* trc snapshot: what the recorder holds, at a glance. */
#include <stdlib.h>

#include "base/escape.h"
#include "base/saved_file.h"
#include "command/halt/halt.h"
#include "command/last_events.h"
#include "command/source/source.h"
#include "kernel/kernel.h"
#include "kernel/looks.h"
#include "output/info_report.h"
#include "output/task_table.h"

struct snapshot_view {
    struct last_events_heading heading;
    struct invocation *invocation;
    const char *saved_as;
    size_t saved_size;
    struct absence absence; /* its status is set when the target has no recorder */
};

static const struct option snapshot_options[] = {
    {"from", OPTION_PATH, "DUMP", "Show this dump or image of RAM, not the target"},
    {0},
};

static void write_state(struct invocation *invocation, const struct absence *absence)
{
    struct writer *out = &invocation->out;
    struct trace *trace = invocation->trace;
    const struct look *look = looks_newest(trace->looks);
    if (look_has_kernel(look)) {
        struct task_listing listing = {.names = &trace->names, .kernel = &look->kernel};
        task_listing_fill(&listing, trace->target, &look->processor, &(struct patterns){0});
        write_task_table(out, &listing);
        free(listing.rows.items);
        write_char(out, '\n');
    }
    if (absence->status != TRC_NOT_FOUND)
        return;
    write_format(out, "There is no history: %s.\n", absence->reason);
    write_string(out, "To get one, build in TraceRecorder, SystemView, TraceX or Zephyr's tracing; "
                      "the manual's page on recorders says how.\n");
}

static void write_heading(struct last_events_heading *heading, struct invocation *invocation)
{
    const struct snapshot_view *view = CONTAINER_OF(heading, struct snapshot_view, heading);
    struct writer *out = &invocation->out;
    if (view->absence.status)
        write_state(invocation, &view->absence);
    else
        info_write_summary(out, invocation->trace);
    if (view->saved_as) {
        write_format(out, "Saved %zu bytes to ", view->saved_size);
        write_style(out, TRC_STYLE_FILE);
        write_visible(out, view->saved_as, strlen(view->saved_as));
        write_style_end(out);
        write_char(out, '\n');
    }
}

/* This comes before any output, so that leaving a pager does not lose the file. */
static bool save(struct snapshot_view *view, const struct recorder_image *image)
{
    struct invocation *invocation = view->invocation;
    if (!invocation->arguments.operands.count)
        return true;
    view->saved_as = invocation->arguments.operands.items[0];
    view->saved_size = image->bytes.count;
    return save_bytes(&invocation->job, view->saved_as,
                      arguments_have(&invocation->arguments, "force"), image->bytes.items,
                      image->bytes.count);
}

static void read_dump(struct snapshot_view *view, const char *path)
{
    struct invocation *invocation = view->invocation;
    struct snapshot snapshot = {0};
    struct recorder_image *image = &snapshot.image;
    if (!source_load_recorder(invocation->trace, path, image)) {
        job_fail(&invocation->job, TRC_NOT_FOUND,
                 "no recorder in %s: it is not yet initialised, or lies elsewhere, or the firmware "
                 "streams its trace",
                 path);
    } else if (save(view, image)) {
        recorder_image_decode(image, invocation->trace);
        snapshot.address = arguments_number(&invocation->arguments, "address", 0) + image->offset -
                           image->marker_at;
        if (arguments_have(&invocation->arguments, "address"))
            snapshot_describe(&snapshot, invocation->trace);
    }
    free(image->bytes.items);
}

/* The processor alone is nothing to show, unless it has failed. */
static void do_without_recorder(struct snapshot_view *view)
{
    const struct look *look = looks_newest(view->invocation->trace->looks);
    if (look_has_kernel(look) || (look && look->processor.failure.kind))
        halt_do_without_recorder(view->invocation, &view->absence);
    else
        job_fail(&view->invocation->job, view->absence.status, "%s", view->absence.reason);
}

static void read_target(struct snapshot_view *view)
{
    struct invocation *invocation = view->invocation;
    struct target *target = invocation->trace->target;
    if (!target_attach_host(target))
        return;
    /* A look costs round trips, and only what is wrong with it would be shown. */
    bool needs_look = kernel_detect(target) || processor_may_be_in_trouble(target);
    if (needs_look && !halt_take_look(invocation, 0))
        return;
    const struct snapshot *snapshot = history_take_snapshot(invocation, &view->absence);
    if (snapshot && save(view, &snapshot->image))
        history_decode(invocation);
    else if (!snapshot && invocation->arguments.operands.count)
        job_fail(&invocation->job, view->absence.status,
                 "%s; `trc core FILE` saves the whole state instead", view->absence.reason);
    else if (!snapshot)
        do_without_recorder(view);
}

static void read_core(struct snapshot_view *view)
{
    struct invocation *invocation = view->invocation;
    if (halt_attach(invocation) && halt_take_look(invocation, 0) &&
        !halt_decode_recorder(invocation, &view->absence))
        do_without_recorder(view);
}

static void run(struct invocation *invocation)
{
    const char *dump = arguments_text(&invocation->arguments, "from");
    bool has_target = invocation->session->host.read_memory;
    bool is_core = !dump && !has_target && invocation->arguments.operands.count &&
                   halt_is_file(&invocation->job, invocation->arguments.operands.items[0]);
    if (invocation->arguments.operands.count > 1)
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "snapshot saves one FILE; put a name that has spaces in quotes");
    else if (!dump && !has_target && !is_core)
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "there is no target here; run this in `trc gdb`, name a core file, or show a dump "
                 "with --from DUMP");
    struct snapshot_view view = {{write_heading, .says_all_clear = true}, invocation};
    invocation->trace->needs = NEEDS_OF_SUMMARY;
    if (!job_ok(&invocation->job) || !last_events_open(invocation, &view.heading))
        return;
    if (dump)
        read_dump(&view, dump);
    else if (is_core)
        read_core(&view);
    else
        read_target(&view);
    invocation_finish_sink(invocation);
}

const struct command snapshot_command = {
    .name = "snapshot",
    .operands = "[FILE]",
    .summary = "Show the last events in the halted target's recorder, and save it to FILE",
    .help =
        "Shows a summary, the last 20 events with their times counted back from the end, and\n"
        "any problem that they prove. Unless events are chosen with --last or a filter, a run of\n"
        "ticks and of wake-ups of the recorder's own task takes one line. FILE gets the\n"
        "recorder's raw bytes, which every command reads, as does the recorder's own viewer.\n"
        "\n"
        "The recorder is found through the firmware's symbols, else by a search of --range or\n"
        "of the program's writable sections. The target is never written to. With no recorder,\n"
        "it shows the kernel's tasks. In the shell, FILE is a core file to read.\n",
    .options = {snapshot_options, force_option, filter_options, window_options, source_options},
    .run = run,
};
