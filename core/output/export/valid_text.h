/* Perfetto and FXT both promise UTF-8, which a name from a target's memory need not be. */
#ifndef TRC_OUTPUT_EXPORT_VALID_TEXT_H
#define TRC_OUTPUT_EXPORT_VALID_TEXT_H

#include "base/escape.h"

/* Copies `length` bytes, with a question mark for each that is no part of a character. */
static inline void copy_valid_text(uint8_t *to, const char *text, size_t length)
{
    memcpy(to, text, length);
    for (size_t at = 0; at < length;) {
        uint32_t code_point;
        size_t size = to[at] < 0x80 ? 1 : utf8_decode(text + at, length - at, &code_point);
        if (!size)
            to[at++] = '?';
        at += size;
    }
}

#endif
