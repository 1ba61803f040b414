/* What to tell of a clock that is at fault, and which limits it can be trusted with. */
#ifndef TRC_DECODE_CLOCK_VERDICT_H
#define TRC_DECODE_CLOCK_VERDICT_H

#include "decode/trace.h"

struct clock_text {
    char text[256];
};

/* These two are for a trace whose clock has a fault. The account is a clause, with no full stop. */
struct clock_text clock_account(const struct trace *trace);
const char *clock_advice(const struct trace *trace);

/* Whether times can be taken at their word for the rules, though not for a limit. */
bool clock_is_usable(const struct trace *trace);

/*
 * Why a limit of `allowed` ticks cannot be judged by a longest span of `worst`, or null if it can.
 * A limit that is broken however the clock is read can always be.
 */
const char *clock_refusal(const struct trace *trace, uint64_t allowed, uint64_t worst);

/* The same for a limit on a share of the time. */
const char *clock_share_refusal(const struct trace *trace);

#endif
