/* Draws the model of the system: cores, interrupts, tasks, locks, queues and the heap. */
#ifndef TRC_OUTPUT_EXPORT_SYSTEM_LANES_H
#define TRC_OUTPUT_EXPORT_SYSTEM_LANES_H

#include "analyze/model.h"
#include "output/export/canvas.h"

enum state_word {
    WORD_RUNNING,
    WORD_INTERRUPTED,
    WORD_READY,
    WORD_BLOCKED,
    WORD_BLOCKED_ON,
    WORD_BLOCKED_IN,
    WORD_SLEEPING,
    WORD_SUSPENDED,
    WORD_HELD_BY,
    WORD_WAKES,
    WORD_COUNT
};

struct system_lanes {
    struct observer observer;
    struct canvas *canvas;
    struct model *model;
    trc_name words[WORD_COUNT];
    trc_name set_object; /* of the last call, if that had no result: as when flags are set */
    ARRAY_OF(uint32_t) cores_held; /* by actor */
};

/* The lanes must not move afterwards. */
void system_lanes_init(struct system_lanes *lanes, struct canvas *canvas, struct model *model);
void system_lanes_free(struct system_lanes *lanes);

/* The lane of the task or interrupt that caused the event, or 0 if that is unknown. */
lane_id system_lanes_caller(struct system_lanes *lanes, const struct trc_event *event);

/* False if the event is no change of priority, or leaves the priority unknown. */
bool system_lanes_plot_priority(struct system_lanes *lanes, const struct trc_event *event);

#endif
