#include "analyze/persistence.h"

#include <inttypes.h>

#include "base/clock.h"

/* Where the rate of ticks is unknown, it is seldom above a thousand a second. */
enum { PROOF_LOOKS = 4, PROOF_SPAN_MS = 2500, PROOF_SPAN_TICKS = 2500 };

struct persistence persistence_of(const struct looks *looks, look_comparison *is_same,
                                  uint64_t subject)
{
    struct persistence persistence = {1, looks->count - looks->first_of_run};
    const struct look *look = &looks->items[looks->count - 1];
    uint64_t rate = look->kernel.scheduler.tick_hz;
    for (; persistence.looks < persistence.all_looks && is_same(look - 1, look, subject); look--) {
        uint64_t ticks = look_ticks_between(look - 1, look);
        persistence.looks++;
        persistence.ticks += ticks;
        persistence.ms += look->ran_ms || !rate ? look->ran_ms : scale_exactly(ticks, 1000, rate);
    }
    return persistence;
}

static bool object_stands_still(const struct kernel_object *a, const struct kernel_object *b)
{
    if (!a || !b)
        return a == b;
    return a->address == b->address && a->owner_kind == b->owner_kind &&
           (a->owner ? a->owner->address : 0) == (b->owner ? b->owner->address : 0) &&
           a->count == b->count && a->read_position == b->read_position;
}

bool task_stands_still(const struct look *earlier, const struct look *later, uint64_t subject)
{
    const struct kernel_task *a = kernel_task_at(&earlier->kernel, subject);
    const struct kernel_task *b = kernel_task_at(&later->kernel, subject);
    if (!a || !b || a->state != b->state || a->wait != b->wait ||
        !object_stands_still(a->waits_for, b->waits_for))
        return false;
    /* A task that times out and tries again runs, and gets no further for it. */
    return a->progress == b->progress || (a->waits_for && a->can_time_out && b->can_time_out);
}

enum severity persistence_severity(struct persistence persistence)
{
    bool is_long =
        persistence.ms ? persistence.ms >= PROOF_SPAN_MS : persistence.ticks >= PROOF_SPAN_TICKS;
    bool is_at_all_looks = persistence.looks && persistence.looks == persistence.all_looks;
    if (is_long && persistence.looks >= (is_at_all_looks ? PROOF_LOOKS : PROOF_LOOKS + 1))
        return PROBLEM;
    return is_at_all_looks || persistence.looks >= PROOF_LOOKS ? SUSPECT : NOTE;
}

struct persistence_text persistence_text(struct persistence persistence)
{
    struct persistence_text result = {""};
    if (persistence.looks < 2)
        return result;
    struct short_text span =
        persistence.ms ? duration_text(persistence.ms, 1000) : duration_text(persistence.ticks, 0);
    bool has_span = persistence.ms || persistence.ticks;
    snprintf(result.text, sizeof result.text, " at %s %zu looks%s%s",
             persistence.looks == persistence.all_looks ? "all" : "the last", persistence.looks,
             has_span ? ", over " : "", has_span ? span.text : "");
    return result;
}
