/* Turns the bytes of one trace source into packets. Any protocol finds its step at an A-sync. */
#ifndef TRC_DECODE_CORESIGHT_READER_H
#define TRC_DECODE_CORESIGHT_READER_H

#include "decode/coresight/packet.h"
#include "decode/tpiu/piece.h"

struct packet_sink {
    void (*take)(struct packet_sink *sink, const struct coresight_packet *packet);
    /* Sound packets other than A-syncs may go straight to the trace, as bare events. */
    bool only_counts;
    bool wants_remarks;
};

enum reader_state {
    READER_SEARCHING,
    READER_IN_STEP,
    READER_IN_A_SYNC /* a packet has begun with a zero, so anything but an A-sync is damage */
};

struct packet_splitter {
    /* What a protocol provides. read() goes on until the piece ends or `state` changes. */
    size_t (*read)(struct packet_splitter *reader, const struct piece *piece);
    void (*align)(struct packet_splitter *reader, uint64_t offset, uint64_t size);
    /* Forgets all that earlier packets said, after reporting a packet that is cut if asked to. */
    void (*reset)(struct packet_splitter *reader, bool report_cut);
    void (*destroy)(struct packet_splitter *reader);
    const char *skipped_type, *bad_type, *cut_type;

    struct trace *trace;
    const struct source_config *config;
    struct packet_sink *sink;

    enum reader_state state;
    uint64_t skipped, skipped_offset; /* bytes since step was lost, `zeros` included */
    uint64_t zeros, zeros_offset;     /* the run that the search is in */
    uint64_t borrowed_zeros;          /* that ended the packet before that run */
    uint64_t final_zeros;             /* that ended the previous piece */
};

/* The configuration and the sink must outlive the reader. Null when the job fails. */
struct packet_splitter *reader_new(struct trace *trace, const struct source_config *config,
                                   struct packet_sink *sink);
void reader_free(struct packet_splitter *reader);

void reader_feed(struct packet_splitter *reader, const struct piece *piece);

/* The input has ended, or bytes are missing from it. Feeding may go on. */
void reader_stop(struct packet_splitter *reader, bool at_end);

/* What reader_new() chooses between. */
struct packet_splitter *ptm_reader_new(struct trace *trace, const struct source_config *config,
                                       struct packet_sink *sink);
struct packet_splitter *etm_reader_new(struct trace *trace, const struct source_config *config,
                                       struct packet_sink *sink);

/* For protocols: reports damage, and starts a search for the next A-sync. */
void reader_lose_step(struct packet_splitter *reader, const char *type, uint64_t offset,
                      uint64_t size, const char *remark);

#define CUT_PACKET_REMARK "the trace ends inside a packet"

/* The shortest A-sync of a protocol. */
struct piece a_sync_of(enum protocol protocol);

#endif
