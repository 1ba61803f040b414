#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/digits.h"

/* For `value` below `divisor`: long multiplication, a bit at a time, that keeps only the remainder.
 */
static uint64_t scale_fraction(uint64_t value, uint64_t multiplier, uint64_t divisor)
{
    uint64_t quotient = 0;
    uint64_t remainder = 0;
    for (int bit = 63; bit >= 0; bit--) {
        bool carry = remainder >= divisor - remainder;
        remainder += remainder - (carry ? divisor : 0);
        quotient += quotient + carry;
        if (multiplier >> bit & 1) {
            carry = remainder >= divisor - value;
            remainder += value - (carry ? divisor : 0);
            quotient += carry;
        }
    }
    return quotient;
}

uint64_t scale_exactly(uint64_t value, uint64_t multiplier, uint64_t divisor)
{
    uint64_t result;
    if (LIKELY(!__builtin_mul_overflow(value, multiplier, &result)))
        return result / divisor;

    uint64_t fraction;
    if (__builtin_mul_overflow(value % divisor, multiplier, &fraction))
        fraction = scale_fraction(value % divisor, multiplier, divisor);
    else
        fraction /= divisor;
    if (__builtin_mul_overflow(value / divisor, multiplier, &result) ||
        __builtin_add_overflow(result, fraction, &result))
        return UINT64_MAX;
    return result;
}

struct short_text duration_text(uint64_t ticks, uint64_t frequency)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    struct short_text result;
    if (!frequency) {
        snprintf(result.text, sizeof result.text, "%" PRIu64 " tick%s", ticks, plural(ticks));
        return result;
    }
    uint64_t ns = ticks_to_ns(ticks, frequency);
    uint64_t scale = 1;
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && ns / scale >= 1000; unit++)
        scale *= 1000;

    uint64_t whole = ns / scale;
    unsigned hundredths = (unsigned)(ns % scale * 100 / scale);
    if (!unit || whole >= 100)
        snprintf(result.text, sizeof result.text, "%" PRIu64 " %s", whole, units[unit]);
    else if (whole >= 10)
        snprintf(result.text, sizeof result.text, "%" PRIu64 ".%u %s", whole, hundredths / 10,
                 units[unit]);
    else
        snprintf(result.text, sizeof result.text, "%" PRIu64 ".%02u %s", whole, hundredths,
                 units[unit]);
    return result;
}

/* Below this, times are in milliseconds. Either way they show microseconds. */
#define SECONDS_FROM_US UINT64_C(10000000)

static char *digits_with_places(char *to, uint64_t value, uint64_t scale)
{
    to = digits_unsigned(to, value / scale);
    char *end = digits_unsigned(to, scale + value % scale);
    *to = '.'; /* in place of the 1 that kept the leading zeros */
    return end;
}

struct short_text moment_text(uint64_t ticks, uint64_t origin, uint64_t frequency)
{
    char text[3 * DIGITS_ROOM] = "-";
    uint64_t distance = ticks < origin ? origin - ticks : ticks - origin;
    uint64_t us = frequency ? scale_exactly(distance, US_PER_SECOND, frequency) : 0;
    char *end = text + (ticks < origin);
    if (!frequency)
        memcpy(digits_unsigned(end, distance), " ticks", sizeof " ticks");
    else if (us < SECONDS_FROM_US)
        memcpy(digits_with_places(end, us, 1000), " ms", sizeof " ms");
    else
        memcpy(digits_with_places(end, us, US_PER_SECOND), " s", sizeof " s");
    struct short_text result;
    memcpy(result.text, text, sizeof result.text);
    return result;
}

struct short_text frequency_text(uint64_t frequency)
{
    static const char *const units[] = {"Hz", "kHz", "MHz", "GHz"};
    uint64_t scale = 1;
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && frequency / scale >= 1000; unit++)
        scale *= 1000;

    struct short_text result;
    size_t end = (size_t)snprintf(result.text, sizeof result.text, "%" PRIu64 ".%09" PRIu64,
                                  frequency / scale, frequency % scale * (NS_PER_SECOND / scale));
    while (result.text[end - 1] == '0')
        end--;
    end -= result.text[end - 1] == '.';
    snprintf(result.text + end, sizeof result.text - end, " %s", units[unit]);
    return result;
}
