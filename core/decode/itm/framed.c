/* Keeps the first bytes of every id, until one of them shows itself to be ITM. */
#include "decode/itm/framed.h"

static struct faults judge(void *user, unsigned id, const struct piece *payload)
{
    struct framed *framed = user;
    const struct itm_rules *rules = itm_rules(framed->itm);
    if (id == framed->id)
        return sample_packets(rules, payload->bytes, payload->length).faults;
    return framed->id || framed->is_foreign[id] ? (struct faults){0}
                                                : faults_if_itm(rules, payload);
}

static struct piece backlog_of(struct framed *framed, unsigned id)
{
    return tpiu_gather(&framed->backlog, id, framed->gathered, framed->gathered_offsets);
}

static bool holds_itm(struct framed *framed, unsigned id, const struct piece *bytes)
{
    struct sample sample = sample_packets(itm_rules(framed->itm), bytes->bytes, bytes->length);
    bool is_itm = sample_is_itm(&sample, bytes->length);
    if (bytes->length >= EVIDENCE_SURE_SIZE)
        framed->is_foreign[id] = !is_itm;
    bool is_alone = bytes->length == framed->backlog.count;
    return !framed->is_foreign[id] && (is_itm || (is_alone && !sample.faults.count));
}

static void choose_id(struct framed *framed)
{
    bool is_present[TPIU_ID_COUNT] = {0};
    for (size_t i = 0; i < framed->backlog.run_count; i++)
        is_present[framed->backlog.runs[i].id] = true;
    for (unsigned id = 1; id <= TPIU_ID_LAST_SOURCE && !framed->id; id++) {
        if (!is_present[id])
            continue;
        struct piece bytes = backlog_of(framed, id);
        if (holds_itm(framed, id, &bytes)) {
            framed->id = id;
            itm_set_trace_id(framed->itm, id);
            if (deframer_size_of(framed->deframer, TPIU_ID_UNKNOWN))
                itm_gap(framed->itm);
            itm_feed(framed->itm, &bytes);
        }
    }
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
        choose_id(framed);
        backlog->count = backlog->run_count = 0;
    }
    if (!framed->id)
        keep(backlog, id, piece);
    else if (id == framed->id)
        itm_feed(framed->itm, piece);
}

static void take_slip(void *user, uint64_t offset)
{
    struct framed *framed = user;
    if (!framed->id)
        choose_id(framed);
    framed->slips++;
    itm_gap(framed->itm);
    trace_add_damage(framed->trace, TRC_FROM_ITM, offset,
                     "TPIU frames are out of step: bytes were lost or damaged");
}

bool framed_start(struct framed *framed, uint64_t offset)
{
    const struct trace_options *options = &framed->trace->options;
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
    if (!framed->id)
        choose_id(framed);
}
