/* A scheduler's records give only a tid and others give a pid too: both must find one thread. */
#include "decode/import/threads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "decode/idle_name.h"

bool threads_init(struct threads *threads, struct trace *trace, struct sorter *sorter)
{
    *threads = (struct threads){.trace = trace, .sorter = sorter};
    threads->table.count = ARRAY_RESERVE(trace->job, &threads->table, 1);
    return threads->table.count;
}

void threads_free(struct threads *threads)
{
    free(threads->table.items);
    id_map_free(&threads->by_pid);
    id_map_free(&threads->by_tid);
    id_map_free(&threads->by_both);
    id_map_free(&threads->idle_by_core);
}

static thread_id add(struct threads *threads, struct id_map *map, uint64_t key,
                     struct thread thread)
{
    struct job *job = threads->trace->job;
    thread_id id = (thread_id)threads->table.count;
    if (id > THREADS_MAX) {
        job_fail(job, TRC_BAD_INPUT, "the trace has more than %d threads and processes",
                 THREADS_MAX);
        return 0;
    }
    struct thread *added = ARRAY_PUSH(job, &threads->table);
    if (!added)
        return 0;
    *added = thread;
    return id_map_set(job, map, key, id) ? id : 0;
}

process_id threads_process(struct threads *threads, uint64_t pid)
{
    process_id id = id_map_get(&threads->by_pid, pid);
    if (id)
        return id;
    trc_name identity = names_add_handle(&threads->trace->names, "process %" PRIu64, pid);
    return add(threads, &threads->by_pid, pid, (struct thread){pid, identity});
}

thread_id threads_by_tid(struct threads *threads, uint64_t tid)
{
    thread_id id = id_map_get(&threads->by_tid, tid);
    if (id)
        return id;
    trc_name identity = names_add_handle(&threads->trace->names, "thread %" PRIu64, tid);
    return add(threads, &threads->by_tid, tid, (struct thread){tid, identity});
}

thread_id threads_on_core(struct threads *threads, uint64_t tid, unsigned core)
{
    if (tid)
        return threads_by_tid(threads, tid);
    thread_id id = id_map_get(&threads->idle_by_core, core);
    if (id)
        return id;
    trc_name identity = names_add_handle(&threads->trace->names, "idle/%u", core);
    names_give_role(&threads->trace->names, identity, NAME_IS_IDLE_TASK);
    return add(threads, &threads->idle_by_core, core, (struct thread){0, identity});
}

thread_id threads_in_process(struct threads *threads, uint64_t pid, uint64_t tid)
{
    uint64_t key = hash_pair(pid, tid);
    thread_id id = id_map_get(&threads->by_both, key);
    if (id)
        return id;
    process_id process = threads_process(threads, pid);
    id = threads_by_tid(threads, tid);
    if (threads_get(threads, id)->process) {
        trc_name identity =
            names_add_handle(&threads->trace->names, "thread %" PRIu64 "/%" PRIu64, pid, tid);
        id = add(threads, &threads->by_tid, tid, (struct thread){tid, identity});
    }
    if (!id || !id_map_set(threads->trace->job, &threads->by_both, key, id))
        return 0;
    threads->table.items[id].process = process;
    return id;
}

void threads_rename(struct threads *threads, thread_id id, const void *text, size_t length)
{
    struct trc_names *names = &threads->trace->names;
    struct thread *thread = &threads->table.items[id];
    struct name old = *names_get(names, thread->name);
    if (!id || !length || (old.length == length && memcmp(old.text, text, length) == 0))
        return;
    trc_name name = mark_if_named_idle(names, names_add_object(names, old.identity, text, length));
    if (!name || name == old.identity)
        return;
    thread->name = name;
    if (old.is_handle && threads->sorter)
        sorter_name_late(threads->sorter, old.identity, name);
}
