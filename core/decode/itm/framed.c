/* Keeps the first bytes of every id, until one of them shows itself to be ITM. */
#include "decode/itm/framed.h"

#include <string.h>

enum { BYTES_BETWEEN_SURVEYS = 256 };

static struct faults judge(void *user, unsigned id, const struct piece *payload)
{
    struct framed *framed = user;
    const struct itm_rules *rules = itm_rules(framed->itm);
    if (framed->id ? id == framed->id : framed->contents[id] == CONTENT_ITM)
        return sample_packets(rules, payload->bytes, payload->length).faults;
    if (!framed->id && framed->contents[id] == CONTENT_UNKNOWN)
        return faults_if_itm(rules, payload);
    return (struct faults){0};
}

static struct piece backlog_of(struct framed *framed, unsigned id)
{
    return tpiu_gather(&framed->backlog, id, framed->gathered, framed->gathered_offsets);
}

static bool holds_itm(struct framed *framed, unsigned id)
{
    if (framed->contents[id] == CONTENT_ITM)
        return true;
    struct piece bytes = backlog_of(framed, id);
    struct sample sample = sample_packets(itm_rules(framed->itm), bytes.bytes, bytes.length);
    bool is_itm = sample_is_itm(&sample, bytes.length);
    if (bytes.length >= EVIDENCE_SURE_SIZE && (!is_itm || sample_is_telling(&sample, bytes.length)))
        framed->contents[id] = is_itm ? CONTENT_ITM : CONTENT_OTHER;
    bool is_alone = bytes.length == framed->backlog.count;
    return framed->contents[id] != CONTENT_OTHER && (is_itm || (is_alone && !sample.faults.count));
}

/* Learns what each id in the backlog holds. Returns the lowest with ITM, or 0. */
static unsigned survey(struct framed *framed)
{
    bool is_present[TPIU_ID_COUNT] = {0};
    for (size_t i = 0; i < framed->backlog.run_count; i++)
        is_present[framed->backlog.runs[i].id] = true;
    unsigned lowest = 0;
    for (unsigned id = TPIU_ID_LAST_SOURCE; id; id--)
        lowest = is_present[id] && holds_itm(framed, id) ? id : lowest;
    return lowest;
}

void framed_choose_id(struct framed *framed)
{
    if (framed->id)
        return;
    framed->id = survey(framed);
    if (!framed->id)
        return;
    itm_set_trace_id(framed->itm, framed->id);
    /* Frames that were joined on their way may start inside a packet. */
    if (deframer_size_of(framed->deframer, TPIU_ID_UNKNOWN))
        itm_gap(framed->itm);
    struct piece bytes = backlog_of(framed, framed->id);
    itm_feed(framed->itm, &bytes);
}

static void keep(struct tpiu_unpacked *backlog, unsigned id, const struct piece *piece)
{
    backlog->runs[backlog->run_count++] =
        (struct tpiu_run){.start = (uint16_t)backlog->count, .id = (uint8_t)id};
    memcpy(backlog->bytes + backlog->count, piece->bytes, piece->length);
    memcpy(backlog->offsets + backlog->count, piece->offsets, piece->length * sizeof(uint64_t));
    backlog->count += piece->length;
}

static void take_payload(void *user, unsigned id, const struct piece *piece)
{
    struct framed *framed = user;
    struct tpiu_unpacked *backlog = &framed->backlog;
    if (!framed->id && (piece->length > COUNT_OF(backlog->bytes) - backlog->count ||
                        backlog->run_count == COUNT_OF(backlog->runs))) {
        framed_choose_id(framed);
        backlog->count = backlog->run_count = 0;
    }
    if (id == framed->id)
        itm_feed(framed->itm, piece);
    if (framed->id)
        return;
    keep(backlog, id, piece);
    /* The deframer needs to know the ITM soon, to notice when it loses step. */
    if (backlog->count % BYTES_BETWEEN_SURVEYS < piece->length &&
        backlog->count < TPIU_UNPACK_SIZE / 4)
        survey(framed);
}

static void take_slip(void *user, uint64_t offset)
{
    struct framed *framed = user;
    framed_choose_id(framed);
    framed->slips++;
    itm_gap(framed->itm);
    trace_add_damage(framed->trace, TRC_FROM_ITM, offset,
                     "TPIU frames are out of step: bytes were lost or damaged");
}

void framed_init(struct framed *framed, struct trace *trace, struct itm *itm)
{
    memset(framed, 0, sizeof *framed);
    framed->trace = trace;
    framed->itm = itm;
}

bool framed_start(struct framed *framed, uint64_t offset)
{
    const struct trace_options *options = &framed->trace->options;
    trace_use_options(framed->trace, "tpiu,trace-id");
    if (options->has_trace_id)
        framed->id = options->trace_id;
    itm_set_trace_id(framed->itm, framed->id);
    deframer_free(framed->deframer);
    struct deframer_client client = {framed, take_payload, take_slip, judge};
    framed->deframer = deframer_new(framed->trace->job, &client, offset);
    return framed->deframer != NULL;
}

void framed_release(struct framed *framed)
{
    deframer_flush(framed->deframer);
    framed_choose_id(framed);
}
