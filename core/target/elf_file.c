#include "target/elf_file.h"

#include "base/cursor.h"
#include "base/files.h"

enum {
    HEADER_SIZE_32 = 52,
    HEADER_SIZE_64 = 64,
    CLASS_AT = 4,
    ORDER_AT = 5,
    TYPE_AT = 16,
    CLASS_64 = 2,
    ORDER_BIG_ENDIAN = 2,
    SEGMENT_HEADER_SIZE_32 = 32,
    SEGMENT_HEADER_SIZE_64 = 56
};

static const uint8_t magic[] = {0x7F, 'E', 'L', 'F'};

bool elf_file_read(const struct elf_file *elf, uint64_t offset, void *bytes, size_t length)
{
    if (system_seek(elf->file, offset))
        return false;
    for (size_t done = 0; done < length;) {
        size_t count = length - done;
        bool at_end = false;
        if (system_read(elf->file, (uint8_t *)bytes + done, &count, JOB_POLL_MS, &at_end) || !count)
            return false;
        done += count;
    }
    return true;
}

bool elf_file_open(struct job *job, struct elf_file *elf, const char *path)
{
    uint8_t header[HEADER_SIZE_64];
    *elf = (struct elf_file){.file = file_open_to_peek(job, path)};
    return elf->file && !system_file_size(elf->file, &elf->size) &&
           elf_file_read(elf, 0, header, (size_t)MIN(elf->size, sizeof header)) &&
           elf_file_parse_header(elf, header, elf->size);
}

bool elf_file_parse_header(struct elf_file *elf, const uint8_t *start, uint64_t size)
{
    uint8_t header[HEADER_SIZE_64] = {0};
    if (size < sizeof magic || memcmp(start, magic, sizeof magic) != 0)
        return false;
    memcpy(header, start, (size_t)MIN(size, sizeof header));
    elf->size = size;
    size_t word = elf->word_size = header[CLASS_AT] == CLASS_64 ? 8 : 4;
    elf->big_endian = header[ORDER_AT] == ORDER_BIG_ENDIAN;
    elf->is_cut = elf->size < (word == 8 ? HEADER_SIZE_64 : HEADER_SIZE_32);

    struct cursor cursor = cursor_over(header, sizeof header, elf->big_endian);
    cursor_seek(&cursor, TYPE_AT);
    elf->type = cursor_u16(&cursor);
    elf->machine = cursor_u16(&cursor);
    cursor_take(&cursor, 4 + word); /* the version and the entry point */
    elf->segments_at = cursor_number(&cursor, word);
    elf->sections_at = cursor_number(&cursor, word);
    cursor_take(&cursor, 6); /* the flags and this header's size */
    elf->segment_header_size = cursor_u16(&cursor);
    elf->segment_count = cursor_u16(&cursor);
    cursor_u16(&cursor); /* the size of a section's header */
    elf->section_count = cursor_u16(&cursor);
    elf->names_section = cursor_u16(&cursor);
    return true;
}

void elf_file_close(struct elf_file *elf)
{
    system_close(elf->file);
}

bool elf_file_segment(const struct elf_file *elf, unsigned index, struct elf_segment *segment)
{
    size_t word = elf->word_size;
    uint8_t header[SEGMENT_HEADER_SIZE_64];
    size_t size = word == 8 ? SEGMENT_HEADER_SIZE_64 : SEGMENT_HEADER_SIZE_32;
    uint64_t at = elf->segments_at + (uint64_t)index * elf->segment_header_size;
    if (index >= elf->segment_count || !elf_file_read(elf, at, header, size))
        return false;
    struct cursor cursor = cursor_over(header, size, elf->big_endian);
    segment->type = cursor_u32(&cursor);
    segment->flags = word == 8 ? cursor_u32(&cursor) : 0;
    segment->offset = cursor_number(&cursor, word);
    segment->address = cursor_number(&cursor, word);
    cursor_take(&cursor, word); /* the physical address */
    segment->length = cursor_number(&cursor, word);
    cursor_take(&cursor, word); /* the size in memory */
    if (word == 4)
        segment->flags = cursor_u32(&cursor);
    segment->length = MIN(segment->length, elf->size - MIN(segment->offset, elf->size));
    return true;
}
