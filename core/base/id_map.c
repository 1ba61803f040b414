#include "base/id_map.h"

#include <stdlib.h>
#include <string.h>

/* A small map is kept sparse, because it is the kind that is asked for every event. */
enum { FIRST_CAPACITY = 128, SPARSE_UP_TO = 4096 };

static size_t home_of(const struct id_map *map, uint64_t key)
{
    return (size_t)hash_number(key) & (map->capacity - 1);
}

/* The key's slot, or the free one where it belongs. */
static struct id_map_slot *slot_for(const struct id_map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static bool grow(struct job *job, struct id_map *map)
{
    struct id_map larger = {.count = map->count,
                            .capacity = MAX(map->capacity * 2, FIRST_CAPACITY)};
    larger.slots = job_alloc(job, larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    }
    free(map->slots);
    *map = larger;
    return true;
}

/* Later keys of the same run move back into the hole, so that no search stops short of them. */
static void remove_key(struct id_map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(slot_for(map, key) - map->slots);
    if (!map->slots[hole].value)
        return;
    for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole] = (struct id_map_slot){0};
    map->count--;
}

bool id_map_set(struct job *job, struct id_map *map, uint64_t key, uint32_t value)
{
    if (!value) {
        if (map->count)
            remove_key(map, key);
        return true;
    }
    size_t most = map->capacity / (map->capacity <= SPARSE_UP_TO ? 4 : 2);
    if (map->count >= most && !grow(job, map))
        return false;
    struct id_map_slot *slot = slot_for(map, key);
    map->count += !slot->value;
    *slot = (struct id_map_slot){key, value};
    return true;
}

void id_map_clear(struct id_map *map)
{
    /* Wiping a large table that holds little would make frequent clearing cost its whole size. */
    if (map->capacity > FIRST_CAPACITY && map->count < map->capacity / 16)
        id_map_free(map);
    else if (map->count)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void id_map_free(struct id_map *map)
{
    free(map->slots);
    *map = (struct id_map){0};
}
