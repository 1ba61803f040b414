/* A timeline being drawn: its lanes, what is open on each, and the arrows between them. */
#ifndef TRC_OUTPUT_EXPORT_CANVAS_H
#define TRC_OUTPUT_EXPORT_CANVAS_H

#include "base/id_map.h"
#include "decode/import/import.h"
#include "output/export/track_writer.h"

enum { CANVAS_MAX_LANES = 1 << 22 };

/* What a lane shows. A viewer lists them in this order. */
enum section {
    SECTION_LOSSES,
    SECTION_CORES,
    SECTION_INTERRUPTS,
    SECTION_TASKS,
    SECTION_THREADS,
    SECTION_LOCKS,
    SECTION_STATES,
    SECTION_INTERVALS,
    SECTION_LOGS,
    SECTION_PORTS,
    SECTION_OTHER,
    SECTION_ASYNC,
    SECTION_DEPTHS,
    SECTION_PRIORITIES,
    SECTION_HEAP,
    SECTION_COUNTERS,
    SECTION_VARIABLES,
    SECTION_PORT_VALUES,
    SECTION_COUNT
};

/* A lane's id. Drawing on 0, which is what a failed job gets, does nothing. */
typedef uint32_t lane_id;

struct canvas_lane {
    struct export_lane lane;
    uint32_t depth; /* how many slices are open */
    trc_name shown; /* what canvas_show() last began */
    bool to_be_cut;
    uint64_t latest_ns;
};

struct canvas {
    struct trace *trace;
    struct track_writer *writer;
    struct import_keys keys;
    trc_name result_key, message_key, context_key, cut_key;
    uint64_t now; /* in nanoseconds: all is drawn here */
    bool in_loss;
    bool has_processes; /* the trace is of a system whose pids must be left to it */

    ARRAY_OF(struct canvas_lane) lanes;
    struct id_map lanes_by_key[SECTION_COUNT], pids_by_process, tids_taken, labels, open_flows;
    ARRAY_OF(lane_id) lanes_to_cut;
    uint32_t made_up_numbers;
    uint64_t arrows;

    /* The latest stroke is held back, because an arrow may yet start or end at it. */
    lane_id held_lane;
    struct stroke held;
    struct trc_arg held_args[EVENT_MAX_ARGS + 3];
    struct flow held_flows[STROKE_MAX_FLOWS];
    struct arena held_texts;
    char message[MESSAGE_MAX_LENGTH + 1];
};

/* The canvas is zeroed. It takes the writer over. */
void canvas_init(struct canvas *canvas, struct trace *trace, struct track_writer *writer);
void canvas_finish(struct canvas *canvas);
void canvas_free(struct canvas *canvas);

static inline lane_id canvas_find(const struct canvas *canvas, enum section section, uint64_t key)
{
    return id_map_get(&canvas->lanes_by_key[section], key);
}

/* It goes with the process and thread of `event`. That may be null, for the trace's own group. */
lane_id canvas_add_lane(struct canvas *canvas, enum section section, uint64_t key, trc_name name,
                        const struct trc_event *event);
/* Finds a lane in the trace's own group, or adds it under this name. */
PRINTF_LIKE(4)
lane_id canvas_lane(struct canvas *canvas, enum section section, uint64_t key, const char *format,
                    ...);

PRINTF_LIKE(2) trc_name canvas_name(struct canvas *canvas, const char *format, ...);
/* Two names with a space between them. Either may be none. */
trc_name canvas_label(struct canvas *canvas, trc_name first, trc_name second);

static inline const char *canvas_text(const struct canvas *canvas, trc_name name)
{
    return names_label(&canvas->trace->names, name);
}

/* Draws a stroke at the present time. An end with nothing open is dropped. */
void canvas_draw(struct canvas *canvas, lane_id id, struct stroke stroke);
/* The same, with the event's arguments, result and message. */
void canvas_draw_event(struct canvas *canvas, lane_id id, struct stroke stroke,
                       const struct trc_event *event);
/* For a lane that shows one thing at a time, or none. Returns whether that began a slice. */
bool canvas_show(struct canvas *canvas, lane_id id, trc_name name);
/* A value that is no number is left out. */
void canvas_plot(struct canvas *canvas, lane_id id, struct trc_arg value);

/* The stroke just drawn, if it is on this lane and another arrow can touch it; else null. */
const struct stroke *canvas_latest(const struct canvas *canvas, lane_id id);
/* Adds to that stroke. */
void canvas_add_flow(struct canvas *canvas, struct flow flow);

/* Asks that the next gap in the trace end whatever is then open on the lane. */
void canvas_cut_at_gap(struct canvas *canvas, lane_id id);
void canvas_gap(struct canvas *canvas);

#endif
