/* The verdict with its reach, the findings, and the state at the halt. */
#include <stdlib.h>

#include "analyze/moment.h"
#include "kernel/looks.h"
#include "output/failure_details.h"
#include "output/findings_output.h"
#include "output/reach_output.h"
#include "output/report/encoder.h"
#include "output/task_table.h"

static void encode_place(struct report_encoder *encoder, const char *key, struct code_place place)
{
    struct json *json = &encoder->json;
    json_open_object(json, key);
    json_name(json, "function", place.function);
    json_name(json, "file", place.file);
    json_unsigned(json, "line", place.line);
    json_close_object(json);
}

static void encode_rows(struct report_encoder *encoder, const struct finding *finding)
{
    struct json *json = &encoder->json;
    json_open_array(json, "rows");
    for (size_t i = 0; i < finding->rows.count; i++) {
        const struct finding_row *row = &finding->rows.items[i];
        json_open_object(json, NULL);
        encode_name(encoder, "task", row->task);
        json_string(json, "first", row->first);
        json_string(json, "second", row->second);
        encode_place(encoder, "place", row->place);
        json_close_object(json);
    }
    json_close_array(json);
}

static void encode_proofs(struct report_encoder *encoder, const struct finding *finding)
{
    struct json *json = &encoder->json;
    json_open_array(json, "proofs");
    for (size_t i = 0; i < finding->proof_count; i++) {
        const struct mark *proof = &finding->proofs[i];
        json_open_object(json, NULL);
        if (encoder->trace->has_time)
            encode_time(encoder, "time", proof->ticks);
        encode_name(encoder, "context", proof->context);
        encode_name(encoder, "kind", proof->kind);
        encode_name(encoder, "object", proof->object);
        json_string(json, "result", event_result_text(proof->result));
        json_close_object(json);
    }
    json_close_array(json);
}

/* What `trc why --json` gives, and beside it what needs exact times, or names that may repeat. */
static void encode_finding(struct report_encoder *encoder, const struct finding *finding)
{
    struct json *json = &encoder->json;
    json_open_object(json, NULL);
    json_key(json, "told");
    write_finding_json(&encoder->out, finding);
    if (finding->when) {
        encode_time(encoder, "start", finding->start);
        encode_time(encoder, "end", finding->end);
    }
    json_open_array(json, "tasks");
    for (size_t i = 0; i < finding->tasks.count; i++)
        encode_name(encoder, NULL, finding->tasks.items[i]);
    json_close_array(json);
    encode_name(encoder, "placed_task", finding->tasks.count > 1 ? finding->placed_task : 0);
    json_open_array(json, "places");
    for (size_t i = 0; i <= finding->caller_count; i++)
        encode_place(encoder, NULL, i ? finding->callers[i - 1] : finding->place);
    json_close_array(json);
    encode_rows(encoder, finding);
    encode_proofs(encoder, finding);
    json_close_object(json);
}

/* Whether all of a run's end was seen, and nothing in it is even suspect. */
static bool is_all_clear(const struct diagnosis *diagnosis)
{
    const struct reach *reach = &diagnosis->reach;
    return !reach->obstacle && reach_covers_any(reach) && !reach->lacks_end &&
           !diagnosis->model->faults.gap_events && !findings_count(&diagnosis->findings, SUSPECT);
}

static void encode_banner(struct report_encoder *encoder)
{
    const struct diagnosis *diagnosis = &encoder->data->diagnosis;
    size_t problems = findings_count(&diagnosis->findings, PROBLEM);
    if (problems) {
        write_format(&encoder->text, "%zu problem%s found. ", problems, plural(problems));
        write_reach(&encoder->text, &diagnosis->reach);
    } else {
        write_all_clear(&encoder->text, diagnosis);
    }
    encode_text(encoder, "verdict", SIZE_MAX);
    json_string(&encoder->json, "outcome",
                problems                  ? "problem"
                : is_all_clear(diagnosis) ? "clear"
                                          : "unsure");
}

static void encode_tasks(struct report_encoder *encoder, const struct look *look)
{
    struct json *json = &encoder->json;
    struct task_listing all = {
        .names = &encoder->trace->names, .kernel = &look->kernel, .with_backtraces = true};
    /* With no rows, the table is only its heading and its remarks. */
    write_task_table(&encoder->text, &all);
    encode_text(encoder, "kernel_remarks", SIZE_MAX);
    task_listing_fill(&all, encoder->trace->target, &look->processor, &(struct patterns){0});
    json_open_array(json, "tasks_at_halt");
    for (size_t i = 0; i < all.rows.count; i++) {
        struct task_listing one = all;
        one.rows.items += i;
        one.rows.count = 1;
        json_key(json, NULL);
        write_tasks_json(&encoder->out, &one);
    }
    json_close_array(json);
    free(all.rows.items);
}

void encode_verdict(struct report_encoder *encoder)
{
    struct json *json = &encoder->json;
    const struct findings *findings = &encoder->data->diagnosis.findings;
    encode_banner(encoder);
    json_open_array(json, "findings");
    for (size_t i = 0; i < findings->list.count; i++)
        encode_finding(encoder, findings->list.items[i]);
    json_close_array(json);
    json_unsigned(json, "findings_left_out", findings_left_out(findings));

    const struct look *look = looks_newest(encoder->trace->looks);
    json_unsigned(json, "looks", look ? encoder->trace->looks->count : 0);
    if (look && look->processor.failure.kind) {
        struct table details = table_new(encoder->trace->job, 0, NULL);
        failure_add_details(encoder->trace, &details, &look->processor);
        table_write(&details, &encoder->text);
        encode_text(encoder, "failure", SIZE_MAX);
    }
    if (look_has_kernel(look))
        encode_tasks(encoder, look);
}
