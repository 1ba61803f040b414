/* Perfetto's protobuf trace, which has no magic number and is known by its packets. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/wire/perfetto_fields.h"
#include "base/wire/protobuf.h"
#include "decode/format.h"
#include "decode/perfetto/packet_reader.h"

struct perfetto_decoder {
    struct decoder decoder;
    struct importer import;
    struct packet_reader *reader;
};

static struct perfetto_decoder *perfetto_of(struct decoder *decoder)
{
    return CONTAINER_OF(decoder, struct perfetto_decoder, decoder);
}

static void feed(struct decoder *decoder, const uint8_t *bytes, size_t length)
{
    packet_reader_feed(perfetto_of(decoder)->reader, bytes, length);
}

static void flush(struct decoder *decoder)
{
    import_flush(&perfetto_of(decoder)->import);
}

static void gap(struct decoder *decoder)
{
    packet_reader_gap(perfetto_of(decoder)->reader);
}

static void finish(struct decoder *decoder)
{
    packet_reader_finish(perfetto_of(decoder)->reader);
    import_finish(&perfetto_of(decoder)->import);
}

static void destroy(struct decoder *decoder)
{
    struct perfetto_decoder *perfetto = perfetto_of(decoder);
    packet_reader_free(perfetto->reader);
    import_close(&perfetto->import);
    free(perfetto);
}

static struct decoder *open_decoder(struct trace *trace)
{
    struct perfetto_decoder *perfetto = job_alloc(trace->job, 1, sizeof *perfetto);
    if (!perfetto)
        return NULL;
    perfetto->decoder = (struct decoder){
        .feed = feed, .flush = flush, .gap = gap, .finish = finish, .destroy = destroy};
    trace->info.format = "perfetto";
    trace->info.title = "Perfetto trace";
    if (trace->options.frequency && trace->options.frequency != NS_PER_SECOND)
        job_warn(trace->job, "--frequency is ignored: a Perfetto trace counts in nanoseconds");
    trace->info.frequency = NS_PER_SECOND;
    if (import_open(&perfetto->import, trace, TRC_FROM_PERFETTO))
        perfetto->reader = packet_reader_new(&perfetto->import);
    if (perfetto->reader)
        return &perfetto->decoder;
    destroy(&perfetto->decoder);
    return NULL;
}

static enum match recognise(const uint8_t *head, size_t length)
{
    /* So many telling packets outweigh damage after them; so many bytes stand for a whole one. */
    enum { CONVINCING_PACKETS = 2, CONVINCING_BYTES = 256 };
    struct wire wire = wire_over(head, length, NULL);
    size_t convincing = 0;
    bool sound = true;
    while (sound && wire.at != wire.end) {
        struct proto_field field;
        sound = *wire.at == (TRACE_PACKET << 3 | WIRE_BYTES);
        if (!sound || !wire_field_head(&wire, &field)) {
            sound &= wire.at == wire.end;
            break;
        }
        size_t held = (size_t)MIN(field.number, (size_t)(wire.end - wire.at));
        bool telling = false;
        sound = packet_is_plausible(wire.at, held, field.number - held, &telling);
        convincing += sound && telling && (held == field.number || held >= CONVINCING_BYTES);
        wire.at += held;
    }
    if (convincing >= (sound ? 1 : CONVINCING_PACKETS))
        return MATCH_STRUCTURE;
    if (convincing)
        return MATCH_PLAUSIBLE;
    return sound && length < FORMAT_HEAD_SIZE ? MATCH_TOO_SHORT : MATCH_NO;
}

const struct format perfetto_format = {
    .name = "perfetto", .recognise = recognise, .open = open_decoder, .has_packets = true};
