/* An ELF file that elfutils has opened, for what reads its debug info. */
#ifndef TRC_TARGET_ELF_PROGRAM_H
#define TRC_TARGET_ELF_PROGRAM_H

#include "target/elf_tables.h"
#include "target/elfutils.h"
#include "target/provider.h"

struct elf_section {
    struct trc_section place;
    const uint8_t *bytes; /* null for one that the file does not fill */
};

struct elf_symbol {
    const char *name;
    uint64_t address, length;
    unsigned rank; /* of two at one address, the higher names it */
};

struct line_range {
    uint64_t start, end, unit;
};

struct elf_program {
    struct program_provider provider;
    struct job *job;
    struct libelf libelf;
    struct libdw libdw;
    struct bytes file;
    struct elf_file header;
    struct elf *elf;
    struct dwarf *dwarf;
    bool tried_dwarf;
    ARRAY_OF(struct elf_section) sections;
    ARRAY_OF(struct elf_symbol) symbols; /* by address */
    ARRAY_OF(size_t) variables;          /* places among the symbols */
    ARRAY_OF(struct line_range) line_ranges;
};

static inline struct elf_program *elf_program_of(struct program_provider *provider)
{
    return CONTAINER_OF(provider, struct elf_program, provider);
}

/* Opens the debug info at first use. Null if there is none, or libdw is not installed. */
struct dwarf *elf_program_dwarf(struct elf_program *self);

/* The compilation unit whose code is at the address. */
bool elf_program_unit_at(struct elf_program *self, uint64_t address, struct dwarf_entry *unit);

#endif
