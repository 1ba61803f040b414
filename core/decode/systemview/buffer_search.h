/* Finding SystemView's buffer in a dump that does not say at which address it began. */
#ifndef TRC_DECODE_SYSTEMVIEW_BUFFER_SEARCH_H
#define TRC_DECODE_SYSTEMVIEW_BUFFER_SEARCH_H

#include "decode/systemview/rtt.h"

/* As `assemble` of a recorder. */
bool systemview_assemble(struct job *job, const struct dump_window *dump,
                         struct recorder_image *image);

#endif
