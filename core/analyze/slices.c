#include "analyze/slices.h"

#include <stdlib.h>

#include "base/clock.h"

static struct slice *slice_at(const struct slices *slices, uint32_t place)
{
    return &slices->open.items[place - 1];
}

/* Returns the place of the slice around it. */
static uint32_t close_slice(struct slices *slices, uint32_t place)
{
    struct slice *slice = slice_at(slices, place);
    uint32_t outer = slice->outer;
    slice->end = MAX(slice->end, slice->start);
    slice->nested = MIN(slice->nested, slice->end - slice->start);
    if (outer && slice->has_end)
        slice_at(slices, outer)->nested += slice->end - slice->start;
    slices->ended(slices, slice);
    slice->outer = slices->first_free;
    slices->first_free = place;
    return outer;
}

/* Closes the whole slices that end by `time`, and returns the innermost one that is left. */
static uint32_t close_past(struct slices *slices, uint32_t place, uint64_t time)
{
    while (place && slice_at(slices, place)->has_end && slice_at(slices, place)->end <= time)
        place = close_slice(slices, place);
    return place;
}

static uint32_t take_place(struct slices *slices)
{
    uint32_t place = slices->first_free;
    if (place) {
        slices->first_free = slice_at(slices, place)->outer;
        return place;
    }
    if (slices->open.count == SLICES_MAX_OPEN)
        return job_fail(slices->trace->job, TRC_BAD_INPUT,
                        "more than %d slices are open at once, which is too many to pair; "
                        "`trc events` can still list them",
                        SLICES_MAX_OPEN);
    if (!ARRAY_RESERVE(slices->trace->job, &slices->open, slices->open.count + 1))
        return 0;
    return (uint32_t)++slices->open.count;
}

static uint32_t begin_slice(struct slices *slices, const struct trc_event *event, uint64_t track,
                            uint32_t outer)
{
    outer = close_past(slices, outer, slices->now);
    uint32_t place = take_place(slices);
    if (!place)
        return outer;
    uint64_t length =
        ns_to_ticks(event_number(event, TRC_KEY_DUR_NS, 0), slices->trace->info.frequency);
    *slice_at(slices, place) = (struct slice){
        .name = event->object,
        .context = event->context,
        .track = track,
        .start = slices->now,
        .end = slices->now + MIN(length, UINT64_MAX - slices->now),
        .depth = outer ? slice_at(slices, outer)->depth + 1 : 0,
        .has_end = event->kind == TRC_SLICE,
        .outer = outer,
    };
    return place;
}

static uint32_t end_slice(struct slices *slices, uint32_t place)
{
    place = close_past(slices, place, slices->now);
    /* An end belongs to the latest begin, also when a whole slice sticks out of that. */
    uint32_t begun = place;
    for (int steps = 0; begun && slice_at(slices, begun)->has_end; steps++)
        begun = steps < SLICES_MAX_OVERHANG ? slice_at(slices, begun)->outer : 0;
    if (!begun)
        return place;
    while (place != begun)
        place = close_slice(slices, place);
    slice_at(slices, place)->end = slices->now;
    slice_at(slices, place)->has_end = true;
    return close_slice(slices, place);
}

void slices_consume(struct slices *slices, const struct trc_event *events, size_t count)
{
    for (const struct trc_event *event = events; event < events + count; event++) {
        if (!(event->flags & TRC_HAS_TICKS))
            continue;
        slices->now = event->ticks;
        if (!kind_has(event->kind, KIND_IS_SLICE))
            continue;
        uint64_t track = event_number(event, TRC_KEY_TRACK, 0);
        uint32_t place = id_map_get(&slices->innermost, track);
        place = event->kind == TRC_SLICE_END ? end_slice(slices, place)
                                             : begin_slice(slices, event, track, place);
        id_map_set(slices->trace->job, &slices->innermost, track, place);
    }
}

void slices_finish(struct slices *slices)
{
    for (size_t i = 0; i < slices->innermost.capacity; i++) {
        for (uint32_t place = slices->innermost.slots[i].value; place;) {
            if (!slice_at(slices, place)->has_end)
                slice_at(slices, place)->end = slices->now;
            place = close_slice(slices, place);
        }
    }
    id_map_clear(&slices->innermost);
}

void slices_init(struct slices *slices, struct trace *trace, slice_handler *ended)
{
    *slices = (struct slices){.trace = trace, .ended = ended};
}

void slices_free(struct slices *slices)
{
    free(slices->open.items);
    id_map_free(&slices->innermost);
}
