/*
 * How long a bad sign has lasted, going by the looks. One halt cannot tell a spin from a critical
 * section, or a lock that was never given back from one that is held across a delay. Several can.
 */
#ifndef TRC_ANALYZE_PERSISTENCE_H
#define TRC_ANALYZE_PERSISTENCE_H

#include "analyze/finding_kinds.h"
#include "kernel/looks.h"

/* A zeroed one is that of a sign that no look shows. */
struct persistence {
    size_t looks, all_looks; /* the newest ones that show it, out of those of this run */
    uint64_t ms, ticks;      /* from the first of those to the last; each 0 when unknown */
};

/* Whether an earlier look shows what the one after it shows of `subject`, which is an address. */
typedef bool look_comparison(const struct look *earlier, const struct look *later,
                             uint64_t subject);

/* For a sign that the newest look shows. */
struct persistence persistence_of(const struct looks *looks, look_comparison *is_same,
                                  uint64_t subject);

/* The task at `subject` has not run, and waits for the same thing, which nobody has moved. */
bool task_stands_still(const struct look *earlier, const struct look *later, uint64_t subject);

/* A note when an earlier look speaks against it. */
enum severity persistence_severity(struct persistence persistence);

/* As " at all 5 looks, over 4.09 s"; "" for one look. */
struct persistence_text {
    char text[96];
};
struct persistence_text persistence_text(struct persistence persistence);

#endif
