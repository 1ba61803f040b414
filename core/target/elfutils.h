/*
 * The part of libelf and libdw that trc uses, declared here so that building needs neither. Nothing
 * of libdwfl is among it, so debuginfod is never contacted.
 */
#ifndef TRC_TARGET_ELFUTILS_H
#define TRC_TARGET_ELFUTILS_H

#include "base/optional_library.h"

enum {
    ELF_VERSION = 1, /* EV_CURRENT */
    DWARF_READ = 0   /* DWARF_C_READ */
};

/* Dwarf_Die. */
struct dwarf_entry {
    void *opaque[4];
};

struct elf;
struct dwarf;
struct dwarf_line;

struct libelf {
    unsigned (*elf_version)(unsigned version);
    struct elf *(*elf_memory)(void *image, size_t size);
    int (*elf_end)(struct elf *elf);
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
