/* Knowing the idle task by what it is: the task of the lowest priority, which never waits. */
#ifndef TRC_DECODE_REVIEW_IDLE_SEARCH_H
#define TRC_DECODE_REVIEW_IDLE_SEARCH_H

#include "decode/trace.h"

enum { IDLE_MAX_CANDIDATES = 32 };

struct idle_candidate {
    trc_name name;
    uint64_t runs;
    uint64_t created; /* its place among those created before the scheduler started, from 1 */
    bool has_waited;
};

/* A zeroed one has seen nothing. */
struct idle_search {
    struct idle_candidate candidates[IDLE_MAX_CANDIDATES];
    size_t count;
    int64_t lowest_priority; /* of the candidates */
    uint64_t creations, events;
    bool is_over;
};

void idle_search_follow(struct idle_search *search, const struct trace *trace,
                        const struct trc_event *events, size_t count);

/* Gives the idle role to those that the events so far single out. */
void idle_search_decide(struct idle_search *search, struct trace *trace);

#endif
