/* Writes records as Zephyr's tracing subsystem does, and a metadata file that describes them. */
#ifndef TRC_TESTS_CTF_ENCODER_H
#define TRC_TESTS_CTF_ENCODER_H

#include "support/testing.h"

struct ctf_dialect {
    size_t stamp_size, id_size; /* in bytes */
    unsigned first_id;
    bool big_endian;
};

extern const struct ctf_dialect ctf_old_dialect, ctf_new_dialect;

struct ctf_encoder {
    struct ctf_dialect dialect;
    struct bytes bytes;
    uint64_t now; /* each record is a nanosecond after the last, unless a test moves this */
    char path[48];
};

/* Writes the metadata, with `more` text after it, to a new file in the working folder. */
void ctf_encoder_init(struct ctf_encoder *encoder, struct ctf_dialect dialect, const char *more);
void ctf_encoder_free(struct ctf_encoder *encoder);

/* Replaces the encoder's metadata file. */
void ctf_set_metadata(const struct ctf_encoder *encoder, const void *text, size_t length);

/* After the record's name come its fields: an int for a number, and a string for text. */
void ctf_put(struct ctf_encoder *encoder, const char *record, ...);

/* A seeded run of `count` records of every sort. Stores where each ends, if `ends` is not null. */
void ctf_put_workload(struct ctf_encoder *encoder, uint64_t seed, size_t count, size_t *ends);

/* The command line, with the metadata, in a buffer that the next call reuses. */
const char *ctf_command(const struct ctf_encoder *encoder, const char *words);

/* The transcript of the first `length` bytes, with any failure as its last line. free() it. */
char *ctf_transcribe(const struct ctf_encoder *encoder, size_t length);

#endif
