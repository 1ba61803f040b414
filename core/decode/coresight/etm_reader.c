/* Cuts an ETM stream into packets, with OpenCSD. */
#include <stdlib.h>
#include <string.h>

#include "base/id_map.h"
#include "decode/coresight/etm_packet.h"
#include "decode/coresight/opencsd.h"
#include "decode/coresight/reader.h"

/* OpenCSD would collect a packet that never ends for ever. The longest real one has 26 bytes. */
enum { MAX_PACKET = 256, TEXT_ROOM = 256 };

struct etm_reader {
    struct packet_splitter reader;
    struct opencsd opencsd;
    bool is_version_3;
    struct id_map types; /* OpenCSD's number to its name */

    struct piece piece; /* being fed */
    uint32_t piece_index;
    uint32_t next_index;  /* where the next packet starts */
    uint64_t next_offset; /* and its offset, if that was before the piece */
    bool is_draining;
    bool follows_exception;
};

/* OpenCSD describes a packet as "TYPE : what such packets are; field; field". */
static void describe(struct etm_reader *etm, const void *packet, char text[TEXT_ROOM])
{
    text[0] = '\0';
    etm->opencsd.call.ocsd_pkt_str(etm->is_version_3 ? CSD_PROTOCOL_ETM3 : CSD_PROTOCOL_ETM4,
                                   packet, text, TEXT_ROOM);
}

static trc_name type_name(struct etm_reader *etm, int type)
{
    trc_name name = id_map_get(&etm->types, (uint64_t)type);
    if (name)
        return name;
    union {
        uint64_t room[CSD_PACKET_ROOM / sizeof(uint64_t)];
        int type;
    } blank = {{0}};
    blank.type = type;
    char text[TEXT_ROOM];
    describe(etm, &blank, text);
    name = names_add(&etm->reader.trace->names, text, strcspn(text, " "));
    id_map_set(etm->reader.trace->job, &etm->types, (uint64_t)type, name);
    return name;
}

static const char *fields_in_words(struct etm_reader *etm, const void *packet, char text[TEXT_ROOM])
{
    describe(etm, packet, text);
    const char *fields = strstr(text, "; ");
    return fields ? fields + 2 : NULL;
}

static uint64_t next_offset(const struct etm_reader *etm)
{
    uint32_t at = etm->next_index - etm->piece_index;
    return at < etm->piece.length ? piece_offset(&etm->piece, at) : etm->next_offset;
}

static void take_packet(const void *user, int operation, uint32_t index, const void *from,
                        uint32_t size, const uint8_t *bytes)
{
    (void)index;
    struct etm_reader *etm = (struct etm_reader *)user;
    if (operation != CSD_OP_DATA || !size)
        return;
    struct coresight_packet packet = {type_name(etm, *(const int *)from), ROLE_DAMAGE,
                                      next_offset(etm), size, bytes};
    etm->next_index += size;
    etm->next_offset = packet.offset + size;

    char text[TEXT_ROOM];
    if (etm->is_draining)
        packet.remark = CUT_PACKET_REMARK;
    else if (!(etm->is_version_3 ? etm3_read_fields(&packet, from)
                                 : etm4_read_fields(&packet, from)))
        packet.remark = etm->reader.sink->wants_remarks ? fields_in_words(etm, from, text) : NULL;
    else if (packet.role == ROLE_DAMAGE)
        packet.remark = "an invalid packet";

    /* In ETMv4 the address after an exception is where the interrupted code will go on. */
    if (packet.role == ROLE_BRANCH && etm->follows_exception) {
        packet.role = ROLE_OTHER;
        etm->follows_exception = false;
    } else if (packet.fields & FIELD_EXCEPTION) {
        etm->follows_exception = !etm->is_version_3;
    }
    etm->reader.sink->take(etm->reader.sink, &packet);
}

static size_t feed(struct etm_reader *etm, struct piece piece)
{
    struct packet_splitter *reader = &etm->reader;
    etm->piece = piece;
    etm->piece_index = etm->opencsd.index;
    bool is_sound = opencsd_feed(&etm->opencsd, piece.bytes, piece.length);
    etm->next_offset = next_offset(etm);
    etm->piece.length = 0;

    uint32_t unfinished = etm->opencsd.index - etm->next_index;
    if (!is_sound || unfinished >= MAX_PACKET)
        reader_lose_step(reader, reader->bad_type, etm->next_offset, unfinished,
                         "an invalid packet");
    return etm->opencsd.index - etm->piece_index;
}

static size_t read_packets(struct packet_splitter *reader, const struct piece *piece)
{
    struct etm_reader *etm = CONTAINER_OF(reader, struct etm_reader, reader);
    struct piece part = *piece;
    part.length = MIN(part.length, MAX_PACKET - (etm->opencsd.index - etm->next_index));
    return feed(etm, part);
}

static void align(struct packet_splitter *reader, uint64_t offset, uint64_t size)
{
    (void)size;
    struct piece a_sync = a_sync_of(reader->config->protocol);
    a_sync.offset = offset;
    feed(CONTAINER_OF(reader, struct etm_reader, reader), a_sync);
}

static void reset(struct packet_splitter *reader, bool report_cut)
{
    struct etm_reader *etm = CONTAINER_OF(reader, struct etm_reader, reader);
    etm->is_draining = true;
    if (report_cut)
        opencsd_drain(&etm->opencsd);
    opencsd_reset(&etm->opencsd);
    etm->is_draining = etm->follows_exception = false;
    etm->next_index = etm->opencsd.index;
}

static void destroy(struct packet_splitter *reader)
{
    struct etm_reader *etm = CONTAINER_OF(reader, struct etm_reader, reader);
    opencsd_close(&etm->opencsd);
    id_map_free(&etm->types);
    free(etm);
}

struct packet_splitter *etm_reader_new(struct trace *trace, const struct source_config *config,
                                       struct packet_sink *sink)
{
    struct etm_reader *etm = job_alloc(trace->job, 1, sizeof *etm);
    if (!etm)
        return NULL;
    etm->is_version_3 = config->protocol == PROTOCOL_ETM3;
    etm->reader = (struct packet_splitter){
        .read = read_packets,
        .align = align,
        .reset = reset,
        .destroy = destroy,
        .skipped_type = etm->is_version_3 ? "NOTSYNC" : "I_NOT_SYNC",
        .bad_type = etm->is_version_3 ? "BAD_SEQUENCE" : "I_BAD_SEQUENCE",
        .trace = trace,
        .config = config,
        .sink = sink,
    };
    if (opencsd_open_packets(trace->job, &etm->opencsd, config, take_packet, etm))
        return &etm->reader;
    destroy(&etm->reader);
    return NULL;
}
