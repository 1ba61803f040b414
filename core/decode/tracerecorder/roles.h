/* The names that TraceRecorder gives to things of its own, in every one of its formats. */
#ifndef TRC_DECODE_TRACERECORDER_ROLES_H
#define TRC_DECODE_TRACERECORDER_ROLES_H

#include "base/names.h"

#define TRACERECORDER_STARTUP_NAME "(startup)"

/* Gives the name its role, if it has one. Returns `name`. */
trc_name tracerecorder_mark_role(struct trc_names *names, trc_name name);

#endif
