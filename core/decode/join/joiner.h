/*
 * Several dumps of one recorder as one trace: each event once, in order, with `lost` where the
 * dumps do not overlap and `restart` where the recorder began again.
 */
#ifndef TRC_DECODE_JOIN_JOINER_H
#define TRC_DECODE_JOIN_JOINER_H

#include "decode/memory/search.h"

/* Null when the job fails. */
struct joiner *joiner_new(struct trace *trace);

/*
 * Passes on the events that the dump before lacked. Dumps are whole, and come oldest first. The
 * trace's info is then that of this dump, but for `wrapped`, which is that of the first.
 */
void joiner_add(struct joiner *joiner, const struct recorder_image *image);

/* Dumps of different debugging sessions are different runs, whatever they hold. 0 is unknown. */
void joiner_enter_session(struct joiner *joiner, uint64_t session);

/* Accepts null. */
void joiner_free(struct joiner *joiner);

/* Decodes only what `later` holds and `earlier` does not. With no `earlier`, that is all of it. */
void recorder_image_decode_since(const struct recorder_image *earlier,
                                 const struct recorder_image *later, struct trace *trace);

#endif
