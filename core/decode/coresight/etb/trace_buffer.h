/* An on-chip trace buffer: an ETB, or a TMC that is built as an ETB or an ETF. */
#ifndef TRC_DECODE_CORESIGHT_ETB_TRACE_BUFFER_H
#define TRC_DECODE_CORESIGHT_ETB_TRACE_BUFFER_H

#include "decode/coresight/etb/device.h"

#define TRACE_BUFFER_MAX_SIZE (4 * MIB)

struct buffer_contents {
    const char *kind; /* "ETB" or "ETF" */
    size_t capacity;
    bool is_framed, has_wrapped;
    bool was_restarted; /* which makes the device forget that it has wrapped */
    struct bytes bytes; /* oldest first */
};

/*
 * Stops the capture, reads it, and restores the registers whatever happens. Nothing is written to
 * a device that is no such buffer. The caller zeroes `contents` and frees its bytes.
 */
bool trace_buffer_read(const struct device *device, struct buffer_contents *contents);

#endif
