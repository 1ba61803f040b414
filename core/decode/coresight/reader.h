/* Turns the bytes of one trace source into packets. Any protocol finds its step at an A-sync. */
#ifndef TRC_DECODE_CORESIGHT_READER_H
#define TRC_DECODE_CORESIGHT_READER_H

#include "decode/coresight/packet.h"
#include "decode/tpiu/piece.h"

struct packet_sink {
    void (*take)(struct packet_sink *sink, const struct packet *packet);
    /* Sound packets other than A-syncs may go straight to the trace, as bare events. */
    bool only_counts;
    bool wants_remarks;
};

enum reader_state {
    READER_SEARCHING,
    READER_IN_STEP,
    READER_IN_A_SYNC /* a packet has begun with a zero, so anything but an A-sync is damage */
};

struct reader {
    /* What a protocol provides. read() goes on until the piece ends or `state` changes. */
    size_t (*read)(struct reader *reader, const struct piece *piece);
    void (*align)(struct reader *reader, uint64_t offset, uint64_t size);
    /* Forgets all that earlier packets said, after reporting a packet that is cut if asked to. */
    void (*reset)(struct reader *reader, bool report_cut);
    void (*destroy)(struct reader *reader);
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
struct reader *reader_new(struct trace *trace, const struct source_config *config,
                          struct packet_sink *sink);
void reader_free(struct reader *reader);

void reader_feed(struct reader *reader, const struct piece *piece);

/* The input has ended, or bytes are missing from it. Feeding may go on. */
void reader_stop(struct reader *reader, bool at_end);

/* What reader_new() chooses between. */
struct reader *ptm_reader_new(struct trace *trace, const struct source_config *config,
                              struct packet_sink *sink);
struct reader *etm_reader_new(struct trace *trace, const struct source_config *config,
                              struct packet_sink *sink);

/* For protocols: reports damage, and starts a search for the next A-sync. */
void reader_lose_step(struct reader *reader, const char *type, uint64_t offset, uint64_t size,
                      const char *remark);

#define CUT_PACKET_REMARK "the trace ends inside a packet"

/* The shortest A-sync of a protocol. */
struct piece a_sync_of(enum protocol protocol);

#endif
