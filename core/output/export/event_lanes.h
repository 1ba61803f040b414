/* Draws the events that stand for themselves, rather than for a change in the system's model. */
#ifndef TRC_OUTPUT_EXPORT_EVENT_LANES_H
#define TRC_OUTPUT_EXPORT_EVENT_LANES_H

#include "output/export/canvas.h"

typedef void event_drawer(struct canvas *canvas, const struct trc_event *event);

/* How to draw an event that has a lane of its own, or null for any other. */
event_drawer *event_drawer_for(const struct trc_event *event);

/* As "queue_send SensorQ". `lane` is its caller's, or 0 if that is unknown. */
void draw_as_instant(struct canvas *canvas, lane_id lane, const struct trc_event *event);

/* A loss lasts until draw_end_of_loss(), which is for the next event that has a time. */
void draw_loss(struct canvas *canvas, const struct trc_event *event);
void draw_end_of_loss(struct canvas *canvas);

#endif
