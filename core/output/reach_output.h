/* The reach of a verdict, for people and for programs. */
#ifndef TRC_OUTPUT_REACH_OUTPUT_H
#define TRC_OUTPUT_REACH_OUTPUT_H

#include "analyze/diagnosis.h"
#include "base/writer.h"

/* What was seen, what never ran in it, and what was not checked: a line each. */
void write_reach(struct writer *out, const struct reach *reach);

/* That no problem was found or proved, and then the reach. For a diagnosis with no problem. */
void write_all_clear(struct writer *out, const struct diagnosis *diagnosis);

/* One object on one line. */
void write_reach_json(struct writer *out, const struct reach *reach);

/* One line after a blank one, for the end of a listing. Nothing if the input can clear nothing. */
void write_short_all_clear(struct writer *out, const struct reach *reach);

#endif
