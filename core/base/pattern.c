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

bool pattern_take_item(struct pattern *list, struct pattern *item)
{
    for (; list->length && (*list->text == ' ' || *list->text == ','); list->length--)
        list->text++;
    *item = (struct pattern){list->text, MIN(strcspn(list->text, ","), list->length)};
    *list = (struct pattern){list->text + item->length, list->length - item->length};
    return item->length;
}

bool pattern_matches(struct pattern list, const char *name)
{
    struct pattern item = list;
    do {
        if (matches(item.text, item.text + item.length, name))
            return true;
    } while (pattern_take_item(&list, &item));
    return false;
}

bool pattern_list_matches(const char *list, const char *name)
{
    return pattern_matches((struct pattern){list, strlen(list)}, name);
}

bool patterns_choose(const struct patterns *patterns, const char *name)
{
    for (size_t i = 0; i < patterns->count; i++) {
        if (*name && pattern_list_matches(patterns->items[i], name))
            return true;
    }
    return !patterns->count;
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
