/* The few macros and standard types that every file uses. */
#ifndef TRC_BASE_COMMON_H
#define TRC_BASE_COMMON_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* The structure that has `pointer` as its `member`. */
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))

#ifdef __MINGW32__
#define PRINTF_LIKE(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#else
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#endif

/* In a PRINTF_LIKE function: formats its arguments into an array, cut to fit. */
#define FORMAT_ARGUMENTS(array, format)                                                            \
    do {                                                                                           \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        if (vsnprintf(array, sizeof(array), format, values) < 0)                                   \
            (array)[0] = '\0';                                                                     \
        va_end(values);                                                                            \
    } while (0)

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

/* "s" unless the count is 1. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
