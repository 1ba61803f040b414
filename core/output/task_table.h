/* A kernel's tasks at a halt, for people and for programs. */
#ifndef TRC_OUTPUT_TASK_TABLE_H
#define TRC_OUTPUT_TASK_TABLE_H

#include "base/pattern.h"
#include "base/writer.h"
#include "kernel/call_stacks.h"

struct task_row {
    const struct kernel_task *task;
    struct backtrace backtrace;
};

struct task_listing {
    const struct trc_names *names;
    const struct kernel_state *kernel;
    ARRAY_OF(struct task_row) rows;
    bool with_backtraces;
};

/* Adds a row for each task that `names` choose. The caller frees `rows.items`. */
void task_listing_fill(struct task_listing *listing, struct target *target,
                       const struct processor_state *processor, const struct patterns *names);

/* A row a task, then their call stacks if they are wanted, and what else the state shows. */
void write_task_table(struct writer *out, const struct task_listing *listing);
/* A line a task. */
void write_tasks_json(struct writer *out, const struct task_listing *listing);

#endif
