/* `trc stats --csv`: a row a task or interrupt, with every time in ticks. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/escape.h"
#include "output/statistics/statistics_output.h"

static const char *const measure_names[MEASURE_COUNT] = {
    [LATENCY] = "latency", [RUN_TIME] = "run_time", [PERIOD] = "period"};
static const char *const figure_names[] = {"count", "min", "median", "p99", "max", "max_at"};

static void write_headings(struct writer *out)
{
    write_string(out, "type,name,priority,runs,cpu_ticks,cpu_ns,cpu_percent");
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++) {
        for (size_t figure = 0; figure < COUNT_OF(figure_names); figure++)
            write_format(out, ",%s_%s", measure_names[measure], figure_names[figure]);
    }
    write_char(out, '\n');
}

static void write_figure(struct writer *out, bool known, uint64_t value)
{
    write_char(out, ',');
    if (known)
        write_unsigned(out, value);
}

static void write_distribution(struct writer *out, const struct distribution *values)
{
    struct summary summary = values->count ? distribution_summary(values) : (struct summary){0};
    const uint64_t figures[COUNT_OF(figure_names)] = {values->count, summary.min, summary.median,
                                                      summary.p99,   values->max, values->max_at};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        write_figure(out, values->count, figures[i]);
}

static void write_actor(struct writer *out, const struct statistics *statistics,
                        const struct actor *actor)
{
    const struct name *name = names_get(&statistics->trace->names, actor->id.name);
    uint64_t frequency = statistics->trace->info.frequency;
    bool timed = statistics->model.has_time;
    double percent = 0;
    write_string(out, actor->is_isr ? "isr," : "task,");
    write_csv_field(out, name->text, name->length);
    write_char(out, ',');
    if (actor->has_priority)
        write_signed(out, actor_own_priority(actor));
    write_figure(out, true, actor->runs);
    write_figure(out, timed, actor->cpu_ticks);
    write_figure(out, timed && frequency, frequency ? ticks_to_ns(actor->cpu_ticks, frequency) : 0);
    write_char(out, ',');
    if (timing_cpu_percent(&statistics->model, actor, &percent))
        write_real(out, percent);
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
        write_distribution(out, &timing_of(actor)->measures[measure]);
    write_char(out, '\n');
}

void write_statistics_csv(struct writer *out, const struct statistics *statistics)
{
    struct ranking actors = statistics_rank_actors(statistics);
    write_headings(out);
    for (size_t i = 0; i < actors.count; i++)
        write_actor(out, statistics, model_actor(&statistics->model, actors.items[i].index));
    free(actors.items);
}
