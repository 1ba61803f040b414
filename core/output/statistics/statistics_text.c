/* The tables of `trc stats`. One with nothing to show is left out. */
#include <inttypes.h>
#include <stdlib.h>

#include "analyze/moment.h"
#include "output/statistics/statistics_output.h"
#include "output/table.h"

struct page {
    struct writer *out;
    const struct statistics *statistics;
    const struct model *model;
    struct trace *trace;
    size_t most_rows;

    struct table table;
    const char *headings;
    size_t rows;
};

static void begin_table(struct page *page, const char *alignment, const char *headings)
{
    page->table = table_new(page->trace->job, 0, alignment);
    page->headings = headings;
    page->rows = 0;
}

/* False when the table is full. */
static bool begin_row(struct page *page, enum trc_style style, const char *name)
{
    if (page->rows++ >= page->most_rows)
        return false;
    if (page->rows == 1)
        table_add_headings(&page->table, page->headings);
    table_add_styled(&page->table, style, "%s", name);
    return true;
}

static void end_table(struct page *page)
{
    if (!page->rows)
        return;
    write_char(page->out, '\n');
    table_write(&page->table, page->out);
    if (page->rows > page->most_rows) {
        write_style(page->out, TRC_STYLE_QUIET);
        write_format(page->out, "and %zu more, which --all-rows shows",
                     page->rows - page->most_rows);
        write_style_end(page->out);
        write_char(page->out, '\n');
    }
}

static void add_count(struct page *page, uint64_t count)
{
    table_add(&page->table, "%" PRIu64, count);
}

static void add_span(struct page *page, uint64_t ticks)
{
    table_add(&page->table, "%s", span_text(page->trace, ticks).text);
}

static void add_share(struct page *page, uint64_t part, uint64_t whole)
{
    table_add(&page->table, "%s", percent_text(part, whole).text);
}

static void end_row_with_moment(struct page *page, uint64_t ticks)
{
    table_add_styled(&page->table, TRC_STYLE_QUIET, "%s", when_text(page->trace, ticks).text);
    table_end_row(&page->table);
}

static void write_overview(const struct page *page)
{
    const struct statistics *statistics = page->statistics;
    write_format(page->out, "%" PRIu64 " event%s", statistics->events, plural(statistics->events));
    if (statistics->has_time)
        write_format(page->out, " in %s",
                     span_text(page->trace, statistics->last_ticks - statistics->first_ticks).text);
    if (page->model->cores_used > 1)
        write_format(page->out, " on %u cores", page->model->cores_used);
    if (statistics->lost)
        write_format(page->out, "; %" PRIu64 " more lost", statistics->lost);
    if (page->model->gaps)
        write_format(page->out, "; %" PRIu64 " gap%s, across which nothing is measured",
                     page->model->gaps, plural(page->model->gaps));
    write_char(page->out, '\n');
}

static void write_cpu(struct page *page, const struct ranking *actors)
{
    uint64_t capacity = timing_capacity(page->model);
    uint64_t unknown = capacity;
    bool has_priorities = page->model->source == TRC_FROM_RECORDER;
    begin_table(page, "lrrrr",
                has_priorities ? "task or interrupt|cpu|time|runs|priority"
                               : "task or interrupt|cpu|time|runs");
    for (size_t i = 0; i < actors->count; i++) {
        const struct actor *actor = model_actor(page->model, actors->items[i].index);
        uint64_t ticks = actor->cpu_ticks;
        unknown -= MIN(unknown, ticks);
        if (!begin_row(page, TRC_STYLE_CONTEXT, model_label(page->model, &actor->id)))
            continue;
        add_share(page, ticks, capacity);
        add_span(page, ticks);
        add_count(page, actor->runs);
        if (has_priorities && actor->is_isr)
            table_add(&page->table, "ISR");
        else if (has_priorities && actor->has_priority)
            table_add(&page->table, "%" PRId64, actor_own_priority(actor));
        table_end_row(&page->table);
    }
    if (actors->count && unknown && begin_row(page, TRC_STYLE_QUIET, "(unknown)")) {
        add_share(page, unknown, capacity);
        add_span(page, unknown);
        table_end_row(&page->table);
    }
    end_table(page);
}

static void write_runs(struct page *page, const struct ranking *actors)
{
    begin_table(page, "lr", "task or interrupt|runs");
    for (size_t i = 0; i < actors->count; i++) {
        const struct actor *actor = model_actor(page->model, actors->items[i].index);
        if (begin_row(page, TRC_STYLE_CONTEXT, model_label(page->model, &actor->id))) {
            add_count(page, actor->runs);
            table_end_row(&page->table);
        }
    }
    end_table(page);
}

static void write_measure(struct page *page, const struct ranking *actors,
                          enum measure_of_time measure)
{
    static const char *const headings[] = {
        [LATENCY] = "ready to running|count|min|median|p99|max|worst at",
        [RUN_TIME] = "run time|count|min|median|p99|max|worst at",
        [PERIOD] = "period|count|min|median|p99|max|worst at",
    };
    begin_table(page, "lrrrrrr", headings[measure]);
    for (size_t i = 0; i < actors->count; i++) {
        const struct actor *actor = model_actor(page->model, actors->items[i].index);
        const struct distribution *values = &timing_of(actor)->measures[measure];
        if (!values->count ||
            !begin_row(page, TRC_STYLE_CONTEXT, model_label(page->model, &actor->id)))
            continue;
        struct summary summary = distribution_summary(values);
        add_count(page, values->count);
        add_span(page, summary.min);
        add_span(page, summary.median);
        add_span(page, summary.p99);
        add_span(page, values->max);
        end_row_with_moment(page, values->max_at);
    }
    end_table(page);
}

static void write_waits(struct page *page)
{
    struct ranking waits = statistics_rank_waits(page->statistics);
    begin_table(page, "llrrrrr", "blocked on|task|waits|timeouts|total|max|worst at");
    for (size_t i = 0; i < waits.count; i++) {
        const struct wait_total *wait = &page->statistics->usage.waits.items[waits.items[i].index];
        if (!begin_row(page, TRC_STYLE_OBJECT, model_label(page->model, &wait->resource->id)))
            continue;
        table_add_styled(&page->table, TRC_STYLE_CONTEXT, "%s",
                         model_label(page->model, &wait->task->id));
        add_count(page, wait->count);
        add_count(page, wait->timeouts);
        add_span(page, wait->ticks);
        add_span(page, wait->max);
        end_row_with_moment(page, wait->max_at);
    }
    end_table(page);
    free(waits.items);
}

static void write_queues(struct page *page)
{
    struct ranking queues = statistics_rank_queues(page->statistics);
    begin_table(page, "lrr", "queue|most items|first at");
    for (size_t i = 0; i < queues.count; i++) {
        size_t index = queues.items[i].index;
        const struct resource *queue = model_resource(page->model, index);
        if (begin_row(page, TRC_STYLE_OBJECT, model_label(page->model, &queue->id))) {
            add_count(page, queues.items[i].weight);
            end_row_with_moment(page, page->statistics->usage.queues.items[index].peak.at);
        }
    }
    end_table(page);
    free(queues.items);
}

static void write_heap(const struct page *page)
{
    const struct heap *heap = &page->model->heap;
    const struct peak *peak = &page->statistics->usage.heap_growth;
    const struct trace_info *info = &page->trace->info;
    if (!heap->allocations && !heap->frees && !heap->failures)
        return;
    write_char(page->out, '\n');
    write_styled(page->out, TRC_STYLE_TITLE, "heap");
    write_format(page->out, "\n%" PRIu64 " allocation%s, %" PRIu64 " freed, %" PRIu64 " failed\n",
                 heap->allocations, plural(heap->allocations), heap->frees, heap->failures);
    if (peak->seen && peak->value > 0)
        write_format(page->out, "peak: %" PRId64 " bytes above the trace's start, at %s%s\n",
                     peak->value, when_text(page->trace, peak->at).text,
                     page->model->gaps ? " (up to the first gap)" : "");
    if (info->has_heap && info->is_snapshot) {
        write_format(page->out, "in use at the halt: %" PRIu64 " bytes", info->heap_used);
        if (info->heap_peak)
            write_format(page->out, "; the most ever: %" PRIu64, info->heap_peak);
        write_char(page->out, '\n');
    }
}

static void write_profile(struct page *page)
{
    const struct statistics *statistics = page->statistics;
    struct profile_lines lines = profile_by_function(
        &statistics->profile, page->trace, statistics_count(statistics, TRC_SLEEP), false);
    begin_table(page, "lrr",
                target_has_symbols(page->trace->target) ? "function|share|samples"
                                                        : "address (--elf names it)|share|samples");
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = names_label(&page->trace->names, lines.items[i].function);
        if (begin_row(page, TRC_STYLE_CONTEXT, name)) {
            add_share(page, lines.items[i].samples, lines.samples);
            add_count(page, lines.items[i].samples);
            table_end_row(&page->table);
        }
    }
    end_table(page);
    free(lines.items);
}

static void write_slices(struct page *page)
{
    struct ranking slices = statistics_rank_slices(page->statistics);
    begin_table(page, "lrrrrr", "slice|count|total|self|max|worst at");
    for (size_t i = 0; i < slices.count; i++) {
        const struct slice_total *total =
            &page->statistics->slice_totals.items[slices.items[i].index];
        const char *name = total->name ? names_label(&page->trace->names, total->name) : "(none)";
        if (!total->count || !begin_row(page, TRC_STYLE_OBJECT, name))
            continue;
        add_count(page, total->count);
        add_span(page, total->ticks);
        add_span(page, total->self_ticks);
        add_span(page, total->max);
        end_row_with_moment(page, total->max_at);
    }
    end_table(page);
    free(slices.items);
}

static void write_kinds(struct page *page)
{
    struct ranking kinds = statistics_rank_kinds(page->statistics);
    size_t most_rows = page->most_rows;
    page->most_rows = MAX(most_rows, 4 * (size_t)STATISTICS_USUAL_ROWS);
    begin_table(page, "lr", "kind|events");
    for (size_t i = 0; i < kinds.count; i++) {
        const char *name = names_label(&page->trace->names, (trc_name)kinds.items[i].index);
        if (begin_row(page, TRC_STYLE_OBJECT, name)) {
            add_count(page, kinds.items[i].weight);
            table_end_row(&page->table);
        }
    }
    end_table(page);
    page->most_rows = most_rows;
    free(kinds.items);
}

void write_statistics_text(struct writer *out, const struct statistics *statistics,
                           size_t most_rows)
{
    struct page page = {out, statistics, &statistics->model, statistics->trace, most_rows};
    write_overview(&page);
    struct ranking actors = statistics_rank_actors(statistics);
    if (page.model->has_time)
        write_cpu(&page, &actors);
    else
        write_runs(&page, &actors);
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        write_measure(&page, &actors, (enum measure_of_time)measure);
    free(actors.items);
    write_waits(&page);
    write_queues(&page);
    write_heap(&page);
    write_profile(&page);
    write_slices(&page);
    write_kinds(&page);
    if (statistics->unsorted) {
        write_char(out, '\n');
        write_styled(out, TRC_STYLE_QUIET,
                     "These were counted without sorting. --slices adds what needs their order.");
        write_char(out, '\n');
    }
}
