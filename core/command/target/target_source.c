/* The host's target as a SOURCE. */
#include <stdlib.h>
#include <string.h>

#include "command/source/source.h"
#include "command/target/find_recorder.h"
#include "command/target/target.h"
#include "decode/join/joiner.h"

#define TARGET_SEARCH_LIMIT (64 * MIB)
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

static bool read_target(struct memory *memory, uint64_t address, void *bytes, size_t length)
{
    const struct trc_host *host = memory->job->host;
    int status = TRC_CANCELLED;
    if (!job_ok(memory->job))
        return false;
    host->read_memory(host->user, address, bytes, length, &status);
    return job_host_answered(memory->job, status);
}

/* This is also where a debugger says that it has no target, or that the target is running. */
static bool describe_target(struct memory *memory, struct program *program)
{
    const struct trc_host *host = memory->job->host;
    int pointer_size = 4, big_endian = 0, status = TRC_DONE;
    if (host->describe_target) {
        status = TRC_CANCELLED;
        host->describe_target(host->user, &pointer_size, &big_endian, &status);
    }
    if (!job_host_answered(memory->job, status))
        return job_fail(memory->job, TRC_IO_FAILED, "the target cannot be reached");
    memory->pointer_size = pointer_size == 2 || pointer_size == 8 ? (size_t)pointer_size : 4;
    memory->big_endian = big_endian;

    struct trc_section section = {.size = sizeof section};
    for (size_t i = 0; job_ok(memory->job) && program_section(program, i, &section); i++) {
        if (section.writable && section.length)
            memory_add_writable(memory, section.address, section.length);
    }
    return job_ok(memory->job);
}

const struct snapshot *target_take_snapshot(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    struct snapshot_history *history = history_of(invocation);
    if (!history)
        return NULL;
    const struct snapshot *before = newest_of(history);
    if (before && (history->newest_is_distrusted || !recorder_image_is_whole(&before->image)))
        before = NULL;

    struct memory memory = {read_target, job, "the target", .is_live = true,
                            .search_limit = TARGET_SEARCH_LIMIT};
    struct snapshot snapshot;
    bool is_found = describe_target(&memory, invocation->trace->program) &&
                    find_recorder(invocation, &memory, before, &snapshot);
    free(memory.writable.items);
    if (!is_found)
        return NULL;
    history->newest_is_distrusted = false;
    return keep(job, history, &snapshot);
}

void target_distrust_last_snapshot(struct invocation *invocation)
{
    struct snapshot_history *history = history_of(invocation);
    if (history)
        history->newest_is_distrusted = true;
}

void target_decode(struct invocation *invocation)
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

static bool accepts(struct invocation *invocation)
{
    return !invocation->arguments.operands.count && invocation->session->host.read_memory;
}

static void read_source(struct invocation *invocation)
{
    if (target_take_snapshot(invocation))
        target_decode(invocation);
}

const struct source_kind target_source = {accepts, read_source};
