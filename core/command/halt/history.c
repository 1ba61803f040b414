#include "command/halt/history.h"

#include <stdlib.h>
#include <string.h>

#include "decode/join/joiner.h"

#define HISTORY_MAX_SIZE (64 * MIB)

/* The snapshots of one recorder, oldest first. The newest is always kept. */
struct snapshot_history {
    struct session_memory base;
    ARRAY_OF(struct snapshot) snapshots;
    size_t size;
    size_t dropped;
    bool newest_is_distrusted;
};

static void drop_oldest(struct snapshot_history *history, size_t count)
{
    if (!count)
        return;
    struct snapshot *snapshots = history->snapshots.items;
    for (size_t i = 0; i < count; i++) {
        history->size -= snapshots[i].image.bytes.capacity;
        free(snapshots[i].image.bytes.items);
    }
    history->snapshots.count -= count;
    history->dropped += count;
    memmove(snapshots, snapshots + count, history->snapshots.count * sizeof *snapshots);
}

static void destroy_history(struct session_memory *base)
{
    struct snapshot_history *history = CONTAINER_OF(base, struct snapshot_history, base);
    drop_oldest(history, history->snapshots.count);
    free(history->snapshots.items);
    free(history);
}

static struct snapshot_history *history_of(struct invocation *invocation)
{
    struct trc_session *session = invocation->session;
    if (!session->target_memory) {
        struct snapshot_history *history = job_alloc(&invocation->job, 1, sizeof *history);
        if (!history)
            return NULL;
        history->base.destroy = destroy_history;
        session->target_memory = &history->base;
    }
    return CONTAINER_OF(session->target_memory, struct snapshot_history, base);
}

static struct snapshot *newest_of(const struct snapshot_history *history)
{
    size_t count = history->snapshots.count;
    return count ? &history->snapshots.items[count - 1] : NULL;
}

/* Takes the snapshot over. Null when out of memory. */
static const struct snapshot *keep(struct job *job, struct snapshot_history *history,
                                   const struct snapshot *snapshot)
{
    struct snapshot *newest = newest_of(history);
    const struct bytes *bytes = &snapshot->image.bytes;
    if (newest &&
        (newest->address != snapshot->address || newest->image.bytes.count != bytes->count)) {
        /* This is other firmware. */
        drop_oldest(history, history->snapshots.count);
        history->dropped = 0;
    } else if (newest && !memcmp(newest->image.bytes.items, bytes->items, bytes->count)) {
        free(bytes->items);
        newest->maybe_earlier_run = snapshot->maybe_earlier_run;
        return newest;
    }
    newest = ARRAY_PUSH(job, &history->snapshots);
    if (!newest) {
        free(bytes->items);
        return NULL;
    }
    *newest = *snapshot;
    history->size += bytes->capacity;
    while (history->size > HISTORY_MAX_SIZE && history->snapshots.count > 1)
        drop_oldest(history, 1);
    return newest_of(history);
}

/* Another run can look the same at its newest bytes, so this is never done unasked. */
static bool may_read_changes(const struct arguments *arguments)
{
    const char *choice = arguments_text(arguments, "read");
    return !arguments_have(arguments, "reread") && choice && equal_ignoring_case(choice, "changes");
}

const struct snapshot *history_take_snapshot(struct invocation *invocation, struct absence *absence)
{
    struct snapshot_history *history = history_of(invocation);
    if (!history)
        return NULL;
    struct finder_hints hints = {invocation->trace->options.range, newest_of(history),
                                 may_read_changes(&invocation->arguments) &&
                                     !history->newest_is_distrusted};
    struct snapshot snapshot;
    if (!find_recorder(invocation->trace, &hints, &snapshot, absence))
        return NULL;
    history->newest_is_distrusted = false;
    return keep(&invocation->job, history, &snapshot);
}

void history_distrust_last_snapshot(struct invocation *invocation)
{
    struct snapshot_history *history = history_of(invocation);
    if (history)
        history->newest_is_distrusted = true;
}

void history_decode(struct invocation *invocation)
{
    struct trace *trace = invocation->trace;
    const struct snapshot_history *history = history_of(invocation);
    if (!arguments_have(&invocation->arguments, "all")) {
        snapshot_decode(newest_of(history), trace);
        return;
    }
    if (history->dropped)
        job_warn(trace->job,
                 "the history is limited to %zu MiB, so its first %zu snapshots are gone; a folder "
                 "from `trc autodump` has no such limit",
                 HISTORY_MAX_SIZE / MIB, history->dropped);
    struct joiner *joiner = joiner_new(trace);
    for (size_t i = 0; i < history->snapshots.count && job_ok(trace->job); i++)
        joiner_add(joiner, &history->snapshots.items[i].image);
    joiner_free(joiner);
    snapshot_describe(newest_of(history), trace);
}
