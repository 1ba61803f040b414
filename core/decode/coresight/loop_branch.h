/*
 * The loop instructions of Armv8.1-M: LE, LETP, WLS and WLSTP. The trace gives each an atom, but
 * OpenCSD before 1.8 takes them for no branch, and so gives their atoms to the branches after them.
 */
#ifndef TRC_DECODE_CORESIGHT_LOOP_BRANCH_H
#define TRC_DECODE_CORESIGHT_LOOP_BRANCH_H

#include "base/common.h"

enum { LONGEST_THUMB_INSTRUCTION = 4 };

/* Turns one of them into a conditional branch to the same place. Anything else is left alone. */
void loop_branch_make_plain(uint8_t instruction[LONGEST_THUMB_INSTRUCTION]);

#endif
