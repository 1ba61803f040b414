#include "target/elfutils.h"

bool libelf_import(struct job *job, struct libelf *libelf)
{
    static const struct import imports[] = {
        IMPORT(struct libelf, elf_version),
        IMPORT(struct libelf, elf_memory),
        IMPORT(struct libelf, elf_end),
    };
    return library_import(job, LIBRARY_ELF, imports, COUNT_OF(imports), libelf);
}

bool libdw_import(struct job *job, struct libdw *libdw)
{
    static const struct import imports[] = {
        IMPORT(struct libdw, dwarf_begin_elf),
        IMPORT(struct libdw, dwarf_end),
        IMPORT(struct libdw, dwarf_nextcu),
        IMPORT(struct libdw, dwarf_offdie),
        IMPORT(struct libdw, dwarf_ranges),
        IMPORT(struct libdw, dwarf_getsrc_die),
        IMPORT(struct libdw, dwarf_lineno),
        IMPORT(struct libdw, dwarf_linesrc),
        IMPORT(struct libdw, dwarf_child),
        IMPORT(struct libdw, dwarf_siblingof),
        IMPORT(struct libdw, dwarf_tag),
        IMPORT(struct libdw, dwarf_diename),
        IMPORT(struct libdw, dwarf_attr_integrate),
        IMPORT(struct libdw, dwarf_formudata),
        IMPORT(struct libdw, dwarf_formstring),
        IMPORT(struct libdw, dwarf_get_units),
        IMPORT(struct libdw, dwarf_formaddr),
        IMPORT(struct libdw, dwarf_formref_die),
        IMPORT(struct libdw, dwarf_getlocation),
        IMPORT(struct libdw, dwarf_getlocation_attr),
        IMPORT(struct libdw, dwarf_aggregate_size),
        IMPORT(struct libdw, dwarf_decl_file),
        IMPORT(struct libdw, dwarf_diecu),
        IMPORT(struct libdw, dwarf_getsrcfiles),
        IMPORT(struct libdw, dwarf_filesrc),
        IMPORT(struct libdw, dwarf_getlocation_addr),
        IMPORT(struct libdw, dwarf_getcfi),
        IMPORT(struct libdw, dwarf_cfi_addrframe),
        IMPORT(struct libdw, dwarf_frame_cfa),
        IMPORT(struct libdw, dwarf_frame_register),
    };
    return library_import(job, LIBRARY_DW, imports, COUNT_OF(imports), libdw);
}
