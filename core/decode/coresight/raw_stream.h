/* Instruction trace that comes as plain bytes, with its source's registers in the options. */
#ifndef TRC_DECODE_CORESIGHT_RAW_STREAM_H
#define TRC_DECODE_CORESIGHT_RAW_STREAM_H

#include "decode/coresight/config.h"
#include "decode/format.h"

/* Null when the job fails. */
struct decoder *raw_stream_open(struct trace *trace, enum protocol protocol);

#endif
