/* The threads and processes of a Linux or Fuchsia trace. */
#ifndef TRC_DECODE_IMPORT_THREADS_H
#define TRC_DECODE_IMPORT_THREADS_H

#include "base/id_map.h"
#include "decode/order/sorter.h"

enum { THREADS_MAX = 1 << 20 };

/* Indices into the table. What is at 0 is unknown, and has no name. */
typedef uint32_t thread_id;
typedef uint32_t process_id;

/* A thread, or a process. */
struct thread {
    uint64_t number; /* its tid or pid */
    trc_name name;   /* its identity, until the trace names it */
    process_id process;
};

struct threads {
    struct trace *trace;
    struct sorter *sorter; /* null when events are not held back */
    ARRAY_OF(struct thread) table;
    struct id_map by_pid, by_tid, by_both, idle_by_core;
};

bool threads_init(struct threads *threads, struct trace *trace, struct sorter *sorter);
void threads_free(struct threads *threads);

/* Each of these adds what it does not find, and gives 0 when the job fails. */
process_id threads_process(struct threads *threads, uint64_t pid);
thread_id threads_in_process(struct threads *threads, uint64_t pid, uint64_t tid);
/* The latest thread to have this tid. */
thread_id threads_by_tid(struct threads *threads, uint64_t tid);
/* The same for a scheduler, which calls the idle thread of every core 0. */
thread_id threads_on_core(struct threads *threads, uint64_t tid, unsigned core);

/* Names a thread or a process. Empty text changes nothing. */
void threads_rename(struct threads *threads, thread_id id, const void *text, size_t length);

static inline const struct thread *threads_get(const struct threads *threads, thread_id id)
{
    return &threads->table.items[id];
}

#endif
