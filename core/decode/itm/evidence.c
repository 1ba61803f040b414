/* Walks over packets, adding credit for what is usual and taking it away for each fault. */
#include "decode/itm/evidence.h"

enum {
    CREDIT_FOR_EXPECTED = 4, /* a familiar or a common header */
    CREDIT_FOR_REPEATED = 2,
    DEBT_FOR_FAULT = 4,
    DEBT_FOR_EXTENSION = 2,

    CREDIT_TO_PROVE = 8,
    CREDIT_TO_TOLERATE = 16,
    CREDIT_TO_END_NOISE = 40,
    CREDIT_TO_END_LONG_NOISE = 240,
    DEBT_OF_NOISE = 24,
    DEBT_OF_SHORT_NOISE = 16, /* when there is no more to see */

    SHORT_NOISE_SIZE = 64,
    LONG_NOISE_SIZE = 512,
    STRAY_REACH = 3,    /* packets from a fault */
    CLOSE_PACKETS = 12, /* between faults */
    CLOSE_FAULTS_OF_NOISE = 4,
    SETTLED_PACKETS = 64, /* with no new header, after which a new one is a surprise */
};

static bool is_settled(const struct experience *experience)
{
    return experience->packets - experience->last_novelty >= SETTLED_PACKETS;
}

static bool is_close_to_fault(const struct experience *experience)
{
    return experience->close_faults &&
           experience->packets - experience->last_fault <= CLOSE_PACKETS;
}

void experience_note_fault(struct experience *experience)
{
    bool is_apart = experience->last_fault != experience->packets;
    experience->close_faults =
        is_close_to_fault(experience) ? experience->close_faults + is_apart : 1;
    experience->last_fault = experience->packets;
    /* Some noise is so like ITM that it is only known by going on and on. */
    if (experience->close_faults >= CLOSE_FAULTS_OF_NOISE && experience->packets >= SETTLED_PACKETS)
        experience->is_wary = true;
}

/* The start bit is stretched too, so the first data bit is 0; and no bit differs from both sides.
 */
static bool is_stretched(unsigned byte)
{
    unsigned edges = (byte ^ byte >> 1) & 0x7F;
    return !(byte & 1) && !(edges & edges >> 1);
}

static bool is_printable(unsigned byte)
{
    return (byte >= ' ' && byte < 0x7F) || byte == '\n' || byte == '\r' || byte == '\t';
}

void census_add(struct byte_census *census, const uint8_t *bytes, size_t length)
{
    census->size += length;
    for (size_t i = 0; i < length; i++) {
        census->zeros += bytes[i] == 0;
        census->ones += bytes[i] == UINT8_MAX;
        census->stretched += is_stretched(bytes[i]);
        census->printable += is_printable(bytes[i]);
    }
}

bool census_is_stretched(const struct byte_census *census)
{
    uint64_t stretched = census->stretched - census->zeros, others = census->size - census->zeros;
    return others >= 4 && stretched * 10 >= others * 9;
}

static size_t count_zeros(const uint8_t *bytes, size_t length)
{
    size_t count = 0;
    while (count < length && !bytes[count])
        count++;
    return count;
}

/* Whether other data, such as text, a fill pattern or stretched bits, would repeat this as well. */
static bool is_dull(const uint8_t *bytes, size_t length, bool is_familiar)
{
    bool stretched = true, printable = bytes[0] >= ' ' && !is_familiar, uniform = true;
    for (size_t i = 0; i < length; i++) {
        stretched &= is_stretched(bytes[i]);
        printable &= is_printable(bytes[i]);
        uniform &= bytes[i] == bytes[0];
    }
    return stretched || printable || uniform || (length > 2 && !bytes[1] && !bytes[2]);
}

enum walk_step { STEP_PACKET, STEP_FAULT, STEP_SYNC, STEP_LIMIT, STEP_NEEDS_MORE };

struct walk {
    const struct experience *experience;
    const uint8_t *bytes;
    size_t length, at;
    int credit;
    size_t packets, lively_packets, faults;
    bool first_recurs;
    uint32_t seen[256 / 32];
};

static struct walk walk_over(const struct experience *experience, const uint8_t *bytes,
                             size_t length)
{
    return (struct walk){experience, bytes, MIN(length, EVIDENCE_MAX_SIZE)};
}

static bool is_expected(const struct experience *experience, unsigned header)
{
    return experience->is_familiar[header] || experience->rules.of[header].is_common;
}

static enum walk_step count_fault(struct walk *walk, size_t length, int debt)
{
    walk->at += length;
    walk->faults++;
    walk->credit = MIN(walk->credit, 0) - debt;
    return STEP_FAULT;
}

static enum walk_step count_packet(struct walk *walk, size_t length)
{
    const uint8_t *bytes = walk->bytes + walk->at;
    uint32_t *seen = &walk->seen[bytes[0] / 32], bit = UINT32_C(1) << bytes[0] % 32;
    if (!is_dull(bytes, length, walk->experience->is_familiar[bytes[0]])) {
        walk->lively_packets++;
        if (is_expected(walk->experience, bytes[0]))
            walk->credit += CREDIT_FOR_EXPECTED;
        else if (*seen & bit)
            walk->credit += CREDIT_FOR_REPEATED;
    }
    *seen |= bit;
    walk->first_recurs |= walk->at && bytes[0] == walk->bytes[0];
    walk->packets++;
    walk->at += length;
    return STEP_PACKET;
}

static enum walk_step walk_on(struct walk *walk)
{
    const uint8_t *bytes = walk->bytes + walk->at;
    size_t left = walk->length - walk->at, zeros = count_zeros(bytes, left);
    enum walk_step end = walk->length == EVIDENCE_MAX_SIZE ? STEP_LIMIT : STEP_NEEDS_MORE;
    if (zeros == left)
        return end;
    if (zeros) {
        size_t before = 0;
        while (before < MIN(walk->at, ITM_SYNC_ZEROS) && !walk->bytes[walk->at - before - 1])
            before++;
        if (before + zeros >= ITM_SYNC_ZEROS && bytes[zeros] == ITM_SYNC_END)
            return STEP_SYNC;
        return count_fault(walk, zeros, DEBT_FOR_FAULT);
    }
    struct itm_parsed parsed = itm_parse(&walk->experience->rules, bytes, left);
    if (!parsed.length)
        return end;
    if (parsed.type == ITM_UNDEFINED)
        return count_fault(walk, parsed.length, DEBT_FOR_FAULT);
    if (parsed.type == ITM_EXTENSION)
        return count_fault(walk, parsed.length, DEBT_FOR_EXTENSION);
    return count_packet(walk, parsed.length);
}

/* The walk has come to its end with neither enough credit nor enough debt. */
static bool ends_in_noise(const struct walk *walk)
{
    struct byte_census census = {0};
    census_add(&census, walk->bytes, walk->at);
    bool is_fill = walk->at >= EVIDENCE_SURE_SIZE && walk->bytes[0] >= 0x80 &&
                   memcmp(walk->bytes, walk->bytes + 1, walk->at - 1) == 0;
    if (is_fill)
        return true;
    if (walk->experience->is_wary)
        return walk->faults || walk->lively_packets * 4 < walk->packets;
    return walk->faults && (walk->credit <= -DEBT_OF_SHORT_NOISE || census_is_stretched(&census));
}

/* For a first packet that is beside a fault. A short input gives no ground to call it unusual. */
static enum itm_verdict judge_neighbour(const struct walk *walk, enum patience patience)
{
    const struct experience *experience = walk->experience;
    if (walk->first_recurs || is_expected(experience, walk->bytes[0]))
        return VERDICT_TOLERATED;
    if (experience->packets)
        return is_settled(experience) ? VERDICT_STRAY : VERDICT_TOLERATED;
    if (walk->length >= EVIDENCE_SURE_SIZE)
        return VERDICT_STRAY;
    return patience == PATIENT ? VERDICT_WAIT : VERDICT_TOLERATED;
}

/* A write of "H" that loses its header reads as a change to page 4, with no fault to undo it. */
static bool may_be_lost_character(const struct experience *experience, unsigned header)
{
    enum { BYTE_TO_PORT_0 = 0x01 };
    uint32_t before = itm_value(experience->last_packet);
    return is_settled(experience) && is_printable(header) &&
           itm_header(experience->last_packet) == BYTE_TO_PORT_0 && before && before != '\n';
}

static bool is_surprising_page(const struct experience *experience, unsigned header)
{
    if (experience->rules.of[header].type != ITM_PAGE || experience->has_pages)
        return false;
    bool follows_novelty = experience->packets >= SETTLED_PACKETS &&
                           experience->packets - experience->last_novelty <= STRAY_REACH;
    return follows_novelty || is_close_to_fault(experience) ||
           may_be_lost_character(experience, header);
}

/* Such a page is believed if another follows it soon, or writes to new ports do. */
static enum itm_verdict judge_new_page(struct walk walk, enum patience patience)
{
    const struct experience *experience = walk.experience;
    size_t novelties = 0;
    enum walk_step step = walk_on(&walk);
    while (step <= STEP_FAULT) {
        size_t start = walk.at;
        step = walk_on(&walk);
        if (step != STEP_PACKET)
            continue;
        if (experience->rules.of[walk.bytes[start]].type == ITM_PAGE)
            return VERDICT_PROVEN;
        novelties +=
            experience->packets >= SETTLED_PACKETS && !experience->is_familiar[walk.bytes[start]];
    }
    if (step == STEP_NEEDS_MORE && patience == PATIENT)
        return VERDICT_WAIT;
    bool is_text = may_be_lost_character(experience, walk.bytes[0]);
    bool is_idle = novelties * 8 < walk.packets;
    return is_idle && (step == STEP_LIMIT || (step == STEP_NEEDS_MORE && is_text)) ? VERDICT_STRAY
                                                                                   : VERDICT_PROVEN;
}

enum itm_verdict judge_packet(const struct experience *experience, const uint8_t *bytes,
                              size_t length, enum patience patience)
{
    struct walk walk = walk_over(experience, bytes, length);
    if (is_surprising_page(experience, bytes[0])) {
        enum itm_verdict verdict = judge_new_page(walk, patience);
        if (verdict != VERDICT_PROVEN)
            return verdict;
    }
    int proof = experience->is_wary ? CREDIT_TO_END_NOISE : CREDIT_TO_PROVE;
    bool is_beside_fault = follows_fault(experience);
    enum walk_step step;
    do {
        bool has_credit = walk.credit > 0;
        step = walk_on(&walk);
        is_beside_fault |= step == STEP_FAULT && !has_credit && walk.packets <= STRAY_REACH;
        if (walk.credit <= -DEBT_OF_NOISE || (walk.faults && experience->is_wary))
            return VERDICT_NOISE;
    } while (step <= STEP_FAULT && walk.credit < (walk.faults ? CREDIT_TO_TOLERATE : proof));

    if (step == STEP_NEEDS_MORE && (patience == PATIENT || (patience == HURRIED && walk.faults)))
        return VERDICT_WAIT;
    if (step > STEP_FAULT && ends_in_noise(&walk))
        return VERDICT_NOISE;
    if (is_beside_fault)
        return judge_neighbour(&walk, patience);
    return walk.faults ? VERDICT_TOLERATED : VERDICT_PROVEN;
}

enum itm_verdict judge_end_of_noise(const struct experience *experience, uint64_t noise_size,
                                    const uint8_t *bytes, size_t length, enum patience patience)
{
    struct walk walk = walk_over(experience, bytes, length);
    bool is_long = noise_size >= LONG_NOISE_SIZE && experience->packets < SETTLED_PACKETS;
    enum walk_step step = walk_on(&walk);
    if (step == STEP_PACKET && !walk.lively_packets)
        return VERDICT_NOISE;
    while (step == STEP_PACKET &&
           walk.credit < (is_long ? CREDIT_TO_END_LONG_NOISE : CREDIT_TO_END_NOISE))
        step = walk_on(&walk);

    if (step == STEP_FAULT)
        return VERDICT_NOISE;
    if (step == STEP_NEEDS_MORE && patience == PATIENT)
        return VERDICT_WAIT;
    /* The last bytes of the noise may pass for a packet that leads into the real ones. */
    bool has_proof = walk.first_recurs || is_expected(experience, bytes[0]);
    if (step == STEP_LIMIT)
        has_proof &= walk.lively_packets * 2 > walk.packets && walk.at > EVIDENCE_MAX_SIZE / 2;
    else
        has_proof &= walk.credit >= CREDIT_FOR_EXPECTED * (noise_size < SHORT_NOISE_SIZE ? 1 : 3);
    if (has_proof)
        return VERDICT_PROVEN;
    return step == STEP_NEEDS_MORE && patience == HURRIED ? VERDICT_WAIT : VERDICT_NOISE;
}

static void add_fault(struct faults *faults, size_t at, size_t length)
{
    faults->first = faults->count ? faults->first : at;
    faults->count += length;
}

static struct sample sample_from(const struct itm_rules *rules, const uint8_t *bytes, size_t length,
                                 size_t start)
{
    struct sample sample = {0};
    bool seen[256] = {0};
    for (size_t at = start; at < length;) {
        size_t zeros = count_zeros(bytes + at, length - at);
        if (zeros) {
            bool is_cut = zeros < 2 * ITM_SYNC_ZEROS && at + zeros == length;
            bool is_sync = at + zeros < length && bytes[at + zeros] == ITM_SYNC_END &&
                           (zeros >= ITM_SYNC_ZEROS || !at);
            if (!is_sync && !is_cut)
                add_fault(&sample.faults, at, zeros);
            at += zeros + is_sync;
            continue;
        }
        struct itm_parsed parsed = itm_parse(rules, bytes + at, length - at);
        if (!parsed.length)
            break;
        if (parsed.type == ITM_UNDEFINED || parsed.type == ITM_EXTENSION)
            add_fault(&sample.faults, at, parsed.length);
        sample.packets++;
        sample.common_packets += rules->of[bytes[at]].is_common && parsed.type != ITM_UNDEFINED;
        sample.headers += !seen[bytes[at]];
        seen[bytes[at]] = true;
        at += parsed.length;
    }
    return sample;
}

struct sample sample_packets(const struct itm_rules *rules, const uint8_t *bytes, size_t length)
{
    enum { LONGEST_PAYLOAD = 4 };
    struct sample best = sample_from(rules, bytes, length, 0);
    for (size_t start = 1; start <= LONGEST_PAYLOAD; start++) {
        if (!best.faults.count || best.faults.first >= EVIDENCE_SURE_SIZE)
            break;
        struct sample other = sample_from(rules, bytes, length, start);
        if (other.faults.count < best.faults.count)
            best = other;
    }
    return best;
}

bool sample_is_telling(const struct sample *sample, size_t length)
{
    return length >= EVIDENCE_MAX_SIZE ||
           (sample->packets >= 4 && sample->headers * 2 <= sample->packets);
}

bool sample_is_itm(const struct sample *sample, size_t length)
{
    if (sample->faults.count * 10 >= length)
        return false;
    if (sample_is_telling(sample, length))
        return true;
    return length >= EVIDENCE_SURE_SIZE ? !sample->faults.count : sample->common_packets > 0;
}

/* ETM breaks the rules with any alignment of its frames, and must not outweigh the ITM beside it.
 */
struct faults faults_if_itm(const struct itm_rules *rules, const struct piece *payload)
{
    enum { MOST_PERCENT = 15 };
    struct faults faults = sample_packets(rules, payload->bytes, payload->length).faults;
    faults.count = MIN(faults.count, payload->length * MOST_PERCENT / 100);
    return faults;
}
