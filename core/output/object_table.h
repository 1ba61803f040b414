/* The objects that a trace's table lists, with what the kernel's state at a halt adds to them. */
#ifndef TRC_OUTPUT_OBJECT_TABLE_H
#define TRC_OUTPUT_OBJECT_TABLE_H

#include "decode/trace.h"
#include "output/json.h"

/* After an empty line. It writes nothing if there are no objects. */
void write_object_table(struct writer *out, const struct trace *trace);
/* As the array "objects". */
void write_objects_json(struct json *json, const struct trace *trace);

#endif
