/* The files of a snapshot. Its index is written last, so a folder that has one is whole. */
#include "decode/coresight/etb/snapshot_saver.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/saved_file.h"
#include "decode/coresight/snapshot/snapshot.h"

/* A probe reads well under a megabyte a second. */
#define MAX_SAVED_CODE (64 * MIB)

bool snapshot_saver_prepare(const struct snapshot_saver *saver)
{
    struct job *job = saver->trace->job;
    struct path_list paths = {0};
    if (folder_make(job, saver->folder) && folder_list(job, saver->folder, &paths) && paths.count &&
        !saver->replace)
        job_fail(job, TRC_BAD_USAGE, "%s is not empty: choose another folder, or pass --force",
                 saver->folder);
    path_list_free(&paths);
    return job_ok(job);
}

/* Takes `path` over. The file is to be finished whether or not this succeeds. */
static bool begin_file(const struct snapshot_saver *saver, struct saved_file *file, char *path)
{
    *file = (struct saved_file){0};
    bool is_open = path && saved_file_open(file, saver->trace->job, path, saver->replace);
    free(path);
    return is_open;
}

static void finish_file(const struct snapshot_saver *saver, struct saved_file *file)
{
    if (job_ok(saver->trace->job))
        saved_file_commit(file);
    saved_file_close(file);
}

/* Returns how many bytes of the section there were. */
static uint64_t save_section(const struct snapshot_saver *saver, const struct trc_section *section)
{
    struct job *job = saver->trace->job;
    struct saved_file file;
    uint64_t done = 0;
    if (begin_file(
            saver, &file,
            job_format(job, "%s/memory_%08" PRIx64 ".bin", saver->folder, section->address))) {
        uint8_t bytes[4 * KIB];
        for (size_t length = 1; length && done < section->length && job_continue(job);
             done += length) {
            length = target_read_program(saver->trace->target, section->address + done, bytes,
                                         (size_t)MIN(sizeof bytes, section->length - done));
            write_bytes(&file.writer, bytes, length);
            job_progress(job, done, section->length);
        }
    }
    finish_file(saver, &file);
    return done;
}

static void save_code(const struct snapshot_saver *saver, struct writer *ini)
{
    struct trace *trace = saver->trace;
    struct trc_section section;
    uint64_t room = MAX_SAVED_CODE;
    for (size_t i = 0; job_ok(trace->job) && target_section(trace->target, i, &section); i++) {
        if (section.writable || !section.length)
            continue;
        if (section.length > room) {
            job_warn(trace->job, "the section at 0x%08" PRIx64 " is too large to save",
                     section.address);
            continue;
        }
        room -= section.length;
        if (save_section(saver, &section))
            write_format(ini,
                         "\n[dump%zu]\naddress=0x%08" PRIX64 "\nfile=memory_%08" PRIx64 ".bin\n", i,
                         section.address, section.address);
    }
}

static void save_core(const struct snapshot_saver *saver, const struct source_config *source,
                      size_t index)
{
    static const char profiles[] = {[PROFILE_M] = 'M', [PROFILE_R] = 'R', [PROFILE_A] = 'A'};
    struct saved_file file;
    if (begin_file(saver, &file,
                   job_format(saver->trace->job, "%s/core_%zu.ini", saver->folder, index))) {
        write_format(
            &file.writer, "[device]\nname=core_%zu\nclass=core\ntype=ARMv%d-%c\n\n[regs]\n", index,
            protocol_has_register(source->protocol, ETMCR) ? 7 : 8, profiles[source->profile]);
        if (!index)
            save_code(saver, &file.writer);
    }
    finish_file(saver, &file);
}

static void save_source(const struct snapshot_saver *saver, const struct source_config *source,
                        size_t index)
{
    struct saved_file file;
    if (begin_file(saver, &file,
                   job_format(saver->trace->job, "%s/source_%zu.ini", saver->folder, index))) {
        write_format(&file.writer,
                     "[device]\nname=source_%zu\nclass=trace_source\ntype=%s\n\n[regs]\n", index,
                     protocols[source->protocol].device_types[0]);
        for (enum source_register which = 0; which < REGISTER_COUNT; which++) {
            if (config_has(source, which))
                write_format(&file.writer, "%s(0x%03X)=0x%08" PRIX32 "\n",
                             source_registers[which].name, source_registers[which].offset / 4,
                             source->registers[which]);
        }
    }
    finish_file(saver, &file);
}

static void save_metadata(const struct snapshot_saver *saver, const struct capture_plan *plan)
{
    struct saved_file file;
    if (begin_file(saver, &file, job_format(saver->trace->job, "%s/trace.ini", saver->folder))) {
        write_format(&file.writer,
                     "[trace_buffers]\nbuffers=buffer0\n\n[buffer0]\nname=buffer\nfile=trace.bin\n"
                     "format=%s\n\n[source_buffers]\n",
                     plan->framing ? "coresight" : "source_data");
        for (size_t i = 0; i < plan->source_count; i++)
            write_format(&file.writer, "source_%zu=buffer\n", i);
        write_string(&file.writer, "\n[core_trace_sources]\n");
        for (size_t i = 0; i < plan->source_count; i++)
            write_format(&file.writer, "core_%zu=source_%zu\n", i, i);
    }
    finish_file(saver, &file);
}

static void save_index(const struct snapshot_saver *saver, size_t source_count)
{
    struct saved_file file;
    if (begin_file(saver, &file,
                   job_format(saver->trace->job, "%s/" SNAPSHOT_INDEX_NAME, saver->folder))) {
        write_string(&file.writer, "[snapshot]\nversion=1.0\n\n[device_list]\n");
        for (size_t i = 0; i < source_count; i++)
            write_format(&file.writer, "device%zu=core_%zu.ini\ndevice%zu=source_%zu.ini\n", 2 * i,
                         i, 2 * i + 1, i);
        write_string(&file.writer, "\n[trace]\nmetadata=trace.ini\n");
    }
    finish_file(saver, &file);
}

bool snapshot_saver_save(const struct snapshot_saver *saver, const struct capture_plan *plan,
                         const struct bytes *bytes)
{
    struct job *job = saver->trace->job;
    char *path = job_format(job, "%s/trace.bin", saver->folder);
    if (path)
        save_bytes(job, path, saver->replace, bytes->items, bytes->count);
    free(path);
    for (size_t i = 0; i < plan->source_count && job_ok(job); i++) {
        save_source(saver, &plan->sources[i], i);
        save_core(saver, &plan->sources[i], i);
    }
    save_metadata(saver, plan);
    save_index(saver, plan->source_count);
    job_clear_progress(job);
    return job_ok(job);
}
