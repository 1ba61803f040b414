#include "target/core_writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "target/core_notes.h"
#include "target/cortex_m/processor.h"

#define MOST_RAM (512 * MIB)

enum {
    HEADER_SIZE = 52,
    SEGMENT_HEADER_SIZE = 32,
    SEGMENT_READABLE = 4,
    /* OpenOCD gives zeros for all of a read that runs off the end of RAM. */
    UNSURE_PIECE = 1024,
    SURE_PIECE = 64 * 1024,
    FIRST_SAMPLE = 256,
    SAMPLE = 64,
    SAMPLES = 8,
    SAMPLED_SECTIONS = 8
};

/* None changes by being read, which SysTick's control register does. */
static const struct memory_range system_registers[] = {
    {0xE000E014, 12},    /* SysTick's reload, value and calibration */
    {0xE000E100, 64},    /* the interrupts that are enabled, */
    {0xE000E200, 64},    /* pending, */
    {0xE000E300, 64},    /* and active */
    {CPUID_ADDRESS, 64}, /* the system control block, with the fault registers */
    {SFSR_ADDRESS, 8},
};

struct core_writer {
    struct target *target;
    struct core_image *image;
    ARRAY_OF(struct elf_segment) segments; /* with offsets in `memory` */
    struct bytes memory;
};

static bool add_memory(struct core_writer *writer, struct memory_range range, uint32_t flags)
{
    struct job *job = writer->target->job;
    struct bytes *memory = &writer->memory;
    size_t at = memory->count, length = (size_t)range.length;
    if (!job_continue(job) || !ARRAY_RESERVE(job, memory, at + length) ||
        !target_read(writer->target, range.address, memory->items + at, length))
        return false;
    memory->count += length;
    struct elf_segment *last =
        writer->segments.count ? &writer->segments.items[writer->segments.count - 1] : NULL;
    if (last && last->flags == flags && last->address + last->length == range.address)
        last->length += length;
    else if ((last = ARRAY_PUSH(job, &writer->segments)))
        *last = (struct elf_segment){ELF_SEGMENT_LOAD, flags, at, range.address, length};
    return true;
}

/* How far a section of variables goes on from the address; 0 outside them. */
static uint64_t left_in_section(struct target *target, uint64_t address)
{
    struct trc_section section;
    for (size_t i = 0; target_section(target, i, &section); i++) {
        if (section.writable && address - section.address < section.length)
            return section.address + section.length - address;
    }
    return 0;
}

static void add_ram(struct core_writer *writer, struct memory_range range, uint64_t total)
{
    struct target *target = writer->target;
    uint64_t end = range.address + range.length;
    for (uint64_t at = range.address, length; at < end && job_ok(target->job); at += length) {
        uint64_t sure = left_in_section(target, at);
        length = MIN(end - at, sure ? MIN(sure, SURE_PIECE) : UNSURE_PIECE - at % UNSURE_PIECE);
        if (target_is_peripheral(target, at))
            continue;
        if (add_memory(writer, (struct memory_range){at, length},
                       SEGMENT_READABLE | ELF_SEGMENT_WRITABLE))
            writer->image->ram_size += length;
        else if (sure)
            writer->image->unread_size += length;
        job_progress(target->job, writer->image->ram_size, total);
    }
}

/* All of the flash would take long, and the ELF file has it. */
static void add_flash_samples(struct core_writer *writer)
{
    struct trc_section section;
    for (size_t i = 0, count = 0;
         count < SAMPLED_SECTIONS && target_section(writer->target, i, &section); i++) {
        if (section.writable || target_is_writable(writer->target, section.address))
            continue;
        count++;
        bool is_small = section.length <= FIRST_SAMPLE + SAMPLES * SAMPLE;
        add_memory(writer,
                   (struct memory_range){section.address, is_small ? section.length : FIRST_SAMPLE},
                   SEGMENT_READABLE);
        for (uint64_t n = 1; !is_small && n <= SAMPLES; n++) {
            uint64_t end = FIRST_SAMPLE + (section.length - FIRST_SAMPLE) * n / SAMPLES;
            add_memory(writer, (struct memory_range){section.address + end - SAMPLE, SAMPLE},
                       SEGMENT_READABLE);
        }
    }
}

static void write_segment(struct writer *out, const struct elf_segment *segment, size_t base,
                          bool big_endian)
{
    uint64_t size_in_memory = segment->type == ELF_SEGMENT_LOAD ? segment->length : 0;
    const uint64_t fields[] = {segment->type,   base + segment->offset, segment->address, 0,
                               segment->length, size_in_memory,         segment->flags,   1};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        elf_write_number(out, fields[i], 4, big_endian);
}

static void write_file(const struct core_writer *writer, const struct bytes *notes,
                       struct writer *out)
{
    enum { CLASS_32 = 1, VERSION = 1, ABI_ARM = 97 };
    bool big_endian = writer->target->big_endian;
    const uint8_t identity[16] = {0x7F,    'E',    'L', 'F', CLASS_32, big_endian ? 2 : 1,
                                  VERSION, ABI_ARM};
    size_t count = 1 + writer->segments.count, notes_at = HEADER_SIZE + count * SEGMENT_HEADER_SIZE;
    const struct {
        uint64_t value;
        size_t size;
    } header[] = {
        {ELF_TYPE_CORE, 2},
        {ELF_MACHINE_ARM, 2},
        {VERSION, 4},
        {0, 4},           /* the entry point */
        {HEADER_SIZE, 4}, /* where the segments' headers are */
        {0, 8},           /* no sections, and no flags */
        {HEADER_SIZE, 2},
        {SEGMENT_HEADER_SIZE, 2},
        {count, 2},
        {0, 6},
    };
    write_bytes(out, identity, sizeof identity);
    for (size_t i = 0; i < COUNT_OF(header); i++)
        elf_write_number(out, header[i].value, header[i].size, big_endian);
    write_segment(out,
                  &(struct elf_segment){ELF_SEGMENT_NOTE, SEGMENT_READABLE, .length = notes->count},
                  notes_at, big_endian);
    for (size_t i = 0; i < writer->segments.count; i++)
        write_segment(out, &writer->segments.items[i], notes_at + notes->count, big_endian);
    write_bytes(out, notes->items, notes->count);
    write_bytes(out, writer->memory.items, writer->memory.count);
}

static void read_memory(struct core_writer *writer)
{
    struct target *target = writer->target;
    uint64_t total = 0;
    for (size_t i = 0; i < target->writable.count; i++)
        total += target->writable.items[i].length;
    if (total > MOST_RAM)
        job_fail(target->job, TRC_BAD_INPUT,
                 "there are %" PRIu64 " MiB of RAM to save, and the limit is %zu MiB", total / MIB,
                 MOST_RAM / MIB);
    for (size_t i = 0; i < target->writable.count; i++)
        add_ram(writer, target->writable.items[i], total);
    job_clear_progress(target->job);
    if (!writer->image->ram_size)
        job_fail(target->job, TRC_IO_FAILED,
                 "no RAM of %s could be read; load the firmware's ELF file, or give --range "
                 "ADDRESS,SIZE",
                 target->name);
    for (size_t i = 0; i < COUNT_OF(system_registers); i++)
        add_memory(writer, system_registers[i], SEGMENT_READABLE);
    add_flash_samples(writer);
    if (writer->segments.count >= CORE_MAX_SEGMENTS)
        job_fail(target->job, TRC_BAD_INPUT, "the RAM is in %zu pieces, and the limit is %d",
                 writer->segments.count, CORE_MAX_SEGMENTS);
}

bool core_image_read(struct target *target, struct core_image *image)
{
    struct job *job = target->job;
    struct core_writer writer = {target, image};
    struct bytes notes = {0};
    struct writer out = {0};
    *image = (struct core_image){0};
    if (writer_open_memory(&out, job, &notes))
        core_notes_write(target, &out);
    writer_close(&out);
    read_memory(&writer);
    out = (struct writer){0};
    if (job_ok(job) && writer_open_memory(&out, job, &image->file))
        write_file(&writer, &notes, &out);
    writer_close(&out);
    free(notes.items);
    free(writer.segments.items);
    free(writer.memory.items);
    return job_ok(job);
}
