/* A sink that gives the bytes that were written to one ITM port. */
#ifndef TRC_OUTPUT_SWO_PORT_TEXT_H
#define TRC_OUTPUT_SWO_PORT_TEXT_H

#include "base/writer.h"
#include "decode/trace.h"

/* Which NUL bytes to write. Firmware often pads a character to a word with them. */
enum nul_bytes { NULS_NONE, NULS_BUT_PADDING, NULS_ALL };

struct port_text_options {
    unsigned port;
    enum nul_bytes nuls;
    bool has_timestamps; /* each line starts with the time of its first byte */
};

/* It sets the trace's options for that. Null when the job fails. */
struct sink *port_text_open(struct trace *trace, struct writer *out,
                            struct port_text_options options);

#endif
