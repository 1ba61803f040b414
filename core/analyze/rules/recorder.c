/* Faults of the trace itself: the recorder's errors and warnings, lost events, and damage. */
#include "analyze/rules/rule.h"

struct occurrences {
    uint64_t count;
    struct mark first, last;
    trc_name text; /* the first one's message */
};

struct trace_faults {
    struct rule rule;
    struct occurrences errors, warnings, losses, damage, restarts;
    uint64_t lost;
    bool lost_uncounted;
};

static void count(const struct model *model, struct occurrences *seen,
                  const struct trc_event *event)
{
    seen->last = mark_of(event, event->flags & TRC_HAS_TICKS ? event->ticks : model->now);
    if (seen->count++)
        return;
    seen->first = seen->last;
    char *text = event->message ? job_alloc(model->job, MESSAGE_MAX_LENGTH, 1) : NULL;
    struct trc_names *names = &model->trace->names;
    if (text)
        seen->text = names_add(names, text, message_format(event->message, names, text));
    free(text);
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct trace_faults *state = RULE_STATE(struct trace_faults, observer);
    const struct model *model = state->rule.model;
    if (event->kind == TRC_LOST || event->kind == TRC_OVERFLOW) {
        uint64_t lost = event_number(event, TRC_KEY_COUNT, 0);
        state->lost += lost;
        state->lost_uncounted |= !lost;
        count(model, &state->losses, event);
    } else if (event->kind == TRC_RESTART && event->source == TRC_FROM_RECORDER) {
        count(model, &state->restarts, event);
    } else if (event->kind == TRC_DAMAGE) {
        count(model, &state->damage, event);
    } else if (event->kind == TRC_RECORDER_ERROR) {
        count(model, &state->errors, event);
    } else if (event->kind == TRC_LOG &&
               names_role(&model->trace->names, event->object) == NAME_IS_RECORDERS_LOG) {
        count(model, &state->warnings, event);
    }
}

static struct finding *add_seen(const struct rule *rule, enum finding_kind kind,
                                enum severity severity, const struct occurrences *seen)
{
    struct finding *finding = findings_add(rule->findings, kind, severity);
    if (seen->count) {
        /* What came before the first timestamp belongs at the start. */
        struct mark first = seen->first, last = seen->last;
        first.ticks = MAX(first.ticks, rule->model->trace->first_ticks);
        last.ticks = MAX(last.ticks, first.ticks);
        finding_place(finding, seen->count > 1 ? "first at" : "at", first.ticks, last.ticks);
        finding_prove(finding, first);
        finding_prove(finding, last);
    }
    return finding;
}

static void report_losses(const struct trace_faults *state)
{
    uint64_t places = state->losses.count;
    bool is_snapshot = state->rule.model->trace->info.is_snapshot;
    struct finding *finding = add_seen(&state->rule, FINDING_LOST_EVENTS, NOTE, &state->losses);
    if (state->lost)
        finding_say(finding, "%s%" PRIu64 " event%s lost",
                    state->lost_uncounted ? "more than " : "", state->lost,
                    state->lost == 1 ? " was" : "s were");
    else
        finding_say(finding, "%s",
                    state->losses.text && is_snapshot ? label_of(&state->rule, state->losses.text)
                                                      : "events were lost");
    finding_say(finding, ", in %" PRIu64 " place%s", places, plural(places));
    finding_add_number(finding, "count", state->lost);
    finding_add_number(finding, "gaps", places);
    finding_advise(finding,
                   is_snapshot
                       ? "To see it all, dump more often or give the recorder a larger buffer."
                       : "Use a faster link or a larger buffer, or record fewer kinds of event.");
}

static void report_restarts(const struct trace_faults *state)
{
    uint64_t times = state->restarts.count;
    struct finding *finding = add_seen(&state->rule, FINDING_RESTART, NOTE, &state->restarts);
    finding_say(finding, "the target restarted, or its recorder did");
    if (times > 1)
        finding_say(finding, ", %" PRIu64 " times", times);
    finding_say(finding, "; each run is judged by itself");
    finding_add_number(finding, "count", times);
}

static void conclude(struct rule *rule)
{
    const struct trace_faults *state = RULE_STATE(struct trace_faults, rule);
    const struct trace_info *info = &rule->model->trace->info;
    if (info->recorder_error || state->errors.count) {
        struct finding *finding = add_seen(rule, FINDING_RECORDER_ERROR, PROBLEM, &state->errors);
        trc_name text = info->recorder_error ? info->recorder_error : state->errors.text;
        finding_say(finding, "%s", text ? label_of(rule, text) : "the recorder gives no reason");
        finding_advise(finding, "The recorder stops at an error, so what came after is unknown.");
    } else if (info->stopped_when_full) {
        finding_say(findings_add(rule->findings, FINDING_RECORDER_STOPPED, NOTE),
                    "the buffer filled and recording stopped, so the trace ends before the halt");
    } else if (rule->model->was_stopped) {
        finding_say(
            findings_add(rule->findings, FINDING_RECORDER_STOPPED, NOTE),
            "the kernel has run on since the last event, so the trace ends before the halt");
    }
    if (state->warnings.count) {
        struct finding *finding = add_seen(rule, FINDING_RECORDER_WARNING, NOTE, &state->warnings);
        finding_say(finding, "%s", label_of(rule, state->warnings.text));
        finding_add_number(finding, "count", state->warnings.count);
    }
    if (state->restarts.count)
        report_restarts(state);
    /* A ring wraps between two looks as a matter of course, and the reach says so. */
    const struct looks *looks = rule->model->trace->looks;
    if (state->losses.count && (state->lost || !looks || looks->count == 1))
        report_losses(state);
    if (state->damage.count) {
        struct finding *finding = add_seen(rule, FINDING_DAMAGE, NOTE, &state->damage);
        finding_say(finding, "the input is damaged in %" PRIu64 " place%s; the first: %s",
                    state->damage.count, plural(state->damage.count),
                    label_of(rule, state->damage.text));
        finding_add_number(finding, "count", state->damage.count);
    }
}

const struct rule_type recorder_rule = {
    sizeof(struct trace_faults), {.event = see_event}, conclude};
