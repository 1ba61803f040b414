/* A CTF trace as it is customarily kept: a folder with `metadata` and the stream. */
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/system.h"
#include "decode/ctf/metadata.h"
#include "decode/folder_format.h"

static bool is_metadata(const char *path)
{
    return !strcmp(path_base_name(path), "metadata");
}

static bool is_named_as_stream(const char *path)
{
    return !strncmp(path_base_name(path), "channel", strlen("channel")) ||
           path_has_suffix(path, ".ctf");
}

/* A file in the folder, or beside the file, that the user named. Free it. */
static char *path_with(struct job *job, const char *path, const char *name)
{
    if (system_path_kind(path) == PATH_FOLDER)
        return job_format(job, "%s/%s", path, name);
    return job_format(job, "%.*s%s", (int)(path_base_name(path) - path), path, name);
}

static bool has_file(struct job *job, const char *path, const char *name)
{
    char *file = path_with(job, path, name);
    bool is_there = file && system_path_kind(file) == PATH_FILE;
    free(file);
    return is_there;
}

/* A folder with an index is one of dumps, which are joined. */
static bool accepts(struct job *job, const char *const *paths, size_t count)
{
    enum path_kind kind = count == 1 ? system_path_kind(paths[0]) : PATH_MISSING;
    if (kind == PATH_FOLDER)
        return has_file(job, paths[0], "metadata") && !has_file(job, paths[0], "index.csv");
    return kind == PATH_FILE && (is_metadata(paths[0]) || is_named_as_stream(paths[0])) &&
           has_file(job, paths[0], "metadata");
}

/* The stream may have any name. Among several files it must be the one with a customary name. */
static const char *choose_stream(struct trace *trace, const char *folder, struct path_list *files)
{
    const char *last[2] = {0};
    size_t counts[2] = {0};
    folder_list(trace->job, folder, files);
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        if (is_metadata(path) || system_path_kind(path) != PATH_FILE)
            continue;
        last[is_named_as_stream(path)] = path;
        counts[is_named_as_stream(path)]++;
    }
    bool is_customary = counts[true];
    if (counts[is_customary] == 1)
        return last[is_customary];
    if (counts[is_customary])
        job_fail(
            trace->job, TRC_BAD_USAGE,
            "%s has several files that could be the stream. Name one, as in `%s --metadata %s`",
            folder, last[is_customary], trace->options.metadata);
    else
        job_fail(trace->job, TRC_BAD_INPUT,
                 "%s has the metadata of a CTF trace, and no stream; put the trace beside it, as "
                 "channel0_0",
                 folder);
    return NULL;
}

static char *find_stream(struct trace *trace, const char *path)
{
    struct job *job = trace->job;
    if (trace->options.format && strcmp(trace->options.format, "ctf") != 0) {
        if (system_path_kind(path) == PATH_FILE)
            return job_format(job, "%s", path);
        job_fail(job, TRC_BAD_USAGE, "%s has the metadata of a CTF trace; leave --format out",
                 path);
        return NULL;
    }
    char *metadata = path_with(job, path, "metadata");
    char *folder =
        is_metadata(path) && system_path_kind(path) == PATH_FILE ? path_with(job, path, ".") : NULL;
    trace->options.format = "ctf";
    if (!trace->options.metadata)
        trace->options.metadata =
            names_label(&trace->names, names_add_string(&trace->names, metadata));

    /* Other CTF has a file for each core, and is to be refused for what it is. */
    struct ctf_metadata parsed;
    struct path_list files = {0};
    ctf_metadata_load(&parsed, &trace->names, trace->options.metadata);
    if (job_ok(job) && (folder || system_path_kind(path) == PATH_FOLDER))
        path = choose_stream(trace, folder ? folder : path, &files);
    char *stream = job_ok(job) ? job_format(job, "%s", path) : NULL;
    ctf_metadata_free(&parsed);
    path_list_free(&files);
    free(folder);
    free(metadata);
    return stream;
}

const struct folder_format ctf_folder = {.accepts = accepts, .find_stream = find_stream};
