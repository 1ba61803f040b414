/* Bytes in order, from a file, a pipe, a connection or a serial port. */
#ifndef TRC_INPUT_INPUT_H
#define TRC_INPUT_INPUT_H

#include "base/job.h"

/* How often a growing file is looked at. */
enum { INPUT_FOLLOW_MS = 10 };

enum input_result {
    INPUT_BYTES,
    INPUT_SILENCE, /* nothing came for JOB_POLL_MS */
    INPUT_GAP,     /* bytes are missing here, as after a reconnection */
    INPUT_END      /* also when the job has failed */
};

struct input {
    /* `*length` is the room on entry, and the bytes read on return. */
    enum input_result (*read)(struct input *input, uint8_t *bytes, size_t *length);
    void (*close)(struct input *input);
    struct job *job;
    uint64_t size;    /* in bytes, or 0 when unknown */
    bool is_file;     /* it never waits, and opening it again gives the same bytes */
    bool is_endless;  /* it ends only when the user stops it */
    bool is_packed;   /* its bytes were unpacked, and only its end tells whether they were sound */
    bool has_address; /* the latest bytes were at their offset plus `address_bias` in the target */
    uint64_t address_bias;
    bool is_from_hex;   /* its bytes were spelled out in text */
    bool guesses_order; /* they were listed as words, and nothing showed their byte order */
    /* Optional, and set before it is unpacked. A marker shows the byte order of listed words. */
    bool (*holds_marker)(const uint8_t *bytes, size_t length);
    bool keeps_text; /* likewise: text is wanted as it is, though it may hold a listing */
    char flaw[200];  /* what was wrong with the packing, or "" */
};

struct input_options {
    bool follow;
    bool keeps_text;
    uint64_t baud;
};

/* Opens a SOURCE: a path, "-", "tcp:HOST:PORT" or a serial device. Null when the job fails. */
struct input *input_open(struct job *job, const char *source, const struct input_options *options);

/* Whether a read of this SOURCE may wait for another program or a device. */
bool input_may_wait(const char *source);

/* A connection that is made again whenever it drops. `address` is HOST:PORT. */
struct input *input_open_tcp(struct job *job, const char *address);

/* Accepts null. */
void input_close(struct input *input);

#endif
