/* The names of idle tasks. */
#ifndef TRC_DECODE_IDLE_NAME_H
#define TRC_DECODE_IDLE_NAME_H

#include "base/names.h"

/* Gives the idle role to a task called as in "IDLE", "idle 01" or "swapper/2". Returns `task`. */
trc_name mark_if_named_idle(struct trc_names *names, trc_name task);

/* The task called IDLE that stands for a core's idling, where a recorder shows no idle task. */
trc_name name_idling(struct trc_names *names, unsigned core);

#endif
