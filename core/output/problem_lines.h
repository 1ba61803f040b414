/* Ends another sink's output with a line for each problem or suspect of `trc why`. */
#ifndef TRC_OUTPUT_PROBLEM_LINES_H
#define TRC_OUTPUT_PROBLEM_LINES_H

#include "base/writer.h"
#include "decode/trace.h"

/*
 * It must see every event, so it goes before any filter. It writes after `next` has finished, and
 * if all is well only with `says_all_clear`. Takes `next` over, also when it fails. Null then, and
 * for a null `next`.
 */
struct sink *problem_lines_open(struct trace *trace, struct writer *out, struct sink *next,
                                bool says_all_clear);

#endif
