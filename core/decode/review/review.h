/*
 * What a recorder's events show only together: whether its clock is sound, and which task is idle.
 * The first events are held until that is known. After them a sound trace goes straight through.
 */
#ifndef TRC_DECODE_REVIEW_REVIEW_H
#define TRC_DECODE_REVIEW_REVIEW_H

#include "decode/trace.h"

enum { REVIEW_MAX_HELD = 4096 };

/* Null when the job fails. */
struct review *review_new(struct trace *trace);
void review_free(struct review *review);

void review_take(struct review *review, const struct trc_event *events, size_t count);
/* Judges by what has come so far, and sends all that is held. */
void review_release(struct review *review);

#endif
