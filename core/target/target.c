/* A target's life, and its memory and registers. */
#include <stdlib.h>

#include "base/cursor.h"
#include "target/peek.h"
#include "target/provider.h"
#include "target/types/types.h"
#include "target/unwinder.h"

/* The Arm M-profile's map, which many other microcontrollers follow. */
static const struct memory_range usual_ram = {0x10000000, 0x30000000};
static const struct memory_range usual_peripherals[] = {
    {0x40000000, 0x20000000}, {0xA0000000, 0x20000000}, {0xE0000000, 0x20000000}};

struct target *target_open(struct job *job, struct trc_names *names, const char *elf_path)
{
    const struct trc_host *host = job->host;
    struct target *target = job_alloc(job, 1, sizeof *target);
    if (!target)
        return NULL;
    *target = (struct target){.job = job, .names = names, .elf_path = elf_path};
    if (elf_path)
        target->program = elf_program_open(job, elf_path);
    else if (host->symbol_at || host->symbol_named || host->section)
        target->program = host_program_open(job);
    if (job_ok(job))
        return target;
    target_close(target);
    return NULL;
}

void target_close(struct target *target)
{
    if (!target)
        return;
    target_set_machine(target, NULL);
    target_free_types(target);
    call_stack_store_free(target->call_stacks);
    if (target->program)
        target->program->close(target->program);
    id_map_free(&target->place_numbers);
    free(target->places.items);
    free(target->sections.items);
    free(target->writable.items);
    free(target);
}

void target_set_machine(struct target *target, struct machine_provider *machine)
{
    if (target->machine)
        target->machine->close(target->machine);
    target->machine = machine;
    target->writable.count = 0;
    target_forget_memory(target);
}

bool target_add_writable(struct target *target, struct memory_range range)
{
    if (!ARRAY_RESERVE(target->job, &target->writable, target->writable.count + 1))
        return false;
    struct memory_range *ranges = target->writable.items;
    size_t count = target->writable.count, first = count;
    uint64_t start = range.address, end = start + MIN(range.length, ~start);
    while (first && ranges[first - 1].address + ranges[first - 1].length >= start)
        first--;
    size_t after = first;
    for (; after < count && ranges[after].address <= end; after++) {
        start = MIN(start, ranges[after].address);
        end = MAX(end, ranges[after].address + ranges[after].length);
    }
    memmove(ranges + first + 1, ranges + after, (count - after) * sizeof *ranges);
    ranges[first] = (struct memory_range){start, end - start};
    target->writable.count = first + 1 + count - after;
    return true;
}

bool target_read(struct target *target, uint64_t address, void *bytes, size_t length)
{
    if (!target->machine || !job_ok(target->job))
        return false;
    if (target->machine->read(target->machine, address, bytes, length))
        return true;
    /* A file seldom holds what lies in flash, but the program does. */
    struct trc_section section;
    for (size_t i = 0; !target->is_live && target_section(target, i, &section); i++) {
        if (!section.writable && address - section.address < section.length)
            return target_read_program(target, address, bytes, length) == length;
    }
    return false;
}

bool target_read_number(struct target *target, uint64_t address, size_t size, uint64_t *number)
{
    uint8_t bytes[sizeof *number];
    bool is_read = target_read(target, address, bytes, size);
    *number = is_read ? load_number(bytes, size, target->big_endian) : 0;
    return is_read;
}

bool target_read_device(struct target *target, uint64_t address, uint32_t *value)
{
    uint8_t bytes[sizeof *value];
    bool is_read = target_read(target, address, bytes, sizeof bytes);
    *value = is_read ? load_u32(bytes, false) : 0;
    return is_read;
}

bool target_write_device(struct target *target, uint64_t address, uint32_t value)
{
    struct machine_provider *machine = target->machine;
    return machine && machine->write_device && machine->write_device(machine, address, value);
}

bool target_register(struct target *target, const char *name, uint64_t *value)
{
    *value = 0;
    return target->machine && job_ok(target->job) &&
           target->machine->read_register(target->machine, name, value);
}

bool target_is_writable(const struct target *target, uint64_t address)
{
    for (size_t i = 0; i < target->writable.count; i++) {
        if (memory_range_holds(target->writable.items[i], address))
            return true;
    }
    return false;
}

bool target_is_peripheral(const struct target *target, uint64_t address)
{
    if (!target->is_live || target->pointer_size != 4)
        return false;
    bool has_usual_map = false;
    for (size_t i = 0; i < target->writable.count; i++)
        has_usual_map |= memory_range_holds(usual_ram, target->writable.items[i].address);
    for (size_t i = 0; i < COUNT_OF(usual_peripherals); i++) {
        if (memory_range_holds(usual_peripherals[i], address))
            return has_usual_map;
    }
    return false;
}
