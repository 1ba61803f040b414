#include "output/timeline/drawing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analyze/moment.h"
#include "analyze/ranking.h"
#include "base/escape.h"
#include "output/fitted_text.h"

enum { MAX_NAME_COLUMNS = 24, SHARE_COLUMNS = 7, LABEL_COLUMNS = 12, LEVELS = 8 };

struct glyphs {
    const char *running[LEVELS]; /* by the part of the column in which it runs */
    const char *running_key, *ready, *blocked, *gap, *rule, *tick;
};

static const struct glyphs ascii = {
    {"|", "|", "=", "=", "=", "=", "#", "#"}, "|=#", "-", ".", "?", "-", "+"};
static const struct glyphs unicode = {
    {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}, "▁▄█", "─", "·", "?", "─", "┴"};

struct drawing {
    struct writer *out;
    const struct trace *trace;
    const struct raster *raster;
    const struct glyphs *glyphs;
    uint64_t end;
    bool from_end;
    size_t name_columns, columns;
};

struct axis {
    uint64_t near, far; /* the window's distances from the time that is 0, in ns or in ticks */
    uint64_t step, unit;
    const char *unit_name;
};

static struct axis choose_axis(const struct drawing *drawing)
{
    static const char *const unit_names[] = {"ns", "us", "ms", "s"};
    const struct trace *trace = drawing->trace;
    uint64_t start = drawing->raster->origin;
    struct axis axis = {start - trace->first_ticks, drawing->end - trace->first_ticks, 1, 1,
                        "ticks"};
    if (drawing->from_end)
        axis = (struct axis){trace->last_ticks - drawing->end, trace->last_ticks - start, 1, 1,
                             "ticks"};
    if (trace->info.frequency) {
        axis.near = ticks_to_ns(axis.near, trace->info.frequency);
        axis.far = ticks_to_ns(axis.far, trace->info.frequency);
        size_t unit = 0;
        for (; unit + 1 < COUNT_OF(unit_names) && axis.far / axis.unit >= 2000; unit++)
            axis.unit *= 1000;
        axis.unit_name = unit_names[unit];
    }
    /* 1, 2, 5, 10 and so on, until the labels have room. */
    uint64_t least = scale_exactly(axis.far - axis.near, LABEL_COLUMNS, drawing->columns);
    for (unsigned turn = 0; axis.step < least && axis.step <= UINT64_MAX / 5; turn++)
        axis.step = turn % 3 == 1 ? axis.step / 2 * 5 : axis.step * 2;
    return axis;
}

static struct short_text axis_label(const struct axis *axis, uint64_t value, bool negative)
{
    int places = 0;
    uint64_t last_place = axis->unit;
    for (; axis->step % last_place; last_place /= 10)
        places++;
    struct short_text label = {"0"};
    char fraction[24] = "";
    if (places)
        snprintf(fraction, sizeof(fraction), ".%0*" PRIu64, MIN(places, 9),
                 value % axis->unit / last_place);
    if (value)
        snprintf(label.text, sizeof(label.text), "%s%" PRIu64 "%.10s %.5s", negative ? "-" : "",
                 value / axis->unit, fraction, axis->unit_name);
    return label;
}

static void draw_axis(const struct drawing *drawing)
{
    struct axis axis = choose_axis(drawing);
    char labels[RASTER_MAX_COLUMNS + SHARE_COLUMNS];
    bool ticks[RASTER_MAX_COLUMNS] = {0};
    size_t used = 0;
    memset(labels, ' ', sizeof(labels));
    uint64_t first = axis.near / axis.step + (axis.near % axis.step != 0);
    uint64_t last = axis.far / axis.step;
    for (uint64_t i = 0; axis.far > axis.near && first <= last && i <= last - first; i++) {
        uint64_t value = (drawing->from_end ? last - i : first + i) * axis.step;
        uint64_t offset = drawing->from_end ? axis.far - value : value - axis.near;
        size_t column = (size_t)MIN(scale_exactly(offset, drawing->columns, axis.far - axis.near),
                                    drawing->columns - 1);
        struct short_text label = axis_label(&axis, value, drawing->from_end);
        size_t length = strlen(label.text);
        if ((used && column <= used) || column + length > drawing->columns + SHARE_COLUMNS)
            continue;
        memcpy(labels + column, label.text, length);
        used = column + length;
        ticks[column] = true;
    }
    struct writer *out = drawing->out;
    write_repeated(out, ' ', used ? drawing->name_columns + 1 : 0);
    write_bytes(out, labels, used);
    write_char(out, '\n');
    write_repeated(out, ' ', drawing->name_columns + 1);
    write_style(out, TRC_STYLE_QUIET);
    for (size_t i = 0; i < drawing->columns; i++)
        write_string(out, ticks[i] ? drawing->glyphs->tick : drawing->glyphs->rule);
    write_style_end(out);
    write_char(out, '\n');
}

struct styled_glyph {
    const char *glyph;
    enum trc_style style;
};

static struct styled_glyph stroke_for(const struct glyphs *glyphs, struct raster_column column)
{
    if (column.running) {
        uint64_t level = scale_exactly(column.running - 1, LEVELS, MAX(column.length, 1U));
        return (struct styled_glyph){glyphs->running[MIN(level, LEVELS - 1U)], TRC_STYLE_CONTEXT};
    }
    if (column.activities & (1U << ACTIVITY_GAP))
        return (struct styled_glyph){glyphs->gap, TRC_STYLE_PROBLEM};
    if (column.activities & (1U << ACTIVITY_READY))
        return (struct styled_glyph){glyphs->ready, TRC_STYLE_NOTICE};
    bool blocked = column.activities & (1U << ACTIVITY_BLOCKED);
    return (struct styled_glyph){blocked ? glyphs->blocked : " ", TRC_STYLE_QUIET};
}

static void draw_row(const struct drawing *drawing, const char *name, const struct raster_row *row,
                     const char *share)
{
    struct writer *out = drawing->out;
    write_fitted(out, name, drawing->name_columns);
    write_char(out, ' ');
    enum trc_style style = TRC_STYLE_COUNT;
    for (size_t i = 0; i < drawing->columns; i++) {
        struct styled_glyph stroke =
            stroke_for(drawing->glyphs,
                       raster_column(drawing->raster, row, drawing->end, i, drawing->columns));
        if (stroke.style != style) {
            write_style_end(out);
            style = stroke.style;
            write_style(out, style);
        }
        write_string(out, stroke.glyph);
    }
    write_style_end(out);
    write_format(out, "%*s\n", SHARE_COLUMNS, share);
}

static void draw_key(const struct drawing *drawing, size_t left_out)
{
    struct writer *out = drawing->out;
    const struct glyphs *glyphs = drawing->glyphs;
    uint64_t length = drawing->end - drawing->raster->origin;
    uint64_t frequency = drawing->trace->info.frequency;
    struct short_text column =
        frequency ? duration_text(ticks_to_ns(length, frequency) / drawing->columns, NS_PER_SECOND)
                  : duration_text(length / drawing->columns, 0);
    if (left_out)
        write_format(out, "and %zu more that ran less, which --all-rows shows\n", left_out);
    write_char(out, '\n');
    write_styled(out, TRC_STYLE_CONTEXT, glyphs->running_key);
    write_string(out, " running  ");
    write_styled(out, TRC_STYLE_NOTICE, glyphs->ready);
    write_string(out, " ready  ");
    write_styled(out, TRC_STYLE_QUIET, glyphs->blocked);
    write_format(out, " blocked  (a column is %s)\n", column.text);
}

/* The busiest lanes, in the order in which they are drawn. */
static struct ranking choose_lanes(const struct schedule *schedule, const struct raster *raster,
                                   size_t most, size_t *left_out)
{
    struct ranking lanes = {0};
    for (size_t i = 0; i < schedule->lanes.keyed.count; i++) {
        if (raster_lane(raster, i))
            ranking_add(schedule->model->job, &lanes, i, raster_lane(raster, i)->ticks);
    }
    ranking_sort(&lanes);
    *left_out = lanes.count - MIN(lanes.count, most);
    lanes.count -= *left_out;
    for (size_t i = 0; i < lanes.count; i++)
        lanes.items[i].weight = lane_height(schedule, &schedule->lanes.items[lanes.items[i].index]);
    ranking_sort(&lanes);
    return lanes;
}

static const char *name_of(const struct schedule *schedule, size_t lane)
{
    return names_label(&schedule->model->trace->names, lane_name(&schedule->lanes.items[lane]));
}

void draw_timeline(struct writer *out, const struct schedule *schedule, const struct raster *raster,
                   uint64_t end, struct drawing_options options)
{
    struct drawing drawing = {
        out, schedule->model->trace, raster,          options.unicode ? &unicode : &ascii,
        end, options.from_end,       strlen("(gaps)")};
    size_t left_out = 0;
    struct ranking lanes = choose_lanes(schedule, raster, options.most_rows, &left_out);
    for (size_t i = 0; i < lanes.count; i++) {
        const char *name = name_of(schedule, lanes.items[i].index);
        drawing.name_columns = MAX(drawing.name_columns, visible_width(name, strlen(name)));
    }
    uint64_t length = end - raster->origin;
    drawing.name_columns =
        MIN(drawing.name_columns, MIN(options.width / 4, (size_t)MAX_NAME_COLUMNS));
    drawing.columns =
        MIN(options.width - drawing.name_columns - 1 - SHARE_COLUMNS, (size_t)RASTER_MAX_COLUMNS);
    drawing.columns = (size_t)MIN(drawing.columns, length);

    draw_axis(&drawing);
    for (size_t i = 0; i < lanes.count; i++) {
        const struct raster_row *row = raster_lane(raster, lanes.items[i].index);
        draw_row(&drawing, name_of(schedule, lanes.items[i].index), row,
                 percent_text(row->ticks, length).text);
    }
    if (raster_gaps(raster))
        draw_row(&drawing, "(gaps)", raster_gaps(raster), "");
    draw_key(&drawing, left_out);
    free(lanes.items);
}
