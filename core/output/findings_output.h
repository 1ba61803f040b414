/* The findings of `trc why`, for people and for programs. */
#ifndef TRC_OUTPUT_FINDINGS_OUTPUT_H
#define TRC_OUTPUT_FINDINGS_OUTPUT_H

#include "analyze/findings.h"
#include "base/writer.h"
#include "output/json.h"

/* The heading, the account, the events that prove it, and advice. */
void write_finding(struct writer *out, const struct finding *finding);

/* A finding that follows from the one above it, as a sentence. */
void write_consequence(struct writer *out, const struct finding *finding);

/* The heading and the account on one line, with no line end. */
void write_finding_line(struct writer *out, const struct finding *finding);
/* The same as a text to free(), with names as the trace gives them. Null when the job fails. */
char *finding_summary(const struct finding *finding);

void json_finding_names(struct json *json, const char *key, const struct finding_names *names);

/* One object on one line. */
void write_finding_json(struct writer *out, const struct finding *finding);

#define FINDING_CSV_HEADINGS "kind,severity,ticks,summary\n"
void write_finding_csv(struct writer *out, const struct finding *finding);

#endif
