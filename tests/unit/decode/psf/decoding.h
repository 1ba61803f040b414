/* Decodes PSF into a line an event: "TICKS CONTEXT KIND OBJECT RESULT KEY=VALUE: MESSAGE". */
#ifndef TRC_TESTS_PSF_DECODING_H
#define TRC_TESTS_PSF_DECODING_H

#include "base/writer.h"
#include "decode/psf/stream.h"
#include "support/psf_encoder.h"

/* A context or object that is absent is "-". With several cores the ticks end in "@CORE". */
struct decoding {
    struct trc_host host;
    struct job job;
    struct trace *trace;
    struct psf_stream *stream;
    struct sink sink;
    struct writer writer;
    struct bytes lines, messages;
    uint64_t offset;
};

/* Only a trace, for the test to decode into. */
struct decoding *decoding_new(void);

/* A stream to feed. */
struct decoding *decoding_open(void);
void decoding_feed(struct decoding *decoding, const uint8_t *bytes, size_t length);
void decoding_free(struct decoding *decoding);

/* Whole inputs. */
struct decoding *decode_stream(const uint8_t *bytes, size_t length);
struct decoding *decode_stream_as(const char *format, const uint8_t *bytes, size_t length);
struct decoding *decode_ring(const uint8_t *bytes, size_t length);

/* All so far. They are valid until the next call. */
const char *decoding_lines(struct decoding *decoding);
const char *decoding_messages(struct decoding *decoding);

/* Checks the lines that follow the first `trace_start`, and frees the encoder. */
#define assert_stream_gives(encoder, lines) check_stream_gives(encoder, lines, __FILE__, __LINE__)
void check_stream_gives(struct psf_encoder *encoder, const char *lines, const char *file, int line);

/*
 * Checks that a damaged input gave no event that the sound one did not, whatever its context, and
 * returns how many it lacks.
 */
size_t count_missing_events(const char *sound, const char *damaged);

#endif
