#include "target/peek.h"

#include <stdlib.h>
#include <string.h>

#include "base/cursor.h"

/* A block fits in one packet of OpenOCD's. Past the sections, RAM may end at any whole KiB. */
#define BLOCK_SIZE (4 * KIB)
#define UNMAPPED_BLOCK_SIZE KIB
/* A heap often takes the rest of the RAM that the variables begin. */
#define RAM_REACH (16 * MIB)
#define FIRST_PERIPHERAL 0x40000000U

struct memory_cache {
    ARRAY_OF(uint8_t *) blocks;  /* null for one that could not be read */
    struct id_map block_numbers; /* by address, counted from 1 */
    bool is_cortex_m;
};

void target_forget_memory(struct target *target)
{
    struct memory_cache *cache = target->cache;
    for (size_t i = 0; cache && i < cache->blocks.count; i++)
        free(cache->blocks.items[i]);
    if (cache) {
        free(cache->blocks.items);
        id_map_free(&cache->block_numbers);
    }
    free(cache);
    target->cache = NULL;
}

static struct memory_range block_within(struct memory_range range, uint64_t address, uint64_t size)
{
    uint64_t before = MIN(address % size, address - range.address);
    uint64_t rest = MIN(size - address % size, range.length - (address - range.address));
    return (struct memory_range){address - before, before + rest};
}

/* A Cortex-M's map says where its peripherals are. Elsewhere they may be anywhere but near RAM. */
static bool may_be_ram(const struct target *target, uint64_t address)
{
    if (target_is_peripheral(target, address))
        return false;
    bool is_near = false;
    for (size_t i = 0; i < target->writable.count; i++)
        is_near |= address - target->writable.items[i].address < RAM_REACH;
    return is_near || !target->is_live ||
           (target->cache->is_cortex_m && target_is_peripheral(target, FIRST_PERIPHERAL));
}

/* Empty for an address that is not to be read. */
static struct memory_range block_of(struct target *target, uint64_t address)
{
    /* A linker script may lay a section over a peripheral, to give its registers names. */
    bool is_device = target_is_peripheral(target, address) && address < 0x60000000;
    for (size_t i = 0; !is_device && i < target->writable.count; i++) {
        if (memory_range_holds(target->writable.items[i], address))
            return block_within(target->writable.items[i], address, BLOCK_SIZE);
    }
    struct trc_section section;
    for (size_t i = 0; !is_device && target_section(target, i, &section); i++) {
        struct memory_range range = {section.address, section.length};
        if (memory_range_holds(range, address))
            return block_within(range, address, BLOCK_SIZE);
    }
    if (!may_be_ram(target, address))
        return (struct memory_range){0};
    return (struct memory_range){address - address % UNMAPPED_BLOCK_SIZE, UNMAPPED_BLOCK_SIZE};
}

static const uint8_t *fetch(struct target *target, struct memory_range block)
{
    struct memory_cache *cache = target->cache;
    uint64_t key = hash_pair(block.address, block.length);
    uint32_t number = id_map_get(&cache->block_numbers, key);
    if (number)
        return cache->blocks.items[number - 1];
    uint8_t **bytes = ARRAY_PUSH(target->job, &cache->blocks);
    if (!bytes)
        return NULL;
    *bytes = job_alloc(target->job, (size_t)block.length, 1);
    if (*bytes && !target_read(target, block.address, *bytes, (size_t)block.length)) {
        free(*bytes);
        *bytes = NULL;
    }
    id_map_set(target->job, &cache->block_numbers, key, (uint32_t)cache->blocks.count);
    return *bytes;
}

bool target_peek(struct target *target, uint64_t address, void *bytes, size_t length)
{
    uint64_t status = 0;
    if (!target->cache && (target->cache = job_alloc(target->job, 1, sizeof *target->cache)))
        target->cache->is_cortex_m = target_register(target, "xpsr", &status);
    for (uint8_t *to = bytes; length && target->cache;) {
        struct memory_range block = block_of(target, address);
        const uint8_t *kept = block.length ? fetch(target, block) : NULL;
        if (!kept)
            return false;
        size_t skipped = (size_t)(address - block.address);
        size_t part = MIN(length, (size_t)block.length - skipped);
        memcpy(to, kept + skipped, part);
        to += part;
        address += part;
        length -= part;
    }
    return !length;
}

bool target_peek_number(struct target *target, uint64_t address, size_t size, uint64_t *number)
{
    uint8_t bytes[sizeof *number] = {0};
    bool is_read = target_peek(target, address, bytes, size);
    *number = is_read ? load_number(bytes, size, target->big_endian) : 0;
    return is_read;
}

size_t target_peek_text(struct target *target, uint64_t address, char *text, size_t room)
{
    size_t length = 0;
    while (length < room && target_peek(target, address + length, text + length, 1) && text[length])
        length++;
    return length;
}
