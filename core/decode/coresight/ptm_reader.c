/* Cuts a PTM stream into packets. */
#include <stdlib.h>
#include <string.h>

#include "decode/coresight/ptm_packet.h"
#include "decode/coresight/reader.h"

struct ptm_reader {
    struct packet_splitter reader;
    struct ptm_settings settings;
    struct ptm_state state;
    trc_name types[PTM_TYPE_COUNT];

    /* A packet that the end of a piece has cut. */
    uint8_t held[PTM_MAX_PACKET];
    size_t held_size;
    uint64_t held_offset;
};

static void pass_packet(struct ptm_reader *ptm, const uint8_t *bytes, struct ptm_layout layout,
                        uint64_t offset)
{
    struct coresight_packet *packet = &ptm->state.packet;
    ptm_read_fields(&ptm->state, &ptm->settings, bytes, &layout);
    packet->type = ptm->types[layout.type];
    packet->role = ptm_types[layout.type].role;
    packet->bytes = bytes;
    packet->size = layout.size;
    packet->offset = offset;
    ptm->reader.sink->take(ptm->reader.sink, packet);
}

static bool has_layout(enum ptm_type type)
{
    return type != PTM_A_SYNC && type != PTM_RESERVED;
}

/* Reads the packets that lie well inside the piece, and so need no check of their length. */
static ALWAYS_INLINE size_t read_whole_packets(struct ptm_reader *ptm, const struct piece *piece,
                                               size_t at, bool only_counts)
{
    const struct ptm_settings settings = ptm->settings;
    const uint8_t *bytes = piece->bytes;
    size_t length = piece->length;
    struct trace *trace = ptm->reader.trace;
    while (length - at >= PTM_MAX_PACKET) {
        struct ptm_layout layout = ptm_measure(&settings, bytes + at);
        if (UNLIKELY(!has_layout(layout.type)))
            break;
        if (only_counts)
            trace_add_event(trace, TRC_FROM_PTM, ptm->types[layout.type]);
        else
            pass_packet(ptm, bytes + at, layout, piece_offset(piece, at));
        at += layout.size;
    }
    return at;
}

/* Reads one packet by way of `held`, so it may have begun in an earlier piece or end in a later. */
static size_t read_with_care(struct ptm_reader *ptm, const struct piece *piece)
{
    size_t before = ptm->held_size;
    size_t added = MIN(piece->length, PTM_MAX_PACKET - before);
    memcpy(ptm->held + before, piece->bytes, added);
    if (!before)
        ptm->held_offset = piece_offset(piece, 0);

    struct ptm_layout layout = ptm_measure(&ptm->settings, ptm->held);
    if (layout.type == PTM_A_SYNC) {
        ptm->reader.state = READER_IN_A_SYNC;
        return 0;
    }
    if (layout.type == PTM_RESERVED) {
        reader_lose_step(&ptm->reader, ptm_types[PTM_RESERVED].name, ptm->held_offset, 1,
                         "a reserved header");
        return 1;
    }
    if (layout.size > before + added) {
        ptm->held_size += added;
        return added;
    }
    ptm->held_size = 0;
    pass_packet(ptm, ptm->held, layout, ptm->held_offset);
    return layout.size - before;
}

static size_t read_packets(struct packet_splitter *reader, const struct piece *piece)
{
    struct ptm_reader *ptm = CONTAINER_OF(reader, struct ptm_reader, reader);
    size_t at = 0;
    while (at < piece->length && reader->state == READER_IN_STEP) {
        struct piece rest = piece_after(piece, at);
        at += read_with_care(ptm, &rest);
        if (reader->state != READER_IN_STEP)
            break;
        at = reader->sink->only_counts ? read_whole_packets(ptm, piece, at, true)
                                       : read_whole_packets(ptm, piece, at, false);
    }
    return at;
}

static void align(struct packet_splitter *reader, uint64_t offset, uint64_t size)
{
    struct ptm_reader *ptm = CONTAINER_OF(reader, struct ptm_reader, reader);
    struct coresight_packet packet = {ptm->types[PTM_A_SYNC], ROLE_ALIGNMENT, offset, size};
    reader->sink->take(reader->sink, &packet);
}

static void reset(struct packet_splitter *reader, bool report_cut)
{
    struct ptm_reader *ptm = CONTAINER_OF(reader, struct ptm_reader, reader);
    if (report_cut && ptm->held_size)
        reader_lose_step(reader, reader->cut_type, ptm->held_offset, ptm->held_size,
                         CUT_PACKET_REMARK);
    ptm->held_size = 0;
    /* The high bits of the time are the best guess there is for a short timestamp that follows. */
    ptm->state = (struct ptm_state){
        .packet = {.isa = ISA_UNKNOWN, .timestamp = ptm->state.packet.timestamp}};
}

static void destroy(struct packet_splitter *reader)
{
    free(CONTAINER_OF(reader, struct ptm_reader, reader));
}

struct packet_splitter *ptm_reader_new(struct trace *trace, const struct source_config *config,
                                       struct packet_sink *sink)
{
    struct ptm_reader *ptm = job_alloc(trace->job, 1, sizeof *ptm);
    if (!ptm)
        return NULL;
    ptm->reader = (struct packet_splitter){
        .read = read_packets,
        .align = align,
        .reset = reset,
        .destroy = destroy,
        .skipped_type = "NOTSYNC",
        .bad_type = "BAD_SEQUENCE",
        .cut_type = "INCOMPLETE_EOT",
        .trace = trace,
        .config = config,
        .sink = sink,
    };
    ptm->settings = ptm_settings_for(config);
    for (size_t type = 0; type < PTM_TYPE_COUNT; type++)
        ptm->types[type] = names_add_string(&trace->names, ptm_types[type].name);
    reset(&ptm->reader, false);
    return &ptm->reader;
}
