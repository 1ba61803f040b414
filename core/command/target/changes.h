/* Bringing the copy of a recorder up to date by reading only what can have changed. */
#ifndef TRC_COMMAND_TARGET_CHANGES_H
#define TRC_COMMAND_TARGET_CHANGES_H

#include "command/target/memory.h"
#include "decode/recorder_search.h"

/* The bytes at the image's start that hold its control fields and tables; 0 if it is damaged. */
size_t recorder_tables_size(const struct recorder_image *image);

/*
 * The copy began as the bytes of `before`, and its tables have been fetched. Returns true if it is
 * now equal to the target's memory. After a full lap, a reset, a reload or a cleared trace it
 * returns false, and the rest must be fetched.
 */
bool recorder_fetch_changes(struct memory_copy *copy, const struct recorder_image *before);

#endif
