#ifndef TRC_DECODE_SYSTEMVIEW_READ_AHEAD_H
#define TRC_DECODE_SYSTEMVIEW_READ_AHEAD_H

#include "decode/systemview/translator.h"

/*
 * Learns from the first start among these packets what those before it mean. With no start, the
 * calls may still show the kernel. It adds no event.
 */
void systemview_read_ahead(struct systemview_translator *translator, const uint8_t *bytes,
                           size_t length);

#endif
