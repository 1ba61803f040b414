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
