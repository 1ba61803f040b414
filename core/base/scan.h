/* Finding a marker in a large buffer, with vector instructions where the processor has them. */
#ifndef TRC_BASE_SCAN_H
#define TRC_BASE_SCAN_H

#include "base/common.h"

/* The offset of the first whole `marker` (of 2 bytes or more), or `length` if there is none. */
size_t scan_for(const uint8_t *bytes, size_t length, const uint8_t *marker, size_t marker_size);

/* The same in plain C, which scan_for() falls back on. */
size_t scan_for_portable(const uint8_t *bytes, size_t length, const uint8_t *marker,
                         size_t marker_size);

#endif
