/* Keeping text from a trace as text in XML and HTML. */
#ifndef TRC_OUTPUT_MARKUP_H
#define TRC_OUTPUT_MARKUP_H

#include "base/writer.h"

/* For an element or a quoted attribute. What XML cannot hold is shown as a terminal would show it.
 */
void write_markup_text(struct writer *out, const char *text);

#endif
