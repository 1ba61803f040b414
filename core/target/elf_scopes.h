/* The functions that the code at an address belongs to, by an ELF file's debug info. */
#ifndef TRC_TARGET_ELF_SCOPES_H
#define TRC_TARGET_ELF_SCOPES_H

#include "target/elf_program.h"

enum { ELF_MAX_SCOPES = 32 };

struct elf_scopes {
    uint64_t address;
    struct dwarf_entry unit;
    struct dwarf_entry functions[ELF_MAX_SCOPES]; /* the real one, then those inlined into it */
    size_t count;
};

void elf_scopes_find(struct elf_program *program, uint64_t address, struct elf_scopes *scopes);

/* As `scope_at` in trc/host.h. */
bool elf_scopes_describe(struct elf_program *program, struct elf_scopes *scopes, size_t depth,
                         struct trc_symbol *scope);

/* The entry of one of the real function's parameters, counted from 0. */
bool elf_scopes_parameter(struct elf_program *program, struct elf_scopes *scopes, size_t index,
                          struct dwarf_entry *parameter);

#endif
