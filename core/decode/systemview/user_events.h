/* What an application records for itself: logs, markers, data samples, timers and heaps. */
#ifndef TRC_DECODE_SYSTEMVIEW_USER_EVENTS_H
#define TRC_DECODE_SYSTEMVIEW_USER_EVENTS_H

#include "decode/systemview/translator.h"

void systemview_translate_user_event(struct systemview_translator *translator,
                                     const struct systemview_packet *packet);

/* An event with the packet's id and numbers, for one that no table explains. */
void systemview_add_unknown(struct systemview_translator *translator,
                            const struct systemview_packet *packet);

/* Adds the packet's numbers from `first` on, as word0, word1 and so on. */
void systemview_add_words(struct trace *trace, struct trc_event *event,
                          const struct systemview_packet *packet, unsigned first);

#endif
