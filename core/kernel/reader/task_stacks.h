/* What the tasks' stacks show: the registers that were saved, and how much was ever used. */
#ifndef TRC_KERNEL_READER_TASK_STACKS_H
#define TRC_KERNEL_READER_TASK_STACKS_H

#include "kernel/reader/reader.h"

enum { NOT_SAVED = 127 };

/* How a Cortex-M port saves a task, in words from the pointer that it keeps. */
struct context_layout {
    int8_t exc_return, r4, r8;
    int8_t frame;  /* the processor's own, from r0 */
    int8_t floats; /* where s16 to s31 come in, if EXC_RETURN says that they were saved */
    int8_t psp;    /* NOT_SAVED unless the context is a copy, kept apart from the stack */
};

/*
 * Fills in the registers of each task that is switched out, from its `stack.pointer`. The firmware
 * does not say which port it has, so the layout that fits most tasks is taken, or the first of
 * those.
 */
void read_saved_contexts(struct kernel_reader *reader, const struct context_layout *layouts,
                         size_t count);

/* Adds the frame that the processor stacked at `address`. If there is none, nothing is known. */
bool read_stacked_registers(struct kernel_reader *reader, uint64_t address, uint32_t exc_return,
                            struct register_set *registers);

struct stack_paint {
    bool is_certain; /* the kernel's options are known to paint every stack */
    uint32_t guard;  /* the word that an option puts at each stack's end, or 0 */
};

/* Sets each task's least free stack and its overflow, from its bounds and its pointer. */
void measure_stacks(struct kernel_reader *reader, struct stack_paint paint);

#endif
