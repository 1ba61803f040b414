/* The firmware's symbols, sections and code, as the target's program provider gives them. */
#include "target/provider.h"
#include "target/unwinder.h"

/* Noise can name any address, so the cache starts afresh when it is this full. */
enum { MAX_CACHED_PLACES = 1 << 18, MAX_SECTIONS = 1 << 16 };

/* Before it lie the vectors. What the host says starts at 0 and reaches past them may be dropped.
 */
enum { FIRST_CODE = 64 };

struct code_place target_locate(struct target *target, uint64_t address)
{
    struct code_place place = {0};
    if (!target_has_symbols(target) || !job_ok(target->job))
        return place;
    uint32_t number = id_map_get(&target->place_numbers, address);
    if (number)
        return target->places.items[number - 1];

    struct trc_symbol symbol = {.size = sizeof symbol};
    bool is_found = target->program->symbol_at(target->program, address, &symbol);
    if (is_found && !symbol.address && address >= FIRST_CODE && !target->elf_path &&
        target->job->host->program_path)
        is_found = target_symbol_in_file_at(target, address, &symbol);
    if (is_found)
        place = (struct code_place){names_add_string(target->names, symbol.name),
                                    names_add_string(target->names, symbol.file), symbol.line,
                                    symbol.address};
    if (target->places.count == MAX_CACHED_PLACES) {
        target->places.count = 0;
        id_map_clear(&target->place_numbers);
    }
    struct code_place *cached = ARRAY_PUSH(target->job, &target->places);
    if (cached) {
        *cached = place;
        id_map_set(target->job, &target->place_numbers, address, (uint32_t)target->places.count);
    }
    return place;
}

bool target_find_symbol(struct target *target, const char *name, struct trc_symbol *symbol)
{
    *symbol = (struct trc_symbol){.size = sizeof *symbol};
    return target_has_symbols(target) && job_ok(target->job) &&
           target->program->symbol_named(target->program, name, symbol);
}

static void list_sections(struct target *target)
{
    target->has_sections = true;
    while (target->sections.count < MAX_SECTIONS && job_ok(target->job)) {
        struct trc_section section = {.size = sizeof section};
        if (!target->program->section(target->program, target->sections.count, &section))
            return;
        struct trc_section *kept = ARRAY_PUSH(target->job, &target->sections);
        if (kept)
            *kept = section;
    }
}

bool target_section(struct target *target, size_t index, struct trc_section *section)
{
    if (target_has_symbols(target) && !target->has_sections)
        list_sections(target);
    if (!target || index >= target->sections.count)
        return false;
    *section = target->sections.items[index];
    return true;
}

size_t target_read_program(struct target *target, uint64_t address, void *bytes, size_t length)
{
    struct trc_section section;
    for (size_t index = 0; length && target_section(target, index, &section) && job_ok(target->job);
         index++) {
        if (address < section.address || address - section.address >= section.length)
            continue;
        size_t part = (size_t)MIN(length, section.length - (address - section.address));
        if (target->program->read(target->program, index, address, bytes, part))
            return part;
    }
    return 0;
}

size_t target_read_constant(struct target *target, uint64_t address, void *bytes, size_t length)
{
    struct trc_section section;
    for (size_t index = 0; target_section(target, index, &section); index++) {
        if (address - section.address < section.length)
            return section.writable ? 0 : target_read_program(target, address, bytes, length);
    }
    return 0;
}
