#include "base/scan.h"

#include <string.h>

size_t scan_for_portable(const uint8_t *bytes, size_t length, const uint8_t *marker,
                         size_t marker_size)
{
    /* The last byte leads, because the first bytes of markers are small numbers, which RAM is full
     * of. */
    size_t last = marker_size - 1;
    for (size_t at = 0; at + last < length; at++) {
        const uint8_t *end = memchr(bytes + at + last, marker[last], length - at - last);
        if (!end)
            break;
        at = (size_t)(end - bytes) - last;
        if (!memcmp(bytes + at, marker, last))
            return at;
    }
    return length;
}

size_t scan_for_any_portable(const uint8_t *bytes, size_t length,
                             const struct signature *signatures, size_t count, size_t *which)
{
    size_t first = length;
    for (size_t i = 0; i < count; i++) {
        size_t reach = MIN(length, first + signatures[i].size - 1);
        size_t found = scan_for_portable(bytes, reach, signatures[i].bytes, signatures[i].size);
        if (found < reach) {
            first = found;
            *which = i;
        }
    }
    return first;
}

#if defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>

__attribute__((target("avx2"))) static size_t
scan_with_avx2(const uint8_t *bytes, size_t length, const uint8_t *marker, size_t marker_size)
{
    size_t last = marker_size - 1;
    __m256i first_byte = _mm256_set1_epi8((char)marker[0]);
    __m256i last_byte = _mm256_set1_epi8((char)marker[last]);
    size_t at = 0;
    for (; at + last + sizeof(__m256i) <= length; at += sizeof(__m256i)) {
        __m256i starts =
            _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(bytes + at)), first_byte);
        __m256i ends =
            _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(bytes + at + last)), last_byte);
        for (uint32_t hits = (uint32_t)_mm256_movemask_epi8(_mm256_and_si256(starts, ends)); hits;
             hits &= hits - 1) {
            size_t hit = at + (size_t)__builtin_ctz(hits);
            if (!memcmp(bytes + hit, marker, last))
                return hit;
        }
    }
    return at + scan_for_portable(bytes + at, length - at, marker, marker_size);
}

static bool starts_with_any(const uint8_t *bytes, size_t length, const struct signature *signatures,
                            size_t count, size_t *which)
{
    for (size_t i = 0; i < count; i++) {
        if (signatures[i].size <= length && *bytes == *signatures[i].bytes &&
            !memcmp(bytes, signatures[i].bytes, signatures[i].size)) {
            *which = i;
            return true;
        }
    }
    return false;
}

/*
 * Each signature has a bit. For each of the first few places, a table gives the bits of those whose
 * byte there has this low nibble, so a bit that all the tables give marks a likely start.
 */
__attribute__((target("avx2"))) static size_t
scan_for_any_with_avx2(const uint8_t *bytes, size_t length, const struct signature *signatures,
                       size_t count, size_t *which)
{
    __m256i tables[SIGNATURE_MIN_SIZE], nibble = _mm256_set1_epi8(0xF);
    for (size_t place = 0; place < SIGNATURE_MIN_SIZE; place++) {
        uint8_t bits[16] = {0};
        for (size_t i = 0; i < count; i++)
            bits[signatures[i].bytes[place] & 0xF] |= (uint8_t)(1U << i % 8);
        tables[place] = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)bits));
    }
    size_t at = 0;
    for (; at + SIGNATURE_MIN_SIZE + sizeof(__m256i) <= length; at += sizeof(__m256i)) {
        __m256i likely = _mm256_set1_epi8(-1);
        for (size_t place = 0; place < SIGNATURE_MIN_SIZE; place++) {
            __m256i low =
                _mm256_and_si256(_mm256_loadu_si256((const void *)(bytes + at + place)), nibble);
            likely = _mm256_and_si256(likely, _mm256_shuffle_epi8(tables[place], low));
        }
        if (LIKELY(_mm256_testz_si256(likely, likely)))
            continue;
        __m256i ruled_out = _mm256_cmpeq_epi8(likely, _mm256_setzero_si256());
        for (uint32_t hits = ~(uint32_t)_mm256_movemask_epi8(ruled_out); hits; hits &= hits - 1) {
            size_t hit = at + (size_t)__builtin_ctz(hits);
            if (starts_with_any(bytes + hit, length - hit, signatures, count, which))
                return hit;
        }
    }
    return at + scan_for_any_portable(bytes + at, length - at, signatures, count, which);
}
#endif

size_t scan_for(const uint8_t *bytes, size_t length, const uint8_t *marker, size_t marker_size)
{
    if (length < marker_size)
        return length;
#if defined(__x86_64__) && !defined(_WIN32)
    if (__builtin_cpu_supports("avx2"))
        return scan_with_avx2(bytes, length, marker, marker_size);
#endif
    return scan_for_portable(bytes, length, marker, marker_size);
}

size_t scan_for_any(const uint8_t *bytes, size_t length, const struct signature *signatures,
                    size_t count, size_t *which)
{
#if defined(__x86_64__) && !defined(_WIN32)
    if (__builtin_cpu_supports("avx2"))
        return scan_for_any_with_avx2(bytes, length, signatures, count, which);
#endif
    return scan_for_any_portable(bytes, length, signatures, count, which);
}
