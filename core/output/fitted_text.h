/* Text from a trace in a fixed number of a terminal's columns. */
#ifndef TRC_OUTPUT_FITTED_TEXT_H
#define TRC_OUTPUT_FITTED_TEXT_H

#include "base/writer.h"

/* Padded with spaces, or cut with a "~" at its end. */
void write_fitted(struct writer *out, const char *text, size_t columns);

#endif
