/* Finding a marker in a large buffer, with vector instructions where the processor has them. */
#ifndef TRC_BASE_SCAN_H
#define TRC_BASE_SCAN_H

#include "base/common.h"

/* The offset of the first whole `marker` (of 2 bytes or more), or `length` if there is none. */
size_t scan_for(const uint8_t *bytes, size_t length, const uint8_t *marker, size_t marker_size);

/* The same in plain C, which scan_for() falls back on. */
size_t scan_for_portable(const uint8_t *bytes, size_t length, const uint8_t *marker,
                         size_t marker_size);

struct signature {
    const uint8_t *bytes;
    size_t size; /* 0 for none */
};

enum { SIGNATURE_MIN_SIZE = 4 };

/*
 * Like scan_for(), for several signatures in one pass. Each has SIGNATURE_MIN_SIZE bytes or more.
 * `*which` is the index of the one found, the lowest if two start at the same place.
 */
size_t scan_for_any(const uint8_t *bytes, size_t length, const struct signature *signatures,
                    size_t count, size_t *which);

size_t scan_for_any_portable(const uint8_t *bytes, size_t length,
                             const struct signature *signatures, size_t count, size_t *which);

#endif
