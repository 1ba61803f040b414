/* A trace whose events are kept as text, a line each: "TICKS [CONTEXT:] KIND OBJECT RESULT
 * KEY=VALUE 'MESSAGE'". */
#ifndef TRC_TESTS_TRANSCRIPT_H
#define TRC_TESTS_TRANSCRIPT_H

#include "decode/memory/search.h"
#include "support/testing.h"

struct transcript {
    struct sink sink;
    struct trc_host host;
    struct job job;
    struct trace *trace;
    bool has_contexts;
    struct bytes text;
};

struct transcript *transcript_new(bool has_contexts);
/* All that has been decoded so far. */
const char *transcript_text(struct transcript *transcript);
const char *transcript_decode(struct transcript *transcript, struct recorder_image image);
void transcript_free(struct transcript *transcript);

#endif
