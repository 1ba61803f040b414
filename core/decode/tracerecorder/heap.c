#include "decode/tracerecorder/heap.h"

void tracerecorder_add_heap(struct trace *trace, uint64_t used, uint64_t peak, uint64_t size,
                            unsigned word_bits)
{
    struct trace_info *info = &trace->info;
    if (!info->has_heap)
        info->heap_used = info->heap_peak = info->heap_size = 0;
    /*
     * The count sinks when a block is freed that is older than the recorder, or that heap_4 made
     * larger than it traced. Once it has been below zero, the peak keeps the sign of that.
     */
    if ((used | peak) >> (word_bits - 1)) {
        info->setup_faults |= 1U << SETUP_HEAP_COUNT_WRONG;
        return;
    }
    info->has_heap = true;
    info->heap_used += used;
    info->heap_peak += peak;
    info->heap_size += size >= MAX(used, peak) ? size : 0;
}
