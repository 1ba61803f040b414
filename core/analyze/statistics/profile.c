#include "analyze/statistics/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static NEVER_INLINE void add_place(struct job *job, struct profile *profile, uint64_t key)
{
    struct profile_place *place =
        profile->places.count < PROFILE_MAX_PLACES ? ARRAY_PUSH(job, &profile->places) : NULL;
    if (!place) {
        profile->elsewhere++;
        return;
    }
    *place = (struct profile_place){key, 1};
    id_map_set(job, &profile->index, key, (uint32_t)profile->places.count);
}

void profile_add(struct job *job, struct profile *profile, const struct trc_event *const *samples,
                 size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t pc = (uint32_t)event_number(samples[i], TRC_KEY_PC, 0);
        uint64_t key = (uint64_t)samples[i]->context << 32 | pc;
        uint32_t place = id_map_get(&profile->index, key);
        if (LIKELY(place))
            profile->places.items[place - 1].samples++;
        else
            add_place(job, profile, key);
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

static void add_to_line(struct job *job, struct profile_lines *lines, struct id_map *index,
                        struct profile_line more)
{
    uint64_t key = (uint64_t)more.context << 32 | more.function;
    uint32_t place = id_map_get(index, key);
    lines->samples += more.samples;
    if (place) {
        lines->items[place - 1].samples += more.samples;
        return;
    }
    struct profile_line *line = more.samples ? ARRAY_PUSH(job, lines) : NULL;
    if (line) {
        *line = more;
        id_map_set(job, index, key, (uint32_t)lines->count);
    }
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
    struct profile_lines lines = {0};
    struct id_map index = {0};
    for (size_t i = 0; i < profile->places.count && job_ok(trace->job); i++) {
        const struct profile_place *place = &profile->places.items[i];
        trc_name context = by_context ? (trc_name)(place->key >> 32) : TRC_NO_NAME;
        trc_name function = function_at(trace, (uint32_t)place->key);
        add_to_line(trace->job, &lines, &index,
                    (struct profile_line){context, function, place->samples});
    }
    trc_name asleep = names_add_string(&trace->names, "(sleep)");
    trc_name elsewhere = names_add_string(&trace->names, "(other addresses)");
    add_to_line(trace->job, &lines, &index, (struct profile_line){TRC_NO_NAME, asleep, sleeps});
    add_to_line(trace->job, &lines, &index,
                (struct profile_line){TRC_NO_NAME, elsewhere, profile->elsewhere});
    id_map_free(&index);
    if (lines.count)
        qsort(lines.items, lines.count, sizeof(*lines.items), compare_lines);
    return lines;
}

void profile_free(struct profile *profile)
{
    free(profile->places.items);
    id_map_free(&profile->index);
}
