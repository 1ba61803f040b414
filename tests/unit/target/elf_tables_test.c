#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#include "target/elf_tables.h"

enum { STRINGS = 1, SYMBOLS, SECTION_COUNT, STRINGS_AT = 64, TYPE_STRINGS = 3 };

static const char strings[] = "\0main";

static void put_section(struct bytes *file, size_t word, bool big, unsigned type, size_t offset,
                        size_t size)
{
    const uint64_t fields[][2] = {{0, 4},       {type, 4},    {0, word}, {0, word}, {offset, word},
                                  {size, word}, {STRINGS, 4}, {0, 4},    {0, word}, {0, word}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put_number(file, fields[i][0], (size_t)fields[i][1], big);
}

/* A weak function `main` of 6 bytes at 0x1234. */
static struct bytes file_with_main(size_t word, bool big)
{
    size_t symbol_at = STRINGS_AT + sizeof strings, symbol_size = 8 + 2 * word;
    uint8_t identity[16] = {0x7F, 'E', 'L', 'F', word == 8 ? 2 : 1, big ? 2 : 1};
    struct bytes file = {0};
    put_bytes(&file, identity, sizeof identity);
    put_bytes(&file, (uint8_t[24]){0}, 8 + 2 * word);
    put_number(&file, symbol_at + symbol_size, word, big);
    put_bytes(&file, (uint8_t[12]){0}, 12);
    put_number(&file, SECTION_COUNT, 2, big);
    put_bytes(&file, (uint8_t[STRINGS_AT]){0}, STRINGS_AT - file.count);

    put_bytes(&file, strings, sizeof strings);
    put_number(&file, 1, 4, big);
    for (size_t size = 4; size <= 8; size += 4) {
        if (size == word) {
            put_number(&file, 0x1234, word, big);
            put_number(&file, 6, word, big);
        }
        if (size == 4)
            put_bytes(&file, (uint8_t[]){0x22, 0, 1, 1}, 4);
    }
    put_section(&file, word, big, 0, 0, 0);
    put_section(&file, word, big, TYPE_STRINGS, STRINGS_AT, sizeof strings);
    put_section(&file, word, big, ELF_SECTION_SYMBOLS, symbol_at, symbol_size);
    return file;
}

static bool has_main(const struct bytes *file)
{
    struct elf_file elf = {0};
    struct elf_section_header table, names;
    struct elf_symbol_entry symbol;
    return elf_file_parse_header(&elf, file->items, file->count) &&
           elf_section_at(&elf, file, SYMBOLS, &table) &&
           elf_section_at(&elf, file, table.link, &names) &&
           elf_symbol_at(&elf, &table, &names, 0, &symbol) && !strcmp(symbol.name, "main") &&
           symbol.value == 0x1234 && symbol.size == 6 && symbol.type == ELF_SYMBOL_FUNCTION &&
           symbol.binding == ELF_BINDING_WEAK && !elf_symbol_at(&elf, &table, &names, 1, &symbol);
}

static void a_symbol_is_read_in_each_word_size_and_byte_order(void **state)
{
    (void)state;
    for (unsigned variant = 0; variant < 4; variant++) {
        struct bytes file = file_with_main(variant & 1 ? 8 : 4, variant & 2);
        assert_true(has_main(&file));
        free(file.items);
    }
}

/* Each copy has just its own size, so that the sanitizer sees a read beyond it. */
static bool copy_has_main(const struct bytes *file, size_t length, size_t spoiled_at)
{
    struct bytes copy = {malloc(length), length, length};
    memcpy(copy.items, file->items, length);
    if (spoiled_at < length)
        copy.items[spoiled_at] = 0xFF;
    bool is_found = has_main(&copy);
    free(copy.items);
    return is_found;
}

static void nothing_is_read_beyond_a_file_that_is_cut_or_damaged(void **state)
{
    (void)state;
    for (size_t word = 4; word <= 8; word += 4) {
        struct bytes file = file_with_main(word, false);
        size_t last_link_end = file.count - 4 - 2 * word;
        for (size_t length = 1; length < file.count; length++) {
            assert_int_equal(copy_has_main(&file, length, length), length >= last_link_end);
            copy_has_main(&file, file.count, length);
        }
        assert_false(copy_has_main(&file, file.count, STRINGS_AT + sizeof strings - 1));
        free(file.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_symbol_is_read_in_each_word_size_and_byte_order),
        cmocka_unit_test(nothing_is_read_beyond_a_file_that_is_cut_or_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
