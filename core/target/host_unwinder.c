/* The host's unwinder: in GDB, GDB's. */
#include <stdlib.h>

#include "target/provider.h"
#include "target/unwinder.h"

struct host_unwinder {
    struct unwinder unwinder;
    struct job *job;
};

static struct job *job_of(struct unwinder *unwinder)
{
    return CONTAINER_OF(unwinder, struct host_unwinder, unwinder)->job;
}

static bool ask_scope(struct unwinder *unwinder, uint64_t address, size_t depth,
                      struct trc_symbol *scope)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(job_of(unwinder), status, scope_at, address, depth, scope);
}

static enum unwind_result ask_to_unwind(struct unwinder *unwinder, struct trc_frame *frame)
{
    int status = TRC_CANCELLED;
    if (!job_of(unwinder)->host->unwind)
        return UNWIND_NO_RULES;
    return ASK_HOST(job_of(unwinder), status, unwind, frame) ? UNWIND_DONE : UNWIND_LOST;
}

static bool ask_argument(struct unwinder *unwinder, const struct trc_frame *frame, size_t index,
                         uint64_t *value)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(job_of(unwinder), status, frame_argument, frame, index, value);
}

static void close_host_unwinder(struct unwinder *unwinder)
{
    free(CONTAINER_OF(unwinder, struct host_unwinder, unwinder));
}

struct unwinder *host_unwinder_open(struct target *target)
{
    struct host_unwinder *self = job_alloc(target->job, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct host_unwinder){{ask_scope, ask_to_unwind, ask_argument, close_host_unwinder},
                                   target->job};
    return &self->unwinder;
}
