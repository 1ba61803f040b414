/* Numbers as people write them. Each takes the whole text, and fails on anything left over. */
#ifndef TRC_BASE_PARSE_H
#define TRC_BASE_PARSE_H

#include "base/common.h"

/* tolower() would depend on the host's locale. */
static inline int ascii_lower(int character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

/* 0 to 15, or -1. */
int hex_digit_value(int character);

/* Whether the texts are equal but for the case of ASCII letters. */
bool equal_ignoring_case(const char *a, const char *b);

/* "4096", "1_000", "0x2000_0000" or "0b101". */
bool parse_number(const char *text, uint64_t *value);

/* A number, or one with a binary suffix: "64K", "1.5MiB". */
bool parse_size(const char *text, uint64_t *bytes);

/* A whole rate above 0: "168000000", "168M", "168MHz", "32.768 kHz", "2Mbaud", "1e6". */
bool parse_frequency(const char *text, uint64_t *hertz);

/* A span of time: "1.5ms", "-200us", "2s", "1min", "300ticks" or "0". */
struct span {
    uint64_t amount; /* nanoseconds, unless `in_ticks` */
    bool in_ticks;
    bool negative;
};

bool parse_span(const char *text, struct span *span);

/* False when the span is in seconds and the frequency is 0. */
bool span_to_ticks(const struct span *span, uint64_t frequency, uint64_t *ticks);

#endif
