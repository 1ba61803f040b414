/* The sections and symbols of an ELF file in memory, read without elfutils, which Windows lacks. */
#ifndef TRC_TARGET_ELF_TABLES_H
#define TRC_TARGET_ELF_TABLES_H

#include "base/array.h"
#include "target/elf_file.h"

enum {
    ELF_SECTION_SYMBOLS = 2,
    ELF_SECTION_WRITABLE = 1,
    ELF_SECTION_ALLOCATED = 2,
    ELF_SYMBOL_VARIABLE = 1,
    ELF_SYMBOL_FUNCTION = 2,
    ELF_BINDING_WEAK = 2
};

struct elf_section_header {
    uint32_t name, type, link;
    uint64_t flags, address, size;
    const uint8_t *bytes; /* null unless the file holds all of them */
};

struct elf_symbol_entry {
    const char *name; /* "" when it has none */
    unsigned type, binding, section;
    uint64_t value, size;
};

/* `elf` is the header of `file`. False after the last section, or where the file ends. */
bool elf_section_at(const struct elf_file *elf, const struct bytes *file, uint64_t index,
                    struct elf_section_header *section);

const char *elf_section_name(const struct elf_file *elf, const struct bytes *file,
                             const struct elf_section_header *section);

/* `names` is the section that `table` links to. False after the last symbol. */
bool elf_symbol_at(const struct elf_file *elf, const struct elf_section_header *table,
                   const struct elf_section_header *names, uint64_t index,
                   struct elf_symbol_entry *symbol);

#endif
