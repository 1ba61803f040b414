/* What stands behind a `struct target`: the host's callbacks, or files. */
#ifndef TRC_TARGET_PROVIDER_H
#define TRC_TARGET_PROVIDER_H

#include "target/target.h"
#include "target/types/type_provider.h"

/* Calls a callback that may be null, and gives whether it answered. */
#define ASK_HOST(job, status, callback, ...)                                                       \
    ((job)->host->callback && ((job)->host->callback((job)->host->user, __VA_ARGS__, &(status)),   \
                               job_host_answered(job, status)))

struct program_provider {
    bool (*symbol_named)(struct program_provider *provider, const char *name,
                         struct trc_symbol *symbol);
    bool (*symbol_at)(struct program_provider *provider, uint64_t address,
                      struct trc_symbol *symbol);
    bool (*section)(struct program_provider *provider, size_t index, struct trc_section *section);
    /* The range lies within the section. */
    bool (*read)(struct program_provider *provider, size_t section, uint64_t address, void *bytes,
                 size_t length);
    void (*close)(struct program_provider *provider);
    bool (*data_symbol)(struct program_provider *provider, size_t index, struct trc_symbol *symbol);
    /* Null when there is no debug info. */
    struct type_provider *(*open_types)(struct program_provider *provider);
};

/* Each gives null when the job fails. */
struct program_provider *host_program_open(struct job *job);
struct program_provider *elf_program_open(struct job *job, const char *path);

/* The ELF file that the host has loaded, or null. It is valid until the next callback. */
const char *host_program_path(struct job *job);

struct machine_provider {
    bool (*read)(struct machine_provider *provider, uint64_t address, void *bytes, size_t length);
    bool (*read_register)(struct machine_provider *provider, const char *name, uint64_t *value);
    /* Null for a file. */
    bool (*write_device)(struct machine_provider *provider, uint64_t address, uint32_t value);
    void (*close)(struct machine_provider *provider);
};

/* Takes the provider over. The caller then says which memory is writable. */
void target_set_machine(struct target *target, struct machine_provider *machine);
/* In any order. Ranges that touch become one. */
bool target_add_writable(struct target *target, struct memory_range range);

#endif
