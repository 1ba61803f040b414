/* Scores each alignment by what a formatter would not have sent. */
#include "decode/tpiu/alignment.h"

#include <string.h>

#include "base/scan.h"

enum {
    COST_OF_BROKEN_FRAME = 16,
    COST_OF_RESERVED_ID = 6,
    COST_OF_NEW_ID = 4,
    COST_OF_NEEDLESS_ID = 1,
    BYTES_OUTSIDE_FRAMES_FOR_A_COST = 3,
    BYTES_OF_NO_ID_FOR_A_COST = 6,

    /* Frames are plausible if their ids cost no more than this, and a little for each frame. */
    COST_ALLOWED = 4 * COST_OF_NEW_ID,
    BYTES_FOR_A_COST_ALLOWED = 16,
};

static void charge(struct tpiu_fit *fit, size_t cost, uint64_t offset)
{
    fit->cost += cost;
    if (cost)
        fit->first_fault = MIN(fit->first_fault, offset);
}

static size_t cost_of_id(const struct tpiu_run *run, const struct tpiu_run *before, bool is_known)
{
    if (run->id == TPIU_ID_BROKEN)
        return COST_OF_BROKEN_FRAME;
    if (run->id == TPIU_ID_PADDING || run->id == TPIU_ID_UNKNOWN || run->id == TPIU_ID_TRIGGER ||
        run->id == TPIU_ID_FLUSH)
        return 0;
    if (!tpiu_is_source(run->id))
        return COST_OF_RESERVED_ID;
    if (!is_known)
        return COST_OF_NEW_ID;
    /* A formatter repeats the id now and then, but not within a few bytes. */
    bool is_needless = before && run->id == before->id && run->offset - before->offset < 8;
    return is_needless ? COST_OF_NEEDLESS_ID : 0;
}

static void examine_ids(struct tpiu_examiner *examiner, struct tpiu_fit *fit)
{
    const struct tpiu_unpacked *unpacked = &examiner->unpacked;
    bool is_known[TPIU_ID_COUNT];
    memcpy(is_known, examiner->is_known, sizeof is_known);
    for (size_t i = 1; i < unpacked->run_count; i++) {
        const struct tpiu_run *run = &unpacked->runs[i];
        charge(fit, cost_of_id(run, i > 1 ? run - 1 : NULL, is_known[run->id]), run->offset);
        is_known[run->id] = true;
    }
}

/* Padding is zeros. With the wrong alignment, the byte of flags shows up in it. */
static void examine_padding(const struct piece *padding, struct tpiu_fit *fit)
{
    for (size_t i = 0; i < padding->length; i++) {
        if (padding->bytes[i])
            charge(fit, 1, padding->offsets[i]);
    }
}

static void examine_payloads(struct tpiu_examiner *examiner, struct tpiu_fit *fit)
{
    for (unsigned id = 1; id <= TPIU_ID_LAST_SOURCE; id++) {
        if (!examiner->sizes[id])
            continue;
        struct piece payload = tpiu_examined_payload(examiner, id);
        struct faults faults = examiner->judge(examiner->user, id, &payload);
        if (faults.count)
            charge(fit, faults.count, payload.offsets[faults.first]);
    }
}

void tpiu_examiner_init(struct tpiu_examiner *examiner, tpiu_judge *judge, void *user)
{
    memset(examiner, 0, sizeof *examiner);
    examiner->judge = judge;
    examiner->user = user;
}

struct tpiu_fit tpiu_examine(struct tpiu_examiner *examiner, struct tpiu_reader *reader,
                             const struct piece *input)
{
    const struct tpiu_unpacked *unpacked = &examiner->unpacked;
    struct tpiu_fit fit = {.first_fault = UINT64_MAX};
    tpiu_unpack(reader, input, &examiner->unpacked);
    examine_ids(examiner, &fit);
    fit.is_plausible = fit.cost <= COST_ALLOWED + input->length / BYTES_FOR_A_COST_ALLOWED;

    memset(examiner->sizes, 0, sizeof examiner->sizes);
    for (size_t i = 0; i < unpacked->run_count; i++) {
        struct piece run = tpiu_run_piece(unpacked, i);
        examiner->sizes[unpacked->runs[i].id] += run.length;
        if (unpacked->runs[i].id == TPIU_ID_PADDING)
            examine_padding(&run, &fit);
    }
    fit.cost += examiner->sizes[TPIU_ID_UNKNOWN] / BYTES_OF_NO_ID_FOR_A_COST;
    if (!fit.is_plausible)
        fit.cost += input->length;
    else if (examiner->judge)
        examine_payloads(examiner, &fit);
    return fit;
}

static struct tpiu_fit examine_after(struct tpiu_examiner *examiner, const struct piece *input,
                                     struct tpiu_reader *reader, size_t skip)
{
    struct piece rest = piece_after(input, skip);
    struct tpiu_fit fit = tpiu_examine(examiner, reader, &rest);
    fit.skip = skip;
    return fit;
}

/* The rest of a first frame is 15 bytes at most, not counting the half syncs among them. */
static size_t latest_start(const struct piece *input)
{
    enum { HALF_SYNC_SIZE = 2, LATEST = 4 * TPIU_FRAME_SIZE };
    size_t most = input->length - MIN(input->length, TPIU_FRAME_SIZE);
    size_t latest = TPIU_FRAME_SIZE - 1;
    for (size_t at = 0; at < MIN(most, MIN(latest, LATEST)); at++) {
        if (input->bytes[at] == 0xFF && input->bytes[at + 1] == 0x7F)
            latest += HALF_SYNC_SIZE;
    }
    return MIN(latest, most);
}

struct tpiu_fit tpiu_align(struct tpiu_examiner *examiner, const struct piece *input, unsigned id)
{
    static const uint8_t full_sync[] = {0xFF, 0xFF, 0xFF, 0x7F};
    size_t near = MIN(input->length, TPIU_FRAME_SIZE + sizeof full_sync - 1);
    size_t best_skip = scan_for(input->bytes, near, full_sync, sizeof full_sync);
    size_t best_cost = best_skip < near ? 0 : SIZE_MAX;
    size_t last_skip = latest_start(input);
    for (size_t skip = 0; skip <= last_skip && best_cost; skip++) {
        struct tpiu_reader reader = {.id = (uint8_t)id};
        size_t cost = examine_after(examiner, input, &reader, skip).cost;
        /* Bytes that are left unread have no faults, which must not count for the alignment. */
        cost += (skip + reader.filled) / BYTES_OUTSIDE_FRAMES_FOR_A_COST;
        if (cost < best_cost) {
            best_cost = cost;
            best_skip = skip;
        }
    }
    return examine_after(examiner, input, &(struct tpiu_reader){.id = (uint8_t)id}, best_skip);
}

struct piece tpiu_examined_payload(struct tpiu_examiner *examiner, unsigned id)
{
    return tpiu_gather(&examiner->unpacked, id, examiner->gathered, examiner->gathered_offsets);
}
