#include "analyze/statistics/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Only so many addresses that no symbol covers get a line each. */
enum { MAX_UNNAMED = 1 << 17 };
#define ELSEWHERE "(other addresses)"

enum { PAGE_PLACES = 1 << (PROFILE_PAGE_BITS - 1), PLACE_MASK = (PAGE_PLACES - 1) << 1 };

/* False when there is no room for it. */
static NEVER_INLINE bool find_page(struct job *job, struct profile *profile, uint64_t key,
                                   struct profile_page *found)
{
    struct profile_page *page = KEYED_GET(job, &profile->pages, key, PROFILE_MAX_PAGES);
    if (page && !page->samples)
        *page = (struct profile_page){key, job_alloc(job, PAGE_PLACES, sizeof(uint64_t))};
    if (!page || !page->samples)
        return false;
    *found = *page;
    return true;
}

void profile_add(struct job *job, struct profile *profile, const struct trc_event *const *samples,
                 size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t pc = (uint32_t)event_number(samples[i], TRC_KEY_PC, 0);
        trc_name context = samples[i]->context;
        uint64_t key = pair_key(context, pc & ~(uint32_t)PLACE_MASK);
        struct profile_page *page =
            &profile->recent[((pc >> PROFILE_PAGE_BITS) + context * 37) % PROFILE_RECENT_PAGES];
        if (LIKELY(page->key == key && page->samples) || find_page(job, profile, key, page))
            page->samples[(pc & PLACE_MASK) >> 1]++;
        else
            profile->elsewhere++;
    }
}

static trc_name function_at(struct trace *trace, uint32_t pc, size_t *unnamed)
{
    trc_name function = target_locate(trace->target, pc).function;
    if (function)
        return function;
    if (++*unnamed > MAX_UNNAMED)
        return names_add_string(&trace->names, ELSEWHERE);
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
    size_t unnamed = 0;
    for (size_t i = 0; i < profile->pages.keyed.count && job_ok(job); i++) {
        const struct profile_page *page = &profile->pages.items[i];
        trc_name context = by_context ? (trc_name)(page->key >> 32) : TRC_NO_NAME;
        for (uint32_t place = 0; place < PAGE_PLACES; place++) {
            if (page->samples[place])
                add_to_line(job, &table, context,
                            function_at(trace, (uint32_t)page->key | place << 1, &unnamed),
                            page->samples[place]);
        }
    }
    add_to_line(job, &table, TRC_NO_NAME, names_add_string(&trace->names, "(sleep)"), sleeps);
    add_to_line(job, &table, TRC_NO_NAME, names_add_string(&trace->names, ELSEWHERE),
                profile->elsewhere);
    struct profile_lines lines = {table.lines.items, table.lines.keyed.count, table.samples};
    keyed_free(&table.lines.keyed, NULL);
    if (lines.count)
        qsort(lines.items, lines.count, sizeof(*lines.items), compare_lines);
    return lines;
}

void profile_free(struct profile *profile)
{
    for (size_t i = 0; i < profile->pages.keyed.count; i++)
        free(profile->pages.items[i].samples);
    KEYED_FREE(&profile->pages);
}
