/* Arrays whose items are found by a 64-bit key. A zeroed one is empty. */
#ifndef TRC_ANALYZE_KEYED_H
#define TRC_ANALYZE_KEYED_H

#include <string.h>

#include "base/array.h"
#include "base/id_map.h"

/* Items are in order of arrival, and move when one is added. */
#define KEYED_OF(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them */             \
        struct keyed keyed;                                                                        \
    }

struct keyed {
    size_t count, capacity;
    struct id_map places;
};

/* The key's item, zeroed if it is new. Null if it would be beyond `limit`, or out of memory. */
#define KEYED_GET(job, table, key, limit)                                                          \
    keyed_get(job, &(table)->keyed, (table)->items, &(table)->items, sizeof(*(table)->items), key, \
              limit)

/* The same without adding one. */
#define KEYED_FIND(table, key) KEYED_GET(NULL, table, key, 0)

#define KEYED_FREE(table) keyed_free(&(table)->keyed, (table)->items)

/* Frees it, and leaves it empty. */
#define KEYED_CLEAR(table) (KEYED_FREE(table), (void)memset(table, 0, sizeof(*(table))))

void *keyed_add(struct job *job, struct keyed *keyed, void *items_pointer, size_t item_size,
                uint64_t key);
void keyed_free(struct keyed *keyed, void *items);

static inline void *keyed_get(struct job *job, struct keyed *keyed, void *items,
                              void *items_pointer, size_t item_size, uint64_t key, size_t limit)
{
    uint32_t place = id_map_get(&keyed->places, key);
    if (LIKELY(place))
        return (char *)items + (place - 1) * item_size;
    return keyed->count < limit ? keyed_add(job, keyed, items_pointer, item_size, key) : NULL;
}

static inline uint64_t pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

#endif
