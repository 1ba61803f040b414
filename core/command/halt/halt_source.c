#include <stdlib.h>

#include "command/halt/halt.h"
#include "command/source/source.h"
#include "target/elf_file.h"

bool halt_attach(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct target *target = invocation->trace->target;
    if (arguments->operands.count == 1)
        return target_attach_core(target, arguments->operands.items[0]);
    if (!arguments->operands.count && invocation->job.host->read_memory)
        return target_attach_host(target);
    return job_fail(
        &invocation->job, TRC_BAD_USAGE,
        "name one core file, as in `trc %s core --elf firmware.elf`, or run this in GDB",
        invocation->command->name);
}

bool halt_decode_recorder(struct invocation *invocation, struct absence *absence)
{
    struct trace *trace = invocation->trace;
    if (trace->target->is_live) {
        bool is_found = history_take_snapshot(invocation, absence);
        if (is_found)
            history_decode(invocation);
        return is_found;
    }
    struct snapshot snapshot;
    struct finder_hints hints = {trace->options.range};
    if (!find_recorder(trace, &hints, &snapshot, absence))
        return false;
    snapshot_decode(&snapshot, trace);
    free(snapshot.image.bytes.items);
    return true;
}

const struct snapshot *halt_require_snapshot(struct invocation *invocation)
{
    struct absence absence = {0};
    const struct snapshot *snapshot = target_attach_host(invocation->trace->target)
                                          ? history_take_snapshot(invocation, &absence)
                                          : NULL;
    if (!snapshot)
        job_fail(&invocation->job, absence.status, "%s", absence.reason);
    return snapshot;
}

static bool accepts(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    if (!arguments->operands.count)
        return invocation->job.host->read_memory;
    struct elf_file elf = {0};
    bool is_elf =
        arguments->operands.count == 1 && elf_file_open(&elf, arguments->operands.items[0]);
    elf_file_close(&elf);
    return is_elf;
}

static void read_halt(struct invocation *invocation)
{
    struct absence absence = {0};
    if (halt_attach(invocation) && !halt_decode_recorder(invocation, &absence))
        job_fail(&invocation->job, absence.status, "%s", absence.reason);
}

const struct source_kind halt_source = {accepts, read_halt};
