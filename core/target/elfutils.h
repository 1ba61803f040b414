/*
 * The part of libelf and libdw that trc uses, declared here so that building needs neither. Nothing
 * of libdwfl is among it, so debuginfod is never contacted.
 */
#ifndef TRC_TARGET_ELFUTILS_H
#define TRC_TARGET_ELFUTILS_H

#include "base/optional_library.h"

enum {
    ELF_VERSION = 1,           /* EV_CURRENT */
    ELF_SECTION_SYMBOLS = 2,   /* SHT_SYMTAB */
    ELF_SECTION_NO_BITS = 8,   /* SHT_NOBITS */
    ELF_SECTION_WRITABLE = 1,  /* SHF_WRITE */
    ELF_SECTION_ALLOCATED = 2, /* SHF_ALLOC */
    ELF_SYMBOL_FUNCTION = 2,   /* STT_FUNC */
    ELF_BINDING_WEAK = 2,      /* STB_WEAK */
    DWARF_READ = 0             /* DWARF_C_READ */
};

/* GElf_Ehdr, GElf_Shdr, GElf_Sym and Dwarf_Die. */
struct elf_header {
    uint8_t identity[16];
    uint16_t type, machine;
    uint32_t version;
    uint64_t unused[5];
};

struct elf_section_header {
    uint32_t name, type;
    uint64_t flags, address, offset, size;
    uint32_t link, info;
    uint64_t alignment, entry_size;
};

struct elf_symbol_entry {
    uint32_t name;
    uint8_t info, other;
    uint16_t section;
    uint64_t value, size;
};

struct dwarf_entry {
    void *opaque[4];
};

struct elf;
struct elf_section_handle;
struct elf_data;
struct dwarf;
struct dwarf_line;

struct libelf {
    unsigned (*elf_version)(unsigned version);
    struct elf *(*elf_memory)(void *image, size_t size);
    int (*elf_end)(struct elf *elf);
    struct elf_header *(*gelf_getehdr)(struct elf *elf, struct elf_header *header);
    struct elf_section_handle *(*elf_nextscn)(struct elf *elf, struct elf_section_handle *section);
    struct elf_section_header *(*gelf_getshdr)(struct elf_section_handle *section,
                                               struct elf_section_header *header);
    struct elf_data *(*elf_getdata)(struct elf_section_handle *section, struct elf_data *previous);
    struct elf_symbol_entry *(*gelf_getsym)(struct elf_data *data, int index,
                                            struct elf_symbol_entry *entry);
    char *(*elf_strptr)(struct elf *elf, size_t section, size_t offset);
};

struct libdw {
    struct dwarf *(*dwarf_begin_elf)(struct elf *elf, int command, void *group);
    int (*dwarf_end)(struct dwarf *dwarf);
    int (*dwarf_nextcu)(struct dwarf *dwarf, uint64_t offset, uint64_t *next, size_t *header_size,
                        void *abbreviations, void *address_size, void *offset_size);
    struct dwarf_entry *(*dwarf_offdie)(struct dwarf *dwarf, uint64_t offset,
                                        struct dwarf_entry *entry);
    ptrdiff_t (*dwarf_ranges)(struct dwarf_entry *entry, ptrdiff_t offset, uint64_t *base,
                              uint64_t *start, uint64_t *end);
    struct dwarf_line *(*dwarf_getsrc_die)(struct dwarf_entry *unit, uint64_t address);
    int (*dwarf_lineno)(struct dwarf_line *line, int *number);
    const char *(*dwarf_linesrc)(struct dwarf_line *line, void *time, void *length);
};

bool libelf_import(struct job *job, struct libelf *libelf);
bool libdw_import(struct job *job, struct libdw *libdw);

#endif
