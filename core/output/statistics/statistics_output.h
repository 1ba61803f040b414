/* The figures of `trc stats`, for people and for programs. */
#ifndef TRC_OUTPUT_STATISTICS_OUTPUT_H
#define TRC_OUTPUT_STATISTICS_OUTPUT_H

#include "analyze/statistics.h"
#include "base/writer.h"

enum { STATISTICS_USUAL_ROWS = 25 };

/* Each table is cut to `most_rows`, and then says how many it left out. */
void write_statistics_text(struct writer *out, const struct statistics *statistics,
                           size_t most_rows);

/* One object on one line. */
void write_statistics_json(struct writer *out, const struct statistics *statistics);

/* A row for each task and interrupt. */
void write_statistics_csv(struct writer *out, const struct statistics *statistics);

/* PC samples as "exception;function count" lines, which flame graph tools read. */
void write_folded_profile(struct writer *out, const struct statistics *statistics);

#endif
