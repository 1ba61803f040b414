/* Pairs each free with its malloc, by address. */
#include "analyze/model/parts.h"

/* No block is this large, and sums of such sizes cannot overflow. */
#define MAX_BLOCK_SIZE (UINT64_C(1) << 32)

static uint64_t size_of(const struct trc_event *event)
{
    uint64_t size = event_number(event, TRC_KEY_SIZE, 0);
    return size < MAX_BLOCK_SIZE ? size : 0;
}

static void grow(struct model *model, int64_t bytes)
{
    model->heap.growth = (int64_t)((uint64_t)model->heap.growth + (uint64_t)bytes);
    NOTIFY(model, heap_changed, observer);
}

void forget_heap(struct model *model)
{
    struct heap *heap = &model->heap;
    NOTIFY(model, forgetting_heap, observer);
    for (size_t i = 0; i < heap->blocks.count; i++)
        id_map_set(model->job, &heap->places, heap->blocks.items[i].address, 0);
    heap->blocks.count = 0;
    heap->paired_frees = heap->paired_lifetimes = heap->unpaired_frees = 0;
    heap->since = model->now;
}

void apply_malloc(struct model *model, const struct trc_event *event)
{
    struct heap *heap = &model->heap;
    /* A pool of ThreadX or Zephyr can be waited for, like any other object. */
    if (event->object && event->result)
        apply_other_call(model, event);
    if (event->result == TRC_BLOCKED)
        return;
    if (malloc_failed(event)) {
        heap->failures++;
        return;
    }
    uint64_t address = event_number(event, TRC_KEY_ADDRESS, 0);
    if (heap->blocks.count == HEAP_MAX_BLOCKS)
        forget_heap(model);
    uint32_t place = id_map_get(&heap->places, address);
    if (place) {
        /* The address is in use again, so its block was freed, though no event says so. */
        heap->growth -= (int64_t)heap->blocks.items[place - 1].size;
    } else {
        place = (uint32_t)heap->blocks.count + 1;
        if (!ARRAY_RESERVE(model->job, &heap->blocks, place) ||
            !id_map_set(model->job, &heap->places, address, place))
            return;
        heap->blocks.count++;
    }
    struct actor *owner = caller_of(model, event);
    uint64_t size = size_of(event);
    heap->blocks.items[place - 1] =
        (struct heap_block){address, size, model->now, owner, owner ? owner->runs : 0};
    heap->newest[1] = heap->newest[0];
    heap->newest[0] = address;
    heap->allocations++;
    grow(model, (int64_t)size);
}

void apply_free(struct model *model, const struct trc_event *event)
{
    struct heap *heap = &model->heap;
    uint64_t address = event_number(event, TRC_KEY_ADDRESS, 0);
    if (!address || event->result == TRC_FAILED)
        return;
    uint64_t size = size_of(event);
    uint32_t place = id_map_get(&heap->places, address);
    if (place) {
        struct heap_block *block = &heap->blocks.items[place - 1];
        size = block->size;
        heap->paired_frees++;
        uint64_t lifetime = model_elapsed(model, block->born);
        heap->paired_lifetimes += lifetime;
        if (block->owner)
            block->owner->longest_lifetime = MAX(block->owner->longest_lifetime, lifetime);
        *block = heap->blocks.items[--heap->blocks.count];
        if (block->address != address)
            id_map_set(model->job, &heap->places, block->address, place);
        id_map_set(model->job, &heap->places, address, 0);
    } else {
        heap->unpaired_frees++;
    }
    heap->frees++;
    grow(model, -(int64_t)size);
}

void claim_blocks(struct model *model, const struct trc_event *create, size_t count)
{
    struct heap *heap = &model->heap;
    const struct actor *creator = caller_of(model, create);
    for (size_t i = 0; creator && i < count; i++) {
        uint32_t place = id_map_get(&heap->places, heap->newest[i]);
        struct heap_block *block = place ? &heap->blocks.items[place - 1] : NULL;
        if (block && block->owner == creator && block->owner_run == creator->runs)
            block->for_kernel = true;
    }
}
