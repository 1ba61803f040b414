/* Which lines of a text make up its listing, and where in memory each belongs. */
#ifndef TRC_INPUT_LISTING_LAYOUT_H
#define TRC_INPUT_LISTING_LAYOUT_H

#include "input/hex_memory.h"
#include "input/listing/line.h"

/* Every line that has hexadecimal values, whether or not it turns out to belong. */
struct listed_lines {
    ARRAY_OF(struct listing_line) lines;
    struct bytes bytes;
};

/* Whether two neighbours look like lines of one listing. */
bool listing_lines_agree(const struct listing_line *first, const struct listing_line *second);

/* Puts the listing's bytes into `memory`, and tells `unpacker` of flaws and of a doubtful order. */
void listing_lay_out(struct unpacker *unpacker, struct listed_lines *listed,
                     struct hex_memory *memory);

#endif
