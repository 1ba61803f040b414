/* A reader for each type of FXT record. Each returns false, having done nothing, if it is unsound.
 */
#ifndef TRC_DECODE_FXT_READERS_H
#define TRC_DECODE_FXT_READERS_H

#include "decode/fxt/record.h"

/* Records that define what later ones refer to. */
bool fxt_read_metadata(struct fxt_record *record);
bool fxt_read_initialization(struct fxt_record *record);
bool fxt_read_string(struct fxt_record *record);
bool fxt_read_thread(struct fxt_record *record);
bool fxt_read_kernel_object(struct fxt_record *record);

/* Records of what happened. */
bool fxt_read_event(struct fxt_record *record);
bool fxt_read_scheduling(struct fxt_record *record);
bool fxt_read_log(struct fxt_record *record);

/* Records of data. */
bool fxt_read_blob(struct fxt_record *record);
bool fxt_read_large(struct fxt_record *record);
bool fxt_read_userspace_object(struct fxt_record *record);
bool fxt_read_profiler(struct fxt_record *record);

/* For a type that a later version of the format may define. */
bool fxt_read_unknown(struct fxt_record *record);

/* Until a record names a provider, there is one with no id. */
#define FXT_NO_PROVIDER UINT64_MAX

bool fxt_select_provider(struct fxt_state *state, uint64_t id);

#endif
