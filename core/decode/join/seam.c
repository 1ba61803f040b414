/* Finds the last events of one dump in the next. */
#include "decode/join/seam.h"

#include <string.h>

#include "base/id_map.h"
#include "trc/vocabulary.h"

/* Fewer events than this may be alike, times and all, by chance. */
enum { LEAST_EXACT_MATCH = 3 };
/* The same where the clock stands still. */
enum { LEAST_TIMELESS_MATCH = 16 };

unsigned seam_lane_of(const struct dump_events *dump, const struct trc_event *event)
{
    return dump->has_log_lane && event->kind == TRC_LOG ? LOG_LANE : event->core % SEAM_MAX_CORES;
}

/* These are a decoder's remarks, which may differ between two dumps of the same records. */
static bool is_remark(const struct trc_event *event)
{
    return event->kind == TRC_DAMAGE || event->kind == TRC_LOST ||
           event->kind == TRC_RECORDER_ERROR;
}

static bool is_on_lane(const struct dump_events *dump, const struct trc_event *event, unsigned lane)
{
    return !is_remark(event) && seam_lane_of(dump, event) == lane;
}

static const struct event_mark *from_end(const struct lane_tail *tail, size_t back)
{
    return &tail->marks[(tail->count - 1 - back) % SEAM_DEPTH];
}

/* Of what is in the record itself. Other arguments may come from a table, which changes. */
static uint64_t hash_recorded(const struct trc_event *event)
{
    static const trc_name keys[] = {TRC_KEY_VALUE, TRC_KEY_ADDRESS, TRC_KEY_SIZE};
    uint64_t hash = hash_pair(
        event->kind, event->kind == TRC_OS_TICK ? event_number(event, TRC_KEY_COUNT, 0) : 0);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        hash = hash_pair(hash, event_number(event, keys[i], 0));
    const struct trc_message *message = event->message;
    for (size_t i = 0; message && i < message->length; i++)
        hash = hash_pair(hash, (uint8_t)message->text[i]);
    for (size_t i = 0; message && i < message->value_count; i++) {
        if (message->values[i].type != TRC_ARG_NAME && message->values[i].type != TRC_ARG_TEXT)
            hash = hash_pair(hash, message->values[i].value.number);
    }
    return hash;
}

static void tail_add(struct lane_tail *tail, const struct dump_events *dump,
                     const struct trc_event *event)
{
    uint64_t recorded = hash_recorded(event);
    uint64_t history = hash_pair(tail->count ? from_end(tail, 0)->history : 0, recorded);
    tail->marks[tail->count++ % SEAM_DEPTH] =
        (struct event_mark){event->ticks,  event->kind, names_identity(dump->names, event->object),
                            event->result, recorded,    history};
}

uint64_t lane_tail_last_ticks(const struct lane_tail *tail)
{
    return from_end(tail, 0)->ticks;
}

void seam_take_tails(const struct dump_events *dump, struct lane_tail tails[SEAM_LANES])
{
    for (size_t lane = 0; lane < SEAM_LANES; lane++)
        tails[lane].count = 0;
    for (size_t i = 0; i < dump->events.count; i++) {
        const struct trc_event *event = dump->events.items[i].event;
        if (!is_remark(event))
            tail_add(&tails[seam_lane_of(dump, event)], dump, event);
    }
}

static bool ends_alike(const struct lane_tail *earlier, const struct lane_tail *later,
                       uint64_t shift)
{
    uint64_t last_ticks = lane_tail_last_ticks(earlier);
    size_t depth = MIN(MIN(earlier->count, later->count), SEAM_DEPTH);
    for (size_t back = 0; back < depth; back++) {
        const struct event_mark *a = from_end(earlier, back), *b = from_end(later, back);
        if (a->ticks != b->ticks + shift || a->kind != b->kind || a->identity != b->identity ||
            a->result != b->result)
            return false;
        /* That is proof enough, and looking further would let damage there spoil it. */
        if (!shift && back >= LEAST_EXACT_MATCH && a->ticks != last_ticks)
            return true;
    }
    /* Among events all of one time, a later dump can hold no more of the past than the earlier. */
    return later->count <= earlier->count || from_end(earlier, depth - 1)->ticks != last_ticks;
}

static bool has_same_values(const struct lane_tail *earlier, const struct lane_tail *later)
{
    size_t depth = MIN(MIN(earlier->count, later->count), SEAM_DEPTH);
    for (size_t back = 0; back < depth; back++) {
        if (from_end(earlier, back)->recorded != from_end(later, back)->recorded)
            return false;
    }
    return depth >= MIN(earlier->count, LEAST_TIMELESS_MATCH);
}

/* Whether the lane has events, and all of them at these ticks. */
static bool stands_still(const struct dump_events *dump, unsigned lane, uint64_t ticks)
{
    bool has_events = false;
    for (size_t i = 0; i < dump->events.count; i++) {
        const struct trc_event *event = dump->events.items[i].event;
        if (!is_on_lane(dump, event, lane))
            continue;
        if (event->ticks != ticks)
            return false;
        has_events = true;
    }
    return has_events;
}

/*
 * With no times, a periodic system's events are alike round after round. So the values must agree
 * too, and in one place only: anywhere else, events may have been overwritten.
 */
static struct seam find_without_times(const struct dump_events *dump, unsigned lane,
                                      const struct lane_tail *tail)
{
    struct seam gap = {.kind = SEAM_GAP, .first_ticks = lane_tail_last_ticks(tail)}, seam = gap;
    struct lane_tail seen = {0};
    unsigned matches = 0;
    for (size_t i = 0; i < dump->events.count; i++) {
        const struct trc_event *event = dump->events.items[i].event;
        if (!is_on_lane(dump, event, lane))
            continue;
        tail_add(&seen, dump, event);
        if (ends_alike(tail, &seen, 0) && has_same_values(tail, &seen)) {
            seam = (struct seam){SEAM_OVERLAP, i + 1, 0, gap.first_ticks};
            matches++;
        }
    }
    return matches == 1 || (matches && dump->is_unchanged) ? seam : gap;
}

struct seam seam_find(const struct dump_events *dump, unsigned lane, const struct lane_tail *tail,
                      uint32_t low_shift)
{
    uint64_t last_ticks = lane_tail_last_ticks(tail);
    if (dump->wrapped && stands_still(dump, lane, last_ticks))
        return find_without_times(dump, lane, tail);
    struct seam seam = {.kind = SEAM_CONFLICT};
    struct lane_tail seen = {0};
    for (size_t i = 0; i < dump->events.count; i++) {
        const struct trc_event *event = dump->events.items[i].event;
        if (!is_on_lane(dump, event, lane))
            continue;
        if (!seen.count) {
            seam.first_ticks = event->ticks;
            seam.kind = event->ticks >= last_ticks ? SEAM_GAP : SEAM_CONFLICT;
        }
        tail_add(&seen, dump, event);

        /* Only a wrapped ring takes its time from a clock that may be off, or have missed laps. */
        uint64_t shift = last_ticks - event->ticks;
        if ((dump->wrapped ? (uint32_t)shift == low_shift : !shift) &&
            ends_alike(tail, &seen, shift))
            seam = (struct seam){SEAM_OVERLAP, i + 1, shift, seam.first_ticks};
    }
    /* A second run to the same breakpoint may have the same timing, and differ only in a value. */
    if (seam.kind == SEAM_OVERLAP && seen.count == tail->count &&
        ends_alike(tail, &seen, seam.shift) &&
        from_end(&seen, 0)->history != from_end(tail, 0)->history)
        seam.kind = SEAM_CONFLICT;
    return seam;
}
