#include <inttypes.h>
#include <stdlib.h>

#include "command/halt/halt.h"
#include "command/halt/ram_image.h"
#include "command/source/source.h"
#include "decode/join/joiner.h"
#include "kernel/looks.h"
#include "target/elf_file.h"

enum { USUAL_LOOKS = 4 };

/* Uneven, so that the looks do not fall in step with anything periodic. */
static const unsigned pauses_ms[] = {1130, 790, 1270, 910, 1030, 850, 1190};

const struct option looks_option[] = {
    {"looks", OPTION_FLAG_OR_NUMBER, "[N]",
     "Let the target run for about a second, N times (default 4), and compare"},
    {0},
};

bool halt_is_file(struct job *job, const char *path)
{
    struct elf_file elf;
    bool is_elf = elf_file_open(job, &elf, path);
    elf_file_close(&elf);
    return is_elf;
}

bool halt_attach(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct target *target = invocation->trace->target;
    if (arguments->operands.count == 1)
        return halt_is_file(&invocation->job, arguments->operands.items[0])
                   ? target_attach_core(target, arguments->operands.items[0])
                   : ram_image_attach(invocation, arguments->operands.items[0], true);
    if (!arguments->operands.count && invocation->job.host->read_memory)
        return target_attach_host(target);
    return job_fail(
        &invocation->job, TRC_BAD_USAGE,
        "name one core file, as in `trc %s core --elf firmware.elf`, or run this in GDB",
        invocation->command->name);
}

bool halt_take_look(struct invocation *invocation, uint64_t ran_ms)
{
    struct trace *trace = invocation->trace;
    if (!trace_needs(trace, NEED_HALT_STATE))
        return true;
    if (!trace->looks)
        trace->looks = looks_new(trace->target);
    if (!trace->looks || !looks_add(trace->looks, ran_ms))
        return false;
    const char *unreadable = looks_newest(trace->looks)->kernel.unreadable;
    if (unreadable && trace->looks->count == 1)
        job_note(trace->job, "%s", unreadable);
    return true;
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

bool halt_do_without_recorder(struct invocation *invocation, const struct absence *absence)
{
    const struct look *look = looks_newest(invocation->trace->looks);
    if (look_has_kernel(look) || (look && look->processor.is_known)) {
        /* Most firmware has none, but one that is there and cannot be read is worth a word. */
        if (absence->status != TRC_NOT_FOUND || invocation->trace->options.range.length)
            job_note(&invocation->job, "%s", absence->reason);
        return job_ok(&invocation->job);
    }
    return job_fail(&invocation->job, absence->status, "%s", absence->reason);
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

/* The rings of several looks, as they are joined into one trace. */
struct joined_looks {
    struct invocation *invocation;
    struct joiner *joiner;
    struct snapshot newest; /* a file's; the session keeps those of a live target */
    bool has_recorder;
    struct absence absence;
};

static void add_look(struct joined_looks *joined, uint64_t ran_ms)
{
    struct invocation *invocation = joined->invocation;
    struct trace *trace = invocation->trace;
    if (!halt_take_look(invocation, ran_ms))
        return;
    const struct snapshot *snapshot = &joined->newest;
    free(joined->newest.image.bytes.items);
    joined->newest = (struct snapshot){0};
    if (trace->target->is_live)
        snapshot = history_take_snapshot(invocation, &joined->absence);
    else if (!find_recorder(trace, &(struct finder_hints){trace->options.range}, &joined->newest,
                            &joined->absence))
        snapshot = NULL;
    if (!snapshot || !job_ok(trace->job))
        return;
    joined->has_recorder = true;
    joiner_add(joined->joiner, &snapshot->image);
    snapshot_describe(snapshot, trace);
}

static void look_again(struct joined_looks *joined, uint64_t count)
{
    struct job *job = &joined->invocation->job;
    struct target *target = joined->invocation->trace->target;
    if (!target_attach_host(target))
        return;
    add_look(joined, 0);
    for (uint64_t i = 0; i < count && job_ok(job); i++) {
        /* One halt proves a failure, and running on could reset the target and lose it. */
        if (looks_newest(joined->invocation->trace->looks)->processor.failure.kind)
            return;
        uint64_t ran_ms = 0;
        bool ran_to_the_end = target_run(target, pauses_ms[i % COUNT_OF(pauses_ms)], &ran_ms);
        add_look(joined, ran_ms);
        if (!ran_to_the_end && job_ok(job)) {
            job_note(job, "the target stopped early, so there are only %" PRIu64 " looks", i + 2);
            return;
        }
    }
}

static void read_cores(struct joined_looks *joined)
{
    const struct arguments *arguments = &joined->invocation->arguments;
    struct target *target = joined->invocation->trace->target;
    for (size_t i = 0; i < arguments->operands.count; i++) {
        uint64_t ran_ms;
        if (!target_attach_core(target, arguments->operands.items[i]))
            return;
        target_register(target, "ran_ms", &ran_ms);
        add_look(joined, ran_ms);
    }
}

static void read_looks(struct invocation *invocation)
{
    const struct given_option *looks = arguments_find(&invocation->arguments, "looks");
    uint64_t count = looks && *looks->text ? looks->number : USUAL_LOOKS;
    struct joined_looks joined = {invocation, joiner_new(invocation->trace)};
    if (looks && invocation->arguments.operands.count)
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "--looks needs a live target; for a board that is gone, name several of its core "
                 "files, oldest first");
    else if (!count || count >= LOOKS_MAX)
        job_fail(&invocation->job, TRC_BAD_USAGE, "--looks takes 1 to %d", LOOKS_MAX - 1);
    else if (looks)
        look_again(&joined, count);
    else
        read_cores(&joined);
    if (!joined.has_recorder)
        halt_do_without_recorder(invocation, &joined.absence);
    free(joined.newest.image.bytes.items);
    joiner_free(joined.joiner);
}

/* Only reading it can tell an image of RAM from a recorder's dump, so this attaches it too. */
static bool is_ram_image(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct trace *trace = invocation->trace;
    return arguments->operands.count == 1 && !trace->options.format &&
           (trace_needs(trace, NEED_HALT_STATE) || arguments_have(arguments, "address")) &&
           ram_image_attach(invocation, arguments->operands.items[0], false);
}

static bool accepts(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    return arguments->operands.count
               ? halt_is_file(&invocation->job, arguments->operands.items[0]) ||
                     is_ram_image(invocation)
               : invocation->job.host->read_memory != NULL;
}

static void read_halt(struct invocation *invocation)
{
    struct absence absence = {0};
    if (invocation->arguments.operands.count > 1 || arguments_have(&invocation->arguments, "looks"))
        read_looks(invocation);
    else if ((invocation->trace->target->machine || halt_attach(invocation)) &&
             halt_take_look(invocation, 0) && !halt_decode_recorder(invocation, &absence))
        halt_do_without_recorder(invocation, &absence);
}

const struct source_kind halt_source = {accepts, read_halt};
