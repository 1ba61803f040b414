/* Runs every rule of `trc why` over a model. */
#ifndef TRC_ANALYZE_DIAGNOSIS_H
#define TRC_ANALYZE_DIAGNOSIS_H

#include "analyze/reach.h"
#include "base/pattern.h"

struct diagnosis {
    struct model *model;
    struct findings findings;
    struct reach reach;         /* once it is concluded */
    struct patterns allowances; /* the values of --allow */
    ARRAY_OF(struct rule *) rules;
};

/* Neither may move afterwards. */
void diagnosis_init(struct diagnosis *diagnosis, struct model *model);

/* Adds a finding on the last state of each of these tasks. `tasks` must outlive it. */
void diagnosis_follow_tasks(struct diagnosis *diagnosis, const struct patterns *tasks);

/* Completes the findings, once the model has finished. */
void diagnosis_conclude(struct diagnosis *diagnosis);

void diagnosis_free(struct diagnosis *diagnosis);

#endif
