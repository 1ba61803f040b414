/* An ELF core file as a SOURCE: its segments stand in for the target's memory. */
#include <stdlib.h>

#include "base/cursor.h"
#include "base/system.h"
#include "command/source/source.h"
#include "command/target/find_recorder.h"

enum {
    ELF_HEADER_SIZE = 64,
    ELF_CLASS_AT = 4,
    ELF_ORDER_AT = 5,
    ELF_TYPE_AT = 16,
    ELF_CLASS_64 = 2,
    ELF_BIG_ENDIAN = 2,
    ELF_TYPE_CORE = 4,
    SEGMENT_HEADER_SIZE_32 = 32,
    SEGMENT_HEADER_SIZE_64 = 56,
    SEGMENT_LOAD = 1,
    SEGMENT_WRITABLE = 2,
    CORE_MAX_SEGMENTS = 8192
};

static const uint8_t elf_magic[] = {0x7F, 'E', 'L', 'F'};

struct segment {
    struct memory_range range; /* only as much as the file holds */
    uint64_t offset;
};

struct core_file {
    struct memory memory;
    struct system_file *file;
    uint64_t size;
    ARRAY_OF(struct segment) segments;
};

static bool read_at(struct system_file *file, uint64_t offset, uint8_t *bytes, size_t length)
{
    if (system_seek(file, offset))
        return false;
    while (length) {
        size_t count = length;
        bool at_end = false;
        if (system_read(file, bytes, &count, JOB_POLL_MS, &at_end) || !count)
            return false;
        bytes += count;
        length -= count;
    }
    return true;
}

static bool accepts(struct invocation *invocation)
{
    if (invocation->arguments.operands.count != 1 || invocation->trace->options.format)
        return false;
    const char *path = invocation->arguments.operands.items[0];
    struct system_file *file = NULL;
    uint8_t head[sizeof elf_magic];
    bool is_elf = system_path_kind(path) == PATH_FILE && !system_open(path, &file) &&
                  read_at(file, 0, head, sizeof head) && !memcmp(head, elf_magic, sizeof head);
    system_close(file);
    return is_elf;
}

static const struct segment *segment_at(const struct core_file *core, uint64_t address)
{
    for (size_t i = 0; i < core->segments.count; i++) {
        if (memory_range_holds(core->segments.items[i].range, address))
            return &core->segments.items[i];
    }
    return NULL;
}

static bool read_memory(struct memory *memory, uint64_t address, void *bytes, size_t length)
{
    const struct core_file *core = CONTAINER_OF(memory, struct core_file, memory);
    for (size_t done = 0; done < length;) {
        const struct segment *segment = segment_at(core, address + done);
        if (!segment)
            return false;
        uint64_t within = address + done - segment->range.address;
        size_t count = (size_t)MIN(length - done, segment->range.length - within);
        if (!read_at(core->file, segment->offset + within, (uint8_t *)bytes + done, count))
            return false;
        done += count;
    }
    return true;
}

/* False when the file ends before the segment's header does. */
static bool add_segment(struct core_file *core, uint64_t header_at)
{
    size_t word = core->memory.pointer_size;
    uint8_t header[SEGMENT_HEADER_SIZE_64];
    size_t size = word == 8 ? SEGMENT_HEADER_SIZE_64 : SEGMENT_HEADER_SIZE_32;
    if (!read_at(core->file, header_at, header, size))
        return false;
    struct cursor cursor = cursor_over(header, size, core->memory.big_endian);
    uint32_t type = cursor_u32(&cursor);
    uint32_t flags = word == 8 ? cursor_u32(&cursor) : 0;
    uint64_t offset = cursor_number(&cursor, word), address = cursor_number(&cursor, word);
    cursor_take(&cursor, word); /* the physical address */
    uint64_t length = cursor_number(&cursor, word);
    cursor_take(&cursor, word); /* the size in memory */
    flags = word == 8 ? flags : cursor_u32(&cursor);

    length = MIN(length, core->size - MIN(offset, core->size));
    if (type != SEGMENT_LOAD || !(flags & SEGMENT_WRITABLE) || !length)
        return true;
    struct segment *segment = ARRAY_PUSH(core->memory.job, &core->segments);
    if (segment)
        *segment = (struct segment){{address, length}, offset};
    return memory_add_writable(&core->memory, address, length);
}

static bool read_headers(struct core_file *core, const char *path)
{
    struct memory *memory = &core->memory;
    uint8_t header[ELF_HEADER_SIZE];
    if (!read_at(core->file, 0, header, sizeof header))
        return job_fail(memory->job, TRC_BAD_INPUT, "%s ends within its ELF header", path);
    size_t word = header[ELF_CLASS_AT] == ELF_CLASS_64 ? 8 : 4;
    memory->pointer_size = word;
    memory->big_endian = header[ELF_ORDER_AT] == ELF_BIG_ENDIAN;

    struct cursor cursor = cursor_over(header, sizeof header, memory->big_endian);
    cursor_seek(&cursor, ELF_TYPE_AT);
    if (cursor_u16(&cursor) != ELF_TYPE_CORE)
        return job_fail(memory->job, TRC_BAD_INPUT,
                        "%s is a program, not a trace or a core file; give it to --elf, or debug "
                        "it with `trc gdb`",
                        path);
    cursor_take(&cursor, 6 + word); /* the machine, the version and the entry point */
    uint64_t table_at = cursor_number(&cursor, word);
    cursor_take(&cursor, word + 6); /* the section table, the flags and this header's size */
    uint64_t entry_size = cursor_u16(&cursor);
    unsigned count = cursor_u16(&cursor);
    if (count > CORE_MAX_SEGMENTS)
        return job_fail(memory->job, TRC_BAD_INPUT, "%s has %u segments, and the limit is %d", path,
                        count, CORE_MAX_SEGMENTS);
    for (unsigned i = 0; i < count && add_segment(core, table_at + i * entry_size); i++) {
    }
    if (!core->segments.count)
        job_fail(memory->job, TRC_BAD_INPUT, "the core file %s holds no writable memory", path);
    return job_ok(memory->job);
}

static void read_core(struct invocation *invocation)
{
    const char *path = invocation->arguments.operands.items[0];
    struct core_file core = {.memory = {read_memory, &invocation->job, path}};
    int error = system_open(path, &core.file);
    if (!error)
        error = system_file_size(core.file, &core.size);
    core.memory.search_limit = core.size;

    struct snapshot snapshot;
    if (error) {
        job_fail(&invocation->job, TRC_IO_FAILED, "cannot read %s: %s", path,
                 system_error_text(error).text);
    } else if (read_headers(&core, path) &&
               find_recorder(invocation, &core.memory, NULL, &snapshot)) {
        snapshot_decode(&snapshot, invocation->trace);
        free(snapshot.image.bytes.items);
    }
    system_close(core.file);
    free(core.segments.items);
    free(core.memory.writable.items);
}

const struct source_kind core_source = {accepts, read_core};
