#include "target/memory_range.h"

#include <string.h>

#include "base/parse.h"

enum { RANGE_MAX_TEXT = 96 };

static bool parse_range(const char *text, struct memory_range *range)
{
    char words[RANGE_MAX_TEXT] = {0};
    size_t length = 0;
    for (; *text && length < sizeof words - 1; text++) {
        if (*text != ' ')
            words[length++] = *text;
    }
    char *dots = strstr(words, "..");
    char *divider = dots ? dots : strpbrk(words, ",+");
    if (*text || !divider)
        return false;
    *divider = '\0';
    if (!parse_number(words, &range->address))
        return false;
    if (!dots)
        return parse_size(divider + 1, &range->length);
    uint64_t end;
    if (!parse_number(dots + 2, &end) || end < range->address)
        return false;
    range->length = end - range->address;
    return true;
}

bool memory_range_parse(struct job *job, const char *text, struct memory_range *range)
{
    if (parse_range(text, range) && range->length && range->length - 1 <= ~range->address)
        return true;
    return job_fail(job, TRC_BAD_USAGE,
                    "--range takes ADDRESS,SIZE or START..END, such as 0x20000000,128K, not '%s'",
                    text);
}
