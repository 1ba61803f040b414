/* Arrays that grow. A zeroed one is empty; release one with free(array.items). */
#ifndef TRC_BASE_ARRAY_H
#define TRC_BASE_ARRAY_H

#include "base/job.h"

#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them */             \
        size_t count, capacity;                                                                    \
    }

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers */
/* Makes room for `wanted` items in all; new room is zeroed. False when out of memory. */
#define ARRAY_RESERVE(job, array, wanted)                                                          \
    ((wanted) <= (array)->capacity ||                                                              \
     array_grow(job, &(array)->items, &(array)->capacity, wanted, sizeof(*(array)->items)))
/* NOLINTEND(bugprone-sizeof-expression) */

/* Adds an item at the end, for the caller to fill in whole. Null when out of memory. */
#define ARRAY_PUSH(job, array)                                                                     \
    (ARRAY_RESERVE(job, array, (array)->count + 1) ? &(array)->items[(array)->count++] : NULL)

bool array_grow(struct job *job, void *items, size_t *capacity, size_t wanted, size_t item_size);

struct bytes {
    uint8_t *items;
    size_t count, capacity;
};

/* Room for `length` more bytes, which is not 0, after those counted. Null when out of memory. */
uint8_t *bytes_room(struct job *job, struct bytes *bytes, size_t length);
bool bytes_append(struct job *job, struct bytes *bytes, const void *more, size_t length);
void bytes_drop_front(struct bytes *bytes, size_t length);

#endif
