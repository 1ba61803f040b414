/* `trc top`: the figures of `trc stats`, kept up to date as a stream comes in. */
#include <stdlib.h>

#include "base/system.h"
#include "command/command.h"
#include "output/statistics/live_view.h"
#include "output/statistics/statistics_output.h"

enum { USUAL_INTERVAL_MS = 1000, LEAST_INTERVAL_MS = 100, USUAL_COLUMNS = 120, USUAL_ROWS = 50 };

#define CURSOR_HOME "\033[H"
#define ERASE_LINE "\033[K"
#define ERASE_BELOW "\033[J"

struct top {
    struct sink sink;
    struct invocation *invocation;
    struct statistics statistics;
    struct live_view view;
    bool as_json;
    bool asked_for_screen, has_screen;
    int columns, rows; /* of the last frame */
    uint64_t interval_ms, next_frame_ms, events_shown;
};

static const struct option top_options[] = {
    {"interval", OPTION_SPAN, "TIME", "How often to show new figures (default 1s)"},
    {0},
};

static struct top *top_from(struct sink *sink)
{
    return CONTAINER_OF(sink, struct top, sink);
}

static void switch_screen(struct top *top, bool on)
{
    const struct trc_host *host = top->invocation->job.host;
    if (on == top->has_screen || !host->full_screen)
        return;
    int status = TRC_CANCELLED;
    writer_flush(&top->invocation->out);
    host->full_screen(host->user, on, &status);
    top->has_screen = on && status == TRC_DONE;
}

static void read_keys(struct top *top)
{
    struct job *job = &top->invocation->job;
    int key = 0;
    int status = TRC_CANCELLED;
    if (job->host->read_key)
        job->host->read_key(job->host->user, &key, &status);
    if (status == TRC_DONE && (key == 'q' || key == 'Q'))
        job->stop_reading = true;
}

static void write_frame(struct top *top)
{
    struct writer *out = &top->invocation->out;
    const struct trc_display *display = &out->job->display;
    size_t columns = display->columns > 1 ? (size_t)display->columns - 1 : USUAL_COLUMNS;
    size_t rows = display->rows > 0 ? (size_t)display->rows : USUAL_ROWS;
    if (top->as_json) {
        write_statistics_json(out, &top->statistics);
    } else if (top->has_screen) {
        write_string(out, CURSOR_HOME);
        live_view_write(&top->view, out, columns, rows, ERASE_LINE "\r\n");
        write_string(out, ERASE_BELOW);
    } else {
        write_string(out, top->events_shown ? "\n" : "");
        live_view_write(&top->view, out, columns, rows > 1 ? rows - 1 : 1, "\n");
        write_char(out, '\n');
    }
    top->columns = display->columns;
    top->rows = display->rows;
    top->events_shown = top->statistics.events;
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    statistics_consume(&top_from(sink)->statistics, events, count);
}

static void idle(struct sink *sink)
{
    struct top *top = top_from(sink);
    struct job *job = &top->invocation->job;
    if (!top->asked_for_screen && !top->as_json && job->display.results_on_terminal)
        switch_screen(top, true);
    top->asked_for_screen = true;
    bool resized = false;
    if (top->has_screen) {
        read_keys(top);
        job_refresh_display(job);
        resized = job->display.columns != top->columns || job->display.rows != top->rows;
    }
    uint64_t now = system_monotonic_ms();
    bool has_news = top->statistics.events != top->events_shown;
    bool due = has_news && (now >= top->next_frame_ms || !top->events_shown);
    if (due) {
        live_view_sample(&top->view);
        top->next_frame_ms = now + top->interval_ms;
    }
    if (due || resized)
        write_frame(top);
}

/* The last frame is written where it stays. The model is not finished, so it still has states. */
static void finish(struct sink *sink)
{
    struct top *top = top_from(sink);
    if (top->has_screen)
        top->events_shown = 0;
    else if (top->events_shown && top->events_shown == top->statistics.events)
        return;
    switch_screen(top, false);
    live_view_sample(&top->view);
    write_frame(top);
}

static void destroy(struct sink *sink)
{
    struct top *top = top_from(sink);
    switch_screen(top, false);
    live_view_free(&top->view);
    statistics_free(&top->statistics);
    free(top);
}

static struct sink *open_sink(struct invocation *invocation)
{
    const struct given_option *interval = arguments_find(&invocation->arguments, "interval");
    uint64_t interval_ms = interval ? interval->span.amount / 1000000 : USUAL_INTERVAL_MS;
    if (interval &&
        (interval->span.in_ticks || interval->span.negative || interval_ms < LEAST_INTERVAL_MS)) {
        job_fail(&invocation->job, TRC_BAD_USAGE, "--interval takes a time of %dms or more, not %s",
                 LEAST_INTERVAL_MS, interval->text);
        return NULL;
    }
    struct top *top = job_alloc(&invocation->job, 1, sizeof(*top));
    if (!top)
        return NULL;
    top->sink = (struct sink){consume, idle, finish, destroy};
    top->invocation = invocation;
    live_view_init(&top->view, &top->statistics);
    top->as_json = arguments_have(&invocation->arguments, "json");
    top->interval_ms = interval_ms;
    invocation->trace->needs = NEEDS_OF_SCHEDULE;
    statistics_init(&top->statistics, invocation->trace, false);
    return &top->sink;
}

const struct command top_command = {
    .name = "top",
    .operands = "SOURCE",
    .summary = "Show live figures from a stream",
    .help =
        "Shows each task's share of the processor, now and in total, its worst latency and run\n"
        "time, and what it waits for. Press q to stop. Without a terminal each update is\n"
        "printed after the last; with --json it is the object that `trc stats` gives.\n",
    .options = {top_options, json_option, source_options},
    .open_sink = open_sink,
};
