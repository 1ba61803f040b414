/* Memory that is handed out piece by piece and released all at once. A zeroed arena is empty. */
#ifndef TRC_BASE_ARENA_H
#define TRC_BASE_ARENA_H

#include "base/job.h"

/* This many bytes after any piece may be read, so that short text can be copied in one move. */
enum { ARENA_SLACK = 32 };

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
};

void *arena_take_from_new_block(struct job *job, struct arena *arena, size_t size);

/* Memory aligned to 8 bytes and not zeroed, or null with the job failed. */
static inline void *arena_take(struct job *job, struct arena *arena, size_t size)
{
    if (UNLIKELY(size >= arena->room))
        return arena_take_from_new_block(job, arena, size);
    char *piece = arena->next;
    size = (size + 7) & ~(size_t)7;
    arena->next += size;
    arena->room -= size;
    return piece;
}

/* A copy of the bytes with a NUL after them. */
char *arena_copy_text(struct job *job, struct arena *arena, const void *text, size_t length);

/* Takes every piece back, and keeps a block for the next ones. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
