#include "decode/psf/zephyr_heap.h"

static uint64_t size_asked(struct trace *trace, const struct trc_event *event)
{
    uint64_t items = event_number(event, names_add_string(&trace->names, "items"), 0);
    uint64_t each = event_number(event, names_add_string(&trace->names, "item_size"), 0);
    return event_number(event, TRC_KEY_SIZE, MIN(items, UINT32_MAX) * MIN(each, UINT32_MAX));
}

/* k_malloc() keeps a pointer to its heap below the block, and k_free() frees from there. */
static void point_at_block_start(struct psf_translator *translator, const struct trc_event *event)
{
    struct trc_arg *args = translator->trace->next_arg - event->arg_count;
    for (size_t i = 0; i < event->arg_count; i++) {
        if (args[i].key == TRC_KEY_ADDRESS && args[i].value.number > translator->plans.words.size)
            args[i].value.number -= translator->plans.words.size;
    }
}

void zephyr_follow_heap(struct psf_translator *translator, const struct plan *plan,
                        struct trc_event *event)
{
    struct trace *trace = translator->trace;
    struct id_map *open = &translator->open_allocations;
    if (plan->effect == ASKS_FOR_MEMORY) {
        uint64_t size = MIN(size_asked(trace, event), UINT32_MAX - 1);
        id_map_set(trace->job, open, event->context, (uint32_t)size + 1);
        return;
    }
    uint32_t size_plus_one = id_map_get(open, event->context);
    id_map_set(trace->job, open, event->context, 0);
    if (!size_plus_one || plan->effect == ALLOCATES)
        return;
    event->kind = TRC_MALLOC;
    if (plan->effect == RETURNS_SYSTEM_MEMORY)
        point_at_block_start(translator, event);
    event_add(trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, size_plus_one - 1);
}
