/*
 * Packets with familiar headers pass through one short loop. Anything else stops it, and is looked
 * at together with the bytes that follow.
 */
#include "decode/itm/splitter.h"

#include <string.h>

enum { MOST_SKIMMED_PAYLOAD = 4 };

static void hand_over(struct splitter *splitter)
{
    if (splitter->count)
        splitter->consumer->take(splitter->consumer, splitter->packets, splitter->offsets,
                                 splitter->count);
    splitter->count = 0;
}

static void put(struct splitter *splitter, itm_packet packet, uint64_t offset)
{
    if (splitter->count == COUNT_OF(splitter->packets))
        hand_over(splitter);
    splitter->packets[splitter->count] = packet;
    splitter->offsets[splitter->count++] = offset;
}

/* Damaged text can read as a change of page, which would silence port 0 for good. */
static void put_damage(struct splitter *splitter, itm_packet mark, uint64_t offset)
{
    put(splitter, mark, offset);
    splitter->health.faults++;
    splitter->health.damaged_places++;
    experience_note_fault(&splitter->experience);
    splitter->page = 0;
}

static void end_noise(struct splitter *splitter)
{
    if (!splitter->is_in_noise)
        return;
    enum itm_mark cause = census_is_stretched(&splitter->noise) ? MARK_STRETCHED_NOISE : MARK_NOISE;
    put_damage(splitter, itm_mark_stretch(cause, splitter->noise.size), splitter->noise_offset);
    splitter->is_in_noise = false;
    splitter->noise = (struct byte_census){0};
}

static void skip_noise(struct splitter *splitter, const struct piece *piece, size_t length)
{
    if (!splitter->is_in_noise)
        splitter->noise_offset = piece_offset(piece, 0);
    splitter->is_in_noise = splitter->experience.is_wary = true;
    splitter->health.faults++;
    census_add(&splitter->noise, piece->bytes, length);
    census_add(&splitter->health.noise, piece->bytes, length);
}

static void add_zeros(struct byte_census *census, uint64_t count)
{
    census->size += count;
    census->zeros += count;
    census->stretched += count;
}

static void reject_zeros(struct splitter *splitter)
{
    add_zeros(&splitter->health.noise, splitter->zeros);
    if (splitter->is_in_noise)
        add_zeros(&splitter->noise, splitter->zeros);
    else if (splitter->zeros)
        put_damage(splitter, itm_mark_stretch(MARK_ZEROS, splitter->zeros), splitter->zeros_offset);
    splitter->zeros = 0;
}

static size_t take_zeros(struct splitter *splitter, const struct piece *piece)
{
    size_t count = 0;
    while (count < piece->length && !piece->bytes[count])
        count++;
    if (!splitter->zeros)
        splitter->zeros_offset = piece_offset(piece, 0);
    splitter->zeros += count;
    if (count == piece->length)
        return count;
    if (splitter->zeros < ITM_SYNC_ZEROS || piece->bytes[count] != ITM_SYNC_END) {
        reject_zeros(splitter);
        return count;
    }
    end_noise(splitter);
    put(splitter, itm_mark_stretch(MARK_SYNC, splitter->zeros + 1), splitter->zeros_offset);
    splitter->experience.close_faults = 0;
    splitter->zeros = splitter->page = 0;
    return count + 1;
}

/*
 * A packet that has lost bytes may reach into a sync. Returns the length that is left of it: all of
 * it if it does not, or 0 if that is not known yet.
 */
static size_t length_before_sync(const struct piece *piece, size_t length, enum patience patience)
{
    size_t start = length, end = length;
    while (!piece->bytes[start - 1])
        start--;
    if (start == length)
        return length;
    while (end < piece->length && end < length + ITM_SYNC_ZEROS && !piece->bytes[end])
        end++;
    if (end == length + ITM_SYNC_ZEROS)
        return length;
    if (end == piece->length)
        return patience == PATIENT ? 0 : length;
    return end - start >= ITM_SYNC_ZEROS && piece->bytes[end] == ITM_SYNC_END ? start : length;
}

static void accept(struct splitter *splitter, const struct itm_parsed *parsed, uint64_t offset)
{
    put(splitter, parsed->packet | (uint64_t)splitter->page << ITM_PAGE_SHIFT, offset);
    if (parsed->type == ITM_PAGE)
        splitter->page = itm_header(parsed->packet) >> 4;
    splitter->experience.packets++;
    splitter->experience.last_packet = parsed->packet;
}

static void learn(struct splitter *splitter, unsigned header)
{
    struct experience *experience = &splitter->experience;
    if (!experience->is_familiar[header])
        experience->last_novelty = experience->packets;
    experience->is_familiar[header] = true;
    experience->is_wary = false;
    if (experience->rules.of[header].type == ITM_PAGE)
        experience->has_pages = true;
    else if (experience->rules.of[header].longest <= 1 + MOST_SKIMMED_PAYLOAD)
        splitter->familiar.of[header] = experience->rules.of[header];
}

static enum itm_verdict judge(struct splitter *splitter, const struct piece *piece,
                              enum itm_type type, enum patience patience)
{
    struct experience *experience = &splitter->experience;
    bool is_familiar = experience->is_familiar[piece->bytes[0]];
    if (is_familiar && type != ITM_UNDEFINED && !follows_fault(experience) && !experience->is_wary)
        return VERDICT_PROVEN;
    enum itm_verdict verdict = judge_packet(experience, piece->bytes, piece->length, patience);
    if (verdict == VERDICT_PROVEN)
        learn(splitter, piece->bytes[0]);
    return verdict;
}

static size_t take_packet(struct splitter *splitter, const struct piece *piece,
                          enum patience patience)
{
    struct itm_parsed parsed = itm_parse(&splitter->experience.rules, piece->bytes, piece->length);
    size_t length = parsed.length ? length_before_sync(piece, parsed.length, patience) : 0;
    uint64_t offset = piece_offset(piece, 0);
    if (length < parsed.length && length)
        put_damage(splitter, itm_mark_stretch(MARK_CUT_BY_SYNC, length), offset);
    if (length < parsed.length || !length)
        return length;

    enum itm_verdict verdict = judge(splitter, piece, parsed.type, patience);
    if (verdict == VERDICT_WAIT)
        return 0;
    if (verdict == VERDICT_NOISE) {
        skip_noise(splitter, piece, 1);
        return 1;
    }
    if (parsed.type == ITM_UNDEFINED)
        put_damage(splitter, itm_mark_packet(MARK_UNDEFINED, parsed.packet), offset);
    else if (verdict == VERDICT_STRAY)
        put_damage(splitter, itm_mark_packet(MARK_STRAY, parsed.packet), offset);
    else
        accept(splitter, &parsed, offset);
    return length;
}

static size_t take_noise(struct splitter *splitter, const struct piece *piece,
                         enum patience patience)
{
    struct experience *experience = &splitter->experience;
    enum itm_verdict verdict =
        judge_end_of_noise(experience, splitter->noise.size, piece->bytes, piece->length, patience);
    if (verdict == VERDICT_WAIT)
        return 0;
    if (verdict == VERDICT_NOISE) {
        skip_noise(splitter, piece, 1);
        return 1;
    }
    end_noise(splitter);
    experience->close_faults = 1;
    learn(splitter, piece->bytes[0]);
    return take_packet(splitter, piece, FINAL);
}

/* The loop that nearly every byte goes through. It has no branch that depends on a packet's type.
 */
static size_t take_familiar_packets(struct splitter *splitter, const struct piece *piece,
                                    size_t span)
{
    const uint8_t *bytes = piece->bytes;
    uint8_t lengths[SPLITTER_BATCH];
    for (size_t i = 0; i < span; i++)
        lengths[i] = itm_measure(bytes + i, MOST_SKIMMED_PAYLOAD);

    uint64_t page = (uint64_t)splitter->page << ITM_PAGE_SHIFT, base = piece->offset;
    size_t first = splitter->count, count = first, at = 0;
    for (; at < span; at += lengths[at]) {
        itm_packet packet = itm_cut(bytes + at, lengths[at]);
        if (!itm_obeys(&splitter->familiar.of[itm_header(packet)], packet))
            break;
        splitter->packets[count] = packet | page;
        splitter->offsets[count++] = base + at;
    }
    /* The last one may reach into a sync. */
    if (count > first && !bytes[at - 1] && !bytes[at])
        at -= itm_length(splitter->packets[--count]);

    for (size_t i = first; piece->offsets && i < count; i++)
        splitter->offsets[i] = piece->offsets[splitter->offsets[i] - base];
    splitter->experience.packets += count - first;
    splitter->count = count;
    if (count > first)
        splitter->experience.last_packet = splitter->packets[count - 1];
    return at;
}

/* Measuring is wasted beyond the first packet that is not familiar, so it starts with a little. */
static void skim(struct splitter *splitter, struct piece *piece)
{
    for (size_t most = 32; piece->length > ITM_REACH; most = MIN(4 * most, SPLITTER_BATCH)) {
        size_t span = MIN(most, piece->length - ITM_REACH);
        if (span > COUNT_OF(splitter->packets) - splitter->count)
            hand_over(splitter);
        size_t taken = take_familiar_packets(splitter, piece, span);
        *piece = piece_after(piece, taken);
        if (taken < span)
            return;
    }
}

/* Returns how many bytes it has dealt with. The rest must be shown again, with more after them. */
static size_t split(struct splitter *splitter, const struct piece *whole, enum patience patience)
{
    const struct experience *experience = &splitter->experience;
    struct piece piece = *whole;
    while (piece.length) {
        if (!splitter->zeros && !follows_fault(experience) && !experience->is_wary)
            skim(splitter, &piece);
        size_t taken = 0;
        if (splitter->zeros || !piece.bytes[0]) {
            taken = take_zeros(splitter, &piece);
        } else {
            taken = splitter->is_in_noise ? take_noise(splitter, &piece, patience)
                                          : take_packet(splitter, &piece, patience);
            if (!taken)
                break;
        }
        piece = piece_after(&piece, taken);
    }
    splitter->health.packets = experience->packets;
    splitter->health.present_noise = splitter->noise;
    add_zeros(&splitter->health.present_noise, splitter->zeros);
    return whole->length - piece.length;
}

static void hold(struct splitter *splitter, const struct piece *piece, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        splitter->held_bytes[splitter->held] = piece->bytes[i];
        splitter->held_offsets[splitter->held++] = piece_offset(piece, i);
    }
}

static void split_held(struct splitter *splitter, enum patience patience)
{
    struct piece held = {splitter->held_bytes, splitter->held, splitter->held_offsets};
    size_t taken = split(splitter, &held, patience);
    splitter->held -= taken;
    memmove(splitter->held_bytes, held.bytes + taken, splitter->held);
    memmove(splitter->held_offsets, held.offsets + taken, splitter->held * sizeof *held.offsets);
}

void splitter_init(struct splitter *splitter)
{
    memset(splitter, 0, sizeof *splitter);
    itm_rules_init(&splitter->experience.rules);
}

void splitter_feed(struct splitter *splitter, const struct piece *piece)
{
    struct piece rest = *piece;
    /* Bytes are copied only until those from before are used up. */
    while (splitter->held && rest.length) {
        size_t added = MIN(rest.length, MIN(splitter->held + 8, SPLITTER_HELD - splitter->held));
        hold(splitter, &rest, added);
        split_held(splitter, PATIENT);
        if (splitter->held <= added) {
            added -= splitter->held;
            splitter->held = 0;
        }
        rest = piece_after(&rest, added);
    }
    rest = piece_after(&rest, split(splitter, &rest, PATIENT));
    hold(splitter, &rest, rest.length);
    hand_over(splitter);
}

void splitter_release(struct splitter *splitter, enum patience patience)
{
    split_held(splitter, patience);
    hand_over(splitter);
}

void splitter_break(struct splitter *splitter, bool is_end)
{
    split_held(splitter, FINAL);
    reject_zeros(splitter);
    end_noise(splitter);
    if (splitter->held && is_end)
        put_damage(splitter, itm_mark_stretch(MARK_CUT_BY_END, splitter->held),
                   splitter->held_offsets[0]);
    splitter->held = splitter->page = 0;
    experience_note_fault(&splitter->experience);
    hand_over(splitter);
}
