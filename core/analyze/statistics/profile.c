#include "analyze/statistics/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void profile_add(struct job *job, struct profile *profile, const struct trc_event *const *samples,
                 size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t key =
            pair_key(samples[i]->context, (uint32_t)event_number(samples[i], TRC_KEY_PC, 0));
        struct profile_place *place = KEYED_GET(job, &profile->places, key, PROFILE_MAX_PLACES);
        if (LIKELY(place))
            *place = (struct profile_place){key, place->samples + 1};
        else
            profile->elsewhere++;
    }
}

static trc_name function_at(struct trace *trace, uint32_t pc)
{
    trc_name function = program_locate(trace->program, pc).function;
    if (function)
        return function;
    char text[16];
    snprintf(text, sizeof(text), "0x%08" PRIx32, pc);
    return names_add_string(&trace->names, text);
}

struct line_table {
    KEYED_OF(struct profile_line) lines;
    uint64_t samples;
};

static void add_to_line(struct job *job, struct line_table *table, trc_name context,
                        trc_name function, uint64_t samples)
{
    struct profile_line *line =
        samples ? KEYED_GET(job, &table->lines, pair_key(context, function), SIZE_MAX) : NULL;
    if (line)
        *line = (struct profile_line){context, function, line->samples + samples};
    table->samples += samples;
}

static int compare_lines(const void *a, const void *b)
{
    const struct profile_line *left = a;
    const struct profile_line *right = b;
    if (left->samples != right->samples)
        return left->samples > right->samples ? -1 : 1;
    if (left->function != right->function)
        return left->function < right->function ? -1 : 1;
    return (left->context > right->context) - (left->context < right->context);
}

struct profile_lines profile_by_function(const struct profile *profile, struct trace *trace,
                                         uint64_t sleeps, bool by_context)
{
    struct job *job = trace->job;
    struct line_table table = {0};
    for (size_t i = 0; i < profile->places.keyed.count && job_ok(job); i++) {
        const struct profile_place *place = &profile->places.items[i];
        trc_name context = by_context ? (trc_name)(place->key >> 32) : TRC_NO_NAME;
        add_to_line(job, &table, context, function_at(trace, (uint32_t)place->key), place->samples);
    }
    add_to_line(job, &table, TRC_NO_NAME, names_add_string(&trace->names, "(sleep)"), sleeps);
    add_to_line(job, &table, TRC_NO_NAME, names_add_string(&trace->names, "(other addresses)"),
                profile->elsewhere);
    struct profile_lines lines = {table.lines.items, table.lines.keyed.count, table.samples};
    keyed_free(&table.lines.keyed, NULL);
    if (lines.count)
        qsort(lines.items, lines.count, sizeof(*lines.items), compare_lines);
    return lines;
}

void profile_free(struct profile *profile)
{
    KEYED_FREE(&profile->places);
}
