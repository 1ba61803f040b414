/* The names that TraceRecorder gives to things of its own, in every one of its formats. */
#ifndef TRC_DECODE_TRACERECORDER_ROLES_H
#define TRC_DECODE_TRACERECORDER_ROLES_H

#include "decode/trace.h"

#define TRACERECORDER_STARTUP_NAME "(startup)"

/* Gives the name its role, if it has one. Returns `name`. */
trc_name tracerecorder_mark_role(struct trc_names *names, trc_name name);

/*
 * ESP-IDF's port calls itself FreeRTOS, but counts stacks in bytes. Its own tasks give it away, and
 * so does its RAM. `address` is that of the named object, or 0.
 */
void tracerecorder_notice_esp_idf(struct trace *trace, trc_name name, uint64_t address);

#endif
