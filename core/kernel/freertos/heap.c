/* heap_1 to heap_5. heap_3 is the C library's malloc(), of which the kernel knows nothing. */
#include "kernel/freertos/freertos.h"

static struct value heap_variable(struct freertos *self, const char *name)
{
    return reader_variable(self->reader, name, "heap_?.c");
}

void freertos_read_heap(struct freertos *self)
{
    struct kernel_heap *heap = &self->state->heap;
    struct value array = heap_variable(self, "ucHeap");
    self->heap = (struct memory_range){array.address, value_length(array)};
    heap->size = self->heap.length;

    /* heap_1 never frees. It keeps back the bytes that aligning its start could take. */
    enum { ALIGNMENT = 8 };
    uint64_t used = 0;
    if (value_read(heap_variable(self, "xNextFreeByte"), &used) && used + ALIGNMENT <= heap->size) {
        heap->has_free = heap->has_least_free = true;
        heap->free = heap->least_free = heap->size - ALIGNMENT - used;
        return;
    }
    /* heap_4 and heap_5 have counted nothing until they are first used. */
    struct value end = heap_variable(self, "pxEnd");
    if (end.type && !value_number(end))
        return;
    heap->has_free = value_read(heap_variable(self, "xFreeBytesRemaining"), &heap->free);
    heap->has_least_free =
        value_read(heap_variable(self, "xMinimumEverFreeBytesRemaining"), &heap->least_free);
    heap->has_counts =
        value_read(heap_variable(self, "xNumberOfSuccessfulAllocations"), &heap->allocations) &&
        value_read(heap_variable(self, "xNumberOfSuccessfulFrees"), &heap->frees);
    if (has_member(value_pointee(end), "xBlockSize"))
        self->block_type = value_pointee(end).type;
}

/* The size in the header before the address, or 0. Its top bit is set while it is in use. */
static uint64_t header_before(struct freertos *self, uint64_t address, uint64_t *in_use)
{
    struct target *target = self->reader->target;
    uint64_t length = type_length(target, self->block_type);
    struct value size =
        value_member(value_at(target, self->block_type, address - length), "xBlockSize");
    uint64_t number = value_number(size);
    if (!number || (self->heap.length && !memory_range_holds(self->heap, address)))
        return 0;
    *in_use = number & UINT64_C(1) << (8 * value_length(size) - 1);
    number -= *in_use;
    bool fits = number > length && number % length == 0 &&
                number <= (self->heap.length ? self->heap.length : 16 * MIB);
    return fits ? number - length : 0;
}

uint64_t freertos_block_length(struct freertos *self, uint64_t address)
{
    uint64_t in_use = 0, length = header_before(self, address, &in_use);
    return in_use ? length : 0;
}

bool freertos_is_freed(struct freertos *self, uint64_t address)
{
    uint64_t in_use = 0;
    return self->heap.length && header_before(self, address, &in_use) && !in_use;
}
