#include "input/program.h"

#include <stdlib.h>

#include "base/id_map.h"
#include "input/program_provider.h"

/* Noise can name any address, so the cache starts afresh when it is this full. */
enum { MAX_CACHED_PLACES = 1 << 18, MAX_SECTIONS = 1 << 16 };

struct program {
    struct job *job;
    struct trc_names *names;
    struct program_provider *provider;
    struct id_map place_numbers; /* by address, counted from 1 */
    ARRAY_OF(struct code_place) places;
    ARRAY_OF(struct trc_section) sections;
    bool has_sections;
};

struct program *program_open(struct job *job, struct trc_names *names, const char *elf_path)
{
    const struct trc_host *host = job->host;
    if (!elf_path && !host->symbol_at && !host->symbol_named && !host->section)
        return NULL;
    struct program *program = job_alloc(job, 1, sizeof *program);
    if (!program)
        return NULL;
    *program = (struct program){.job = job, .names = names};
    program->provider = elf_path ? elf_program_open(job, elf_path) : host_program_open(job);
    if (program->provider)
        return program;
    free(program);
    return NULL;
}

void program_close(struct program *program)
{
    if (!program)
        return;
    program->provider->close(program->provider);
    id_map_free(&program->place_numbers);
    free(program->places.items);
    free(program->sections.items);
    free(program);
}

struct code_place program_locate(struct program *program, uint64_t address)
{
    struct code_place place = {0};
    if (!program || !job_ok(program->job))
        return place;
    uint32_t number = id_map_get(&program->place_numbers, address);
    if (number)
        return program->places.items[number - 1];

    struct trc_symbol symbol = {.size = sizeof symbol};
    if (program->provider->symbol_at(program->provider, address, &symbol))
        place = (struct code_place){names_add_string(program->names, symbol.name),
                                    names_add_string(program->names, symbol.file), symbol.line,
                                    symbol.address};
    if (program->places.count == MAX_CACHED_PLACES) {
        program->places.count = 0;
        id_map_clear(&program->place_numbers);
    }
    struct code_place *cached = ARRAY_PUSH(program->job, &program->places);
    if (cached) {
        *cached = place;
        id_map_set(program->job, &program->place_numbers, address, (uint32_t)program->places.count);
    }
    return place;
}

bool program_find_symbol(struct program *program, const char *name, struct trc_symbol *symbol)
{
    *symbol = (struct trc_symbol){.size = sizeof *symbol};
    return program && job_ok(program->job) &&
           program->provider->symbol_named(program->provider, name, symbol);
}

static void list_sections(struct program *program)
{
    program->has_sections = true;
    while (program->sections.count < MAX_SECTIONS && job_ok(program->job)) {
        struct trc_section section = {.size = sizeof section};
        if (!program->provider->section(program->provider, program->sections.count, &section))
            return;
        struct trc_section *kept = ARRAY_PUSH(program->job, &program->sections);
        if (kept)
            *kept = section;
    }
}

bool program_section(struct program *program, size_t index, struct trc_section *section)
{
    if (program && !program->has_sections)
        list_sections(program);
    if (!program || index >= program->sections.count)
        return false;
    *section = program->sections.items[index];
    return true;
}

size_t program_read(struct program *program, uint64_t address, void *bytes, size_t length)
{
    struct trc_section section;
    for (size_t index = 0;
         length && program_section(program, index, &section) && job_ok(program->job); index++) {
        if (address < section.address || address - section.address >= section.length)
            continue;
        size_t part = (size_t)MIN(length, section.length - (address - section.address));
        if (program->provider->read(program->provider, index, address, bytes, part))
            return part;
    }
    return 0;
}
