/*
 * An SWO stream, which is also what any bytes that no other format claims are taken for.
 *
 * The first block is held back to see what carries it, and so is each block that follows one with
 * damage in it: a target may start with noise, or switch its formatter on when it is reset.
 */
#include <stdlib.h>

#include "decode/format.h"
#include "decode/itm/carrier.h"
#include "decode/itm/diagnosis.h"

enum {
    BLOCK_SIZE = TPIU_UNPACK_SIZE,
    LEAST_TEXT = 4,
    NOISE_TO_WARN_OF = 32,
    DAMAGE_TO_WARN_OF = 8,
    PACKETS_FOR_A_DAMAGE = 50
};

struct swo {
    struct decoder decoder;
    struct trace *trace;
    struct itm *itm;
    enum carrier carrier;
    uint64_t offset; /* of the first byte that has not been passed on */
    uint64_t received_at_hurry;
    uint64_t text_size;
    uint8_t last_character;
    uint64_t faults; /* as of the last whole block */
    bool is_in_doubt, has_warned, has_instruction_sync;
    size_t held;
    uint8_t block[BLOCK_SIZE];
    struct framed framed;
    struct tpiu_examiner examiner;
};

static struct swo *swo_of(struct decoder *decoder)
{
    return CONTAINER_OF(decoder, struct swo, decoder);
}

static void add_character(struct trace *trace, uint8_t character)
{
    struct trc_event *event = trace_add_event(trace, TRC_FROM_INPUT, TRC_ITM_WRITE);
    event_add(trace, event, TRC_KEY_PORT, TRC_ARG_UNSIGNED, 0);
    event_add(trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, 1);
    event_add(trace, event, TRC_KEY_VALUE, TRC_ARG_ADDRESS, character);
}

/* Text that is not wrapped in packets, as on an RTT channel, is shown as port 0. */
static void add_text(struct swo *swo, const uint8_t *bytes, size_t length)
{
    struct trace *trace = swo->trace;
    if (!trace_needs(trace, NEED_ALL_PORTS) && trace->options.port)
        return;
    for (size_t i = 0; i < length; i++) {
        bool is_switch = is_terminal_switch(swo->last_character, bytes[i]);
        if (swo->last_character == TERMINAL_ESCAPE && !is_switch)
            add_character(trace, TERMINAL_ESCAPE);
        if (bytes[i] != TERMINAL_ESCAPE && !is_switch)
            add_character(trace, bytes[i]);
        swo->last_character = bytes[i];
    }
}

static void pass_on(struct swo *swo, const uint8_t *bytes, size_t length)
{
    if (swo->carrier == CARRIER_FRAMES) {
        deframer_feed(swo->framed.deframer, bytes, length);
    } else if (swo->carrier == CARRIER_TEXT) {
        swo->text_size += length;
        if (trace_needs(swo->trace, NEED_TEXT))
            add_text(swo, bytes, length);
    } else {
        itm_feed(swo->itm, &(struct piece){bytes, length, NULL, swo->offset});
    }
    swo->offset += length;
    if (swo->offset % BLOCK_SIZE)
        return;
    uint64_t faults = itm_health(swo->itm)->faults + swo->framed.slips;
    swo->is_in_doubt =
        !swo->trace->options.tpiu &&
        (faults != swo->faults || swo->carrier == CARRIER_TEXT || swo->carrier == CARRIER_UNKNOWN);
    swo->faults = faults;
}

static void set_carrier(struct swo *swo, enum carrier carrier)
{
    static const char *const titles[] = {
        [CARRIER_UNKNOWN] = "Arm ITM",
        [CARRIER_BARE] = "Arm ITM",
        [CARRIER_FRAMES] = "Arm ITM in TPIU frames",
        [CARRIER_TEXT] = "plain text",
    };
    struct trace_info *info = &swo->trace->info;
    if (swo->carrier == CARRIER_FRAMES)
        framed_release(&swo->framed);
    if (swo->offset && (swo->carrier != CARRIER_UNKNOWN || carrier != CARRIER_BARE))
        itm_gap(swo->itm);
    itm_set_trace_id(swo->itm, 0);
    if (carrier == CARRIER_FRAMES && !framed_start(&swo->framed, swo->offset))
        carrier = CARRIER_UNKNOWN;
    swo->carrier = carrier;
    if (strcmp(info->format, "itm") == 0)
        info->title = titles[carrier];
}

/* A few bytes between two silences fit more than one carrier, so they overturn none. */
static bool may_change_to(const struct swo *swo, enum carrier carrier)
{
    if (carrier == CARRIER_UNKNOWN || carrier == swo->carrier)
        return false;
    if (carrier == CARRIER_TEXT)
        return !swo->trace->options.format && !itm_health(swo->itm)->packets &&
               (trace_needs(swo->trace, NEED_TEXT) || swo->held >= LEAST_TEXT);
    if (swo->carrier == CARRIER_TEXT)
        return swo->held >= EVIDENCE_SURE_SIZE || swo->text_size < EVIDENCE_SURE_SIZE;
    return swo->carrier != CARRIER_FRAMES || swo->held >= EVIDENCE_SURE_SIZE;
}

static void pass_on_held(struct swo *swo, bool is_hurried)
{
    if (!swo->held)
        return;
    enum carrier carrier = carrier_of(itm_rules(swo->itm), &swo->examiner, swo->block, swo->held);
    if (is_hurried && swo->carrier == CARRIER_UNKNOWN && carrier == CARRIER_UNKNOWN &&
        swo->held < EVIDENCE_SURE_SIZE)
        return;
    if (carrier == CARRIER_UNKNOWN)
        swo->has_instruction_sync |= has_instruction_sync(swo->block, swo->held);
    if (may_change_to(swo, carrier))
        set_carrier(swo, carrier);
    pass_on(swo, swo->block, swo->held);
    swo->held = 0;
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    struct swo *swo = swo_of(decoder);
    while (length && job_ok(swo->trace->job)) {
        size_t room = BLOCK_SIZE - (size_t)((swo->offset + swo->held) % BLOCK_SIZE);
        size_t part = MIN(length, room);
        if (swo->is_in_doubt) {
            memcpy(swo->block + swo->held, bytes, part);
            swo->held += part;
            if (part == room)
                pass_on_held(swo, false);
        } else {
            pass_on(swo, bytes, part);
        }
        bytes += part;
        length -= part;
    }
}

static bool has_only_foreign_frames(const struct swo *swo)
{
    const struct framed *framed = &swo->framed;
    if (swo->carrier != CARRIER_FRAMES || itm_health(swo->itm)->packets)
        return false;
    for (unsigned id = 1; id <= TPIU_ID_LAST_SOURCE; id++) {
        if (deframer_size_of(framed->deframer, id) >= EVIDENCE_MAX_SIZE)
            return true;
    }
    return false;
}

/* A live stream may never end, so it is told at once, and again if it recovers and then fails. */
static void warn_while_live(struct swo *swo)
{
    const struct itm_health *health = itm_health(swo->itm);
    bool is_foreign = has_only_foreign_frames(swo);
    bool is_text = swo->text_size >= NOISE_TO_WARN_OF && !trace_needs(swo->trace, NEED_TEXT);
    bool is_wrong = is_foreign || is_text || health->present_noise.size >= NOISE_TO_WARN_OF;
    if (is_wrong && !swo->has_warned) {
        struct swo_diagnosis diagnosis =
            is_foreign ? diagnose_frames(&swo->framed)
            : is_text  ? diagnose_text()
                       : diagnose_noise(&health->present_noise, "what arrives");
        job_warn(swo->trace->job, "%s", diagnosis.text);
    }
    swo->has_warned = is_wrong;
}

static void release(struct swo *swo, bool is_hurried)
{
    pass_on_held(swo, is_hurried);
    if (swo->carrier == CARRIER_FRAMES)
        framed_release(&swo->framed);
}

/* A fast source fills its blocks soon enough, and then gives just what a file would. */
static void hurry(struct decoder *decoder)
{
    struct swo *swo = swo_of(decoder);
    uint64_t received = swo->offset + swo->held;
    if (received - swo->received_at_hurry < BLOCK_SIZE)
        release(swo, true);
    else if (swo->carrier == CARRIER_FRAMES)
        framed_choose_id(&swo->framed);
    swo->received_at_hurry = received;
    itm_hurry(swo->itm);
    warn_while_live(swo);
}

static void flush(struct decoder *decoder)
{
    struct swo *swo = swo_of(decoder);
    release(swo, false);
    itm_flush(swo->itm);
    warn_while_live(swo);
}

static void gap(struct decoder *decoder)
{
    struct swo *swo = swo_of(decoder);
    release(swo, false);
    if (swo->carrier == CARRIER_FRAMES)
        deframer_gap(swo->framed.deframer);
    itm_gap(swo->itm);
    swo->is_in_doubt = !swo->trace->options.tpiu;
}

static void set_facts(struct swo *swo)
{
    struct trace *trace = swo->trace;
    const struct itm_health *health = itm_health(swo->itm);
    trace_set_fact(trace, "tpiu", TRC_ARG_BOOL, swo->framed.deframer != NULL);
    if (swo->framed.id)
        trace_set_fact(trace, "trace_id", TRC_ARG_UNSIGNED, swo->framed.id);
    if (swo->framed.deframer) {
        struct swo_diagnosis others = list_trace_ids(swo->framed.deframer, swo->framed.id);
        if (others.text[0])
            trace_set_fact(trace, "other_trace_ids", TRC_ARG_NAME,
                           names_add_string(&trace->names, others.text));
    }
    trace_set_fact(trace, "itm_packets", TRC_ARG_UNSIGNED, health->packets);
    if (health->noise.size)
        trace_set_fact(trace, "noise_bytes", TRC_ARG_UNSIGNED, health->noise.size);
}

static bool is_mostly_noise(const struct swo *swo)
{
    const struct itm_health *health = itm_health(swo->itm);
    if (!health->packets)
        return health->noise.size || !swo->offset;
    return health->noise.size > swo->offset / 2 && health->noise.size >= NOISE_TO_WARN_OF;
}

/* The text is empty when nothing is wrong. */
static struct swo_diagnosis diagnose(const struct swo *swo)
{
    const struct itm_health *health = itm_health(swo->itm);
    if (!health->packets && swo->carrier == CARRIER_FRAMES)
        return diagnose_frames(&swo->framed);
    if (!health->packets && swo->text_size > health->noise.size)
        return trace_needs(swo->trace, NEED_TEXT) ? (struct swo_diagnosis){""} : diagnose_text();
    if (is_mostly_noise(swo) && swo->has_instruction_sync)
        return diagnose_instructions();
    if (is_mostly_noise(swo))
        return diagnose_noise(&health->noise, health->packets ? "most of the input" : "the input");
    if (health->damaged_places >= MAX(DAMAGE_TO_WARN_OF, health->packets / PACKETS_FOR_A_DAMAGE))
        return diagnose_damage();
    return (struct swo_diagnosis){""};
}

static void finish(struct decoder *decoder)
{
    struct swo *swo = swo_of(decoder);
    struct trace *trace = swo->trace;
    release(swo, false);
    itm_end_input(swo->itm);
    struct swo_diagnosis diagnosis = diagnose(swo);
    bool has_packets = itm_health(swo->itm)->packets > 0;
    /* Nothing says that these bytes were meant to be SWO at all. */
    if (diagnosis.text[0] && swo->offset && !has_packets && swo->carrier != CARRIER_FRAMES &&
        !trace->options.format) {
        job_fail(trace->job, TRC_BAD_INPUT,
                 "unknown format, with no recorder and no trace in it: %s", diagnosis.text);
        return;
    }
    itm_finish(swo->itm);
    size_t leftover = swo->carrier == CARRIER_FRAMES ? deframer_leftover(swo->framed.deframer) : 0;
    if (leftover && has_packets)
        trace_add_damage(trace, TRC_FROM_ITM, swo->offset - leftover,
                         "the input ends inside a TPIU frame");
    set_facts(swo);
    if (diagnosis.text[0])
        trace_diagnose(trace, "%s", diagnosis.text);
}

static void destroy(struct decoder *decoder)
{
    struct swo *swo = swo_of(decoder);
    deframer_free(swo->framed.deframer);
    itm_free(swo->itm);
    free(swo);
}

static struct decoder *open_swo(struct trace *trace)
{
    struct swo *swo = job_alloc(trace->job, 1, sizeof *swo);
    if (!swo)
        return NULL;
    swo->decoder = (struct decoder){.feed = feed,
                                    .hurry = hurry,
                                    .flush = flush,
                                    .gap = gap,
                                    .finish = finish,
                                    .destroy = destroy};
    swo->trace = trace;
    swo->itm = itm_new(trace, 0);
    framed_init(&swo->framed, trace, swo->itm);
    swo->is_in_doubt = !trace->options.tpiu;
    trace->info.format = "itm";
    if (swo->itm)
        set_carrier(swo, trace->options.tpiu ? CARRIER_FRAMES : CARRIER_UNKNOWN);
    if (job_ok(trace->job))
        return &swo->decoder;
    destroy(&swo->decoder);
    return NULL;
}

static enum match recognise(const uint8_t *head, size_t length)
{
    struct itm_rules rules;
    itm_rules_init(&rules);
    struct tpiu_examiner examiner = {0};
    bool is_known = length && carrier_of(&rules, &examiner, head, length) != CARRIER_UNKNOWN;
    return is_known ? MATCH_PLAUSIBLE : MATCH_LAST_RESORT;
}

const struct format itm_format = {
    .name = "itm", .recognise = recognise, .open = open_swo, .has_packets = true};
