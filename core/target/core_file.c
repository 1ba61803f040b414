/* An ELF core file as the machine: its segments are the memory, and its notes the registers. */
#include <stdlib.h>

#include "target/core_notes.h"
#include "target/provider.h"

/* Tools fill in a checksum or a header after linking, but change no more than that. */
enum { MOST_PATCHED_WORDS = 7, COMPARED_PIECE = 4096 };

struct core_file {
    struct machine_provider provider;
    struct elf_file elf;
    ARRAY_OF(struct elf_segment) segments;
    struct core_registers registers;
};

static struct core_file *core_of(struct machine_provider *provider)
{
    return CONTAINER_OF(provider, struct core_file, provider);
}

static const struct elf_segment *segment_at(const struct core_file *core, uint64_t address)
{
    for (size_t i = 0; i < core->segments.count; i++) {
        if (address - core->segments.items[i].address < core->segments.items[i].length)
            return &core->segments.items[i];
    }
    return NULL;
}

static bool read_memory(struct machine_provider *provider, uint64_t address, void *bytes,
                        size_t length)
{
    const struct core_file *core = core_of(provider);
    for (size_t done = 0; done < length;) {
        const struct elf_segment *segment = segment_at(core, address + done);
        if (!segment)
            return false;
        uint64_t within = address + done - segment->address;
        size_t count = (size_t)MIN(length - done, segment->length - within);
        if (!elf_file_read(&core->elf, segment->offset + within, (uint8_t *)bytes + done, count))
            return false;
        done += count;
    }
    return true;
}

static bool read_register(struct machine_provider *provider, const char *name, uint64_t *value)
{
    return core_registers_find(&core_of(provider)->registers, name, value);
}

static void close_core(struct machine_provider *provider)
{
    struct core_file *core = core_of(provider);
    elf_file_close(&core->elf);
    free(core->segments.items);
    free(core);
}

static void read_segments(struct target *target, struct core_file *core)
{
    struct elf_segment segment;
    for (unsigned i = 0; job_continue(target->job) && elf_file_segment(&core->elf, i, &segment);
         i++) {
        if (segment.type == ELF_SEGMENT_NOTE)
            core_notes_read(&core->elf, &segment, &core->registers);
        if (segment.type != ELF_SEGMENT_LOAD || !segment.length)
            continue;
        struct elf_segment *kept = ARRAY_PUSH(target->job, &core->segments);
        if (kept)
            *kept = segment;
        if (segment.flags & ELF_SEGMENT_WRITABLE)
            target_add_writable(target, (struct memory_range){segment.address, segment.length});
    }
}

/* Counts the words of a section of code that the core has, and that are not the program's. */
static uint64_t count_differences(struct target *target, const struct core_file *core,
                                  const struct trc_section *section)
{
    uint8_t ours[COMPARED_PIECE], theirs[COMPARED_PIECE];
    uint64_t count = 0;
    for (size_t i = 0; i < core->segments.count; i++) {
        const struct elf_segment *segment = &core->segments.items[i];
        uint64_t end = MIN(segment->address + segment->length, section->address + section->length);
        for (uint64_t at = MAX(segment->address, section->address);
             at < end && job_continue(target->job); at += sizeof ours) {
            size_t length =
                target_read_program(target, at, ours, (size_t)MIN(end - at, sizeof ours));
            if (!elf_file_read(&core->elf, segment->offset + (at - segment->address), theirs,
                               length))
                break;
            for (size_t word = 0; word + 4 <= length; word += 4)
                count += memcmp(ours + word, theirs + word, 4) != 0;
        }
    }
    return count;
}

/* A section of settings may be written as the firmware runs. */
static bool holds_code(struct target *target, const struct trc_section *section)
{
    enum { TRIES = 16 };
    for (uint64_t i = 0; i < TRIES; i++) {
        if (target_locate(target, section->address + section->length * i / TRIES).line)
            return true;
    }
    return false;
}

/* With the wrong ELF file, every name and line would be wrong. */
static void check_build(struct target *target, const struct core_file *core)
{
    struct trc_section section;
    uint64_t differences = 0, in_code = 0;
    bool lacks_variables = false;
    for (size_t i = 0; target_section(target, i, &section); i++) {
        uint64_t count = section.writable ? 0 : count_differences(target, core, &section);
        differences += count;
        in_code += count && holds_code(target, &section) ? count : 0;
        lacks_variables |= section.writable && section.length &&
                           !segment_at(core, section.address + section.length - 1);
    }
    if (in_code > MOST_PATCHED_WORDS)
        job_fail(target->job, TRC_BAD_INPUT,
                 "%s is of another build than %s: the code differs; give the ELF file that the "
                 "target was running",
                 target->elf_path, target->name);
    else if (differences)
        job_warn(target->job, "%s may be of another build than %s: some of the flash differs",
                 target->elf_path, target->name);
    else if (lacks_variables)
        job_warn(target->job, "%s lacks some variables of %s: it is cut short, or of another build",
                 target->name, target->elf_path);
}

bool target_attach_core(struct target *target, const char *path)
{
    struct job *job = target->job;
    struct core_file *core = job_alloc(job, 1, sizeof *core);
    if (!core)
        return false;
    core->provider = (struct machine_provider){read_memory, read_register, NULL, close_core};
    target_set_machine(target, &core->provider);
    if (!elf_file_open(job, &core->elf, path))
        return job_fail(job, TRC_BAD_INPUT, "%s cannot be read as a core file", path);
    if (core->elf.is_cut)
        return job_fail(job, TRC_BAD_INPUT, "%s ends within its ELF header", path);
    if (core->elf.type != ELF_TYPE_CORE)
        return job_fail(job, TRC_BAD_INPUT,
                        "%s is a program, not a trace or a core file; give it to --elf, or debug "
                        "it with `trc gdb`",
                        path);
    if (core->elf.segment_count > CORE_MAX_SEGMENTS)
        return job_fail(job, TRC_BAD_INPUT, "%s has %u segments, and the limit is %d", path,
                        core->elf.segment_count, CORE_MAX_SEGMENTS);
    target->name = path;
    target->pointer_size = core->elf.word_size;
    target->big_endian = core->elf.big_endian;
    target->is_live = false;
    read_segments(target, core);
    if (!target->writable.count)
        job_fail(job, TRC_BAD_INPUT, "the core file %s holds no writable memory", path);
    else if (target->elf_path && core->elf.machine == ELF_MACHINE_ARM)
        check_build(target, core);
    return job_ok(job);
}
