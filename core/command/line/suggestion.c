#include "command/line/suggestion.h"

#include <string.h>

enum { MAX_WORD = 32 };

/* The fewest insertions, deletions and changes that make `a` into `b`. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strnlen(b, MAX_WORD);
    size_t row[MAX_WORD + 1];
    for (size_t j = 0; j <= MAX_WORD; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

struct suggestion suggestion_for(const char *typed)
{
    return (struct suggestion){.typed = typed, .distance = strlen(typed) > 3 ? 3 : 2};
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
    size_t length = strlen(suggestion->typed);
    bool is_prefix = length > 2 && !strncmp(word, suggestion->typed, length);
    size_t distance = is_prefix ? 1 : edit_distance(suggestion->typed, word);
    if (distance < suggestion->distance) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
