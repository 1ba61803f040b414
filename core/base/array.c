#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

/* `items` is the address of a pointer of any type, so it is read and written as bytes. */
static char *resize(struct job *job, void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    char *memory = NULL;
    if (wanted <= SIZE_MAX / 4 / item_size) {
        wanted = MAX(wanted, MAX(*capacity * 2, FIRST_CAPACITY));
        memcpy(&memory, items, sizeof memory);
        memory = realloc(memory, wanted * item_size);
    }
    if (!memory) {
        job_out_of_memory(job);
        return NULL;
    }
    memcpy(items, &memory, sizeof memory);
    *capacity = wanted;
    return memory;
}

bool array_grow(struct job *job, void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t old_capacity = *capacity;
    char *memory = resize(job, items, capacity, wanted, item_size);
    if (memory)
        memset(memory + old_capacity * item_size, 0, (*capacity - old_capacity) * item_size);
    return memory;
}

uint8_t *bytes_room(struct job *job, struct bytes *bytes, size_t length)
{
    size_t wanted = bytes->count + MIN(length, SIZE_MAX - bytes->count);
    if (wanted > bytes->capacity && !resize(job, &bytes->items, &bytes->capacity, wanted, 1))
        return NULL;
    return bytes->items + bytes->count;
}

bool bytes_append(struct job *job, struct bytes *bytes, const void *more, size_t length)
{
    if (!length)
        return true;
    uint8_t *room = bytes_room(job, bytes, length);
    if (!room)
        return false;
    memcpy(room, more, length);
    bytes->count += length;
    return true;
}

void bytes_drop_front(struct bytes *bytes, size_t length)
{
    length = MIN(length, bytes->count);
    bytes->count -= length;
    if (length && bytes->count)
        memmove(bytes->items, bytes->items + length, bytes->count);
}
