/* Bare ITM has next to no undefined packets. Frames read as bare ITM have a fifth or more. */
#include "decode/itm/carrier.h"

#include "base/escape.h"
#include "base/scan.h"

enum {
    BARE_FAULTS_PERCENT = 3,
    PART_SIZE = 256,
    /* Frames with no ITM in them are believed when their ids are few, and come again and again. */
    FOREIGN_LEAST_RUNS = 8,
    FOREIGN_MOST_COST = 32,
    FOREIGN_BYTES_FOR_A_COST = 128,
};

bool is_plain_text(const uint8_t *bytes, size_t length)
{
    enum { ESCAPE = 0x1B, LONGEST_CHARACTER = 4, BYTES_FOR_AN_ODD_ONE = 32 };
    size_t odd = 0;
    for (size_t at = 0; at < length;) {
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
static bool is_text_of_one_port(const struct itm_rules *rules, const struct sample *sample,
                                const uint8_t *bytes, size_t length)
{
    const struct itm_rule *rule = &rules->of[bytes[0]];
    if (sample->faults.count || sample->headers * 2 > sample->packets + 1)
        return false;
    if (length > rule->longest && sample->packets < 4 && bytes[rule->longest] != bytes[0])
        return false;
    return rule->type == ITM_WRITE && (sample->packets > 1 || bytes[0] < ' ');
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

static bool has_itm_source(const struct itm_rules *rules, struct tpiu_examiner *examiner,
                           size_t bare_faults)
{
    for (unsigned id = 1; id <= TPIU_ID_LAST_SOURCE; id++) {
        if (!examiner->sizes[id])
            continue;
        struct piece payload = tpiu_examined_payload(examiner, id);
        struct sample sample = sample_packets(rules, payload.bytes, payload.length);
        if (sample_is_itm(&sample, payload.length) && sample.faults.count < bare_faults)
            return true;
    }
    return false;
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
    size_t ids = 0;
    for (size_t i = 0; i < examiner->unpacked.run_count; i++)
        ids += tpiu_is_source(examiner->unpacked.runs[i].id);
    if (ids >= FOREIGN_LEAST_RUNS && length >= PART_SIZE && bare_faults * 10 > length &&
        fit.cost <= MIN(ids, FOREIGN_MOST_COST + length / FOREIGN_BYTES_FOR_A_COST))
        return true;
    return fit.cost <= FOREIGN_MOST_COST / 2 + length / FOREIGN_BYTES_FOR_A_COST &&
           has_itm_source(rules, examiner, bare_faults);
}

static enum carrier carrier_of_part(const struct itm_rules *rules, struct tpiu_examiner *examiner,
                                    const uint8_t *bytes, size_t length)
{
    struct sample bare = sample_packets(rules, bytes, length);
    if (is_plain_text(bytes, length) && !is_text_of_one_port(rules, &bare, bytes, length))
        return CARRIER_TEXT;
    bool is_clean = bare.faults.count * 100 <= length * BARE_FAULTS_PERCENT;
    if (is_clean && !has_frame_syncs(bytes, length))
        return CARRIER_BARE;
    if (is_framed(rules, examiner, bytes, length, bare.faults.count))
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
