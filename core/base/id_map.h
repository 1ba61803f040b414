/* A hash map from 64-bit keys to 32-bit values other than 0. A zeroed map is empty. */
#ifndef TRC_BASE_ID_MAP_H
#define TRC_BASE_ID_MAP_H

#include "base/cursor.h"
#include "base/job.h"

struct id_map_slot {
    uint64_t key;
    uint32_t value; /* 0 in a free slot */
};

struct id_map {
    struct id_map_slot *slots;
    size_t count, capacity;
};

static inline uint64_t hash_number(uint64_t key)
{
    key = (key ^ (key >> 32)) * UINT64_C(0x9E3779B97F4A7C15);
    return key ^ (key >> 32);
}

/* The key's value, or 0. */
static inline uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
    if (UNLIKELY(!map->count))
        return 0;
    for (size_t at = (size_t)hash_number(key);; at++) {
        const struct id_map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (LIKELY(slot->key == key) || !slot->value)
            return slot->value;
    }
}

/* Sets the key's value; 0 removes the key. False when out of memory. */
bool id_map_set(struct job *job, struct id_map *map, uint64_t key, uint32_t value);
void id_map_clear(struct id_map *map);
void id_map_free(struct id_map *map);

/* One key for two numbers. Keys of different pairs are taken to differ. */
static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return hash_number(hash_number(hash_number(first + 1)) + second);
}

static inline uint64_t hash_bytes(const void *start, size_t length)
{
    const uint8_t *bytes = start;
    uint64_t hash = hash_number(length), tail = 0;
    size_t at = 0;
    for (; at + 8 <= length; at += 8)
        hash = hash_number(hash ^ load_u64(bytes + at, false));
    for (; at < length; at++)
        tail = tail << 8 | bytes[at];
    return hash_number(hash ^ tail);
}

static inline uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

#endif
