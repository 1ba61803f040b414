/* Knowing an idle task by the name that kernels give it. */
#ifndef TRC_DECODE_IDLE_NAME_H
#define TRC_DECODE_IDLE_NAME_H

#include "base/names.h"

/* Gives the idle role to a task called as in "IDLE", "idle 01" or "swapper/2". Returns `task`. */
trc_name mark_if_named_idle(struct trc_names *names, trc_name task);

#endif
