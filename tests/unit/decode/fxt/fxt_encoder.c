#include "decode/fxt/fxt_encoder.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/cursor.h"

static const char *put_stream(struct bytes *bytes, const char *text)
{
    size_t length = strcspn(text, "'");
    put_bytes(bytes, text, length);
    put_bytes(bytes, "\0\0\0\0\0\0\0", (8 - length % 8) % 8);
    return text + length + 1;
}

static const char *put_word(struct bytes *bytes, bool big_endian, const char *text)
{
    uint64_t word = 0;
    char *end;
    do {
        uint64_t field = strtoull(text, &end, 0);
        assert_ptr_not_equal(end, text);
        word |= *end == '@' ? field << strtoul(end + 1, &end, 10) : field;
        text = end + 1;
    } while (*end == '|');
    put_number(bytes, word, 8, big_endian);
    return end;
}

static void fill_in_size(struct bytes *bytes, size_t start, bool big_endian)
{
    size_t end = bytes->count;
    uint64_t header = load_u64(bytes->items + start, big_endian);
    bytes->count = start;
    put_number(bytes, header | (end - start) / 8 << 4, 8, big_endian);
    bytes->count = end;
}

static const char *put_parts(struct bytes *bytes, bool big_endian, const char *text)
{
    while (*text && *text != ')') {
        size_t start = bytes->count;
        if (*text == ' ') {
            text++;
        } else if (*text == '\'') {
            text = put_stream(bytes, text + 1);
        } else if (*text == '(') {
            text = put_parts(bytes, big_endian, text + 1) + 1;
            fill_in_size(bytes, start, big_endian);
        } else {
            text = put_word(bytes, big_endian, text);
        }
    }
    return text;
}

void put_fxt(struct bytes *bytes, bool big_endian, const char *format, ...)
{
    static char text[1 << 20];
    va_list values;
    va_start(values, format);
    assert_in_range(vsnprintf(text, sizeof text, format, values), 0, sizeof text - 1);
    va_end(values);
    assert_int_equal(*put_parts(bytes, big_endian, text), '\0');
}
