#include "target/elf_tables.h"

#include "base/cursor.h"

enum {
    SECTION_NO_BITS = 8,
    SECTION_HEADER_SIZE_32 = 40,
    SECTION_HEADER_SIZE_64 = 64,
    SYMBOL_SIZE_32 = 16,
    SYMBOL_SIZE_64 = 24
};

static bool read_section_header(const struct elf_file *elf, const struct bytes *file,
                                uint64_t index, struct elf_section_header *section)
{
    size_t word = elf->word_size;
    struct cursor cursor = cursor_over(file->items, file->count, elf->big_endian);
    cursor_seek(&cursor, elf->sections_at);
    cursor_take(&cursor, index * (word == 8 ? SECTION_HEADER_SIZE_64 : SECTION_HEADER_SIZE_32));
    section->name = cursor_u32(&cursor);
    section->type = cursor_u32(&cursor);
    section->flags = cursor_number(&cursor, word);
    section->address = cursor_number(&cursor, word);
    uint64_t offset = cursor_number(&cursor, word);
    section->size = cursor_number(&cursor, word);
    section->link = cursor_u32(&cursor);
    bool is_filled = section->type != SECTION_NO_BITS && offset <= file->count &&
                     section->size <= file->count - offset;
    section->bytes = is_filled ? file->items + offset : NULL;
    return elf->sections_at && !cursor.overrun;
}

bool elf_section_at(const struct elf_file *elf, const struct bytes *file, uint64_t index,
                    struct elf_section_header *section)
{
    uint64_t count = elf->section_count;
    /* A count that does not fit the file's header is the size of section 0. */
    if (!count && read_section_header(elf, file, 0, section))
        count = section->size;
    return index < count && read_section_header(elf, file, index, section);
}

/* A table of strings ends in a NUL, so each one that starts within it ends within it. */
static const char *string_at(const struct elf_section_header *strings, uint32_t offset)
{
    bool is_sound = strings->bytes && offset < strings->size && !strings->bytes[strings->size - 1];
    return is_sound ? (const char *)strings->bytes + offset : "";
}

const char *elf_section_name(const struct elf_file *elf, const struct bytes *file,
                             const struct elf_section_header *section)
{
    struct elf_section_header names;
    return elf_section_at(elf, file, elf->names_section, &names) ? string_at(&names, section->name)
                                                                 : "";
}

bool elf_symbol_at(const struct elf_file *elf, const struct elf_section_header *table,
                   const struct elf_section_header *names, uint64_t index,
                   struct elf_symbol_entry *symbol)
{
    bool is_64_bit = elf->word_size == 8;
    size_t size = is_64_bit ? SYMBOL_SIZE_64 : SYMBOL_SIZE_32;
    if (!table->bytes || index >= table->size / size)
        return false;
    struct cursor cursor = cursor_over(table->bytes + index * size, size, elf->big_endian);
    symbol->name = string_at(names, cursor_u32(&cursor));
    if (!is_64_bit) {
        symbol->value = cursor_u32(&cursor);
        symbol->size = cursor_u32(&cursor);
    }
    unsigned info = cursor_u8(&cursor);
    symbol->type = info & 0xF;
    symbol->binding = info >> 4;
    cursor_u8(&cursor); /* the visibility */
    symbol->section = cursor_u16(&cursor);
    if (is_64_bit) {
        symbol->value = cursor_u64(&cursor);
        symbol->size = cursor_u64(&cursor);
    }
    return true;
}
