/* The text of the names in trc/vocabulary.h, by id. */
#ifndef TRC_BASE_VOCABULARY_H
#define TRC_BASE_VOCABULARY_H

#include <stddef.h>

#include "trc/vocabulary.h"

extern const char *const vocabulary[];
extern const size_t vocabulary_size;

#endif
