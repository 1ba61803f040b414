/* Writes FXT from a description of its words, independently of the library's own writer. */
#ifndef TRC_TESTS_DECODE_FXT_ENCODER_H
#define TRC_TESTS_DECODE_FXT_ENCODER_H

#include "support/testing.h"

/*
 * Appends what the text describes:
 *   12, 0xff, -1     a word
 *   2@16|5@32        a word of fields, each at its first bit
 *   'text'           a stream, padded
 *   (WORD ...)       a record or an argument, whose size is filled in to its first word
 */
PRINTF_LIKE(3) void put_fxt(struct bytes *bytes, bool big_endian, const char *format, ...);

#endif
