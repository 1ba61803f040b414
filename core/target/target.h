/*
 * The one way to a firmware and to the machine that runs it. It knows no recorder and no kernel.
 *
 * The program (symbols, sections, code) comes from an ELF file if one is given, else from the host.
 * The machine (memory, registers) is there only once the host's target or a file is attached.
 */
#ifndef TRC_TARGET_TARGET_H
#define TRC_TARGET_TARGET_H

#include "base/id_map.h"
#include "base/names.h"
#include "target/memory_range.h"

struct code_place {
    trc_name function, file; /* TRC_NO_NAME when unknown */
    uint32_t line;           /* 0 when unknown */
    uint64_t start;          /* of the function */
};

struct target {
    struct job *job;
    struct trc_names *names;

    struct program_provider *program; /* null when there are no symbols */
    struct id_map place_numbers;      /* by address, counted from 1 */
    ARRAY_OF(struct code_place) places;
    ARRAY_OF(struct trc_section) sections;
    bool has_sections;
    const char *elf_path;                 /* null unless the program is from a file */
    struct type_cache *types;             /* see target/types/types.h */
    struct memory_cache *cache;           /* see target/peek.h */
    struct call_stack_store *call_stacks; /* see target/unwinder.h */

    struct machine_provider *machine; /* null until one is attached */
    const char *name;                 /* for messages: "the target", or a file's path */
    size_t pointer_size;
    bool big_endian;
    bool is_live;                           /* it may have peripherals, and reads are slow */
    ARRAY_OF(struct memory_range) writable; /* by address */
};

/* `elf_path` may be null. Null when the job fails. */
struct target *target_open(struct job *job, struct trc_names *names, const char *elf_path);
void target_close(struct target *target);

/* The program. All of these accept a null target, and then find nothing. */

static inline bool target_has_symbols(const struct target *target)
{
    return target && target->program;
}

/* The function or variable, and the line, at an address. It is cached, so ask for every event. */
struct code_place target_locate(struct target *target, uint64_t address);

bool target_find_symbol(struct target *target, const char *name, struct trc_symbol *symbol);

/* The sections that take up target memory, by index from 0; false after the last. */
bool target_section(struct target *target, size_t index, struct trc_section *section);

/*
 * Reads code or constants, and returns how many bytes there were: fewer than `length` at the end of
 * a section. Nothing outside the program's sections is read, so no peripheral is touched.
 */
size_t target_read_program(struct target *target, uint64_t address, void *bytes, size_t length);

/* The same for constants alone, since text in RAM may have changed since it was referred to. */
size_t target_read_constant(struct target *target, uint64_t address, void *bytes, size_t length);

/* The machine. Attaching one replaces the one before, and fails the job if it cannot be done. */

/* This is where a debugger says that it has no target, or that the target is running. */
bool target_attach_host(struct target *target);
bool target_attach_core(struct target *target, const char *path);

/* False if any of it cannot be read. The job fails only if nothing more can be. */
bool target_read(struct target *target, uint64_t address, void *bytes, size_t length);
/* In the target's byte order. `size` is 1, 2, 4 or 8. */
bool target_read_number(struct target *target, uint64_t address, size_t size, uint64_t *number);

/* A CoreSight or system register, which is little-endian on every core. */
bool target_read_device(struct target *target, uint64_t address, uint32_t *value);
/* It also writes after the job has failed, so that a device can be put back as it was. */
bool target_write_device(struct target *target, uint64_t address, uint32_t value);

/* A register of the processor, by the name that trc/host.h gives it. False if it is not known. */
bool target_register(struct target *target, const char *name, uint64_t *value);

/*
 * Lets the host's target run for about this long, and halts it again. What was read before is
 * forgotten. False if the job fails, or if something else halted the target first.
 */
bool target_run(struct target *target, uint32_t milliseconds, uint64_t *ran_ms);

bool target_is_writable(const struct target *target, uint64_t address);
/* Whether the address is likely a peripheral's, which a read could disturb. */
bool target_is_peripheral(const struct target *target, uint64_t address);

#endif
