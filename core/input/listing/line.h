/* One line of a hexadecimal listing, such as "[1.25] 0x20000010 <ring+16>: 0x01 0x02  |..|". */
#ifndef TRC_INPUT_LISTING_LINE_H
#define TRC_INPUT_LISTING_LINE_H

#include "base/array.h"

struct listing_line {
    uint64_t address;
    uint32_t start, length; /* of its bytes, which are kept in the order of their digits */
    uint32_t number;        /* among the lines that are not blank */
    uint16_t prefix;        /* a hash of the words before the values */
    uint8_t width;          /* of a value, in bytes; 1 for a long run of digits */
    bool has_address : 1;   /* a number precedes the values, which may as well be a time */
    bool is_one_value : 1;
    bool has_characters : 1; /* a column of characters shows the bytes in that same order */
    bool repeats : 1;        /* a "*" follows: the same again, up to the next line's address */
};

/*
 * Takes the longest run of values of one width for the line's data, and appends it to `bytes`.
 * False if there is none. `text` ends in a NUL.
 */
bool listing_line_parse(struct job *job, const char *text, struct listing_line *line,
                        struct bytes *bytes);

#endif
