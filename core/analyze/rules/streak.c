#include "analyze/rules/streak.h"

#include <stdio.h>

#include "analyze/rules/rule.h"

enum { SAMPLED_PROOF_MS = 2500, SAMPLED_PROOF_STRETCHES = 4, USUAL_FACTOR = 2 };

void streak_extend(const struct model *model, struct streak *streak, uint64_t since)
{
    /* Nothing tells how long the recorder had been stopped by the time of the halt. */
    bool is_cut_off = model->has_gap_before_halt && streak->gaps != model->gaps;
    if (!streak->active || streak->run != model->restarts || is_cut_off) {
        since = MIN(since, model->now);
        *streak = (struct streak){true,
                                  since,
                                  since,
                                  0,
                                  1,
                                  streak->longest_ended,
                                  model->gaps,
                                  model->unseen_ticks,
                                  model->restarts};
    }
    uint64_t ticks = model_elapsed(model, streak->end);
    streak->seen_ticks += ticks - MIN(ticks, model->unseen_ticks - streak->unseen_ticks);
    streak->stretches += streak->gaps != model->gaps;
    streak->end += ticks;
    streak->gaps = model->gaps;
    streak->unseen_ticks = model->unseen_ticks;
}

void streak_break(const struct model *model, struct streak *streak)
{
    if (streak->active && streak->run == model->restarts) {
        /* If it ended in a gap, it may have lasted until the end of that. */
        uint64_t end = streak->gaps == model->gaps ? streak->end : model->known_since;
        streak->longest_ended = MAX(streak->longest_ended, end - MIN(end, streak->start));
    }
    streak->active = false;
}

bool streak_is_proof(const struct model *model, const struct streak *streak)
{
    return lasts_ms(model, streak->seen_ticks, PROOF_MS) ||
           (streak->stretches >= SAMPLED_PROOF_STRETCHES &&
            lasts_ms(model, streak_length(streak), SAMPLED_PROOF_MS));
}

enum severity streak_severity(const struct model *model, const struct streak *streak)
{
    if (!streak->active || streak->run != model->restarts)
        return NOTE;
    if (streak_is_proof(model, streak) &&
        streak_length(streak) / USUAL_FACTOR > streak->longest_ended)
        return PROBLEM;
    if (streak->halts.looks)
        return persistence_severity(streak->halts);
    bool is_unusual = streak->seen_ticks / USUAL_FACTOR > streak->longest_ended;
    return is_unusual && lasts_long(model, streak->seen_ticks) ? SUSPECT : NOTE;
}

void finding_place_streak(struct finding *finding, const struct streak *streak, uint64_t end)
{
    if (!streak->halts.looks || streak_is_timed(streak))
        finding_place(finding, streak->halts.looks ? "since before" : "since", streak->start, end);
}

struct streak_text streak_text(const struct model *model, const struct streak *streak)
{
    struct streak_text result;
    struct short_text length = span_text(model->trace, streak_length(streak));
    if (streak->stretches > 1)
        snprintf(result.text, sizeof(result.text), "%s (%s of it seen, in %" PRIu64 " parts)",
                 length.text, span_text(model->trace, streak->seen_ticks).text, streak->stretches);
    else
        snprintf(result.text, sizeof(result.text), "%s%s", streak->halts.looks ? "over " : "",
                 length.text);
    return result;
}
