#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_SIZE (32 * KIB)

struct arena_block {
    struct arena_block *older;
    size_t size;
    _Alignas(8) char bytes[];
};

void *arena_take_from_new_block(struct job *job, struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4) {
        job_out_of_memory(job);
        return NULL;
    }
    size = (size + 7) & ~(size_t)7;
    size_t block_size = MAX(size, BLOCK_SIZE);
    struct arena_block *block = malloc(sizeof *block + block_size + ARENA_SLACK);
    if (!block) {
        job_out_of_memory(job);
        return NULL;
    }
    block->older = arena->blocks;
    block->size = block_size;
    *arena = (struct arena){block, block->bytes + size, block_size - size};
    return block->bytes;
}

char *arena_copy_text(struct job *job, struct arena *arena, const void *text, size_t length)
{
    char *copy = arena_take(job, arena, length + 1);
    if (!copy)
        return NULL;
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->blocks;
    if (!kept)
        return;
    free_blocks(kept->older);
    kept->older = NULL;
    *arena = (struct arena){kept, kept->bytes, kept->size};
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}
