#include "analyze/allowance.h"

#include <string.h>

static struct pattern kinds_of(const char *allowance)
{
    return (struct pattern){allowance, strcspn(allowance, ":")};
}

/* Null when it is for every name. */
static const char *names_of(const char *allowance)
{
    const char *colon = strchr(allowance, ':');
    return colon ? colon + 1 : NULL;
}

static bool covers(struct pattern kinds, size_t kind, enum severity severity)
{
    return pattern_matches(kinds, finding_types[kind].key) ||
           (severity == SUSPECT && pattern_matches(kinds, severity_text(SUSPECT)));
}

static bool is_known(struct pattern item)
{
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (covers(item, kind, SUSPECT))
            return true;
    }
    return false;
}

bool allowances_are_valid(struct job *job, const struct patterns *allowances)
{
    for (size_t i = 0; i < allowances->count; i++) {
        const char *text = allowances->items[i], *names = names_of(text);
        struct pattern rest = kinds_of(text), item;
        bool is_valid = rest.length && (!names || *names);
        while (is_valid && pattern_take_item(&rest, &item))
            is_valid = is_known(item);
        if (!is_valid)
            return job_fail(job, TRC_BAD_USAGE,
                            "--allow takes `suspect` or a kind of finding, with a name if you "
                            "like, such as queue_full:LogQ, not %s; `trc why --json` shows each "
                            "finding's kind",
                            text);
    }
    return true;
}

static bool names_one(const struct finding *finding, const struct finding_names *names,
                      const char *list)
{
    for (size_t i = 0; i < names->count; i++) {
        if (pattern_list_matches(list, names_label(&finding->trace->names, names->items[i])))
            return true;
    }
    return false;
}

static void allow(struct findings *findings, struct pattern kinds, const char *names)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        struct finding *finding = findings->list.items[i];
        if (finding->severity == NOTE || finding->is_allowed ||
            !covers(kinds, finding->kind, finding->severity))
            continue;
        finding->is_allowed = !names || names_one(finding, &finding->tasks, names) ||
                              names_one(finding, &finding->objects, names);
        findings->allowed[finding->kind][finding->severity] += finding->is_allowed;
    }
    /* The names of findings that were left out are unknown, so only a whole kind covers them. */
    for (size_t kind = 0; !names && kind < FINDING_KIND_COUNT; kind++) {
        for (int severity = SUSPECT; severity <= PROBLEM; severity++) {
            if (covers(kinds, kind, (enum severity)severity))
                findings->allowed[kind][severity] = findings->counts[kind][severity];
        }
    }
}

void findings_allow(struct findings *findings, const struct patterns *allowances)
{
    for (size_t i = 0; i < allowances->count; i++)
        allow(findings, kinds_of(allowances->items[i]), names_of(allowances->items[i]));
}
