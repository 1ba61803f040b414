/* Types and variables as the host knows them: in GDB, from GDB's own reading of the debug info. */
#include <stdlib.h>

#include "target/provider.h"

struct host_types {
    struct type_provider provider;
    struct job *job;
};

static struct job *job_of(struct type_provider *provider)
{
    return CONTAINER_OF(provider, struct host_types, provider)->job;
}

static bool ask_variable(struct type_provider *provider, const char *symbol, uint64_t address,
                         struct trc_variable *variable)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(job_of(provider), status, describe_variable, symbol, address, variable);
}

static bool ask_record(struct type_provider *provider, const char *tag, uint64_t *type)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(job_of(provider), status, record_named, tag, type);
}

static bool ask_type(struct type_provider *provider, uint64_t type, struct trc_type *described)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(job_of(provider), status, describe_type, type, described);
}

static bool ask_member(struct type_provider *provider, uint64_t type, size_t index,
                       struct trc_member *member)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(job_of(provider), status, type_member, type, index, member);
}

static void close_host_types(struct type_provider *provider)
{
    free(CONTAINER_OF(provider, struct host_types, provider));
}

struct type_provider *host_types_open(struct job *job)
{
    struct host_types *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct host_types){{ask_variable, ask_record, ask_type, ask_member, close_host_types},
                                job};
    return &self->provider;
}
