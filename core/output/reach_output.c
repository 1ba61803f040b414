#include "output/reach_output.h"

#include <inttypes.h>

#include "analyze/moment.h"
#include "base/escape.h"
#include "output/findings_output.h"

enum { MOST_NAMES = 24 };

static void write_names(struct writer *out, const struct reach *reach,
                        const struct finding_names *names)
{
    size_t count = MIN(names->count, (size_t)MOST_NAMES);
    for (size_t i = 0; i < count; i++) {
        const char *name = names_label(&reach->trace->names, names->items[i]);
        write_string(out, i ? ", " : "");
        write_visible(out, name, strlen(name));
    }
    if (names->count > count)
        write_format(out, " and %zu more", names->count - count);
}

/* As "the last 245 ms of the run". */
static void write_extent(struct writer *out, const struct reach *reach)
{
    const struct trace *trace = reach->trace;
    struct short_text seen = span_text(trace, reach->seen_ticks);
    bool has_state = reach->evidence & (EVIDENCE_KERNEL_STATE | EVIDENCE_PROCESSOR_STATE);
    if (has_state)
        write_format(out, "the state at %s%s",
                     reach->evidence & EVIDENCE_LOOKS ? "each halt" : "the halt",
                     trace->event_count ? " and " : "");
    if (has_state && !trace->event_count)
        return;
    if (!reach->has_time || !reach->seen_ticks)
        write_format(out, "%" PRIu64 " event%s", trace->event_count, plural(trace->event_count));
    else if (reach->lacks_start && !reach->lacks_end && !reach->gaps && !reach->restarts)
        write_format(out, "the last %s of the run", seen.text);
    else
        write_format(out, "%s of trace", seen.text);
    if (reach->gaps)
        write_format(out, ", with %" PRIu64 " gap%s", reach->gaps, plural(reach->gaps));
    if (reach->gaps && strcmp(span_text(trace, reach->span_ticks).text, seen.text) != 0)
        write_format(out, ", out of %s", span_text(trace, reach->span_ticks).text);
    if (reach->restarts)
        write_format(out, ", over %" PRIu64 " runs", reach->restarts + 1);
    if (reach->lacks_end)
        write_string(out, "; the recorder stopped before the halt");
}

static void write_silent(struct writer *out, const struct reach *reach)
{
    if (reach->silent_tasks.count) {
        write_string(out, "Tasks that never ran in it: ");
        write_names(out, reach, &reach->silent_tasks);
        write_string(out, reach->silent_names.count ? ". " : ".\n");
    }
    if (reach->silent_names.count) {
        write_string(out, "Tasks or objects with no event in it: ");
        write_names(out, reach, &reach->silent_names);
        write_string(out, ".\n");
    }
}

static void write_unchecked(struct writer *out, const struct reach *reach)
{
    if (!(reach->evidence & (EVIDENCE_RECORDER | EVIDENCE_KERNEL_STATE))) {
        write_format(out, "With no events from a kernel's recorder, %s.\n",
                     reach_covers_any(reach) ? "tasks, locks, queues and the heap were not checked"
                                             : "no rule could be applied");
        return;
    }
    bool is_said[FINDING_KIND_COUNT] = {false};
    size_t reasons = 0;
    for (int first = 0; first < FINDING_KIND_COUNT; first++) {
        const char *lack = reach_lack(reach, (enum finding_kind)first);
        if (!lack || is_said[first] || (finding_types[first].traits & IS_OF_THE_TRACE))
            continue;
        write_string(out, reasons++ ? "; " : "Not checked: ");
        for (int kind = first; kind < FINDING_KIND_COUNT; kind++) {
            if (reach_lack(reach, (enum finding_kind)kind) != lack)
                continue;
            write_format(out, "%s%s", kind == first ? "" : ", ", finding_types[kind].title);
            is_said[kind] = true;
        }
        write_format(out, " (%s)", lack);
    }
    write_string(out, reasons ? ".\n" : "");
}

static void write_led_by(struct writer *out, const char *lead, const struct reach *reach)
{
    write_string(out, lead);
    write_extent(out, reach);
    write_string(out, ".\n");
    write_silent(out, reach);
    write_unchecked(out, reach);
}

void write_reach(struct writer *out, const struct reach *reach)
{
    write_led_by(out, "Looked at ", reach);
}

void write_all_clear(struct writer *out, const struct diagnosis *diagnosis)
{
    const struct reach *reach = &diagnosis->reach;
    if (reach->obstacle && !reach->trace->event_count && !reach->trace->looks) {
        write_string(out, "The trace has no events, so there is nothing to judge.\n");
    } else if (reach->obstacle) {
        write_format(out, "Cannot tell: %s.\n", reach->obstacle);
        if (reach->trace->event_count || !(reach->evidence & EVIDENCE_KERNEL_STATE))
            write_reach(out, reach);
    } else if (!reach_covers_any(reach)) {
        write_led_by(out, "Cannot tell from ", reach);
    } else if (findings_count(&diagnosis->findings, SUSPECT)) {
        write_led_by(out, "No problem is proved by ", reach);
    } else {
        write_led_by(out, "No problem found in ", reach);
    }
}

void write_short_all_clear(struct writer *out, const struct reach *reach)
{
    if (reach->obstacle || !reach_covers_any(reach))
        return;
    write_string(out, "\nNo problem found in ");
    write_extent(out, reach);
    write_string(out, ". `trc why` says what that leaves out.\n");
}

void write_reach_json(struct writer *out, const struct reach *reach)
{
    struct json json = json_begin(out, &reach->trace->names);
    json_unsigned(&json, "events", reach->trace->event_count);
    if (reach->has_time) {
        json_unsigned(&json, "seen_ticks", reach->seen_ticks);
        json_unsigned(&json, "span_ticks", reach->span_ticks);
    }
    json_unsigned(&json, "gaps", reach->gaps);
    json_unsigned(&json, "restarts", reach->restarts);
    json_bool(&json, "lacks_start", reach->lacks_start);
    json_bool(&json, "lacks_end", reach->lacks_end);
    json_string(&json, "obstacle", reach->obstacle);
    json_finding_names(&json, "silent_tasks", &reach->silent_tasks);
    json_finding_names(&json, "silent_names", &reach->silent_names);
    json_open_array(&json, "checked");
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (reach_covers(reach, (enum finding_kind)kind))
            json_string(&json, NULL, finding_types[kind].key);
    }
    json_close_array(&json);
    json_open_object(&json, "unchecked");
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        const char *lack = reach_lack(reach, (enum finding_kind)kind);
        if (lack)
            json_string(&json, finding_types[kind].key, lack);
    }
    json_close_object(&json);
    json_end(&json);
}
