/* Zephyr's records as they follow each other, from any backend. */
#ifndef TRC_DECODE_CTF_STREAM_H
#define TRC_DECODE_CTF_STREAM_H

#include "decode/format.h"

extern const char ctf_request_for_metadata[];

/* Reads the metadata that the trace's options name. Null when the job fails. */
struct decoder *ctf_stream_open(struct trace *trace);

/* The input that has ended was the RAM backend's array: says in the trace's info how full it is. */
void ctf_stream_describe_array(struct decoder *decoder);

#endif
