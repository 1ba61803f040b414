/* The verdicts of `trc check`, for people, for programs, and for a CI server. */
#ifndef TRC_OUTPUT_VERDICTS_OUTPUT_H
#define TRC_OUTPUT_VERDICTS_OUTPUT_H

#include "analyze/verdicts.h"
#include "base/names.h"
#include "base/writer.h"

/* A line for each limit, and for each other check that did not simply pass. */
void write_verdicts_text(struct writer *out, const struct verdicts *verdicts);
void write_verdicts_total(struct writer *out, const struct verdicts *verdicts);
void write_verdicts_json(struct writer *out, const struct trc_names *names,
                         const struct verdicts *verdicts);
void write_verdicts_junit(struct writer *out, const char *suite, const struct verdicts *verdicts);

#endif
