#include "base/pattern.h"

#include <string.h>

#include "base/parse.h"

static bool matches(const char *pattern, const char *end, const char *text)
{
    const char *after_star = NULL;
    const char *star_text = NULL;
    while (*text) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            star_text = text;
        } else if (pattern < end &&
                   (*pattern == '?' || ascii_lower(*pattern) == ascii_lower(*text))) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_text;
        } else {
            return false;
        }
    }
    while (pattern < end && *pattern == '*')
        pattern++;
    return pattern == end;
}

bool pattern_list_matches(const char *list, const char *text)
{
    if (matches(list, list + strlen(list), text))
        return true;
    do {
        list += strspn(list, " ");
        const char *end = list + strcspn(list, ",");
        if (end > list && matches(list, end, text))
            return true;
        list = end;
    } while (*list++);
    return false;
}

bool text_contains(const char *text, size_t length, const char *part)
{
    size_t part_length = strlen(part);
    for (size_t start = 0; start + part_length <= length; start++) {
        size_t same = 0;
        while (same < part_length && ascii_lower(text[start + same]) == ascii_lower(part[same]))
            same++;
        if (same == part_length)
            return true;
    }
    return false;
}
