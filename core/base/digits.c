#include "base/digits.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/cursor.h"

#define HUNDRED_MILLION UINT32_C(100000000)
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Writes eight characters, the low byte first. */
static void store_characters(char *to, uint64_t characters)
{
    if (HOST_IS_BIG_ENDIAN)
        characters = __builtin_bswap64(characters);
    memcpy(to, &characters, sizeof characters);
}

/*
 * The eight decimal digits of a value, a byte each, the leading one lowest. Each step divides every
 * lane at once, by multiplying with a reciprocal: 10486 / 2^20 for 100, and 103 / 2^10 for 10.
 */
static uint64_t eight_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007F0000007F);
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000F000F000F000F);
    return tens | (twos - tens * 10) << 8;
}

static char *leading_digits(char *to, uint32_t value)
{
    uint64_t digits = eight_digits(value);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    store_characters(to, (digits | EACH_BYTE('0')) >> 8 * zeros);
    return to + 8 - zeros;
}

static char *following_digits(char *to, uint64_t value)
{
    store_characters(to, eight_digits((uint32_t)(value % HUNDRED_MILLION)) | EACH_BYTE('0'));
    return to + 8;
}

char *digits_unsigned(char *to, uint64_t value)
{
    if (value < HUNDRED_MILLION)
        return leading_digits(to, (uint32_t)value);
    uint64_t upper = value / HUNDRED_MILLION;
    if (upper < HUNDRED_MILLION)
        to = leading_digits(to, (uint32_t)upper);
    else
        to = following_digits(leading_digits(to, (uint32_t)(upper / HUNDRED_MILLION)), upper);
    return following_digits(to, value);
}

char *digits_signed(char *to, int64_t value)
{
    *to = '-';
    return digits_unsigned(to + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

/* The last `count` (1 to 8) hexadecimal digits of the value. */
static char *hex_digits(char *to, uint32_t value, unsigned count)
{
    uint64_t nibbles = value >> 16 | (uint64_t)(value & 0xFFFF) << 32;
    nibbles = (nibbles >> 8 | nibbles << 16) & UINT64_C(0x00FF00FF00FF00FF);
    nibbles = (nibbles >> 4 | nibbles << 8) & EACH_BYTE(0x0F);
    uint64_t letters = (nibbles + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);
    store_characters(to,
                     (nibbles + EACH_BYTE('0') + letters * ('a' - '0' - 10)) >> 8 * (8 - count));
    return to + count;
}

char *digits_hex(char *to, uint64_t value, unsigned least)
{
    unsigned needed = 16 - (unsigned)__builtin_clzll(value | 1) / 4;
    unsigned count = MAX(needed, MIN(least, 16));
    if (count > 8)
        to = hex_digits(to, (uint32_t)(value >> 32), count - 8);
    return hex_digits(to, (uint32_t)value, MIN(count, 8));
}

void digits_use_decimal_point(char *text)
{
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
}

char *digits_real(char *to, double value)
{
    if (__builtin_isnan(value))
        return to + snprintf(to, DIGITS_ROOM, "nan");
    if (__builtin_isinf(value))
        return to + snprintf(to, DIGITS_ROOM, value < 0 ? "-inf" : "inf");
    /* Fifteen digits give back any shorter decimal that the value was written as. */
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(to, DIGITS_ROOM, "%.*g", precision, value);
        if (strtod(to, NULL) == value)
            break;
    }
    digits_use_decimal_point(to);
    return to + strlen(to);
}
