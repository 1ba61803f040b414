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
    CREDIT_TO_END_LONG_NOISE = 120,
    DEBT_OF_NOISE = 24,
    DEBT_OF_SHORT_NOISE = 16, /* when there is no more to see */

    SHORT_NOISE_SIZE = 64,
    LONG_NOISE_SIZE = 4096,
    STRAY_REACH = 3,      /* packets from a fault */
    SETTLED_PACKETS = 64, /* with no new header, after which a new one is a surprise */
};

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

void census_add(struct census *census, const uint8_t *bytes, size_t length)
{
    census->size += length;
    for (size_t i = 0; i < length; i++) {
        census->zeros += bytes[i] == 0;
        census->ones += bytes[i] == UINT8_MAX;
        census->stretched += is_stretched(bytes[i]);
        census->printable += is_printable(bytes[i]);
    }
}

bool census_is_stretched(const struct census *census)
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

enum step { STEP_PACKET, STEP_FAULT, STEP_SYNC, STEP_LIMIT, STEP_NEEDS_MORE };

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

static enum step count_fault(struct walk *walk, size_t length, int debt)
{
    walk->at += length;
    walk->faults++;
    walk->credit = MIN(walk->credit, 0) - debt;
    return STEP_FAULT;
}

static enum step count_packet(struct walk *walk, size_t length)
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

static enum step walk_on(struct walk *walk)
{
    const uint8_t *bytes = walk->bytes + walk->at;
    size_t left = walk->length - walk->at, zeros = count_zeros(bytes, left);
    enum step end = walk->length == EVIDENCE_MAX_SIZE ? STEP_LIMIT : STEP_NEEDS_MORE;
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
    struct census census = {0};
    census_add(&census, walk->bytes, walk->at);
    if (walk->experience->is_wary)
        return walk->faults || walk->lively_packets * 4 < walk->packets;
    return walk->faults && (walk->credit <= -DEBT_OF_SHORT_NOISE || census_is_stretched(&census));
}

/* For a first packet that is beside a fault. A short input gives no ground to call it unusual. */
static enum verdict judge_neighbour(const struct walk *walk, enum patience patience)
{
    const struct experience *experience = walk->experience;
    if (walk->first_recurs || is_expected(experience, walk->bytes[0]))
        return VERDICT_TOLERATED;
    if (experience->is_under_way)
        return experience->quiet_packets >= SETTLED_PACKETS ? VERDICT_STRAY : VERDICT_TOLERATED;
    if (walk->length >= EVIDENCE_SURE_SIZE)
        return VERDICT_STRAY;
    return patience == PATIENT ? VERDICT_WAIT : VERDICT_TOLERATED;
}

/*
 * A write of "H" that loses its header reads as a change to page 4, with no fault to undo it. So a
 * stream that has long done without a page must soon change again, or send something new.
 */
static enum verdict judge_first_page(struct walk walk, enum patience patience)
{
    const struct experience *experience = walk.experience;
    enum step step = walk_on(&walk);
    while (step == STEP_PACKET) {
        size_t start = walk.at;
        step = walk_on(&walk);
        bool is_new = step == STEP_PACKET && !experience->is_familiar[walk.bytes[start]];
        if (is_new || step == STEP_SYNC || step == STEP_FAULT)
            return VERDICT_PROVEN;
    }
    if (step == STEP_NEEDS_MORE && patience == PATIENT)
        return VERDICT_WAIT;
    return step == STEP_LIMIT || is_printable(walk.bytes[0]) ? VERDICT_STRAY : VERDICT_PROVEN;
}

enum verdict judge_packet(const struct experience *experience, const uint8_t *bytes, size_t length,
                          enum patience patience)
{
    struct walk walk = walk_over(experience, bytes, length);
    if (experience->rules.of[bytes[0]].type == ITM_PAGE && !experience->is_familiar[bytes[0]] &&
        experience->quiet_packets >= SETTLED_PACKETS) {
        enum verdict verdict = judge_first_page(walk, patience);
        if (verdict != VERDICT_PROVEN)
            return verdict;
    }
    int proof = experience->is_wary ? CREDIT_TO_END_NOISE : CREDIT_TO_PROVE;
    bool is_beside_fault = experience->follows_fault;
    enum step step;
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

enum verdict judge_end_of_noise(const struct experience *experience, uint64_t noise_size,
                                const uint8_t *bytes, size_t length, enum patience patience)
{
    struct walk walk = walk_over(experience, bytes, length);
    bool is_long = noise_size >= LONG_NOISE_SIZE && !experience->is_under_way;
    enum step step = walk_on(&walk);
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

bool sample_is_itm(const struct sample *sample, size_t length)
{
    bool repeats_itself = sample->packets >= 4 && sample->headers * 2 <= sample->packets;
    return sample->faults.count * 10 < length &&
           (length >= EVIDENCE_SURE_SIZE || sample->common_packets || repeats_itself);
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
