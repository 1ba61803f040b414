/* Scores each way of reading a stream's first bytes by the sound packets that it gives. */
#include "decode/coresight/survey.h"

#include "decode/coresight/reader.h"
#include "decode/tpiu/deframer.h"

/* Noise reads as a few packets before it meets a reserved header. */
enum { DAMAGE_PENALTY = 64, SURE_SCORE = 64, UNFRAMED = 0 };
/* Bytes that are not frames read as dozens of ids, and a few of those as packets by chance. */
enum { USUAL_IDS = 8, ID_PENALTY = 16 };

struct trial {
    struct packet_sink sink;
    struct packet_splitter *reader;
    long score;
    unsigned a_syncs, faults;
};

struct trials {
    struct trace *trace;
    const struct source_config *config;
    struct trial of_id[TRACE_ID_COUNT];
};

static void score_packet(struct packet_sink *sink, const struct coresight_packet *packet)
{
    struct trial *trial = CONTAINER_OF(sink, struct trial, sink);
    trial->a_syncs += packet->role == ROLE_ALIGNMENT;
    trial->faults += packet->role == ROLE_DAMAGE;
    if (packet->role == ROLE_DAMAGE)
        trial->score -= DAMAGE_PENALTY;
    else if (packet->role != ROLE_SKIPPED)
        trial->score++;
}

static void try_payload(void *user, unsigned id, const struct piece *piece)
{
    struct trials *trials = user;
    struct trial *trial = &trials->of_id[id];
    if (!trial->reader && job_ok(trials->trace->job)) {
        trial->sink.take = score_packet;
        trial->reader = reader_new(trials->trace, trials->config, &trial->sink);
    }
    if (trial->reader)
        reader_feed(trial->reader, piece);
}

/* With the wrong protocol or registers, most A-syncs are soon followed by a fault. */
static bool is_misfit(const struct trial *trial)
{
    return trial->score < 0 || (trial->faults > 1 && 2 * trial->faults > trial->a_syncs);
}

static void ignore_slip(void *user, uint64_t offset)
{
    (void)user;
    (void)offset;
}

struct survey survey_head(struct trace *trace, const struct source_config *config,
                          const uint8_t *bytes, size_t length)
{
    struct trials trials = {trace, config};
    try_payload(&trials, UNFRAMED, &(struct piece){bytes, length});
    struct deframer *deframer =
        deframer_new(trace->job, &(struct deframer_client){&trials, try_payload, ignore_slip}, 0);
    if (deframer) {
        deframer_feed(deframer, bytes, length);
        deframer_flush(deframer);
        deframer_free(deframer);
    }

    long unframed = trials.of_id[UNFRAMED].score;
    long framed = 0;
    unsigned idle_ids = 0;
    bool has_fit = false;
    for (unsigned id = UNFRAMED + 1; id < TRACE_ID_COUNT; id++) {
        framed += MAX(trials.of_id[id].score, 0);
        has_fit |= trials.of_id[id].score > 0 && !is_misfit(&trials.of_id[id]);
        if (trials.of_id[id].reader && trials.of_id[id].score <= 0 && ++idle_ids > USUAL_IDS)
            framed -= ID_PENALTY;
    }

    struct survey survey = {
        .is_framed = framed > MAX(unframed, 0),
        .is_sure = MAX(framed, unframed) >= SURE_SCORE,
    };
    for (unsigned id = 0; id < TRACE_ID_COUNT; id++) {
        survey.is_misfit[id] = has_fit && is_misfit(&trials.of_id[id]);
        reader_free(trials.of_id[id].reader);
    }
    return survey;
}
