#include "output/statistics/live_view.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analyze/moment.h"
#include "analyze/wording.h"
#include "base/escape.h"
#include "output/fitted_text.h"

enum { NAME_COLUMNS = 16, BAR_COLUMNS = 10, LEAST_STATE_COLUMNS = 12, MOST_FUNCTIONS = 10 };

enum live_column {
    NOW,
    BAR,
    TOTAL,
    RUNS,
    PRIORITY,
    LATENCY_MAX,
    RUN_TIME_MAX,
    LATENCY_P99,
    PERIOD_MEDIAN,
    FIELD_COUNT
};

/* As the window narrows, fields go in order of `need`, lowest first. */
static const struct {
    const char *heading;
    size_t width;
    int need;
} fields[FIELD_COUNT] = {
    [NOW] = {"now", 6, 9},
    [BAR] = {"", BAR_COLUMNS, 3},
    [TOTAL] = {"total", 6, 8},
    [RUNS] = {"runs", 8, 6},
    [PRIORITY] = {"prio", 4, 4},
    [LATENCY_MAX] = {"max lat", 9, 7},
    [RUN_TIME_MAX] = {"max run", 9, 5},
    [LATENCY_P99] = {"p99 lat", 9, 2},
    [PERIOD_MEDIAN] = {"period", 9, 1},
};

struct screen {
    const struct live_view *view;
    struct writer *out;
    size_t columns, rows_left;
    const char *line_end;
    int least_need;
    size_t name_columns, state_columns;
};

static struct load advance(struct load load, uint64_t total)
{
    return (struct load){total, total - MIN(total, load.total)};
}

void live_view_sample(struct live_view *view)
{
    struct model *model = &view->statistics->model;
    statistics_settle(view->statistics);
    uint64_t capacity = timing_capacity(&view->statistics->model);
    if (capacity == view->capacity.total ||
        !ARRAY_RESERVE(model->job, &view->loads, model_actor_count(model)))
        return;
    view->capacity = advance(view->capacity, capacity);
    for (size_t i = 0; i < model_actor_count(model); i++)
        view->loads.items[i] = advance(view->loads.items[i], model_actor(model, i)->cpu_ticks);
}

static uint64_t recent_ticks(const struct live_view *view, size_t actor)
{
    return actor < view->loads.capacity ? view->loads.items[actor].recent : 0;
}

static size_t width_with(int least_need)
{
    size_t width = NAME_COLUMNS;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        width += fields[i].need >= least_need ? fields[i].width + 1 : 0;
    return width;
}

static void lay_out(struct screen *screen)
{
    size_t state_room = screen->columns >= 60 ? 2 * LEAST_STATE_COLUMNS : 0;
    while (screen->least_need <= FIELD_COUNT &&
           width_with(screen->least_need) + state_room > screen->columns)
        screen->least_need++;
    size_t width = width_with(screen->least_need);
    screen->name_columns = MIN(screen->columns, (size_t)NAME_COLUMNS);
    screen->state_columns =
        screen->columns >= width + LEAST_STATE_COLUMNS ? screen->columns - width - 2 : 0;
}

static bool begin_line(struct screen *screen)
{
    if (!screen->rows_left)
        return false;
    screen->rows_left--;
    write_string(screen->out, screen->line_end);
    return true;
}

/* Cut to fit, but not padded. */
static void write_up_to(struct writer *out, const char *text, size_t columns)
{
    size_t width = visible_width(text, strlen(text));
    write_fitted(out, text, MIN(width, columns));
}

static struct short_text measure_text(const struct trace *trace, const struct distribution *values,
                                      enum live_column field)
{
    if (!values->count)
        return (struct short_text){"-"};
    if (field == LATENCY_P99)
        return span_text(trace, distribution_summary(values).p99);
    return span_text(trace,
                     field == PERIOD_MEDIAN ? distribution_summary(values).median : values->max);
}

static struct short_text field_text(const struct live_view *view, const struct actor *actor,
                                    enum live_column field)
{
    const struct statistics *statistics = view->statistics;
    const struct actor_timing *timing = timing_of(actor);
    struct short_text text = {"-"};
    if (field == NOW && view->capacity.recent)
        return percent_text(recent_ticks(view, actor->id.index), view->capacity.recent);
    if (field == TOTAL && view->capacity.total)
        return percent_text(actor->cpu_ticks, timing_capacity(&statistics->model));
    if (field == RUNS)
        snprintf(text.text, sizeof(text.text), "%" PRIu64, actor->runs);
    if (field == PRIORITY && actor->is_isr)
        return (struct short_text){"ISR"};
    if (field == PRIORITY && actor->has_priority)
        snprintf(text.text, sizeof(text.text), "%" PRId64, actor->priority);
    if (field == LATENCY_MAX || field == LATENCY_P99)
        return measure_text(statistics->trace, &timing->measures[LATENCY], field);
    if (field == RUN_TIME_MAX || field == PERIOD_MEDIAN)
        return measure_text(statistics->trace,
                            &timing->measures[field == RUN_TIME_MAX ? RUN_TIME : PERIOD], field);
    return text;
}

static void write_bar(struct writer *out, uint64_t part, uint64_t whole)
{
    size_t length =
        whole ? (size_t)(scale_exactly(MIN(part, whole), 2 * (uint64_t)BAR_COLUMNS, whole) + 1) / 2
              : 0;
    write_style(out, TRC_STYLE_CONTEXT);
    for (size_t i = 0; i < BAR_COLUMNS; i++)
        write_string(out, i >= length ? " " : out->job->display.unicode ? "█" : "#");
    write_style_end(out);
}

static void write_field(struct writer *out, const char *text, size_t width)
{
    size_t length = MIN(strlen(text), width);
    write_repeated(out, ' ', width - length);
    write_fitted(out, text, length);
}

static void write_state(const struct screen *screen, const struct actor *task)
{
    const struct model *model = &screen->view->statistics->model;
    const struct actor *holder = task_blocker(task);
    char *activity = task_is_waiting(task) ? describe_activity(model, task) : NULL;
    char *text =
        job_format(model->job, "%s%s%s", activity ? activity : task_state_text(task->state),
                   holder ? ", held by " : "", holder ? model_label(model, &holder->id) : "");
    write_string(screen->out, "  ");
    write_up_to(screen->out, text ? text : "", screen->state_columns);
    free(activity);
    free(text);
}

/* With no actor, the headings. */
static void write_row(const struct screen *screen, const struct actor *actor)
{
    const struct live_view *view = screen->view;
    struct writer *out = screen->out;
    write_style(out, actor ? TRC_STYLE_CONTEXT : TRC_STYLE_TITLE);
    write_fitted(out, actor ? model_label(&view->statistics->model, &actor->id) : "task",
                 screen->name_columns);
    if (actor)
        write_style_end(out);
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (fields[field].need < screen->least_need)
            continue;
        write_char(out, ' ');
        if (!actor)
            write_field(out, fields[field].heading, fields[field].width);
        else if (field == BAR)
            write_bar(out, recent_ticks(view, actor->id.index), view->capacity.recent);
        else
            write_field(out, field_text(view, actor, (enum live_column)field).text,
                        fields[field].width);
    }
    if (actor && !actor->is_isr && screen->state_columns)
        write_state(screen, actor);
    if (!actor) {
        write_string(out, screen->state_columns ? "  state" : "");
        write_style_end(out);
    }
}

static void write_actors(struct screen *screen, size_t rows_to_keep)
{
    const struct model *model = &screen->view->statistics->model;
    struct ranking actors = {0};
    for (size_t i = model->first_actor; i < model_actor_count(model); i++)
        ranking_add(model->job, &actors, i,
                    model->has_time ? recent_ticks(screen->view, i) : model_actor(model, i)->runs);
    ranking_sort(&actors);
    if (actors.count && begin_line(screen) && begin_line(screen))
        write_row(screen, NULL);
    for (size_t i = 0; i < actors.count && screen->rows_left > rows_to_keep && begin_line(screen);
         i++)
        write_row(screen, model_actor(model, actors.items[i].index));
    free(actors.items);
}

/* A share and a name. */
static void write_count_line(struct screen *screen, const char *share, const char *name)
{
    if (screen->columns < NAME_COLUMNS || !begin_line(screen))
        return;
    write_field(screen->out, share, BAR_COLUMNS);
    write_string(screen->out, "  ");
    write_up_to(screen->out, name, screen->columns - BAR_COLUMNS - 2);
}

static void write_kinds(struct screen *screen)
{
    const struct statistics *statistics = screen->view->statistics;
    struct ranking kinds = statistics_rank_kinds(statistics);
    if (kinds.count && begin_line(screen))
        write_count_line(screen, "events", "kind");
    for (size_t i = 0; i < kinds.count; i++)
        write_count_line(screen, percent_text(kinds.items[i].weight, statistics->events).text,
                         names_label(&statistics->trace->names, (trc_name)kinds.items[i].index));
    free(kinds.items);
}

static void write_overview(struct screen *screen)
{
    const struct statistics *statistics = screen->view->statistics;
    char text[160] = "waiting for events";
    if (statistics->events)
        snprintf(text, sizeof(text), "%" PRIu64 " event%s%s%s, %" PRIu64 " lost, %" PRIu64 " gap%s",
                 statistics->events, plural(statistics->events), statistics->has_time ? " in " : "",
                 statistics->has_time ? span_text(statistics->trace,
                                                  statistics->last_ticks - statistics->first_ticks)
                                            .text
                                      : "",
                 statistics->lost, statistics->model.gaps, plural(statistics->model.gaps));
    write_up_to(screen->out, text, screen->columns);
}

void live_view_write(const struct live_view *view, struct writer *out, size_t columns, size_t rows,
                     const char *line_end)
{
    struct statistics *statistics = view->statistics;
    struct screen screen = {view, out, columns, rows - 1, line_end};
    struct profile_lines lines = profile_by_function(
        &statistics->profile, statistics->trace, statistics_count(statistics, TRC_SLEEP), false);
    size_t functions = MIN(lines.count, (size_t)MOST_FUNCTIONS);
    lay_out(&screen);
    write_overview(&screen);
    write_actors(&screen, functions ? MIN(functions + 2, rows / 2) : 0);
    if (functions && begin_line(&screen))
        write_count_line(&screen, "samples", "function");
    for (size_t i = 0; i < functions; i++)
        write_count_line(&screen, percent_text(lines.items[i].samples, lines.samples).text,
                         names_label(&statistics->trace->names, lines.items[i].function));
    if (!functions && !model_actor_count(&statistics->model))
        write_kinds(&screen);
    free(lines.items);
}

void live_view_init(struct live_view *view, struct statistics *statistics)
{
    *view = (struct live_view){.statistics = statistics};
}

void live_view_free(struct live_view *view)
{
    free(view->loads.items);
}
