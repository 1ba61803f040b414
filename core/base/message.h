/* The text of log events. A format comes from the trace, so it never reaches printf. */
#ifndef TRC_BASE_MESSAGE_H
#define TRC_BASE_MESSAGE_H

#include "base/names.h"

/* Longer messages are cut, and a field is never padded beyond MESSAGE_MAX_WIDTH. */
enum { MESSAGE_MAX_LENGTH = 1 << 15, MESSAGE_MAX_WIDTH = 128 };

/*
 * With no values, the text stands as it is. Otherwise it is a format: each directive takes the next
 * value, "%%" is "%", and a directive stays as written when its value is TRC_ARG_NULL or none is
 * left. For "%s" a value is TRC_ARG_NAME or TRC_ARG_TEXT, or a number whose `key` is the name that
 * it is the handle of; any other number is shown in hexadecimal.
 */
struct trc_message {
    const char *text;
    const struct trc_arg *values;
    uint32_t length;
    uint16_t value_count;
    uint16_t word_bits; /* the width of an unsigned value, whose top bit "%d" takes for a sign */
};

/* One conversion, such as "%-08.3lf". */
struct directive {
    size_t start, end; /* its place in the format */
    bool left, plus, space, zero, alternate;
    unsigned width;
    int precision;   /* -1 when there is none */
    char size;       /* 'b' (8 bits), 'h' (16), 'l', or 0 */
    char conversion; /* '%' for "%%" */
};

/* Finds the first directive at or after `from`. A "%" that starts none is passed over. */
bool message_next_directive(const char *format, size_t length, size_t from,
                            struct directive *directive);

/* Formats into `to`, less trailing line ends and with no NUL. Returns the length. */
size_t message_format(const struct trc_message *message, const struct trc_names *names,
                      char to[MESSAGE_MAX_LENGTH]);

#endif
