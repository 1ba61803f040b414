/* Whether raw bytes are in frames, and which ids fit a configuration, found by trying both ways. */
#ifndef TRC_DECODE_CORESIGHT_SURVEY_H
#define TRC_DECODE_CORESIGHT_SURVEY_H

#include "decode/coresight/config.h"

struct survey {
    bool is_framed;
    bool is_sure; /* enough packets were read for more bytes to be unlikely to change it */
    bool is_misfit[TRACE_ID_COUNT];
};

struct survey survey_head(struct trace *trace, const struct source_config *config,
                          const uint8_t *bytes, size_t length);

#endif
