/*
 * Reading a kernel's state from a halted target. A file NAME_kernel.c defines
 * `const struct kernel NAME_kernel`, and the build lists it in `kernels`.
 */
#ifndef TRC_KERNEL_KERNEL_H
#define TRC_KERNEL_KERNEL_H

#include "kernel/state.h"
#include "target/target.h"

struct kernel_reader;

struct kernel {
    const struct kernel_traits *traits;
    const char *const *symbols; /* the firmware has this kernel if it has any; ends in null */
    void (*read)(struct kernel_reader *reader);
};

extern const struct kernel *const kernels[]; /* ends in null */

/* The kernel that the firmware's symbols show, or null. It reads no memory. */
const struct kernel *kernel_detect(struct target *target);

/*
 * Fills a zeroed state from the target's machine, with names in `target->names`. False only when
 * the job fails: see the state's `traits` and `unreadable` for a kernel that is not there, or has
 * no debug info. Free the state either way.
 */
bool kernel_read(struct target *target, struct kernel_state *state);

struct trace;

/*
 * Takes the names and roles in a recorder's table, for the tasks and objects that it lists.
 * A name that the kernel itself has is kept.
 */
void kernel_take_names(struct kernel_state *state, const struct trace *trace);

#endif
