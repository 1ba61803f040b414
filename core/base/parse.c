#include "base/parse.h"

#include <string.h>

#include "base/clock.h"

/* Lists of units end in one with no name. */
struct unit {
    const char *name;
    uint64_t scale;
};

static const struct unit no_units[] = {{"", 1}, {0}};

static const struct unit size_units[] = {
    {"", 1},          {"B", 1},        {"K", 1 << 10},   {"KB", 1 << 10},
    {"KiB", 1 << 10}, {"M", 1 << 20},  {"MB", 1 << 20},  {"MiB", 1 << 20},
    {"G", 1 << 30},   {"GB", 1 << 30}, {"GiB", 1 << 30}, {0},
};

static const struct unit frequency_units[] = {
    {"", 1},           {"Hz", 1},           {"baud", 1},
    {"bps", 1},        {"k", 1000},         {"kHz", 1000},
    {"kbaud", 1000},   {"kbps", 1000},      {"M", 1000000},
    {"MHz", 1000000},  {"Mbaud", 1000000},  {"Mbps", 1000000},
    {"G", 1000000000}, {"GHz", 1000000000}, {0},
};

/* Micro is also written with the micro sign and with the Greek letter. */
static const struct unit time_units[] = {
    {"ns", 1},
    {"us", 1000},
    {"\xC2\xB5s", 1000},
    {"\xCE\xBCs", 1000},
    {"ms", 1000000},
    {"s", NS_PER_SECOND},
    {"sec", NS_PER_SECOND},
    {"min", 60 * NS_PER_SECOND},
    {"h", 3600 * NS_PER_SECOND},
    {0},
};

static const struct unit tick_units[] = {{"t", 1}, {"tick", 1}, {"ticks", 1}, {0}};

enum { MAX_EXPONENT = 19 };

int hex_digit_value(int character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    character = ascii_lower(character);
    return character >= 'a' && character <= 'f' ? character - 'a' + 10 : -1;
}

bool equal_ignoring_case(const char *a, const char *b)
{
    for (; ascii_lower(*a) == ascii_lower(*b); a++, b++) {
        if (!*a)
            return true;
    }
    return false;
}

static bool is_digit_in(unsigned base, char character)
{
    return (unsigned)hex_digit_value(character) < base;
}

/* Appends digits to `*value`, and returns their count, or -1 if it overflows. */
static int take_digits(const char **text, unsigned base, uint64_t *value)
{
    int count = 0;
    for (;; ++*text, count++) {
        if (count && (**text == '_' || **text == '\'') && is_digit_in(base, (*text)[1]))
            ++*text;
        if (!is_digit_in(base, **text))
            return count;
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, (unsigned)hex_digit_value(**text), value))
            return -1;
    }
}

/* A number as `digits` times ten to the `exponent`. */
struct decimal {
    uint64_t digits;
    int exponent;
};

static bool take_decimal(const char **text, struct decimal *number)
{
    *number = (struct decimal){0};
    int prefix = (*text)[0] == '0' ? ascii_lower((*text)[1]) : 0;
    if (prefix == 'x' || (prefix == 'b' && is_digit_in(2, (*text)[2]))) {
        *text += 2;
        return take_digits(text, prefix == 'x' ? 16 : 2, &number->digits) > 0;
    }
    int whole = take_digits(text, 10, &number->digits);
    int places = 0;
    if (whole >= 0 && **text == '.') {
        ++*text;
        places = take_digits(text, 10, &number->digits);
    }
    if (whole < 0 || places < 0 || places > MAX_EXPONENT || !(whole + places))
        return false;
    number->exponent = -places;
    if (ascii_lower(**text) == 'e') {
        uint64_t exponent = 0;
        *text += (*text)[1] == '+' ? 2 : 1;
        if (take_digits(text, 10, &exponent) <= 0 || exponent > MAX_EXPONENT)
            return false;
        number->exponent += (int)exponent;
    }
    return true;
}

/* Fails unless the product is a whole number that fits. */
static bool multiply_out(struct decimal number, uint64_t scale, uint64_t *value)
{
    for (; number.exponent < 0 && scale % 10 == 0; number.exponent++)
        scale /= 10;
    if (__builtin_mul_overflow(number.digits, scale, value))
        return false;
    for (; number.exponent < 0; number.exponent++) {
        if (*value % 10)
            return false;
        *value /= 10;
    }
    for (; number.exponent > 0; number.exponent--) {
        if (__builtin_mul_overflow(*value, 10U, value))
            return false;
    }
    return true;
}

static bool parse_with_units(const char *text, const struct unit *units, uint64_t *value)
{
    struct decimal number;
    text += strspn(text, " +");
    if (!take_decimal(&text, &number))
        return false;
    text += strspn(text, " ");
    for (; units->name; units++) {
        if (equal_ignoring_case(text, units->name))
            return multiply_out(number, units->scale, value);
    }
    return false;
}

bool parse_number(const char *text, uint64_t *value)
{
    /* "1.000" is a thousand to some and one to others, and "1e3" may be hexadecimal. */
    bool is_hex = strpbrk(text, "xX");
    return !strpbrk(text, is_hex ? "." : ".eE") && parse_with_units(text, no_units, value);
}

bool parse_size(const char *text, uint64_t *bytes)
{
    return parse_number(text, bytes) ||
           (strpbrk(text, "bBkKmMgG") && parse_with_units(text, size_units, bytes));
}

bool parse_frequency(const char *text, uint64_t *hertz)
{
    bool is_bare_decimal = strchr(text, '.') && !text[strspn(text, "0123456789. ")];
    return !is_bare_decimal && parse_with_units(text, frequency_units, hertz) && *hertz;
}

bool parse_span(const char *text, struct span *span)
{
    *span = (struct span){.negative = text[0] == '-'};
    text += span->negative;
    if (parse_with_units(text, time_units, &span->amount))
        return true;
    span->in_ticks = true;
    return parse_with_units(text, tick_units, &span->amount) ||
           (parse_number(text, &span->amount) && !span->amount);
}

bool span_to_ticks(const struct span *span, uint64_t frequency, uint64_t *ticks)
{
    if (!span->in_ticks && !frequency)
        return false;
    *ticks = span->in_ticks ? span->amount : ns_to_ticks(span->amount, frequency);
    return true;
}
