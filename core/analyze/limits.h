/* The limits that `trc check` holds a trace to. */
#ifndef TRC_ANALYZE_LIMITS_H
#define TRC_ANALYZE_LIMITS_H

#include "analyze/statistics.h"
#include "analyze/verdicts.h"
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

/* Reads "Control=200us", or for LIMIT_CPU "Control=30%" or "80%". The texts are not copied. */
bool limit_parse(struct job *job, struct limit *limit, enum limit_kind kind, const char *option,
                 const char *text);

/* Adds one verdict, which may be that the trace cannot show whether the limit holds. */
void limit_judge(const struct limit *limit, const struct statistics *statistics,
                 struct verdicts *verdicts);

#endif
