/* The parts of an event, written for people. */
#ifndef TRC_OUTPUT_EVENT_TEXT_H
#define TRC_OUTPUT_EVENT_TEXT_H

#include "base/clock.h"
#include "base/names.h"
#include "base/writer.h"

void write_name(struct writer *out, const struct trc_names *names, trc_name name);
void write_arg_value(struct writer *out, const struct trc_names *names, const struct trc_arg *arg);

/* As "size=24 address=0x20001a40". */
void write_args_text(struct writer *out, const struct trc_names *names,
                     const struct trc_event *event);

#endif
