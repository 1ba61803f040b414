/* Bare ITM has next to no undefined packets. Frames read as bare ITM have a fifth or more. */
#include "decode/itm/carrier.h"

#include "base/escape.h"
#include "base/scan.h"

enum {
    BARE_FAULTS_PERCENT = 3,
    PART_SIZE = 256,
    /* Frames are believed when their ids are few, and come again and again. */
    LEAST_MENTIONS = 8,
    MOST_COST = 16,
    BYTES_FOR_A_COST = 128,
};

/* Whether all but a few bytes could be printed, or be part of UTF-8 or of a colour code. */
static bool is_plain_text(const uint8_t *bytes, size_t length)
{
    enum { ESCAPE = 0x1B, LONGEST_CHARACTER = 4, BYTES_FOR_AN_ODD_ONE = 32 };
    size_t odd = 0;
    for (size_t at = 0; at < length;) {
        if (at + 1 < length && is_terminal_switch(bytes[at], bytes[at + 1])) {
            at += 2;
            continue;
        }
        uint32_t code = 0;
        size_t size = utf8_decode((const char *)bytes + at, length - at, &code);
        bool is_cut = !size && bytes[at] >= 0xC2 && at && length - at < LONGEST_CHARACTER;
        if (is_cut)
            break;
        odd += !size || (code < ' ' && code != ESCAPE && (code < '\a' || code > '\r'));
        at += MAX(size, 1);
    }
    return odd <= length / BYTES_FOR_AN_ODD_ONE;
}

/* The headers of ports 1 and 4 to 15 are printable, so their text can look like plain text. */
static bool is_text_of_one_port(const struct itm_rules *rules, const uint8_t *bytes, size_t length)
{
    size_t writes = 0;
    for (size_t at = 0; at < length; at += rules->of[bytes[at]].longest) {
        enum itm_type type = rules->of[bytes[at]].type;
        bool is_write = type == ITM_WRITE && itm_port(bytes[at]) == itm_port(bytes[0]);
        if (!is_write && type != ITM_LOCAL_TIME)
            return false;
        writes += is_write;
    }
    return writes > (bytes[0] >= ' ');
}

/* Syncs alone are legal as bare ITM: writes to port 31. */
static bool has_frame_syncs(const uint8_t *bytes, size_t length)
{
    static const uint8_t full[] = {0xFF, 0xFF, 0xFF, 0x7F, 0xFF, 0xFF, 0xFF, 0x7F};
    static const uint8_t half[] = {0xFF, 0x7F, 0xFF, 0x7F, 0xFF, 0x7F, 0xFF, 0x7F};
    return (length >= 4 && memcmp(bytes, full, 4) == 0) ||
           scan_for(bytes, length, full, sizeof full) < length ||
           scan_for(bytes, length, half, sizeof half) < length;
}

static struct faults judge_any_id(void *user, unsigned id, const struct piece *payload)
{
    (void)id;
    return faults_if_itm(user, payload);
}

/* How often a frame named this id, or any source if it is 0. */
static size_t count_mentions(const struct tpiu_unpacked *unpacked, unsigned id)
{
    size_t count = 0;
    for (size_t i = 0; i < unpacked->run_count; i++)
        count += id ? unpacked->runs[i].id == id : tpiu_is_source(unpacked->runs[i].id);
    return count;
}

static bool has_itm_source(const struct itm_rules *rules, struct tpiu_examiner *examiner,
                           size_t length, size_t bare_faults)
{
    for (unsigned id = 1; id <= TPIU_ID_LAST_SOURCE; id++) {
        size_t size = examiner->sizes[id];
        bool is_chance = length >= PART_SIZE && size < EVIDENCE_SURE_SIZE &&
                         count_mentions(&examiner->unpacked, id) < LEAST_MENTIONS / 2;
        if (!size || is_chance)
            continue;
        struct piece payload = tpiu_examined_payload(examiner, id);
        struct sample sample = sample_packets(rules, payload.bytes, size);
        bool is_clean = sample.faults.count * 100 <= size * BARE_FAULTS_PERCENT;
        if (is_clean && sample_is_itm(&sample, size) && sample.faults.count < bare_faults)
            return true;
    }
    return false;
}

/* Spares noise the search of all alignments: a few ids make up nearly all the odd bytes of frames.
 */
static bool may_be_framed(const uint8_t *bytes, size_t length)
{
    enum { MOST_IDS = 16, ID_BIT = 1, SYNC_BYTE = 0xFF };
    bool is_seen[2][256] = {0};
    size_t ids[2] = {0}, syncs = 0;
    for (size_t i = 0; i < length; i++) {
        ids[i % 2] += (bytes[i] & ID_BIT) && !is_seen[i % 2][bytes[i]];
        is_seen[i % 2][bytes[i]] = true;
        syncs += bytes[i] == SYNC_BYTE;
    }
    return MIN(ids[0], ids[1]) <= MOST_IDS && ids[0] + ids[1] && syncs < length;
}

static bool is_framed(const struct itm_rules *rules, struct tpiu_examiner *examiner,
                      const uint8_t *bytes, size_t length, size_t bare_faults)
{
    struct piece input = {bytes, length};
    examiner->judge = judge_any_id;
    examiner->user = (void *)rules;
    size_t skip = tpiu_align(examiner, &input, TPIU_ID_UNKNOWN).skip;

    examiner->judge = NULL;
    struct piece frames = piece_after(&input, skip);
    struct tpiu_reader reader = {.id = TPIU_ID_UNKNOWN};
    struct tpiu_fit fit = tpiu_examine(examiner, &reader, &frames);
    if (!fit.is_plausible)
        return false;
    if (has_frame_syncs(bytes, length))
        return true;
    if (fit.cost > MOST_COST + length / BYTES_FOR_A_COST)
        return false;
    size_t mentions = count_mentions(&examiner->unpacked, 0);
    bool has_steady_ids = mentions >= LEAST_MENTIONS && mentions >= 2 * fit.cost &&
                          length >= PART_SIZE && bare_faults * 10 > length;
    return has_steady_ids || has_itm_source(rules, examiner, length, bare_faults);
}

static enum carrier carrier_of_part(const struct itm_rules *rules, struct tpiu_examiner *examiner,
                                    const uint8_t *bytes, size_t length)
{
    struct sample bare = sample_packets(rules, bytes, length);
    if (is_plain_text(bytes, length) && !is_text_of_one_port(rules, bytes, length))
        return CARRIER_TEXT;
    bool is_clean = bare.faults.count * 100 <= length * BARE_FAULTS_PERCENT;
    if (is_clean && !has_frame_syncs(bytes, length))
        return CARRIER_BARE;
    if (may_be_framed(bytes, length) &&
        is_framed(rules, examiner, bytes, length, bare.faults.count))
        return CARRIER_FRAMES;
    return is_clean ? CARRIER_BARE : CARRIER_UNKNOWN;
}

enum carrier carrier_of(const struct itm_rules *rules, struct tpiu_examiner *examiner,
                        const uint8_t *bytes, size_t length)
{
    enum carrier carrier = carrier_of_part(rules, examiner, bytes, length);
    /* It may begin or end with noise, or have lost bytes in the middle. */
    if (carrier == CARRIER_UNKNOWN && length > PART_SIZE)
        carrier = carrier_of_part(rules, examiner, bytes, PART_SIZE);
    if (carrier == CARRIER_UNKNOWN && length > PART_SIZE)
        carrier = carrier_of_part(rules, examiner, bytes + length - PART_SIZE, PART_SIZE);
    return carrier;
}
