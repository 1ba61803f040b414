/* Numbers as text, without printf. Each writes at `to`, adds no NUL, and returns the new end. */
#ifndef TRC_BASE_DIGITS_H
#define TRC_BASE_DIGITS_H

#include "base/common.h"

/* The room that any of these needs. They may scribble on all of it. */
enum { DIGITS_ROOM = 32 };

char *digits_unsigned(char *to, uint64_t value);
char *digits_signed(char *to, int64_t value);

/* Lower case, with no prefix, and with leading zeros up to `least` digits (1 to 16). */
char *digits_hex(char *to, uint64_t value, unsigned least);

/* The shortest decimal that reads back as the same value, or "nan", "inf" or "-inf". */
char *digits_real(char *to, double value);

/* Undoes a host locale that makes printf write a decimal comma. */
void digits_use_decimal_point(char *text);

#endif
