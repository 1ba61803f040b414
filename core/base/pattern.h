/* The one way in which a name that the user gives is matched with the names of a trace. */
#ifndef TRC_BASE_PATTERN_H
#define TRC_BASE_PATTERN_H

#include "base/common.h"

/* A name, or a list of them with commas. "*" and "?" are wildcards, and ASCII case is ignored. */
struct pattern {
    const char *text; /* need not end at `length` */
    size_t length;
};

/* A name may itself hold a comma, so the list as a whole is tried too. */
bool pattern_matches(struct pattern list, const char *name);
bool pattern_list_matches(const char *list, const char *name);

/* Moves the first name of the list to `item`. False when none is left. */
bool pattern_take_item(struct pattern *list, struct pattern *item);

/* The values of an option that may be repeated. */
struct patterns {
    const char *const *items;
    size_t count;
};

/* With no patterns, everything is chosen. Otherwise an empty name never is. */
bool patterns_choose(const struct patterns *patterns, const char *name);

/* Ignores ASCII case. */
bool text_contains(const char *text, size_t length, const char *part);

#endif
