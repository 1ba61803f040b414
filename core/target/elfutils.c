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
        IMPORT(struct libdw, dwarf_begin_elf), IMPORT(struct libdw, dwarf_end),
        IMPORT(struct libdw, dwarf_nextcu),    IMPORT(struct libdw, dwarf_offdie),
        IMPORT(struct libdw, dwarf_ranges),    IMPORT(struct libdw, dwarf_getsrc_die),
        IMPORT(struct libdw, dwarf_lineno),    IMPORT(struct libdw, dwarf_linesrc),
    };
    return library_import(job, LIBRARY_DW, imports, COUNT_OF(imports), libdw);
}
