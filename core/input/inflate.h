/* zlib and gzip streams, through zlib. */
#ifndef TRC_INPUT_INFLATE_H
#define TRC_INPUT_INFLATE_H

#include "base/job.h"

enum inflate_result { INFLATE_MORE, INFLATE_END, INFLATE_DAMAGED };

/* Either wrapper is detected. Null when the job fails, as when zlib is not installed. */
struct inflater *inflater_new(struct job *job);
/* Starts on another stream. */
void inflater_reset(struct inflater *inflater);
void inflater_free(struct inflater *inflater);

/* Consumes from `*from` and `*left`. `*length` is the room at `to`, then the bytes written. */
enum inflate_result inflater_run(struct inflater *inflater, const uint8_t **from, size_t *left,
                                 uint8_t *to, size_t *length);

#endif
