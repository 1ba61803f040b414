/* One line of an Intel HEX or Motorola S-record file. */
#ifndef TRC_INPUT_HEX_RECORD_H
#define TRC_INPUT_HEX_RECORD_H

#include "base/common.h"

enum { HEX_RECORD_MAX_BYTES = 260, HEX_LINE_MAX = 2 + 2 * HEX_RECORD_MAX_BYTES };

enum hex_record_type {
    HEX_NO_RECORD, /* the line is something else, such as a comment */
    HEX_MALFORMED,
    HEX_BAD_CHECKSUM,
    HEX_DATA,
    HEX_BASE, /* `address` is added to that of later data */
    HEX_OTHER
};

struct hex_record {
    enum hex_record_type type;
    uint32_t address;
    size_t length;
    uint8_t data[HEX_RECORD_MAX_BYTES];
};

/* `line` has no white space. */
void hex_record_parse(const char *line, size_t length, struct hex_record *record);

/* Whether this could be the first part of a record. */
bool hex_record_has_begun(const char *line, size_t length);

#endif
