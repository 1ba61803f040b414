/* The packets in which a recording speaks of itself: its start, clock, kernel, names and losses. */
#ifndef TRC_DECODE_SYSTEMVIEW_DESCRIPTION_H
#define TRC_DECODE_SYSTEMVIEW_DESCRIPTION_H

#include "decode/systemview/translator.h"

/* False for a packet of another sort. */
bool systemview_follow_recording(struct systemview_translator *translator,
                                 const struct systemview_packet *packet);

void systemview_describe_task(struct systemview_translator *translator,
                              const struct systemview_packet *info);

/* `port` may be null. */
void systemview_set_port(struct systemview_translator *translator,
                         const struct systemview_port *port);

#endif
