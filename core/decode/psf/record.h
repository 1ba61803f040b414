/* One record: a 16-bit id, a 16-bit counter, a 32-bit stamp, and as many words as the id says. */
#ifndef TRC_DECODE_PSF_RECORD_H
#define TRC_DECODE_PSF_RECORD_H

#include "base/cursor.h"

enum {
    PSF_RECORD_HEAD_SIZE = 8,
    PSF_MAX_WORDS = 15,
    PSF_MAX_RECORD_SIZE = PSF_RECORD_HEAD_SIZE + PSF_MAX_WORDS * 8,
    PSF_CODE_COUNT = 1 << 12,
    PSF_CODE_START = 1
};

/* How the target stores numbers. Pass it by value, so that a constant one is folded in. */
struct psf_words {
    uint8_t size;
    bool big_endian;
};

static inline uint16_t psf_id(unsigned code, unsigned words)
{
    return (uint16_t)(words << 12 | code);
}

static inline unsigned psf_id_code(unsigned id)
{
    return id % PSF_CODE_COUNT;
}

static inline unsigned psf_id_words(unsigned id)
{
    return id >> 12;
}

static ALWAYS_INLINE unsigned psf_record_id(const uint8_t *record, struct psf_words words)
{
    return load_u16(record, words.big_endian);
}

static ALWAYS_INLINE unsigned psf_record_counter(const uint8_t *record, struct psf_words words)
{
    return load_u16(record + 2, words.big_endian);
}

static ALWAYS_INLINE uint32_t psf_record_stamp(const uint8_t *record, struct psf_words words)
{
    return load_u32(record + 4, words.big_endian);
}

static ALWAYS_INLINE size_t psf_word_offset(size_t index, struct psf_words words)
{
    return PSF_RECORD_HEAD_SIZE + index * words.size;
}

static ALWAYS_INLINE size_t psf_record_size(const uint8_t *record, struct psf_words words)
{
    return psf_word_offset(psf_id_words(psf_record_id(record, words)), words);
}

static ALWAYS_INLINE uint64_t psf_load_word(const uint8_t *bytes, struct psf_words words)
{
    return words.size == 4 ? load_u32(bytes, words.big_endian) : load_u64(bytes, words.big_endian);
}

/* 0 for a word that the record does not have. */
static inline uint64_t psf_record_word(const uint8_t *record, size_t index, struct psf_words words)
{
    bool exists = index < psf_id_words(psf_record_id(record, words));
    return exists ? psf_load_word(record + psf_word_offset(index, words), words) : 0;
}

struct psf_text {
    const uint8_t *bytes;
    size_t length;
};

/* The text from this word on. It may fill the record, or end in a NUL and leftover bytes. */
static inline struct psf_text psf_record_text(const uint8_t *record, size_t first_word,
                                              struct psf_words words)
{
    size_t size = psf_record_size(record, words);
    size_t start = MIN(psf_word_offset(first_word, words), size);
    const uint8_t *end = memchr(record + start, 0, size - start);
    return (struct psf_text){record + start, end ? (size_t)(end - record) - start : size - start};
}

#endif
