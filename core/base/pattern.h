/* Matching text as users ask for it, whatever the case of its ASCII letters. */
#ifndef TRC_BASE_PATTERN_H
#define TRC_BASE_PATTERN_H

#include "base/common.h"

/* Whether the text matches the list, or any item between its commas. "*" and "?" are wildcards. */
bool pattern_list_matches(const char *list, const char *text);

bool text_contains(const char *text, size_t length, const char *part);

#endif
