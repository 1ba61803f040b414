/* Several dumps of one run, or their folder, as one SOURCE. */
#include <stdlib.h>

#include "base/files.h"
#include "base/system.h"
#include "command/autodump/index.h"
#include "command/autodump/sessions.h"
#include "command/halt/halt.h"
#include "command/source/source.h"
#include "decode/join/joiner.h"
#include "target/elf_file.h"

struct series {
    struct job *job;
    struct joiner *joiner;
    size_t dump_count;
    struct invocation *invocation;
};

static bool accepts(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    return (arguments->operands.count > 1 &&
            !halt_is_file(&invocation->job, arguments->operands.items[0])) ||
           (arguments->operands.count == 1 &&
            system_path_kind(arguments->operands.items[0]) == PATH_FOLDER);
}

/* False if the file holds no recorder. */
static bool add_file(struct series *series, struct trace *trace, const char *path)
{
    struct recorder_image image = {0};
    bool has_recorder = source_load_recorder(trace, path, &image);
    if (has_recorder && trace->options.format &&
        format_named(trace->options.format) == image.format)
        trace_use_options(trace, "format");
    if (has_recorder && image.bytes.count - image.marker_at < image.extent.size) {
        /* It may lack its newest events or its clock, and would then pass for a restart. */
        trace_add_damage(trace, TRC_FROM_INPUT, image.offset,
                         "%s is cut short, so it is left out; it can be read by itself", path);
    } else if (has_recorder) {
        joiner_add(series->joiner, &image);
        series->dump_count++;
    }
    free(image.bytes.items);
    return has_recorder;
}

/* Only the newest stop's state counts: the others may be of earlier runs, or at breakpoints. */
static void add_core(struct series *series, struct trace *trace, const char *path, bool is_newest)
{
    struct snapshot snapshot;
    struct absence absence = {0};
    if (!target_attach_core(trace->target, path) ||
        (is_newest && !halt_take_look(series->invocation, 0)))
        return;
    if (find_recorder(trace, &(struct finder_hints){trace->options.range}, &snapshot, &absence)) {
        joiner_add(series->joiner, &snapshot.image);
        series->dump_count++;
        free(snapshot.image.bytes.items);
    } else if (is_newest && !series->dump_count) {
        series->dump_count += halt_do_without_recorder(series->invocation, &absence);
    }
}

/* Autodump saves a stop's recorder beside its core file, under the same number. */
static bool follows_its_dump(const struct session_file *files, size_t index)
{
    const char *path = files[index].path, *dot = strrchr(path, '.');
    return index && dot && !strncmp(files[index - 1].path, path, (size_t)(dot - path)) &&
           !strcmp(files[index - 1].path + (dot - path), ".bin");
}

static bool is_core(struct job *job, const char *path)
{
    struct elf_file elf;
    bool is_one = elf_file_open(job, &elf, path) && elf.type == ELF_TYPE_CORE;
    elf_file_close(&elf);
    return is_one;
}

static void add_folder(struct series *series, struct trace *trace, const char *folder)
{
    size_t count_before = series->dump_count;
    struct path_list paths = {0};
    folder_list(series->job, folder, &paths);
    struct session_file *files =
        files_by_session(series->job, (const char *const *)paths.items, paths.count);
    size_t newest = files ? paths.count : 0;
    while (newest && !path_has_suffix(files[newest - 1].path, ".bin") &&
           !is_core(series->job, files[newest - 1].path))
        newest--;
    for (size_t i = 0; files && i < paths.count && job_ok(series->job); i++) {
        uint64_t number = dump_number_of(files[i].path);
        joiner_enter_session(series->joiner, files[i].session);
        /* Any file at all would pass for a recorder that has no signature. */
        bool may_be_dump =
            !recorder_format_if_bare(trace) || path_has_suffix(files[i].path, ".bin");
        if (!path_has_suffix(files[i].path, ".bin") && is_core(series->job, files[i].path)) {
            if (i + 1 == newest || !follows_its_dump(files, i))
                add_core(series, trace, files[i].path, i + 1 == newest);
        } else if (may_be_dump && system_path_kind(files[i].path) == PATH_FILE) {
            if (!add_file(series, trace, files[i].path) && number && job_ok(series->job))
                trace_add_damage(trace, TRC_FROM_INPUT, 0,
                                 "%s holds no recorder, so it is left out", files[i].path);
        }
        job_progress(series->job, i + 1, paths.count);
    }
    job_clear_progress(series->job);
    path_list_free(&paths);
    free(files);
    if (series->dump_count == count_before)
        job_fail(series->job, TRC_BAD_INPUT,
                 "the folder %s holds no whole dump of a recorder, and no snapshot.ini. Dumps of "
                 "Zephyr's CTF need --metadata FILE",
                 folder);
}

static void read_series(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    struct series series = {
        .job = job, .joiner = joiner_new(invocation->trace), .invocation = invocation};
    size_t count = invocation->arguments.operands.count;
    struct session_file *files = files_by_session(job, invocation->arguments.operands.items, count);
    for (size_t i = 0; files && i < count && job_ok(job); i++) {
        const char *path = files[i].path;
        joiner_enter_session(series.joiner, files[i].session);
        if (system_path_kind(path) == PATH_FOLDER)
            add_folder(&series, invocation->trace, path);
        else if (!add_file(&series, invocation->trace, path))
            job_fail(job, TRC_BAD_INPUT,
                     "%s holds no recorder; only dumps can be joined, so read other traces one at "
                     "a time",
                     path);
    }
    if (!series.dump_count)
        job_fail(job, TRC_BAD_INPUT, "every dump is cut short; read each by itself");
    joiner_free(series.joiner);
    free(files);
}

const struct source_kind series_source = {accepts, read_series};
