/* Reading numbers from untrusted bytes, whatever the host's byte order and alignment. */
#ifndef TRC_BASE_CURSOR_H
#define TRC_BASE_CURSOR_H

#include <string.h>

#include "base/common.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* The loads check nothing: they are for bytes that cursor_take() or a length has vouched for. */
static inline uint16_t load_u16(const uint8_t *bytes, bool big_endian)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap16(value);
}

static inline uint32_t load_u32(const uint8_t *bytes, bool big_endian)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap32(value);
}

static inline uint64_t load_u64(const uint8_t *bytes, bool big_endian)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap64(value);
}

/* `size` is 1, 2, 4 or 8. */
static inline uint64_t load_number(const uint8_t *bytes, size_t size, bool big_endian)
{
    if (size == 4)
        return load_u32(bytes, big_endian);
    if (size == 8)
        return load_u64(bytes, big_endian);
    return size == 2 ? load_u16(bytes, big_endian) : bytes[0];
}

/* The low `bits` (1 to 64) of the value, as a signed number. */
static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)(((value & (sign | (sign - 1))) ^ sign) - sign);
}

/* A read past the end gives 0 and sets `overrun`, so a parser may check once, after many reads. */
struct cursor {
    const uint8_t *bytes;
    size_t length;
    size_t at;
    bool big_endian;
    bool overrun;
};

static inline struct cursor cursor_over(const void *bytes, size_t length, bool big_endian)
{
    return (struct cursor){.bytes = bytes, .length = length, .big_endian = big_endian};
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return cursor->length - cursor->at;
}

/* The next `length` bytes, or null if there are not so many. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t length)
{
    if (UNLIKELY(length > cursor_left(cursor))) {
        cursor->at = cursor->length;
        cursor->overrun = true;
        return NULL;
    }
    cursor->at += (size_t)length;
    return cursor->bytes + (cursor->at - (size_t)length);
}

static inline void cursor_seek(struct cursor *cursor, uint64_t offset)
{
    cursor->at = 0;
    cursor_take(cursor, offset);
}

/* Skips to the next offset that is a multiple of `alignment`. */
static inline void cursor_align(struct cursor *cursor, size_t alignment)
{
    cursor_take(cursor, (alignment - cursor->at % alignment) % alignment);
}

static inline uint64_t cursor_number(struct cursor *cursor, size_t size)
{
    const uint8_t *bytes = cursor_take(cursor, size);
    return bytes ? load_number(bytes, size, cursor->big_endian) : 0;
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
    return (uint8_t)cursor_number(cursor, 1);
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
    return (uint16_t)cursor_number(cursor, 2);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    return (uint32_t)cursor_number(cursor, 4);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    return cursor_number(cursor, 8);
}

#endif
