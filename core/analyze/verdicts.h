/* The results of `trc check`: one for each check that it made, or could not make. */
#ifndef TRC_ANALYZE_VERDICTS_H
#define TRC_ANALYZE_VERDICTS_H

#include "base/array.h"

enum verdict_result { VERDICT_PASSED, VERDICT_ALLOWED, VERDICT_CANNOT_TELL, VERDICT_FAILED };

/* Its texts may hold names from the trace. */
struct verdict {
    char *check;
    char *summary;
    enum verdict_result result;
    const char *next_step; /* or null */
    bool follows;          /* from a finding before it */
};

struct verdicts {
    struct verdict *items;
    size_t count, capacity;
};

/* Takes `check` and `summary` over. If either is null, the job has failed. */
void verdicts_add(struct job *job, struct verdicts *verdicts, struct verdict verdict);
size_t verdicts_count(const struct verdicts *verdicts, enum verdict_result result);
void verdicts_free(struct verdicts *verdicts);

#endif
