/* The last events before a halt, and the problems that they prove: the view that a stop gives. */
#ifndef TRC_COMMAND_LAST_EVENTS_H
#define TRC_COMMAND_LAST_EVENTS_H

#include "command/command.h"

/* What comes before the events. It is written when the trace has been read, and may tell of it. */
struct last_events_heading {
    void (*write)(struct last_events_heading *heading, struct invocation *invocation);
    bool says_all_clear; /* when there is no problem and no suspect to end with */
    trc_name last_task;  /* the one that the last task switch brought in; set before write() */
};

/* Makes this view the trace's sink, with the command's filters. False when the job fails. */
bool last_events_open(struct invocation *invocation, struct last_events_heading *heading);
/* A sink for the heading and the events, without the problems. It may be null if the job fails. */
struct sink *last_events_view(struct invocation *invocation, struct last_events_heading *heading);

#endif
