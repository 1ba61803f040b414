/* What reads a program's debug info for call stacks: the host's debugger, or elfutils. */
#ifndef TRC_TARGET_UNWINDER_H
#define TRC_TARGET_UNWINDER_H

#include "target/target.h"

enum unwind_result {
    UNWIND_LOST,
    UNWIND_NO_RULES, /* the debug info says nothing of this code, as is usual for assembly */
    UNWIND_DONE
};

/* Each is as the callback of the same name in trc/host.h. */
struct unwinder {
    bool (*scope_at)(struct unwinder *unwinder, uint64_t address, size_t depth,
                     struct trc_symbol *scope);
    enum unwind_result (*unwind)(struct unwinder *unwinder, struct trc_frame *frame);
    bool (*frame_argument)(struct unwinder *unwinder, const struct trc_frame *frame, size_t index,
                           uint64_t *value);
    void (*close)(struct unwinder *unwinder);
};

/* These give null when there can be none. */
struct unwinder *host_unwinder_open(struct target *target);
/* It reads the target's own ELF file, or with a path that one. */
struct unwinder *elf_unwinder_open(struct target *target, const char *path);

struct program_provider *elf_unwinder_program(struct unwinder *unwinder);

/* The one that suits the target's program and machine, or null. */
struct unwinder *target_unwinder(struct target *target);

/*
 * The one to ask for names, lines and arguments. Near address 0 that is elfutils even in GDB, which
 * takes the debug info of dropped functions for the real code's (see target/dropped_code.h).
 */
struct unwinder *target_debug_info_at(struct target *target, uint64_t address);

/* For the same reason: what the host's ELF file itself says is at an address. */
bool target_symbol_in_file_at(struct target *target, uint64_t address, struct trc_symbol *symbol);

/* A function that the code at an address belongs to, and the line that it is at. */
struct code_scope {
    trc_name function, file;
    uint32_t line;
    const struct code_scope *outer; /* the one that it was inlined into, or null */
};

/* The innermost. It is cached, and has no function if none is known. Null when the job fails. */
const struct code_scope *target_scope_at(struct target *target, uint64_t address);

/* What a target keeps for call stacks, until it is closed. */
struct call_stack_store {
    struct unwinder *of_host, *of_elf;
    bool tried_elf;
    struct arena memory;
    struct id_map scope_numbers; /* by address, counted from 1 */
    ARRAY_OF(const struct code_scope *) scopes;
};

/* Memory that lasts as long as the target, or null with the job failed. */
void *call_stack_store_copy(struct target *target, const void *bytes, size_t length);
void call_stack_store_free(struct call_stack_store *store);

#endif
