/* How far a verdict reaches: how much of the run was seen, and which rules could be applied. */
#ifndef TRC_ANALYZE_REACH_H
#define TRC_ANALYZE_REACH_H

#include "analyze/findings.h"
#include "analyze/model.h"

struct reach {
    const struct trace *trace;
    const struct findings *findings;
    unsigned evidence; /* of enum evidence */
    bool has_time;
    uint64_t seen_ticks, span_ticks; /* without and with the gaps */
    uint64_t gaps, restarts;
    bool lacks_start, lacks_end;
    struct finding_names silent_tasks; /* that exist and never ran */
    struct finding_names silent_names; /* in the table, of a task or an object: it does not say */
    const char *obstacle;              /* why finding nothing proves nothing, or null */
};

/* The model has finished. */
void reach_measure(struct reach *reach, struct model *model, const struct findings *findings);
void reach_free(struct reach *reach);

bool reach_covers(const struct reach *reach, enum finding_kind kind);
/* Whether any rule about the firmware, and not just about its trace, could be applied. */
bool reach_covers_any(const struct reach *reach);

/* Why a rule could not be applied. Null if it could, and for other kinds. */
const char *reach_lack(const struct reach *reach, enum finding_kind kind);

#endif
