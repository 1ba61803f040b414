/* The text that heads a .SVDat file: lines that begin with ";", of which the last is bare. */
#ifndef TRC_DECODE_SYSTEMVIEW_SVDAT_H
#define TRC_DECODE_SYSTEMVIEW_SVDAT_H

#include "decode/format.h"

enum { SVDAT_MAX_CORES = 16, SVDAT_MAX_HEADER = 1 << 16 };

struct svdat_header {
    size_t size;
    unsigned cores;                    /* 0 when it names none */
    uint64_t offsets[SVDAT_MAX_CORES]; /* of each core's stream, from the end of the header */
};

enum match svdat_recognise(const uint8_t *head, size_t length);

/* False while it takes more bytes, and when the job fails. With no header, the size is 0. */
bool svdat_read_header(struct trace *trace, const uint8_t *bytes, size_t length, bool at_end,
                       struct svdat_header *header);

#endif
