#include "target/elf_scopes.h"

#include <string.h>

enum {
    DW_TAG_formal_parameter = 0x05,
    DW_TAG_lexical_block = 0x0B,
    DW_TAG_inlined_subroutine = 0x1D,
    DW_TAG_subprogram = 0x2E,
    DW_TAG_namespace = 0x39,
    DW_AT_comp_dir = 0x1B,
    DW_AT_call_file = 0x58,
    DW_AT_call_line = 0x59
};

enum { MAX_NESTING = 64 };

/* What starts at 0 was dropped by the linker. */
static bool holds_address(const struct libdw *libdw, struct dwarf_entry *entry, uint64_t address)
{
    uint64_t base = 0, start, end;
    for (ptrdiff_t more = 0; (more = libdw->dwarf_ranges(entry, more, &base, &start, &end)) > 0;) {
        if (start && start <= address && address < end)
            return true;
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): it is bounded by `nesting` */
static bool descend(const struct libdw *libdw, struct dwarf_entry *parent, unsigned nesting,
                    struct elf_scopes *scopes)
{
    struct dwarf_entry entry;
    if (nesting == MAX_NESTING || libdw->dwarf_child(parent, &entry))
        return false;
    do {
        int tag = libdw->dwarf_tag(&entry);
        bool is_function = tag == (scopes->count ? DW_TAG_inlined_subroutine : DW_TAG_subprogram);
        if (is_function && scopes->count < ELF_MAX_SCOPES &&
            holds_address(libdw, &entry, scopes->address)) {
            scopes->functions[scopes->count++] = entry;
            descend(libdw, &entry, nesting + 1, scopes);
            return true;
        }
        if ((tag == DW_TAG_namespace || tag == DW_TAG_lexical_block) &&
            descend(libdw, &entry, nesting + 1, scopes))
            return true;
    } while (!libdw->dwarf_siblingof(&entry, &entry));
    return false;
}

void elf_scopes_find(struct elf_program *program, uint64_t address, struct elf_scopes *scopes)
{
    *scopes = (struct elf_scopes){address};
    if (elf_program_unit_at(program, address, &scopes->unit))
        descend(&program->libdw, &scopes->unit, 0, scopes);
}

static bool read_number(const struct libdw *libdw, struct dwarf_entry *entry, unsigned name,
                        uint64_t *number)
{
    struct dwarf_attribute attribute;
    return !libdw->dwarf_formudata(libdw->dwarf_attr_integrate(entry, name, &attribute), number);
}

static void describe_call(const struct libdw *libdw, struct dwarf_entry *unit,
                          struct dwarf_entry *inlined, struct trc_symbol *scope)
{
    struct dwarf_files *files;
    uint64_t file, line;
    size_t count;
    if (read_number(libdw, inlined, DW_AT_call_file, &file) &&
        read_number(libdw, inlined, DW_AT_call_line, &line) &&
        !libdw->dwarf_getsrcfiles(unit, &files, &count) && file < count) {
        scope->file = libdw->dwarf_filesrc(files, (size_t)file, NULL, NULL);
        scope->line = (uint32_t)line;
    }
}

/* As the compiler was given it, which is how GDB shows it. */
static const char *from_build_folder(const struct libdw *libdw, struct dwarf_entry *unit,
                                     const char *file)
{
    struct dwarf_attribute attribute;
    const char *folder =
        libdw->dwarf_formstring(libdw->dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    size_t length = folder ? strlen(folder) : 0;
    bool is_within = file && length && !strncmp(file, folder, length) && file[length] == '/';
    return is_within ? file + length + 1 : file;
}

bool elf_scopes_describe(struct elf_program *program, struct elf_scopes *scopes, size_t depth,
                         struct trc_symbol *scope)
{
    const struct libdw *libdw = &program->libdw;
    if (depth >= scopes->count)
        return false;
    struct dwarf_entry *function = &scopes->functions[scopes->count - 1 - depth];
    if (depth)
        describe_call(libdw, &scopes->unit, function + 1, scope);
    else
        program->provider.symbol_at(&program->provider, scopes->address, scope);
    scope->name = libdw->dwarf_diename(function);
    scope->file = from_build_folder(libdw, &scopes->unit, scope->file);
    return scope->name;
}

bool elf_scopes_parameter(struct elf_program *program, struct elf_scopes *scopes, size_t index,
                          struct dwarf_entry *parameter)
{
    const struct libdw *libdw = &program->libdw;
    if (!scopes->count || libdw->dwarf_child(&scopes->functions[0], parameter))
        return false;
    do {
        if (libdw->dwarf_tag(parameter) == DW_TAG_formal_parameter && !index--)
            return true;
    } while (!libdw->dwarf_siblingof(parameter, parameter));
    return false;
}
