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

/* Dwarf_Attribute and Dwarf_Op. */
struct dwarf_attribute {
    unsigned code, form;
    void *opaque[2];
};

struct dwarf_operation {
    uint8_t atom;
    uint64_t number, number2, offset;
};

struct elf;
struct dwarf;
struct dwarf_line;
struct dwarf_unit;
struct dwarf_files;
struct dwarf_cfi;
struct dwarf_frame;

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

    int (*dwarf_child)(struct dwarf_entry *entry, struct dwarf_entry *child);
    int (*dwarf_siblingof)(struct dwarf_entry *entry, struct dwarf_entry *sibling);
    int (*dwarf_tag)(struct dwarf_entry *entry);
    const char *(*dwarf_diename)(struct dwarf_entry *entry);
    struct dwarf_attribute *(*dwarf_attr_integrate)(struct dwarf_entry *entry, unsigned name,
                                                    struct dwarf_attribute *attribute);
    int (*dwarf_formudata)(struct dwarf_attribute *attribute, uint64_t *number);
    const char *(*dwarf_formstring)(struct dwarf_attribute *attribute);

    int (*dwarf_get_units)(struct dwarf *dwarf, struct dwarf_unit *unit, struct dwarf_unit **next,
                           void *version, void *type, struct dwarf_entry *top, void *split);
    int (*dwarf_formaddr)(struct dwarf_attribute *attribute, uint64_t *address);
    struct dwarf_entry *(*dwarf_formref_die)(struct dwarf_attribute *attribute,
                                             struct dwarf_entry *entry);
    int (*dwarf_getlocation)(struct dwarf_attribute *attribute, struct dwarf_operation **expression,
                             size_t *length);
    int (*dwarf_getlocation_attr)(struct dwarf_attribute *attribute,
                                  const struct dwarf_operation *operation,
                                  struct dwarf_attribute *result);
    int (*dwarf_aggregate_size)(struct dwarf_entry *type, uint64_t *size);
    struct dwarf_entry *(*dwarf_diecu)(struct dwarf_entry *entry, struct dwarf_entry *unit,
                                       void *address_size, void *offset_size);
    const char *(*dwarf_decl_file)(struct dwarf_entry *entry);

    int (*dwarf_getsrcfiles)(struct dwarf_entry *unit, struct dwarf_files **files, size_t *count);
    const char *(*dwarf_filesrc)(struct dwarf_files *files, size_t index, void *time, void *length);
    int (*dwarf_getlocation_addr)(struct dwarf_attribute *attribute, uint64_t address,
                                  struct dwarf_operation **expressions, size_t *lengths,
                                  size_t room);
    struct dwarf_cfi *(*dwarf_getcfi)(struct dwarf *dwarf);
    int (*dwarf_cfi_addrframe)(struct dwarf_cfi *cfi, uint64_t address, struct dwarf_frame **frame);
    int (*dwarf_frame_cfa)(struct dwarf_frame *frame, struct dwarf_operation **expression,
                           size_t *length);
    int (*dwarf_frame_register)(struct dwarf_frame *frame, int number, struct dwarf_operation *room,
                                struct dwarf_operation **expression, size_t *length);
};

bool libelf_import(struct job *job, struct libelf *libelf);
bool libdw_import(struct job *job, struct libdw *libdw);

#endif
