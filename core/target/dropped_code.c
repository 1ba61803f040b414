#include "target/dropped_code.h"

#include "base/cursor.h"

enum { SECTION_IS_COMPRESSED = 0x800 };

/* Each entry is its length, its CIE or all ones for being one, its first address and its size. */
static void empty_rules(uint8_t *bytes, size_t length, bool big_endian)
{
    struct cursor cursor = cursor_over(bytes, length, big_endian);
    while (cursor_left(&cursor)) {
        uint32_t size = cursor_u32(&cursor);
        size_t at = cursor.at;
        if (cursor_take(&cursor, size) && size >= 12 && load_u32(bytes + at, false) != UINT32_MAX &&
            !load_u32(bytes + at + 4, false))
            memset(bytes + at + 8, 0, 4);
    }
}

/* A function's lines begin with DW_LNE_set_address. */
static void move_lines(uint8_t *bytes, size_t length, bool big_endian)
{
    static const uint8_t set_address_to_0[] = {0, 5, 2, 0, 0, 0, 0};
    for (size_t at = 0; at + sizeof set_address_to_0 <= length; at++) {
        if (bytes[at + 1] == 5 && !memcmp(bytes + at, set_address_to_0, sizeof set_address_to_0))
            bytes[at + (big_endian ? 3 : 6)] = 0xF0;
    }
}

static bool has_function_at_0(const struct elf_program *program)
{
    for (size_t i = 0; i < program->symbols.count && !program->symbols.items[i].address; i++) {
        if (program->symbols.items[i].rank / 2 == ELF_SYMBOL_FUNCTION)
            return true;
    }
    return false;
}

void hide_dropped_code(struct elf_program *program)
{
    const struct elf_file *elf = &program->header;
    struct bytes *file = &program->file;
    struct elf_section_header section;
    if (elf->word_size != 4 || has_function_at_0(program))
        return;
    for (uint64_t i = 1; elf_section_at(elf, file, i, &section); i++) {
        if (!section.bytes || section.flags & SECTION_IS_COMPRESSED)
            continue;
        const char *name = elf_section_name(elf, file, &section);
        uint8_t *bytes = file->items + (section.bytes - file->items);
        if (!strcmp(name, ".debug_frame"))
            empty_rules(bytes, (size_t)section.size, elf->big_endian);
        else if (!strcmp(name, ".debug_line"))
            move_lines(bytes, (size_t)section.size, elf->big_endian);
    }
}
