/* The ring and the separate buffer of user events, as one run of events. */
#ifndef TRC_DECODE_CLASSIC_EVENTS_H
#define TRC_DECODE_CLASSIC_EVENTS_H

#include "decode/classic/layout.h"

/* Also lists the objects in the trace's info. `offset` is the recorder's place in the input. */
void classic_add_events(struct trace *trace, const struct classic_layout *layout, uint64_t offset);

#endif
