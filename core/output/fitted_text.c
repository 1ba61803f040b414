#include "output/fitted_text.h"

#include "base/escape.h"

void write_fitted(struct writer *out, const char *text, size_t columns)
{
    size_t length = strlen(text);
    bool is_cut = columns && visible_width(text, length) > columns;
    size_t room = columns - is_cut;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        size_t size = utf8_decode(text + at, length - at, &character);
        size = MAX(size, 1U);
        size_t width = visible_width(text + at, size);
        if (width > room)
            break;
        write_visible(out, text + at, size);
        room -= width;
        at += size;
    }
    write_repeated(out, '~', is_cut);
    write_repeated(out, ' ', room);
}
