#include "output/problem_lines.h"

#include <stdlib.h>

#include "analyze/diagnosis.h"
#include "output/findings_output.h"
#include "output/reach_output.h"

enum { MOST_LINES = 8 };

struct problem_lines {
    struct sink sink;
    struct sink *next;
    struct writer *out;
    bool says_all_clear;
    struct model model;
    struct diagnosis diagnosis;
};

static struct problem_lines *lines_from(struct sink *sink)
{
    return CONTAINER_OF(sink, struct problem_lines, sink);
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct problem_lines *lines = lines_from(sink);
    model_consume(&lines->model, events, count);
    lines->next->consume(lines->next, events, count);
}

static void finish(struct sink *sink)
{
    struct problem_lines *lines = lines_from(sink);
    if (lines->next->finish)
        lines->next->finish(lines->next);
    model_finish(&lines->model);
    diagnosis_conclude(&lines->diagnosis);

    const struct findings *findings = &lines->diagnosis.findings;
    size_t shown = 0;
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct finding *finding = findings->list.items[i];
        if (finding->severity == NOTE)
            continue;
        if (finding->kind == FINDING_RECORDER_ERROR &&
            !trace_needs(lines->model.trace, NEED_WARNINGS))
            continue;
        if (!shown++)
            write_char(lines->out, '\n');
        if (shown > MOST_LINES)
            continue;
        write_finding_line(lines->out, finding);
        write_char(lines->out, '\n');
    }
    if (shown > MOST_LINES)
        write_format(lines->out, "and %zu more, which `trc why` shows\n", shown - MOST_LINES);
    if (lines->says_all_clear && !findings_count(findings, PROBLEM) && !shown)
        write_short_all_clear(lines->out, &lines->diagnosis.reach);
}

static void destroy(struct sink *sink)
{
    struct problem_lines *lines = lines_from(sink);
    lines->next->destroy(lines->next);
    diagnosis_free(&lines->diagnosis);
    model_free(&lines->model);
    free(lines);
}

struct sink *problem_lines_open(struct trace *trace, struct writer *out, struct sink *next,
                                bool says_all_clear)
{
    struct problem_lines *lines = next ? job_alloc(trace->job, 1, sizeof(*lines)) : NULL;
    if (!lines) {
        if (next)
            next->destroy(next);
        return NULL;
    }
    *lines = (struct problem_lines){{consume, NULL, finish, destroy}, next, out, says_all_clear};
    model_init(&lines->model, trace);
    diagnosis_init(&lines->diagnosis, &lines->model);
    return &lines->sink;
}
