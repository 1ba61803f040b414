/* The program as an ELF file gives it. Only its DWARF needs elfutils. */
#include "target/elf_program.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "target/dropped_code.h"

#define MAX_FILE_SIZE (1024 * MIB)

static void add_section(struct elf_program *self, const struct elf_section_header *header)
{
    struct elf_section *section = ARRAY_PUSH(self->job, &self->sections);
    if (!section)
        return;
    *section = (struct elf_section){
        {sizeof section->place, header->address, header->size,
         (header->flags & ELF_SECTION_WRITABLE) != 0},
        header->bytes,
    };
}

static void add_symbols(struct elf_program *self, const struct elf_section_header *table)
{
    struct elf_section_header names;
    struct elf_symbol_entry entry;
    if (!elf_section_at(&self->header, &self->file, table->link, &names))
        return;
    for (uint64_t i = 0;
         job_ok(self->job) && elf_symbol_at(&self->header, table, &names, i, &entry); i++) {
        /* Arm marks code and data with symbols such as "$t", which name nothing. */
        if (!entry.section || entry.type > ELF_SYMBOL_FUNCTION || !entry.name[0] ||
            entry.name[0] == '$')
            continue;
        struct elf_symbol *symbol = ARRAY_PUSH(self->job, &self->symbols);
        bool is_thumb =
            self->header.machine == ELF_MACHINE_ARM && entry.type == ELF_SYMBOL_FUNCTION;
        if (symbol)
            *symbol = (struct elf_symbol){entry.name, entry.value & ~(uint64_t)is_thumb, entry.size,
                                          entry.type * 2 + (entry.binding != ELF_BINDING_WEAK)};
    }
}

static int compare_symbols(const void *left, const void *right)
{
    const struct elf_symbol *a = left;
    const struct elf_symbol *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : strcmp(b->name, a->name);
}

static bool load(struct elf_program *self, const char *path)
{
    if (!file_read_whole(self->job, path, MAX_FILE_SIZE, &self->file))
        return false;
    if (!elf_file_parse_header(&self->header, self->file.items, self->file.count) ||
        self->header.is_cut)
        return job_fail(
            self->job, TRC_BAD_INPUT,
            "%s is not an ELF file; give the one that the linker wrote, not a .bin or .hex", path);

    struct elf_section_header header;
    bool has_symbols = false; /* a file has one table at most */
    for (uint64_t i = 1; elf_section_at(&self->header, &self->file, i, &header); i++) {
        if (header.flags & ELF_SECTION_ALLOCATED && header.size) {
            add_section(self, &header);
        } else if (header.type == ELF_SECTION_SYMBOLS && !has_symbols) {
            add_symbols(self, &header);
            has_symbols = true;
        }
    }
    if (self->symbols.count)
        qsort(self->symbols.items, self->symbols.count, sizeof *self->symbols.items,
              compare_symbols);
    for (size_t i = 0; i < self->symbols.count; i++) {
        /* The assembler may leave a static array with a size and no type. */
        const struct elf_symbol *symbol = &self->symbols.items[i];
        bool is_data = symbol->rank / 2 == ELF_SYMBOL_VARIABLE ||
                       (symbol->rank / 2 < ELF_SYMBOL_VARIABLE && symbol->length);
        size_t *place = is_data ? ARRAY_PUSH(self->job, &self->variables) : NULL;
        if (place)
            *place = i;
    }
    return job_ok(self->job);
}

static bool find_named(struct program_provider *provider, const char *name,
                       struct trc_symbol *symbol)
{
    struct elf_program *self = elf_program_of(provider);
    for (size_t i = 0; i < self->symbols.count; i++) {
        const struct elf_symbol *found = &self->symbols.items[i];
        if (!strcmp(found->name, name)) {
            *symbol = (struct trc_symbol){sizeof *symbol, found->name,   NULL,
                                          found->address, found->length, 0};
            return true;
        }
    }
    return false;
}

/* Compilers may leave .debug_aranges out, so each unit is asked for its own ranges. */
static void open_dwarf(struct elf_program *self)
{
    struct libdw *libdw = &self->libdw;
    self->tried_dwarf = true;
    if (!library_is_installed(LIBRARY_DW)) {
        job_warn(self->job,
                 "source lines need libdw; install it (the package %s on Debian and Ubuntu)",
                 optional_libraries[LIBRARY_DW].package);
        return;
    }
    hide_dropped_code(self);
    if (libelf_import(self->job, &self->libelf) && libdw_import(self->job, libdw)) {
        self->libelf.elf_version(ELF_VERSION);
        self->elf = self->libelf.elf_memory(self->file.items, self->file.count);
    }
    if (self->elf)
        self->dwarf = libdw->dwarf_begin_elf(self->elf, DWARF_READ, NULL);
    uint64_t next = 0;
    size_t header_size = 0;
    for (uint64_t at = 0; self->dwarf && !libdw->dwarf_nextcu(self->dwarf, at, &next, &header_size,
                                                              NULL, NULL, NULL);
         at = next) {
        struct dwarf_entry unit;
        struct line_range range = {.unit = at + header_size};
        uint64_t base = 0;
        if (!libdw->dwarf_offdie(self->dwarf, range.unit, &unit))
            continue;
        for (ptrdiff_t more = 0;
             (more = libdw->dwarf_ranges(&unit, more, &base, &range.start, &range.end)) > 0;) {
            struct line_range *kept = ARRAY_PUSH(self->job, &self->line_ranges);
            if (!kept)
                return;
            *kept = range;
        }
    }
}

struct dwarf *elf_program_dwarf(struct elf_program *self)
{
    if (!self->tried_dwarf)
        open_dwarf(self);
    return self->dwarf;
}

bool elf_program_unit_at(struct elf_program *self, uint64_t address, struct dwarf_entry *unit)
{
    elf_program_dwarf(self);
    /* Code that the linker dropped is left at address 0, so the nearest start is the true one. */
    const struct line_range *best = NULL;
    for (size_t i = 0; i < self->line_ranges.count; i++) {
        const struct line_range *range = &self->line_ranges.items[i];
        if (range->start <= address && address < range->end &&
            (!best || range->start > best->start))
            best = range;
    }
    return best && self->libdw.dwarf_offdie(self->dwarf, best->unit, unit);
}

static void find_line(struct elf_program *self, uint64_t address, struct trc_symbol *symbol)
{
    struct dwarf_entry unit;
    struct dwarf_line *line = elf_program_unit_at(self, address, &unit)
                                  ? self->libdw.dwarf_getsrc_die(&unit, address)
                                  : NULL;
    int number = 0;
    if (line && !self->libdw.dwarf_lineno(line, &number) && number > 0) {
        symbol->file = self->libdw.dwarf_linesrc(line, NULL, NULL);
        symbol->line = (uint32_t)number;
    }
}

/* A function with no size, as assembly leaves it, reaches to the next symbol of its section. */
static bool covers(const struct elf_program *self, const struct elf_symbol *symbol,
                   uint64_t address)
{
    if (symbol->length || symbol->rank / 2 != ELF_SYMBOL_FUNCTION)
        return address - symbol->address < symbol->length;
    for (size_t i = 0; i < self->sections.count; i++) {
        const struct trc_section *place = &self->sections.items[i].place;
        if (symbol->address - place->address < place->length)
            return address - place->address < place->length;
    }
    return false;
}

static bool find_at(struct program_provider *provider, uint64_t address, struct trc_symbol *symbol)
{
    enum { LABELS_TO_PASS = 16 };
    struct elf_program *self = elf_program_of(provider);
    size_t low = 0;
    for (size_t high = self->symbols.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->symbols.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low; i-- && low - i <= LABELS_TO_PASS;) {
        const struct elf_symbol *found = &self->symbols.items[i];
        if (covers(self, found, address)) {
            *symbol = (struct trc_symbol){sizeof *symbol, found->name,   NULL,
                                          found->address, found->length, 0};
            find_line(self, address, symbol);
            return true;
        }
        if (found->length)
            break;
    }
    return false;
}

static bool find_section(struct program_provider *provider, size_t index,
                         struct trc_section *section)
{
    struct elf_program *self = elf_program_of(provider);
    if (index < self->sections.count)
        *section = self->sections.items[index].place;
    return index < self->sections.count;
}

static bool read_section(struct program_provider *provider, size_t index, uint64_t address,
                         void *bytes, size_t length)
{
    const struct elf_section *section = &elf_program_of(provider)->sections.items[index];
    if (section->bytes)
        memcpy(bytes, section->bytes + (address - section->place.address), length);
    return section->bytes;
}

static bool find_data_symbol(struct program_provider *provider, size_t index,
                             struct trc_symbol *symbol)
{
    struct elf_program *self = elf_program_of(provider);
    if (index >= self->variables.count)
        return false;
    const struct elf_symbol *found = &self->symbols.items[self->variables.items[index]];
    *symbol =
        (struct trc_symbol){sizeof *symbol, found->name, NULL, found->address, found->length, 0};
    return true;
}

static struct type_provider *open_types(struct program_provider *provider)
{
    struct elf_program *self = elf_program_of(provider);
    struct dwarf *dwarf = elf_program_dwarf(self);
    return dwarf ? dwarf_types_open(self->job, dwarf, self->header.big_endian) : NULL;
}

static void close_elf_program(struct program_provider *provider)
{
    struct elf_program *self = elf_program_of(provider);
    if (self->dwarf)
        self->libdw.dwarf_end(self->dwarf);
    if (self->elf)
        self->libelf.elf_end(self->elf);
    free(self->file.items);
    free(self->sections.items);
    free(self->symbols.items);
    free(self->variables.items);
    free(self->line_ranges.items);
    free(self);
}

struct program_provider *elf_program_open(struct job *job, const char *path)
{
    struct elf_program *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return NULL;
    self->provider =
        (struct program_provider){find_named,        find_at,          find_section, read_section,
                                  close_elf_program, find_data_symbol, open_types};
    self->job = job;
    if (load(self, path))
        return &self->provider;
    close_elf_program(&self->provider);
    return NULL;
}
