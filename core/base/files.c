#include "base/files.h"

#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "base/system.h"

#define READ_SIZE (16 * KIB)

bool file_may_be_read(struct job *job, const char *path)
{
    return !job->replaced_path || !system_same_file(path, job->replaced_path) ||
           job_fail(job, TRC_BAD_USAGE, "%s is being read; write to another file", path);
}

static bool folder_holds(struct job *job, const char *folder, const char *path)
{
    struct path_list paths = {0};
    bool holds = false;
    folder_list(job, folder, &paths);
    for (size_t i = 0; i < paths.count && !holds; i++)
        holds = system_same_file(paths.items[i], path);
    path_list_free(&paths);
    return holds;
}

bool file_is_source(struct job *job, const char *path)
{
    for (size_t i = 0; i < job->source_count; i++) {
        const char *source = strcmp(job->sources[i], "-") != 0 ? job->sources[i] : "/dev/stdin";
        if (system_path_kind(source) == PATH_FOLDER ? folder_holds(job, source, path)
                                                    : system_same_file(source, path))
            return true;
    }
    return false;
}

struct system_file *file_open_to_peek(struct job *job, const char *path)
{
    struct system_file *file = NULL;
    if (system_path_kind(path) == PATH_FILE && system_error_is_no_memory(system_open(path, &file)))
        job_out_of_memory(job);
    return file;
}

bool file_read_whole(struct job *job, const char *path, size_t limit, struct bytes *bytes)
{
    struct system_file *file = NULL;
    uint64_t size = 0;
    int error = file_may_be_read(job, path) ? system_open(path, &file) : 0;
    if (file)
        system_file_size(file, &size); /* a pipe has none, so it is counted as it comes */
    size_t total = 0;
    for (bool at_end = false; !error && !at_end && size <= limit && job_continue(job);) {
        uint8_t piece[READ_SIZE];
        size_t length = sizeof piece;
        error = system_read(file, piece, &length, JOB_POLL_MS, &at_end);
        total += length;
        size = MAX(size, total);
        bytes_append(job, bytes, piece, length);
    }
    if (size > limit)
        job_fail(job, TRC_BAD_INPUT, "%s is larger than the limit of %zu %s for such a file", path,
                 limit / (limit % MIB ? KIB : MIB), limit % MIB ? "KiB" : "MiB");
    system_close(file);
    if (error)
        job_fail(job, TRC_IO_FAILED, "cannot read %s: %s", path, system_error_text(error).text);
    return job_ok(job);
}

static bool is_separator(char character)
{
    return character && strchr(SYSTEM_PATH_SEPARATORS, character);
}

const char *path_base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

bool path_has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && equal_ignoring_case(path + length - strlen(suffix), suffix);
}

bool folder_make(struct job *job, const char *path)
{
    char *part = job_format(job, "%s", path);
    if (!part)
        return false;
    int error = 0;
    for (size_t end = 1; path[end - 1]; end++) {
        if (path[end] && !is_separator(path[end]))
            continue;
        part[end] = '\0';
        error = system_path_kind(part) == PATH_FOLDER ? 0 : system_make_folder(part);
        part[end] = path[end];
    }
    free(part);
    if (system_path_kind(path) == PATH_FOLDER)
        return true;
    return job_fail(job, TRC_IO_FAILED, "cannot make the folder '%s': %s", path,
                    error ? system_error_text(error).text : "it has no name");
}

/* NAME.1 and NAME.2 are what NAME held earlier, so they come even before the end of NAME. */
static int rank_of(const char *rest)
{
    return rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9' ? -1 : (unsigned char)rest[0];
}

static int compare_naturally(const void *left, const void *right)
{
    static const char digits[] = "0123456789";
    const char *a = *(char *const *)left;
    const char *b = *(char *const *)right;
    while (*a && *b) {
        if (strchr(digits, *a) && strchr(digits, *b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            size_t a_length = strspn(a, digits);
            size_t b_length = strspn(b, digits);
            int order = a_length == b_length  ? memcmp(a, b, a_length)
                        : a_length < b_length ? -1
                                              : 1;
            if (order)
                return order;
            a += a_length;
            b += b_length;
        } else if (rank_of(a) == rank_of(b)) {
            a++;
            b++;
        } else {
            break;
        }
    }
    int order = rank_of(a) - rank_of(b);
    return order ? order : strcmp(*(char *const *)left, *(char *const *)right);
}

struct folder_visit {
    struct job *job;
    const char *folder;
    struct path_list *paths;
};

static bool add_path(void *user, const char *name)
{
    struct folder_visit *visit = user;
    if (name[0] == '.')
        return true;
    if (!ARRAY_RESERVE(visit->job, visit->paths, visit->paths->count + 1))
        return false;
    const char *separator = *path_base_name(visit->folder) ? "/" : "";
    char *path = job_format(visit->job, "%s%s%s", visit->folder, separator, name);
    if (path)
        visit->paths->items[visit->paths->count++] = path;
    return path;
}

bool folder_list(struct job *job, const char *folder, struct path_list *paths)
{
    struct folder_visit visit = {job, folder, paths};
    int error = system_list_folder(folder, add_path, &visit);
    if (error)
        return job_fail(job, TRC_IO_FAILED, "cannot list %s: %s", folder,
                        system_error_text(error).text);
    if (paths->count)
        qsort(paths->items, paths->count, sizeof *paths->items, compare_naturally);
    return job_ok(job);
}

void path_list_free(struct path_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (struct path_list){0};
}
