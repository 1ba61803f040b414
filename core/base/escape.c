#include "base/escape.h"

struct code_range {
    uint32_t first, last;
};

/* Combining marks and joiners, which take no column. */
static const struct code_range zero_width[] = {
    {0x0300, 0x036F}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x200B, 0x200D},
    {0x20D0, 0x20FF}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF},
};

/* East Asian scripts and emoji, which take two. wcwidth() would depend on the host's locale. */
static const struct code_range double_width[] = {
    {0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},
    {0xFF00, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD},
};

static const struct code_range control_codes[] = {
    {0x00, 0x1F},     {0x7F, 0x9F},     {0x061C, 0x061C},
    {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069},
};

static bool in_ranges(uint32_t code_point, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count && code_point >= ranges[i].first; i++) {
        if (code_point <= ranges[i].last)
            return true;
    }
    return false;
}

size_t utf8_decode(const char *text, size_t length, uint32_t *code_point)
{
    static const uint32_t least_for_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (!length)
        return 0;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length < size)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < least_for_size[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code_point = value;
    return size;
}

bool is_control_code(uint32_t code_point)
{
    return in_ranges(code_point, control_codes, COUNT_OF(control_codes));
}

static bool is_printable_ascii(char character)
{
    return character >= ' ' && character <= '~';
}

/* How one character, or one invalid byte, is shown. */
struct glyph {
    char text[2 + DIGITS_ROOM];
    size_t length, consumed, width;
};

static struct glyph glyph_at(const char *text, size_t length)
{
    uint32_t code = 0;
    size_t size = utf8_decode(text, length, &code);
    struct glyph glyph = {.text = "\\x", .length = size, .consumed = MAX(size, 1), .width = 1};
    if (size && !is_control_code(code)) {
        memcpy(glyph.text, text, size);
        glyph.width += in_ranges(code, double_width, COUNT_OF(double_width));
        glyph.width -= in_ranges(code, zero_width, COUNT_OF(zero_width));
        return glyph;
    }
    char *end = glyph.text + 2;
    if (size > 1) {
        glyph.text[1] = 'u';
        end = digits_hex(end, code, 4);
    } else if (code == '\n' || code == '\r' || code == '\t') {
        glyph.text[1] = (char)(code == '\n' ? 'n' : code == '\r' ? 'r' : 't');
    } else {
        end = digits_hex(end, (unsigned char)text[0], 2);
    }
    glyph.length = glyph.width = (size_t)(end - glyph.text);
    return glyph;
}

static size_t printable_run(const char *text, size_t length)
{
    size_t run = 0;
    while (run < length && is_printable_ascii(text[run]))
        run++;
    return run;
}

void write_visible(struct writer *writer, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t run = printable_run(text + at, length - at);
        write_bytes(writer, text + at, run);
        at += run;
        if (at < length) {
            struct glyph glyph = glyph_at(text + at, length - at);
            write_bytes(writer, glyph.text, glyph.length);
            at += glyph.consumed;
        }
    }
}

void copy_visible(char *to, size_t room, const char *text, size_t length)
{
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        struct glyph glyph = glyph_at(text + at, length - at);
        if (used + glyph.length >= room)
            break;
        memcpy(to + used, glyph.text, glyph.length);
        used += glyph.length;
        at += glyph.consumed;
    }
    if (room)
        to[used] = '\0';
}

size_t visible_width(const char *text, size_t length)
{
    size_t width = printable_run(text, length);
    for (size_t at = width; at < length;) {
        struct glyph glyph = glyph_at(text + at, length - at);
        width += glyph.width;
        at += glyph.consumed;
    }
    return width;
}

/* Writes the character that starts `text`, which is not plain ASCII. Returns its size. */
static size_t write_json_character(struct writer *writer, const char *text, size_t length)
{
    uint32_t code = 0;
    size_t size = utf8_decode(text, length, &code);
    if (!size) {
        write_string(writer, "\\ufffd");
    } else if (code == '"' || code == '\\') {
        write_char(writer, '\\');
        write_char(writer, text[0]);
    } else if (code == '\n') {
        write_string(writer, "\\n");
    } else if (is_control_code(code)) {
        write_string(writer, "\\u");
        writer_advance(writer, digits_hex(writer_room(writer, DIGITS_ROOM), code, 4));
    } else {
        write_bytes(writer, text, size);
    }
    return MAX(size, 1);
}

void write_json_string(struct writer *writer, const char *text, size_t length)
{
    write_char(writer, '"');
    for (size_t at = 0; at < length;) {
        size_t start = at;
        while (at < length && is_printable_ascii(text[at]) && text[at] != '"' && text[at] != '\\')
            at++;
        write_bytes(writer, text + start, at - start);
        if (at < length)
            at += write_json_character(writer, text + at, length - at);
    }
    write_char(writer, '"');
}

static bool looks_like_formula(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length && text[at] == ' ')
        at++;
    return at < length && text[at] && strchr("=+-@", text[at]);
}

void write_csv_field(struct writer *writer, const char *text, size_t length)
{
    /* A semicolon separates fields where the comma is the decimal mark. */
    bool quoted = length && (memchr(text, '"', length) || memchr(text, ',', length) ||
                             memchr(text, ';', length));
    if (quoted)
        write_char(writer, '"');
    if (looks_like_formula(text, length))
        write_char(writer, '\'');
    for (size_t at = 0; at < length;) {
        const char *quote = memchr(text + at, '"', length - at);
        size_t end = quote ? (size_t)(quote - text) + 1 : length;
        write_visible(writer, text + at, end - at);
        if (quote)
            write_char(writer, '"');
        at = end;
    }
    if (quoted)
        write_char(writer, '"');
}
