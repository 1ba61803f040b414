/* Where the processor was at each PC sample. A zeroed profile is empty. */
#ifndef TRC_ANALYZE_STATISTICS_PROFILE_H
#define TRC_ANALYZE_STATISTICS_PROFILE_H

#include "analyze/keyed.h"
#include "decode/trace.h"

/* Code is counted in pages of halfwords. Samples beyond the last page are counted together. */
enum { PROFILE_PAGE_BITS = 10, PROFILE_MAX_PAGES = 4096, PROFILE_RECENT_PAGES = 256 };

struct profile_page {
    uint64_t key; /* the context, above the page's first address */
    uint64_t *samples;
};

struct profile {
    KEYED_OF(struct profile_page) pages;
    struct profile_page recent[PROFILE_RECENT_PAGES]; /* each at a hash of its key */
    uint64_t elsewhere;
};

struct profile_line {
    trc_name context;
    trc_name function; /* or the address as text, when no symbol covers it */
    uint64_t samples;
};

/* Most samples first; release it with free(lines.items). */
struct profile_lines {
    struct profile_line *items;
    size_t count;
    uint64_t samples;
};

void profile_add(struct job *job, struct profile *profile, const struct trc_event *const *samples,
                 size_t count);

/* A line a function, or with `by_context` a line for each exception that it ran in. */
struct profile_lines profile_by_function(const struct profile *profile, struct trace *trace,
                                         uint64_t sleeps, bool by_context);

void profile_free(struct profile *profile);

#endif
