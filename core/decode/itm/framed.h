/* ITM in TPIU frames: chooses its trace id, and decodes that. */
#ifndef TRC_DECODE_ITM_FRAMED_H
#define TRC_DECODE_ITM_FRAMED_H

#include "decode/itm/itm.h"
#include "decode/tpiu/deframer.h"

enum id_content { CONTENT_UNKNOWN, CONTENT_ITM, CONTENT_OTHER };

struct framed {
    struct trace *trace;
    struct itm *itm;
    struct deframer *deframer;
    unsigned id; /* 0 until one is chosen */
    uint64_t slips;
    uint8_t contents[TPIU_ID_COUNT]; /* of enum id_content */

    /* What all ids have held while none was chosen. */
    struct tpiu_unpacked backlog;
    uint8_t gathered[TPIU_UNPACKED_ROOM];
    uint64_t gathered_offsets[TPIU_UNPACKED_ROOM];
};

void framed_init(struct framed *framed, struct trace *trace, struct itm *itm);
/* Starts, or starts again, on frames at this offset. Feed them to the `deframer`. */
bool framed_start(struct framed *framed, uint64_t offset);

/* Settles for an id with ITM among those seen so far, unless one is chosen already. */
void framed_choose_id(struct framed *framed);

/* Passes on all that is held, if an id can be chosen. */
void framed_release(struct framed *framed);

#endif
