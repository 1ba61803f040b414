#include "decode/format.h"

#include "base/parse.h"

const struct format *format_named(const char *name)
{
    for (const struct format *const *format = formats; *format; format++) {
        if (equal_ignoring_case((*format)->name, name))
            return *format;
    }
    return NULL;
}

const struct format *format_reading_metadata(void)
{
    const struct format *const *format = formats;
    while (*format && !(*format)->reads_metadata)
        format++;
    return *format;
}

const struct format *format_detect(const uint8_t *head, size_t length, bool more_may_come,
                                   enum match *match)
{
    const struct format *best = NULL;
    *match = MATCH_NO;
    for (const struct format *const *format = formats; *format && *match != MATCH_MAGIC; format++) {
        enum match own = (*format)->recognise
                             ? (*format)->recognise(head, MIN(length, FORMAT_HEAD_SIZE))
                             : MATCH_NO;
        if (own > *match && (more_may_come || own != MATCH_TOO_SHORT)) {
            best = *format;
            *match = own;
        }
    }
    return best;
}

const struct format *format_starting_late(const uint8_t *bytes, size_t length, size_t *searched)
{
    size_t ruled_out = length;
    for (const struct format *const *format = formats; length && *format; format++) {
        size_t own = *searched;
        if (!(*format)->starts_late)
            continue;
        if ((*format)->starts_late(bytes, length, &own))
            return *format;
        ruled_out = MIN(ruled_out, own);
    }
    *searched = ruled_out;
    return NULL;
}
