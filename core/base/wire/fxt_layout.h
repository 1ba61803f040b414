/* The numbers of the Fuchsia trace format, for its reader and its writer. */
#ifndef TRC_BASE_WIRE_FXT_LAYOUT_H
#define TRC_BASE_WIRE_FXT_LAYOUT_H

#include "base/common.h"

#define FXT_MAGIC UINT64_C(0x0016547846040010)

enum {
    FXT_WORD = 8,
    FXT_MAX_RECORD_WORDS = 0xfff,
    FXT_MAX_ARGS = 15,
    FXT_MAX_THREAD_INDEX = 0xff,
    FXT_MAX_STRING_INDEX = 0x7fff,
    FXT_INLINE_STRING = 0x8000 /* in a reference, whose other bits are then a length */
};

enum fxt_record_type {
    FXT_METADATA = 0,
    FXT_INITIALIZATION = 1,
    FXT_STRING = 2,
    FXT_THREAD = 3,
    FXT_EVENT = 4,
    FXT_BLOB = 5,
    FXT_USERSPACE_OBJECT = 6,
    FXT_KERNEL_OBJECT = 7,
    FXT_SCHEDULING = 8,
    FXT_LOG = 9,
    FXT_PROFILER = 10,
    FXT_LARGE = 15
};

enum { FXT_PROVIDER_INFO = 1, FXT_PROVIDER_SECTION = 2, FXT_PROVIDER_EVENT = 3 };

enum fxt_event_type {
    FXT_INSTANT = 0,
    FXT_COUNTER = 1,
    FXT_BEGIN = 2,
    FXT_END = 3,
    FXT_COMPLETE = 4,
    FXT_ASYNC_BEGIN = 5,
    FXT_ASYNC_INSTANT = 6,
    FXT_ASYNC_END = 7,
    FXT_FLOW_BEGIN = 8,
    FXT_FLOW_STEP = 9,
    FXT_FLOW_END = 10
};

enum fxt_arg_type {
    FXT_ARG_NULL = 0,
    FXT_ARG_INT32 = 1,
    FXT_ARG_UINT32 = 2,
    FXT_ARG_INT64 = 3,
    FXT_ARG_UINT64 = 4,
    FXT_ARG_DOUBLE = 5,
    FXT_ARG_STRING = 6,
    FXT_ARG_POINTER = 7,
    FXT_ARG_KOID = 8,
    FXT_ARG_BOOL = 9,
    FXT_ARG_BLOB = 10
};

enum { FXT_OBJECT_PROCESS = 1, FXT_OBJECT_THREAD = 2 };
enum { FXT_LEGACY_SWITCH = 0, FXT_SWITCH = 1, FXT_WAKEUP = 2 };
enum { FXT_STATE_NEW = 0, FXT_STATE_RUNNING = 1 };
enum { FXT_BLOB_PERFETTO = 3 };
enum { FXT_PROFILER_MODULE = 0, FXT_PROFILER_MAPPING = 1, FXT_PROFILER_BACKTRACE = 2 };

/* A field of a word, as the specification gives it: [first .. last], at most 32 bits. */
static inline uint32_t fxt_bits(uint64_t word, unsigned first, unsigned last)
{
    return (uint32_t)(word >> first & ((UINT64_C(2) << (last - first)) - 1));
}

static inline uint64_t fxt_padded(uint64_t length)
{
    return (length + FXT_WORD - 1) & ~(uint64_t)(FXT_WORD - 1);
}

/* In bytes. */
static inline uint64_t fxt_record_size(uint64_t header)
{
    return (uint64_t)fxt_bits(header, 4, fxt_bits(header, 0, 3) == FXT_LARGE ? 35 : 15) * FXT_WORD;
}

#endif
