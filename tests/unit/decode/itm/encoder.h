/* Makes ITM streams together with the events that they stand for, and decodes them. */
#ifndef TRC_TESTS_ITM_ENCODER_H
#define TRC_TESTS_ITM_ENCODER_H

#include "decode/trace.h"
#include "support/testing.h"

/* What a test compares of an event. */
struct swo_event {
    trc_name kind;
    bool has_ticks;
    uint64_t ticks;
    uint64_t fields[4]; /* its first arguments */
    size_t end;         /* for an expected event, the offset after its packet */
};

struct swo_events {
    struct swo_event *items;
    size_t count, capacity;
};

/* Zero it, and set `seed`. */
struct swo_stream {
    uint64_t seed;
    struct bytes bytes;
    struct swo_events events;
    uint64_t ticks;
    unsigned page;
};

/* "01 61 c0 05" and the like. */
void put_hex(struct bytes *bytes, const char *hex);

void swo_put_write(struct swo_stream *stream, unsigned port, unsigned size, uint32_t value);
void swo_put_text(struct swo_stream *stream, unsigned port, const char *text);
void swo_put_timestamp(struct swo_stream *stream, uint32_t delta);
void swo_put_sync(struct swo_stream *stream);
/* Packets of every kind, on every port and page. */
void swo_put_anything(struct swo_stream *stream, size_t count);
/* What firmware sends: lines of text, interrupts and samples. */
void swo_put_typical(struct swo_stream *stream, size_t count);
void swo_stream_free(struct swo_stream *stream);

/* What a UART makes of these bytes when it runs at `percent` of the sender's rate. */
void put_misread(struct bytes *out, const struct bytes *sent, unsigned percent);

struct swo_decoding {
    struct trace_options options;
    uint64_t seed;
    size_t most;                 /* the longest piece to feed, or 0 for all at once */
    bool is_flushed, is_hurried; /* after each piece */
};

struct swo_decoded {
    struct swo_events events; /* but for damage */
    struct swo_events damage;
    bool is_refused, has_diagnosis;
};

struct swo_decoded swo_decode(const void *bytes, size_t length, struct swo_decoding decoding);
void swo_decoded_free(struct swo_decoded *decoded);

bool swo_events_match(const struct swo_event *a, const struct swo_event *b);
/* Times too. */
void assert_same_events(const struct swo_events *got, const struct swo_events *expected);

/* How many events match at the front of both lists, and how many of the others at the back. */
struct swo_overlap {
    size_t front, back;
};
struct swo_overlap swo_overlap(const struct swo_events *got, const struct swo_events *expected);

/* Runs a command on the bytes, and checks all of its results. */
void assert_prints_for_hex(const char *line, const char *hex, const char *expected);
struct outcome run_on_hex(const char *line, const char *hex);

#endif
