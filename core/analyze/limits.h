/* The limits that `trc check` holds a trace to, and its verdicts. */
#ifndef TRC_ANALYZE_LIMITS_H
#define TRC_ANALYZE_LIMITS_H

#include "analyze/statistics.h"
#include "base/parse.h"
#include "base/pattern.h"

enum limit_kind { LIMIT_LATENCY, LIMIT_RUN_TIME, LIMIT_PERIOD, LIMIT_CPU };

struct limit {
    enum limit_kind kind;
    const char *option, *text; /* as the user gave it */
    struct pattern names;      /* the start of `text`; empty for all that is not idle */
    struct span span;
    uint64_t millionths; /* of the processor */
};

/* Its texts may hold names from the trace. */
struct verdict {
    char *check;
    char *summary;
    bool passed;
};

struct verdicts {
    struct verdict *items;
    size_t count, capacity;
};

/* Reads "Control=200us", or for LIMIT_CPU "Control=30%" or "80%". The texts are not copied. */
bool limit_parse(struct job *job, struct limit *limit, enum limit_kind kind, const char *option,
                 const char *text);

/* Fails the job if the trace cannot show whether the limit holds. */
void limit_judge(const struct limit *limit, const struct statistics *statistics,
                 struct verdicts *verdicts);

/* Takes the texts over. If either is null, the job has failed. */
void verdicts_add(struct job *job, struct verdicts *verdicts, struct verdict verdict);
size_t verdicts_failed(const struct verdicts *verdicts);
void verdicts_free(struct verdicts *verdicts);

#endif
