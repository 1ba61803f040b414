/*
 * A bad sign that lasts, and how sure that makes a finding. A gap does not end a streak: only
 * evidence against it does, or a restart. So several dumps of one run can prove what one cannot.
 */
#ifndef TRC_ANALYZE_RULES_STREAK_H
#define TRC_ANALYZE_RULES_STREAK_H

#include "analyze/findings.h"
#include "analyze/model.h"

/* A zeroed one has never begun. */
struct streak {
    bool active;
    uint64_t start, end;
    uint64_t seen_ticks;              /* between those, less the gaps */
    uint64_t stretches;               /* of trace between gaps, that showed it */
    uint64_t longest_ended;           /* of the earlier ones, until the evidence against each */
    uint64_t gaps, unseen_ticks, run; /* the model's, at `end` */
    struct persistence halts;         /* what the looks add; zero if nothing */
};

/* The sign has held from `since`, which is in the present stretch, until now. */
void streak_extend(const struct model *model, struct streak *streak, uint64_t since);
/* There is evidence against it now. */
void streak_break(const struct model *model, struct streak *streak);

/* Whether it reaches into the present stretch. */
static inline bool streak_is_current(const struct model *model, const struct streak *streak)
{
    return streak->active && streak->gaps == model->gaps;
}

static inline uint64_t streak_length(const struct streak *streak)
{
    return streak->end - streak->start;
}

/* Whether there are seconds of evidence. */
bool streak_is_proof(const struct model *model, const struct streak *streak);

/* A note if it is short, or like one that the system has come through before. */
enum severity streak_severity(const struct model *model, const struct streak *streak);

/* Whether the events tell its length, and not only the looks. */
static inline bool streak_is_timed(const struct streak *streak)
{
    return streak_length(streak) && streak->halts.looks <= 1;
}

/* Says since when, as far as that is known. */
void finding_place_streak(struct finding *finding, const struct streak *streak, uint64_t end);

/* As "240 ms", or "4.33 s (1.19 s of it seen, in 5 parts)". */
struct streak_text {
    char text[128];
};
struct streak_text streak_text(const struct model *model, const struct streak *streak);

#endif
