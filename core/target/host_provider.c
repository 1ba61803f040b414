/* The program and the machine as the host knows them: in GDB, GDB's symbols and its target. */
#include <stdlib.h>

#include "target/provider.h"

struct host_program {
    struct program_provider provider;
    struct job *job;
};

struct host_machine {
    struct machine_provider provider;
    struct job *job;
};

static struct job *program_job(struct program_provider *provider)
{
    return CONTAINER_OF(provider, struct host_program, provider)->job;
}

static struct job *machine_job(struct machine_provider *provider)
{
    return CONTAINER_OF(provider, struct host_machine, provider)->job;
}

static bool ask_symbol_named(struct program_provider *provider, const char *name,
                             struct trc_symbol *symbol)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(program_job(provider), status, symbol_named, name, symbol);
}

static bool ask_symbol_at(struct program_provider *provider, uint64_t address,
                          struct trc_symbol *symbol)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(program_job(provider), status, symbol_at, address, symbol);
}

static bool ask_section(struct program_provider *provider, size_t index,
                        struct trc_section *section)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(program_job(provider), status, section, index, section);
}

static bool ask_program_bytes(struct program_provider *provider, size_t section, uint64_t address,
                              void *bytes, size_t length)
{
    (void)section;
    int status = TRC_CANCELLED;
    return ASK_HOST(program_job(provider), status, read_memory, address, bytes, length);
}

static bool ask_data_symbol(struct program_provider *provider, size_t index,
                            struct trc_symbol *symbol)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(program_job(provider), status, data_symbol, index, symbol);
}

static struct type_provider *open_types(struct program_provider *provider)
{
    return host_types_open(program_job(provider));
}

static void close_program(struct program_provider *provider)
{
    free(CONTAINER_OF(provider, struct host_program, provider));
}

struct program_provider *host_program_open(struct job *job)
{
    struct host_program *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct host_program){{ask_symbol_named, ask_symbol_at, ask_section, ask_program_bytes,
                                   close_program, ask_data_symbol, open_types},
                                  job};
    return &self->provider;
}

const char *host_program_path(struct job *job)
{
    const char *path = NULL;
    int status = TRC_CANCELLED;
    return ASK_HOST(job, status, program_path, &path) ? path : NULL;
}

static bool ask_memory(struct machine_provider *provider, uint64_t address, void *bytes,
                       size_t length)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(machine_job(provider), status, read_memory, address, bytes, length);
}

static bool ask_register(struct machine_provider *provider, const char *name, uint64_t *value)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(machine_job(provider), status, processor_register, name, value);
}

static bool ask_to_write(struct machine_provider *provider, uint64_t address, uint32_t value)
{
    int status = TRC_CANCELLED;
    return ASK_HOST(machine_job(provider), status, write_register, address, value);
}

static void close_machine(struct machine_provider *provider)
{
    free(CONTAINER_OF(provider, struct host_machine, provider));
}

bool target_attach_host(struct target *target)
{
    struct job *job = target->job;
    int pointer_size = 4, big_endian = 0, status = TRC_CANCELLED;
    if (job->host->describe_target &&
        !ASK_HOST(job, status, describe_target, &pointer_size, &big_endian))
        return job_fail(job, TRC_IO_FAILED, "the target cannot be reached");
    struct host_machine *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return false;
    *self = (struct host_machine){{ask_memory, ask_register, ask_to_write, close_machine}, job};
    target_set_machine(target, &self->provider);
    target->name = "the target";
    target->pointer_size = pointer_size == 2 || pointer_size == 8 ? (size_t)pointer_size : 4;
    target->big_endian = big_endian;
    target->is_live = true;

    struct trc_section section;
    for (size_t i = 0; job_ok(job) && target_section(target, i, &section); i++) {
        if (section.writable && section.length)
            target_add_writable(target, (struct memory_range){section.address, section.length});
    }
    return job_ok(job);
}

bool target_run(struct target *target, uint32_t milliseconds, uint64_t *ran_ms)
{
    struct job *job = target->job;
    uint32_t ran = 0;
    int status = TRC_CANCELLED;
    *ran_ms = 0;
    if (!target->is_live || !job->host->run_target)
        return job_fail(job, TRC_BAD_USAGE,
                        "%s cannot be made to run; save a core file at each of several halts, and "
                        "name them all",
                        target->name);
    bool ran_in_full = job_ok(job) && ASK_HOST(job, status, run_target, milliseconds, &ran);
    if (!ran_in_full && status != TRC_CLOSED)
        return job_fail(job, TRC_IO_FAILED, "the target could not be resumed and halted again");
    *ran_ms = ran;
    return target_attach_host(target) && ran_in_full;
}
