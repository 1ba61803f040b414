#include "output/markup.h"

#include "base/escape.h"

void write_markup_text(struct writer *out, const char *text)
{
    for (size_t left = strlen(text); left;) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, left, &character);
        if (size == 1 && strchr("<>&\"'", *text))
            write_format(out, "&#%d;", *text);
        else if (size && (character == 0xFFFE || character == 0xFFFF))
            write_string(out, "&#xFFFD;");
        else
            write_visible(out, text, MAX(size, 1U));
        text += MAX(size, 1U);
        left -= MAX(size, 1U);
    }
}
