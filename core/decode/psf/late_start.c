/* A firmware's RAM holds a header too, so one counts only if its first record follows. */
#include "decode/psf/late_start.h"

#include "decode/psf/step.h"

static enum psf_verdict recording_starts(const uint8_t *bytes, size_t length)
{
    struct psf_header header;
    enum psf_reading reading = psf_header_read(bytes, length, &header);
    if (reading != PSF_VALID)
        return reading == PSF_INCOMPLETE ? PSF_WAIT : PSF_NO;
    if (length < header.size + PSF_RECORD_HEAD_SIZE)
        return PSF_WAIT;
    struct psf_words words = {(uint8_t)header.word_size, header.big_endian};
    unsigned id = psf_record_id(bytes + header.size, words);
    return psf_id_code(id) == PSF_CODE_START && psf_id_words(id) ? PSF_YES : PSF_NO;
}

bool psf_starts_late(const uint8_t *bytes, size_t length, size_t *searched)
{
    for (; *searched + PSF_MAGIC_SIZE <= length; ++*searched) {
        if (!psf_is_magic(bytes + *searched))
            continue;
        enum psf_verdict verdict = recording_starts(bytes + *searched, length - *searched);
        if (verdict != PSF_NO)
            return verdict == PSF_YES;
    }
    return false;
}
