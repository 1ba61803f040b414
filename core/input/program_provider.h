/* Where a program's symbols and bytes come from. */
#ifndef TRC_INPUT_PROGRAM_PROVIDER_H
#define TRC_INPUT_PROGRAM_PROVIDER_H

#include "base/job.h"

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
};

/* Each gives null when the job fails. */
struct program_provider *host_program_open(struct job *job);
struct program_provider *elf_program_open(struct job *job, const char *path);

#endif
