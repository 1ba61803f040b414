/*
 * A sink that folds instruction trace into nested slices, one for each call and each exception.
 *
 * Each trace id is a `track`. All its events have `instruction`, the count of those that ran
 * before. slice_begin  `object` is the function, or its address; `depth`, `entry` (how it was
 * reached), `address`, `file`, `line`, `caller`, `call_file` and `call_line`, where known.
 *   slice_end    `cut` says that the trace lost sight of it before it returned.
 *   instant      `object` says what broke or ended the flow; `address`, `function`, `file`, `line`.
 * What is still running at the end gets no slice_end. Events of other sources pass unchanged.
 */
#ifndef TRC_ANALYZE_CALL_SLICES_H
#define TRC_ANALYZE_CALL_SLICES_H

#include "analyze/call_stack.h"
#include "decode/trace.h"

enum call_key {
    CALL_KEY_INSTRUCTION,
    CALL_KEY_DEPTH,
    CALL_KEY_ENTRY,
    CALL_KEY_CALLER,
    CALL_KEY_CALL_FILE,
    CALL_KEY_CALL_LINE,
    CALL_KEY_CUT,
    CALL_KEY_COUNT
};

enum { CALL_MAX_ARGS = 10 };

enum call_axis {
    CALLS_KEEP_TIME, /* that of the source's latest timestamp, if it sends any */
    /*
     * For viewers that need a time for every call, which no instruction trace has. `ticks` and `ns`
     * count instructions, and `context`, the track's name, says so.
     */
    CALLS_COUNT_INSTRUCTIONS
};

/* The names of those keys, and of the values of `entry`. */
void call_names_add(struct trc_names *names, trc_name keys[CALL_KEY_COUNT],
                    trc_name entries[ENTRY_COUNT]);

/* Takes `next` over, also when it fails. Null when the job fails, and for a null `next`. */
struct sink *call_slices_open(struct trace *trace, enum call_axis axis, struct sink *next);

#endif
