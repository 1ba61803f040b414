#include "analyze/causes.h"

#include <stdlib.h>

enum link { NO_LINK, LIKELY_LINK, PROVED_LINK };

static bool descends_from(const struct finding *finding, const struct finding *ancestor)
{
    while (finding && finding != ancestor)
        finding = finding->cause;
    return finding != NULL;
}

static bool overlap(const struct finding *a, const struct finding *b)
{
    return a->run == b->run && (!a->when || !b->when || (a->start <= b->end && b->start <= a->end));
}

/* A failed allocation that has stopped the firmware is as much a cause as an assertion is. */
static enum finding_kind rank_of_kind(const struct finding *finding)
{
    return finding->stops_everything ? MIN(finding->kind, FINDING_SCHEDULER_SUSPENDED)
                                     : finding->kind;
}

static enum link link_between(const struct finding *cause, const struct finding *effect)
{
    if (cause->severity == NOTE || rank_of_kind(cause) > effect->kind || !overlap(cause, effect) ||
        (!effect->needs.count && !effect->needs_unknown) || descends_from(cause, effect))
        return NO_LINK;
    if (cause->stops_everything)
        return PROVED_LINK;
    for (size_t i = 0; i < effect->needs.count; i++) {
        if (finding_names_have(&cause->holds_up, effect->needs.items[i]))
            return PROVED_LINK;
    }
    /* Whoever should have acted is unknown, and the cause keeps somebody else from acting. */
    bool holds_up_others = cause->holds_up_unknown;
    for (size_t i = 0; i < cause->holds_up.count && !holds_up_others; i++)
        holds_up_others = !finding_names_have(&effect->tasks, cause->holds_up.items[i]);
    return effect->needs_unknown && holds_up_others ? LIKELY_LINK : NO_LINK;
}

static void find_cause(const struct findings *findings, struct finding *effect)
{
    enum link best = NO_LINK;
    struct finding *chosen = NULL;
    for (size_t i = 0; i < findings->list.count; i++) {
        struct finding *cause = findings->list.items[i];
        enum link link = link_between(cause, effect);
        if (link > best || (link && link == best && cause->kind < chosen->kind)) {
            best = link;
            chosen = cause;
        }
    }
    effect->cause = chosen;
    effect->cause_is_likely = best == LIKELY_LINK;
}

/* A cause is as grave as the worst that follows from it. Lower comes first. */
static unsigned rank_of(const struct findings *findings, const struct finding *root)
{
    if (root->kind == FINDING_TASK_STATE)
        return 0;
    enum severity worst = NOTE;
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct finding *finding = findings->list.items[i];
        if (finding->severity > worst && !finding->is_allowed && descends_from(finding, root))
            worst = finding->severity;
    }
    return (unsigned)(PROBLEM - worst) * FINDING_KIND_COUNT + rank_of_kind(root);
}

struct ranked_finding {
    struct finding *finding;
    unsigned rank;
    size_t arrival;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_finding *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

/* The next to show is the first effect of the newest finding that still has one, else a root. */
static struct finding *next_after(const struct ranked_finding *ranked, size_t count,
                                  const struct finding *shown)
{
    for (;; shown = shown->cause) {
        for (size_t i = 0; i < count; i++) {
            if (!ranked[i].finding->number && ranked[i].finding->cause == shown)
                return ranked[i].finding;
        }
        if (!shown)
            return NULL;
    }
}

void findings_sort_by_cause(struct findings *findings)
{
    struct finding **list = findings->list.items;
    size_t count = findings->list.count;
    struct ranked_finding *ranked =
        count ? job_alloc(findings->trace->job, count, sizeof(*ranked)) : NULL;
    if (!ranked)
        return;
    for (size_t i = 0; i < count; i++) {
        list[i]->precedes_restart = list[i]->run < *findings->run;
        list[i]->number = 0;
        if (!list[i]->cause)
            find_cause(findings, list[i]);
    }
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked_finding){list[i], rank_of(findings, list[i]), i};
    qsort(ranked, count, sizeof(*ranked), compare_ranks);
    for (size_t i = 0; i < count; i++) {
        list[i] = next_after(ranked, count, i ? list[i - 1] : NULL);
        list[i]->number = i + 1;
    }
    free(ranked);
}
