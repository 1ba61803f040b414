/* The arguments of a user event, which the recorder packs as the event's format says. */
#ifndef TRC_DECODE_CLASSIC_LOG_ARGUMENTS_H
#define TRC_DECODE_CLASSIC_LOG_ARGUMENTS_H

#include "decode/classic/layout.h"

enum { LOG_MAX_ARGUMENT_SIZE = (CLASSIC_LONGEST_LOG - 1) * CLASSIC_SLOT_SIZE };

#define LOG_WITHOUT_TEXT "a user event's text is not in the symbol table"

/* The slots that the recorder fills for this format. */
uint32_t log_argument_slots(struct classic_text format);

/* Gives the event its message. With no bytes of arguments, the text is shown as it stands. */
void log_set_message(struct trace *trace, struct trc_event *event,
                     const struct classic_layout *layout, struct classic_text format,
                     const uint8_t *arguments, size_t size);

#endif
