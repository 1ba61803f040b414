/* Kernel calls, and how each went, as far as the packets inside it and its return prove that. */
#ifndef TRC_DECODE_SYSTEMVIEW_CALLS_H
#define TRC_DECODE_SYSTEMVIEW_CALLS_H

#include "decode/systemview/translator.h"

void systemview_begin_call(struct systemview_translator *translator,
                           const struct systemview_packet *packet);
void systemview_end_call(struct systemview_translator *translator,
                         const struct systemview_packet *packet);
/* The running task, or if that is unknown some task, is no longer ready. */
void systemview_stop_ready(struct systemview_translator *translator);

/* For a CALL_SUCCEEDS. `next` is null when no packet follows it. */
void systemview_finish_call(struct systemview_translator *translator,
                            const struct unfinished_event *call,
                            const struct systemview_packet *next);

#endif
