#include "analyze/keyed.h"

#include <stdlib.h>
#include <string.h>

void *keyed_add(struct job *job, struct keyed *keyed, void *items_pointer, size_t item_size,
                uint64_t key)
{
    size_t wanted = keyed->count + 1;
    if (wanted > keyed->capacity &&
        !array_grow(job, items_pointer, &keyed->capacity, wanted, item_size))
        return NULL;
    if (!id_map_set(job, &keyed->places, key, (uint32_t)wanted))
        return NULL;
    char *items = NULL;
    memcpy(&items, items_pointer, sizeof(items));
    return items + keyed->count++ * item_size;
}

void keyed_free(struct keyed *keyed, void *items)
{
    free(items);
    id_map_free(&keyed->places);
}
