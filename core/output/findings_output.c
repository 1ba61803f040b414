#include "output/findings_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analyze/moment.h"
#include "base/escape.h"
#include "output/table.h"

enum { INDENT = 2, NAME_COLUMNS = 12, WIDEST_PARAGRAPH = 100, MOST_ROWS = 100 };

struct heading {
    char text[160];
};

static struct heading heading_of(const struct finding *finding)
{
    struct heading heading;
    const char *title = finding->title;
    const char *run = finding->precedes_restart ? ", before a restart" : "";
    if (finding->when)
        snprintf(heading.text, sizeof(heading.text), "%s %s %s%s", title, finding->when,
                 when_text(finding->trace, finding->start).text, run);
    else
        snprintf(heading.text, sizeof(heading.text), "%s%s", title, run);
    return heading;
}

static const char *account_of(const struct finding *finding)
{
    return finding->account.count ? (const char *)finding->account.items : "";
}

static const char *link_text(const struct finding *finding)
{
    return finding->cause_is_likely ? "probably as a result, " : "as a result, ";
}

static void write_heading(struct writer *out, const struct finding *finding)
{
    if (finding->is_allowed) {
        write_styled(out, TRC_STYLE_QUIET, "allowed: ");
    } else if (finding->severity != PROBLEM && finding->kind != FINDING_TASK_STATE) {
        write_styled(out, TRC_STYLE_NOTICE, finding->severity == NOTE ? "note: " : "suspect: ");
    }
    write_styled(out, finding->severity == PROBLEM ? TRC_STYLE_PROBLEM : TRC_STYLE_TITLE,
                 heading_of(finding).text);
}

/* As "in save_packet at radio.c:88" after `lead`, to free(). Null when it is unknown. */
static char *place_text(const struct trace *trace, const char *lead, struct code_place place)
{
    const char *function = names_label(&trace->names, place.function);
    const char *file = names_label(&trace->names, place.file);
    for (const char *at = file; *at; at++)
        file = *at == '/' || *at == '\\' ? at + 1 : file;
    if (!place.file)
        return place.function ? job_format(trace->job, "%s %s", lead, function) : NULL;
    if (!place.function)
        return job_format(trace->job, "at %s:%" PRIu32, file, place.line);
    return job_format(trace->job, "%s %s at %s:%" PRIu32, lead, function, file, place.line);
}

/* Lines are broken only on a terminal, so that a search of the output finds a whole phrase. */
static void write_paragraph(struct writer *out, const char *text, size_t length)
{
    const struct trc_display *display = &out->job->display;
    size_t room = display->results_on_terminal && display->columns > 0
                      ? MIN((size_t)display->columns - 1, (size_t)WIDEST_PARAGRAPH)
                      : SIZE_MAX;
    size_t column = 0;
    for (size_t at = 0; at < length; at++) {
        const char *space = memchr(text + at, ' ', length - at);
        size_t word = space ? (size_t)(space - text) - at : length - at;
        size_t width = visible_width(text + at, word);
        if (column && column + 1 + width > room) {
            write_char(out, '\n');
            column = 0;
        }
        size_t lead = column ? 1 : INDENT;
        write_repeated(out, ' ', lead);
        write_visible(out, text + at, word);
        column += lead + width;
        at += word;
    }
    write_char(out, '\n');
}

static size_t width_of(const char *text)
{
    return text ? visible_width(text, strlen(text)) : 0;
}

static void write_padded(struct writer *out, const char *text, size_t width)
{
    if (text)
        write_visible(out, text, strlen(text));
    write_repeated(out, ' ', width - MIN(width, width_of(text)));
}

static void write_rows(struct writer *out, const struct finding *finding)
{
    const struct trc_names *names = &finding->trace->names;
    const struct finding_row *rows = finding->rows.items;
    size_t count = MIN(finding->rows.count, (size_t)MOST_ROWS);
    size_t name_width = NAME_COLUMNS;
    size_t first_width = 0, second_width = 0;
    for (size_t i = 0; i < count; i++) {
        name_width = MAX(name_width, width_of(names_label(names, rows[i].task)));
        first_width = MAX(first_width, width_of(rows[i].first));
        second_width = MAX(second_width, width_of(rows[i].second));
    }
    for (size_t i = 0; i < count; i++) {
        write_repeated(out, ' ', INDENT);
        write_style(out, TRC_STYLE_CONTEXT);
        write_padded(out, names_label(names, rows[i].task), name_width + 1);
        write_style_end(out);
        write_padded(out, rows[i].first, first_width + 1);
        char *place = place_text(finding->trace, "in", rows[i].place);
        write_padded(out, rows[i].second, place ? second_width + 2 : 0);
        write_padded(out, place, 0);
        free(place);
        write_char(out, '\n');
    }
    if (finding->rows.count > count)
        write_format(out, "  and %zu more, which --json names\n", finding->rows.count - count);
}

static void write_proofs(struct writer *out, const struct finding *finding)
{
    const struct trace *trace = finding->trace;
    struct table table = table_new(out->job, 2 * INDENT, "r");
    for (size_t i = 0; i < finding->proof_count; i++) {
        const struct mark *proof = &finding->proofs[i];
        const char *result = event_result_text(proof->result);
        table_add_styled(&table, TRC_STYLE_QUIET, "%s",
                         trace->has_time ? when_text(trace, proof->ticks).text : "-");
        table_add_styled(&table, TRC_STYLE_CONTEXT, "%s",
                         names_label(&trace->names, proof->context));
        table_add(&table, "%s", names_label(&trace->names, proof->kind));
        if (proof->object)
            table_add_styled(&table, TRC_STYLE_OBJECT, "%s",
                             names_label(&trace->names, proof->object));
        if (result)
            table_add(&table, "%s", result);
        table_end_row(&table);
    }
    table_write(&table, out);
}

static void write_sentence(struct writer *out, const char *text)
{
    if (text)
        write_paragraph(out, text, strlen(text));
}

static bool rows_have_place(const struct finding *finding)
{
    for (size_t i = 0; i < finding->rows.count; i++) {
        if (finding->rows.items[i].place.function || finding->rows.items[i].place.file)
            return true;
    }
    return false;
}

static void write_place(struct writer *out, const struct finding *finding)
{
    const struct trace *trace = finding->trace;
    bool names_task = finding->placed_task && finding->tasks.count > 1;
    char *lead = job_format(out->job, "%s%sin",
                            names_task ? names_label(&trace->names, finding->placed_task) : "",
                            names_task ? " is " : "");
    for (size_t i = 0; lead && i <= finding->caller_count; i++) {
        char *place = i ? place_text(trace, "called from", finding->callers[i - 1])
                        : place_text(trace, lead, finding->place);
        write_sentence(out, place);
        free(place);
    }
    free(lead);
}

void write_finding(struct writer *out, const struct finding *finding)
{
    write_heading(out, finding);
    write_char(out, '\n');
    if (finding->rows.count)
        write_rows(out, finding);
    else
        write_paragraph(out, account_of(finding), finding->account.count);
    if (!rows_have_place(finding))
        write_place(out, finding);
    write_proofs(out, finding);
    write_sentence(out, finding->advice);
    write_sentence(out, finding->to_settle);
}

void write_consequence(struct writer *out, const struct finding *finding)
{
    char *text = job_format(out->job, "%s%s: %.*s", link_text(finding), finding->title,
                            (int)finding->account.count, account_of(finding));
    write_sentence(out, text);
    free(text);
}

void write_finding_line(struct writer *out, const struct finding *finding)
{
    if (finding->cause)
        write_format(out, "  %s%s", link_text(finding), finding->title);
    else
        write_heading(out, finding);
    write_string(out, ": ");
    write_visible(out, account_of(finding), finding->account.count);
}

char *finding_summary(const struct finding *finding)
{
    return job_format(finding->trace->job, "%s: %.*s", heading_of(finding).text,
                      (int)finding->account.count, account_of(finding));
}

void json_finding_names(struct json *json, const char *key, const struct finding_names *names)
{
    json_open_array(json, key);
    for (size_t i = 0; i < names->count; i++)
        json_name(json, NULL, names->items[i]);
    json_close_array(json);
}

static void json_time(struct json *json, const struct trace *trace, bool known, uint64_t ticks)
{
    if (!known)
        return;
    json_unsigned(json, "ticks", ticks);
    if (trace->info.frequency)
        json_unsigned(json, "ns", ticks_to_ns(ticks, trace->info.frequency));
}

static void json_place(struct json *json, struct code_place place)
{
    if (place.function)
        json_name(json, "function", place.function);
    if (place.file) {
        json_name(json, "file", place.file);
        json_unsigned(json, "line", place.line);
    }
}

void write_finding_json(struct writer *out, const struct finding *finding)
{
    const struct trace *trace = finding->trace;
    char *summary = finding_summary(finding);
    struct json json = json_begin(out, &trace->names);
    json_string(&json, "kind", finding_types[finding->kind].key);
    json_string(&json, "severity", severity_text(finding->severity));
    json_finding_names(&json, "tasks", &finding->tasks);
    json_finding_names(&json, "objects", &finding->objects);
    json_string(&json, "summary", summary);
    json_string(&json, "advice", finding->advice);
    json_string(&json, "to_settle", finding->to_settle);
    json_unsigned(&json, "id", finding->number);
    if (finding->cause) {
        json_unsigned(&json, "follows_from", finding->cause->number);
        json_bool(&json, "link_proved", !finding->cause_is_likely);
    }
    if (finding->is_allowed)
        json_bool(&json, "allowed", true);
    if (finding->precedes_restart)
        json_bool(&json, "before_restart", true);
    json_place(&json, finding->place);
    if (finding->caller_count) {
        json_open_array(&json, "callers");
        for (size_t i = 0; i < finding->caller_count; i++) {
            json_open_object(&json, NULL);
            json_place(&json, finding->callers[i]);
            json_close_object(&json);
        }
        json_close_array(&json);
    }
    json_time(&json, trace, finding->when, finding->start);
    if (finding->when)
        json_unsigned(&json, "end_ticks", finding->end);
    for (size_t i = 0; i < finding->fact_count; i++)
        json_arg(&json, &finding->facts[i]);
    json_open_array(&json, "events");
    for (size_t i = 0; i < finding->proof_count; i++) {
        const struct mark *proof = &finding->proofs[i];
        json_open_object(&json, NULL);
        json_time(&json, trace, trace->has_time, proof->ticks);
        json_name(&json, "context", proof->context);
        json_name(&json, "kind", proof->kind);
        json_name(&json, "object", proof->object);
        json_string(&json, "result", event_result_text(proof->result));
        json_close_object(&json);
    }
    json_close_array(&json);
    json_end(&json);
    free(summary);
}

void write_finding_csv(struct writer *out, const struct finding *finding)
{
    char *summary = finding_summary(finding);
    write_format(out, "%s,%s,", finding_types[finding->kind].key, severity_text(finding->severity));
    if (finding->when)
        write_unsigned(out, finding->start);
    write_char(out, ',');
    if (summary)
        write_csv_field(out, summary, strlen(summary));
    write_char(out, '\n');
    free(summary);
}
