/* The program as the host knows it: in GDB, GDB's symbols and the target's memory. */
#include <stdlib.h>

#include "input/program_provider.h"

struct host_program {
    struct program_provider provider;
    struct job *job;
};

static struct job *job_of(struct program_provider *provider)
{
    return CONTAINER_OF(provider, struct host_program, provider)->job;
}

static bool ask_symbol_named(struct program_provider *provider, const char *name,
                             struct trc_symbol *symbol)
{
    struct job *job = job_of(provider);
    int status = job->host->symbol_named ? TRC_CANCELLED : TRC_NOT_FOUND;
    if (job->host->symbol_named)
        job->host->symbol_named(job->host->user, name, symbol, &status);
    return job_host_answered(job, status);
}

static bool ask_symbol_at(struct program_provider *provider, uint64_t address,
                          struct trc_symbol *symbol)
{
    struct job *job = job_of(provider);
    int status = job->host->symbol_at ? TRC_CANCELLED : TRC_NOT_FOUND;
    if (job->host->symbol_at)
        job->host->symbol_at(job->host->user, address, symbol, &status);
    return job_host_answered(job, status);
}

static bool ask_section(struct program_provider *provider, size_t index,
                        struct trc_section *section)
{
    struct job *job = job_of(provider);
    int status = job->host->section ? TRC_CANCELLED : TRC_NOT_FOUND;
    if (job->host->section)
        job->host->section(job->host->user, index, section, &status);
    return job_host_answered(job, status);
}

static bool ask_bytes(struct program_provider *provider, size_t section, uint64_t address,
                      void *bytes, size_t length)
{
    (void)section;
    struct job *job = job_of(provider);
    int status = job->host->read_memory ? TRC_CANCELLED : TRC_NOT_FOUND;
    if (job->host->read_memory)
        job->host->read_memory(job->host->user, address, bytes, length, &status);
    return job_host_answered(job, status);
}

static void close_host_program(struct program_provider *provider)
{
    free(CONTAINER_OF(provider, struct host_program, provider));
}

struct program_provider *host_program_open(struct job *job)
{
    struct host_program *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct host_program){
        {ask_symbol_named, ask_symbol_at, ask_section, ask_bytes, close_host_program}, job};
    return &self->provider;
}
