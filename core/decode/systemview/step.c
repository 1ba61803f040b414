/*
 * Almost any bytes can be read as packets, and a wrong reading soon falls into step with the right
 * one. So step is found where all the readings that make sense have met.
 */
#include "decode/systemview/step.h"

#include <string.h>

#include "base/scan.h"

enum {
    RUN_PACKETS = 12,
    LEAST_RUN_AT_END = 3,
    DOUBTFUL_PACKETS = 2,
    RIVAL_SPAN = 16, /* a reading that starts within this many bytes of another is its rival */
    LONGEST_USUAL_PACKET = 300,
    LONGEST_DEFAULT_PACKET = 160, /* texts have at most 128 bytes, unless that is raised */
    MOST_CALL_NUMBERS = 10,
    MOST_INTERRUPTS = 1024,
    MOST_USUAL_ID = 1023,
    LEAST_ANSWERS = 8,
    PACKETS_FOR_AN_ANSWER = 8
};

static const uint8_t start[SYSTEMVIEW_SYNC_SIZE + 1] = {[SYSTEMVIEW_SYNC_SIZE] =
                                                            SYSTEMVIEW_TRACE_START};

enum systemview_reading systemview_start_at(const uint8_t *bytes, size_t length)
{
    if (memcmp(bytes, start, MIN(length, sizeof start)) != 0)
        return SYSTEMVIEW_INVALID;
    if (length < sizeof start)
        return SYSTEMVIEW_CUT;
    /* An interrupt may come between the two. */
    struct systemview_packet packet;
    size_t at = SYSTEMVIEW_SYNC_SIZE;
    for (unsigned i = 0; i < RUN_PACKETS; i++, at += packet.size) {
        enum systemview_reading reading = systemview_packet_read(bytes + at, length - at, &packet);
        if (reading != SYSTEMVIEW_WHOLE)
            return reading;
        if (packet.id == SYSTEMVIEW_NOP)
            break;
        if (packet.id == SYSTEMVIEW_INIT)
            return packet.count == 4 && packet.numbers[3] < 32 ? reading : SYSTEMVIEW_INVALID;
    }
    return SYSTEMVIEW_INVALID;
}

size_t systemview_find_start(const uint8_t *bytes, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        at += scan_for(bytes + at, length - at, start, sizeof start);
        if (at < length && systemview_start_at(bytes + at, length - at) == SYSTEMVIEW_WHOLE)
            return at;
    }
    return length;
}

static bool is_text(const uint8_t *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] < ' ' && !(text[i] >= '\t' && text[i] <= '\r') && text[i] != '\033')
            return false;
    }
    return true;
}

/* Narrower than what the format allows. */
static bool is_usual(const struct systemview_packet *packet)
{
    if (packet->size > LONGEST_USUAL_PACKET || packet->id > MOST_USUAL_ID ||
        !is_text(packet->text, packet->text_length))
        return false;
    switch (packet->id) {
    case SYSTEMVIEW_ISR_ENTER:
        return packet->numbers[0] < MOST_INTERRUPTS;
    case SYSTEMVIEW_PRINT:
        return packet->count == 2 + (uint64_t)packet->numbers[1];
    case SYSTEMVIEW_END_CALL:
        return packet->count <= 2 && packet->numbers[0] >= SYSTEMVIEW_FIRST_CALL &&
               !packet->has_other_bytes;
    case SYSTEMVIEW_EXTENDED:
        return packet->numbers[0] < SYSTEMVIEW_EXTENSION_COUNT;
    default:
        return !packet->has_other_bytes &&
               (packet->id >= SYSTEMVIEW_FIRST_MODULE || packet->count <= MOST_CALL_NUMBERS);
    }
}

/* Reads a usual packet. A sync counts as one, and zeros are usual nowhere else. */
static enum systemview_reading read_usual(const uint8_t *bytes, size_t length,
                                          struct systemview_packet *packet)
{
    size_t seen = MIN(length, LONGEST_USUAL_PACKET);
    enum systemview_reading reading = systemview_packet_read(bytes, seen, packet);
    if (reading != SYSTEMVIEW_WHOLE)
        return seen == LONGEST_USUAL_PACKET ? SYSTEMVIEW_INVALID : reading;
    if (packet->id != SYSTEMVIEW_NOP)
        return is_usual(packet) ? reading : SYSTEMVIEW_INVALID;
    packet->size = SYSTEMVIEW_SYNC_SIZE;
    return systemview_start_at(bytes, seen);
}

struct opener {
    uint32_t id, number;
};

/* Whether the packet is one that the `opener` before it promised, or else a log. */
static bool is_answer(const struct systemview_packet *packet, struct opener *opener)
{
    struct opener was = *opener;
    *opener = (struct opener){0};
    switch (packet->id) {
    case SYSTEMVIEW_ISR_EXIT:
    case SYSTEMVIEW_ISR_TO_SCHEDULER:
        return was.id == SYSTEMVIEW_ISR_ENTER;
    case SYSTEMVIEW_TASK_START_EXEC:
        return was.id == SYSTEMVIEW_TASK_START_READY && was.number == packet->numbers[0];
    case SYSTEMVIEW_MARK_STOP:
        return was.id == SYSTEMVIEW_MARK_START && was.number == packet->numbers[0];
    case SYSTEMVIEW_END_CALL:
        return was.id == packet->numbers[0];
    case SYSTEMVIEW_PRINT:
        return packet->text_length > 1;
    case SYSTEMVIEW_TASK_STOP_EXEC:
        *opener = was;
        return false;
    default:
        *opener = (struct opener){packet->id, packet->count ? packet->numbers[0] : 0};
        return false;
    }
}

struct packet_run {
    size_t starts[RUN_PACKETS + 1];
    unsigned count, answers;
};

static enum systemview_reading read_run(const uint8_t *bytes, size_t length, bool at_end, size_t at,
                                        struct packet_run *run)
{
    struct systemview_packet packet;
    struct opener opener = {0};
    run->answers = 0;
    for (run->count = 0; run->starts[run->count] = at, run->count < RUN_PACKETS; run->count++) {
        enum systemview_reading reading = read_usual(bytes + at, length - at, &packet);
        if (reading == SYSTEMVIEW_CUT && at_end)
            return run->count >= LEAST_RUN_AT_END ? SYSTEMVIEW_WHOLE : SYSTEMVIEW_INVALID;
        if (reading != SYSTEMVIEW_WHOLE)
            return reading;
        run->answers += is_answer(&packet, &opener);
        at += packet.size;
    }
    return SYSTEMVIEW_WHOLE;
}

/* The first start of `run` that `rival` shares, or 0 if there is none. */
static size_t meeting_place(const struct packet_run *run, const struct packet_run *rival)
{
    for (unsigned i = 0, j = 0; i <= run->count && j <= rival->count;) {
        if (run->starts[i] == rival->starts[j])
            return run->starts[i];
        if (run->starts[i] < rival->starts[j])
            i++;
        else
            j++;
    }
    return 0;
}

/* Where the run at `at` has met all of its rivals. */
static enum systemview_reading find_meeting(const uint8_t *bytes, size_t length, bool at_end,
                                            size_t at, size_t *meeting)
{
    struct packet_run run, rival;
    enum systemview_reading reading = read_run(bytes, length, at_end, at, &run);
    *meeting = at;
    for (size_t other = at + 1; reading == SYSTEMVIEW_WHOLE && other < at + RIVAL_SPAN; other++) {
        if (other >= length)
            return at_end ? reading : SYSTEMVIEW_CUT;
        enum systemview_reading rival_reading = read_run(bytes, length, at_end, other, &rival);
        if (rival_reading == SYSTEMVIEW_CUT)
            return SYSTEMVIEW_CUT;
        if (rival_reading != SYSTEMVIEW_WHOLE)
            continue;
        if (systemview_start_at(bytes + other, length - other) == SYSTEMVIEW_WHOLE) {
            *meeting = other;
            return reading;
        }
        /* Very regular packets can be misread in the same way for ever. */
        size_t place = meeting_place(&run, &rival);
        if (!place && rival.answers >= run.answers)
            return SYSTEMVIEW_INVALID;
        *meeting = MAX(*meeting, place);
    }
    /* Inside a long packet no rival is right, so a few more are passed over. A sync never is. */
    for (unsigned i = 0, passed = 0; reading == SYSTEMVIEW_WHOLE && i < run.count; i++) {
        if (bytes[run.starts[i]] == SYSTEMVIEW_NOP ||
            (run.starts[i] >= *meeting && passed++ == DOUBTFUL_PACKETS)) {
            *meeting = run.starts[i];
            break;
        }
    }
    return reading;
}

static bool find_step_within(const uint8_t *bytes, size_t length, bool at_end, size_t reach,
                             size_t *at)
{
    for (*at = 0; *at < MIN(length, reach); ++*at) {
        size_t meeting = *at;
        enum systemview_reading reading = systemview_start_at(bytes + *at, length - *at);
        if (reading == SYSTEMVIEW_INVALID)
            reading = find_meeting(bytes, length, at_end, *at, &meeting);
        if (reading == SYSTEMVIEW_WHOLE) {
            *at = meeting;
            return true;
        }
        if (reading == SYSTEMVIEW_CUT && !at_end)
            return false;
    }
    return false;
}

bool systemview_find_step(const uint8_t *bytes, size_t length, bool at_end, size_t *at)
{
    return find_step_within(bytes, length, at_end, length, at);
}

/* Whether packets lead from one offset exactly to the other. */
static bool leads_to(const uint8_t *bytes, size_t from, size_t to)
{
    struct systemview_packet packet;
    while (from < to &&
           systemview_packet_read(bytes + from, to - from, &packet) == SYSTEMVIEW_WHOLE)
        from += packet.size;
    return from == to;
}

bool systemview_find_first_packet(const uint8_t *bytes, size_t length, bool at_end, size_t *at)
{
    size_t first_start = systemview_find_start(bytes, length);
    bool is_found = systemview_find_step(bytes, length, at_end, at);
    if (first_start == length || (is_found && leads_to(bytes, *at, first_start)))
        return is_found;
    *at = first_start;
    return true;
}

struct packet_tally {
    size_t packets, answers;
    bool ends_whole;
};

/* Zeroed if they are not all usual packets. */
static struct packet_tally tally_packets(const uint8_t *bytes, size_t length)
{
    struct packet_tally tally = {0};
    size_t at = 0;
    if (!find_step_within(bytes, length, true, LONGEST_DEFAULT_PACKET, &at))
        return tally;
    struct systemview_packet packet;
    struct opener opener = {0};
    for (; at < length; at += packet.size, tally.packets++) {
        enum systemview_reading reading = read_usual(bytes + at, length - at, &packet);
        if (reading == SYSTEMVIEW_CUT)
            break;
        if (reading == SYSTEMVIEW_INVALID)
            return (struct packet_tally){0};
        tally.answers += is_answer(&packet, &opener);
    }
    tally.ends_whole = at == length;
    return tally;
}

bool systemview_are_packets(const uint8_t *bytes, size_t length, bool must_end_whole)
{
    /* This rules out most of RAM quickly. */
    static const uint8_t zeros[SYSTEMVIEW_SYNC_SIZE + 6];
    if (scan_for(bytes, length, zeros, sizeof zeros) < length)
        return false;
    struct packet_tally tally = tally_packets(bytes, length);
    return tally.packets && (tally.ends_whole || !must_end_whole);
}

bool systemview_is_run_of_packets(const uint8_t *bytes, size_t length)
{
    struct packet_tally tally = tally_packets(bytes, length);
    return tally.answers >= MAX(LEAST_ANSWERS, tally.packets / PACKETS_FOR_AN_ANSWER);
}
