/* The search for an A-sync, and what is reported of the bytes around one. */
#include "decode/coresight/reader.h"

enum { A_SYNC_END = 0x80 };

struct piece a_sync_of(enum protocol protocol)
{
    static const uint8_t longest[12] = {[11] = A_SYNC_END};
    size_t size = protocols[protocol].sync_zeros + 1;
    return (struct piece){longest + sizeof longest - size, size};
}

struct packet_splitter *reader_new(struct trace *trace, const struct source_config *config,
                                   struct packet_sink *sink)
{
    return config->protocol == PROTOCOL_PTM ? ptm_reader_new(trace, config, sink)
                                            : etm_reader_new(trace, config, sink);
}

void reader_free(struct packet_splitter *reader)
{
    if (reader)
        reader->destroy(reader);
}

static void report(struct packet_splitter *reader, const char *type, struct coresight_packet packet)
{
    packet.type = names_add_string(&reader->trace->names, type);
    reader->sink->take(reader->sink, &packet);
}

static void begin_search(struct packet_splitter *reader, enum reader_state state)
{
    reader->state = state;
    reader->skipped = reader->zeros = reader->borrowed_zeros = 0;
}

void reader_lose_step(struct packet_splitter *reader, const char *type, uint64_t offset,
                      uint64_t size, const char *remark)
{
    report(reader, type,
           (struct coresight_packet){
               .role = ROLE_DAMAGE, .offset = offset, .size = size, .remark = remark});
    reader->reset(reader, false);
    begin_search(reader, READER_SEARCHING);
}

static void report_skipped(struct packet_splitter *reader, uint64_t size)
{
    if (size)
        report(reader, reader->skipped_type,
               (struct coresight_packet){
                   .role = ROLE_SKIPPED, .offset = reader->skipped_offset, .size = size});
}

/* Takes a byte that ends a run of zeros. */
static void end_zeros(struct packet_splitter *reader, uint8_t byte)
{
    uint64_t zeros = reader->zeros;
    unsigned needed = protocols[reader->config->protocol].sync_zeros;
    /* A damaged packet may have swallowed the first zeros of a true A-sync. */
    bool is_a_sync = byte == A_SYNC_END && zeros + reader->borrowed_zeros >= needed;
    if (reader->state == READER_IN_A_SYNC && !(is_a_sync && zeros >= needed))
        reader_lose_step(reader, reader->bad_type, reader->zeros_offset, zeros + 1,
                         "a malformed A-sync");
    else if (is_a_sync)
        report_skipped(reader, reader->skipped - zeros - 1);

    reader->zeros = 0;
    if (is_a_sync) {
        begin_search(reader, READER_IN_STEP);
        reader->align(reader, reader->zeros_offset, zeros + 1);
    }
}

static size_t search(struct packet_splitter *reader, const struct piece *piece)
{
    size_t at = 0;
    for (; at < piece->length && reader->state != READER_IN_STEP; at++) {
        if (!reader->skipped++)
            reader->skipped_offset = piece_offset(piece, at);
        if (piece->bytes[at] == 0) {
            if (!reader->zeros++)
                reader->zeros_offset = piece_offset(piece, at);
        } else if (reader->zeros) {
            end_zeros(reader, piece->bytes[at]);
        }
    }
    return at;
}

static uint64_t zeros_before(const struct packet_splitter *reader, const struct piece *piece,
                             size_t end)
{
    size_t start = end;
    while (start && !piece->bytes[start - 1])
        start--;
    return end - start + (start ? 0 : reader->final_zeros);
}

void reader_feed(struct packet_splitter *reader, const struct piece *piece)
{
    for (size_t at = 0; at < piece->length && job_ok(reader->trace->job);) {
        struct piece rest = piece_after(piece, at);
        if (reader->state != READER_IN_STEP) {
            at += search(reader, &rest);
            continue;
        }
        at += reader->read(reader, &rest);
        if (reader->state == READER_IN_A_SYNC)
            reader->borrowed_zeros = zeros_before(reader, piece, at);
    }
    reader->final_zeros = zeros_before(reader, piece, piece->length);
}

void reader_stop(struct packet_splitter *reader, bool at_end)
{
    if (reader->state == READER_SEARCHING)
        report_skipped(reader, reader->skipped);
    else if (reader->state == READER_IN_A_SYNC && at_end)
        reader_lose_step(reader, reader->cut_type, reader->zeros_offset, reader->zeros,
                         CUT_PACKET_REMARK);
    reader->reset(reader, at_end);
    begin_search(reader, READER_SEARCHING);
    reader->final_zeros = 0;
}
