#include "command/autodump/folder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/files.h"
#include "base/saved_file.h"
#include "base/system.h"

#define NAME_FORMAT "%06" PRIu64 "%s"
#define INDEX_NAME "index.csv"
#define HEADING_BEFORE_SESSIONS "dump,time,reason,pc,function,file,line"
#define HEADING HEADING_BEFORE_SESSIONS ",session\n"
#define INDEX_MAX_SIZE (256 * MIB)

static const char *const suffixes[DUMP_KIND_COUNT] = {".bin", ".core"};

enum { NUMBER_MAX_DIGITS = 18, SESSION_COLUMN = 7 };

/* The number of the dump whose name starts this text, and the length of that name; else 0. */
static size_t parse_name(const char *text, size_t length, uint64_t *number)
{
    size_t digits = 0;
    *number = 0;
    for (; digits < MIN(length, NUMBER_MAX_DIGITS) && text[digits] >= '0' && text[digits] <= '9';
         digits++)
        *number = *number * 10 + (uint64_t)(text[digits] - '0');
    for (size_t kind = 0; digits && kind < DUMP_KIND_COUNT; kind++) {
        size_t end = digits + strlen(suffixes[kind]);
        if (end <= length && !memcmp(text + digits, suffixes[kind], end - digits))
            return end;
    }
    return 0;
}

static bool note_entry(void *user, const char *name)
{
    struct dump_folder *folder = user;
    uint64_t number = 0;
    if (parse_name(name, strlen(name), &number) != strlen(name))
        return true;
    folder->next = MAX(folder->next, number + 1);
    uint64_t *own = number >= folder->first ? ARRAY_PUSH(folder->job, &folder->own) : NULL;
    if (own)
        *own = number;
    return job_ok(folder->job);
}

static int compare_numbers(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

bool dump_folder_open(struct dump_folder *folder, struct job *job, const char *path, uint64_t first)
{
    *folder = (struct dump_folder){.job = job, .path = path, .first = first, .next = first};
    if (!folder_make(folder->job, folder->path))
        return false;
    int error = system_list_folder(folder->path, note_entry, folder);
    if (error)
        return job_fail(folder->job, TRC_IO_FAILED, "cannot list %s: %s", folder->path,
                        system_error_text(error).text);
    if (folder->own.count)
        qsort(folder->own.items, folder->own.count, sizeof *folder->own.items, compare_numbers);
    /* A stop may have a file of each kind. */
    size_t count = 0;
    for (size_t i = 0; i < folder->own.count; i++) {
        if (!count || folder->own.items[i] != folder->own.items[count - 1])
            folder->own.items[count++] = folder->own.items[i];
    }
    folder->own.count = count;
    return job_ok(folder->job);
}

void dump_folder_close(struct dump_folder *folder)
{
    free(folder->own.items);
}

char *dump_folder_path(struct dump_folder *folder, uint64_t number, enum dump_kind kind)
{
    return job_format(folder->job, "%s/" NAME_FORMAT, folder->path, number, suffixes[kind]);
}

static char *index_path(struct dump_folder *folder)
{
    return job_format(folder->job, "%s/" INDEX_NAME, folder->path);
}

static void write_text_field(struct writer *out, const char *text)
{
    char visible[WRITER_MAX_ROOM]; /* so that a dump has one line, whatever a symbol holds */
    copy_visible(visible, sizeof visible, text, strlen(text));
    write_csv_field(out, visible, strlen(visible));
    write_char(out, ',');
}

static void write_row(struct writer *out, const struct dump_folder *folder, enum dump_kind kind,
                      const struct target_stop *stop)
{
    write_format(out, NAME_FORMAT ",%s,", folder->next, suffixes[kind], system_utc_text().text);
    write_text_field(out, stop->reason);
    if (stop->has_pc)
        write_address(out, stop->pc);
    write_char(out, ',');
    write_text_field(out, stop->function);
    write_text_field(out, stop->file);
    if (stop->line)
        write_unsigned(out, stop->line);
    write_format(out, ",%" PRIu64 "\n", folder->first);
}

/* The rows that an earlier release wrote stay as they are, with no session. */
static void widen_heading(struct job *job, const char *path)
{
    static const char old[] = HEADING_BEFORE_SESSIONS "\n";
    const size_t length = sizeof old - 1;
    struct bytes index = {0}, widened = {0};
    if (file_read_whole(job, path, INDEX_MAX_SIZE, &index) && index.count >= length &&
        !memcmp(index.items, old, length) &&
        bytes_append(job, &widened, HEADING, strlen(HEADING)) &&
        bytes_append(job, &widened, index.items + length, index.count - length))
        save_bytes(job, path, true, widened.items, widened.count);
    free(index.items);
    free(widened.items);
}

static bool add_to_index(struct dump_folder *folder, const struct bytes *files,
                         const struct target_stop *stop)
{
    struct job *job = folder->job;
    struct bytes row = {0};
    struct writer out = {0};
    char *path = index_path(folder);
    if (path && writer_open_memory(&out, job, &row)) {
        if (system_path_kind(path) == PATH_MISSING)
            write_string(&out, HEADING);
        else if (!folder->own.count && system_path_kind(path) == PATH_FILE)
            widen_heading(job, path);
        for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
            if (files[kind].count)
                write_row(&out, folder, kind, stop);
        }
    }
    writer_close(&out);
    int error = job_ok(job) ? system_append(path, row.items, row.count) : 0;
    if (error)
        job_fail(job, TRC_IO_FAILED, "cannot write %s: %s", path, system_error_text(error).text);
    free(row.items);
    free(path);
    return job_ok(job);
}

bool dump_folder_add(struct dump_folder *folder, const struct bytes files[DUMP_KIND_COUNT],
                     const struct target_stop *stop)
{
    struct job *job = folder->job;
    char *saved[DUMP_KIND_COUNT] = {0};
    for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
        char *path =
            files[kind].count && job_ok(job) ? dump_folder_path(folder, folder->next, kind) : NULL;
        if (path && save_bytes(job, path, false, files[kind].items, files[kind].count))
            saved[kind] = path;
        else
            free(path);
    }
    if (job_ok(job) && ARRAY_RESERVE(job, &folder->own, folder->own.count + 1) &&
        add_to_index(folder, files, stop))
        folder->own.items[folder->own.count++] = folder->next++;
    for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
        if (saved[kind] && !job_ok(job))
            system_remove(saved[kind]);
        free(saved[kind]);
    }
    return job_ok(job);
}

/* With its line end. */
static size_t row_length(const struct bytes *index, size_t at)
{
    const uint8_t *end = memchr(index->items + at, '\n', index->count - at);
    return end ? (size_t)(end - index->items) + 1 - at : index->count - at;
}

/* Drops the lines of this run's dumps below `oldest_kept`. */
static void prune_index(struct dump_folder *folder, uint64_t oldest_kept)
{
    struct bytes index = {0};
    char *path = index_path(folder);
    if (path && file_read_whole(folder->job, path, INDEX_MAX_SIZE, &index)) {
        size_t kept = 0;
        for (size_t at = 0, length = 0; at < index.count; at += length) {
            const uint8_t *line = index.items + at;
            uint64_t number = 0;
            length = row_length(&index, at);
            if (parse_name((const char *)line, length, &number) && number >= folder->first &&
                number < oldest_kept)
                continue;
            memmove(index.items + kept, line, length);
            kept += length;
        }
        save_bytes(folder->job, path, true, index.items, kept);
    }
    free(index.items);
    free(path);
}

bool dump_folder_prune(struct dump_folder *folder, uint64_t keep)
{
    if (!keep || folder->own.count <= keep)
        return true;
    size_t surplus = folder->own.count - (size_t)keep;
    for (size_t i = 0; i < surplus * DUMP_KIND_COUNT && job_ok(folder->job); i++) {
        char *path = dump_folder_path(folder, folder->own.items[i / DUMP_KIND_COUNT],
                                      (enum dump_kind)(i % DUMP_KIND_COUNT));
        int error = path && system_path_kind(path) != PATH_MISSING ? system_remove(path) : 0;
        if (error)
            job_fail(folder->job, TRC_IO_FAILED, "cannot remove %s: %s", path,
                     system_error_text(error).text);
        free(path);
    }
    if (job_ok(folder->job))
        prune_index(folder, folder->own.items[surplus]);
    return job_ok(folder->job);
}

uint64_t dump_number_of(const char *path)
{
    const char *name = path_base_name(path);
    uint64_t number = 0;
    return parse_name(name, strlen(name), &number) == strlen(name) ? number : 0;
}

/* 0 for a row that has none. */
static uint32_t session_of_row(const uint8_t *row, size_t length)
{
    uint32_t session = 0;
    unsigned column = 0;
    bool is_quoted = false;
    for (size_t at = 0; at < length; at++) {
        is_quoted ^= row[at] == '"';
        column += !is_quoted && row[at] == ',';
        if (column == SESSION_COLUMN && row[at] >= '0' && row[at] <= '9')
            session = session * 10 + (uint32_t)(row[at] - '0');
    }
    return session;
}

void dump_folder_read_sessions(struct job *job, const char *folder, struct id_map *sessions)
{
    struct bytes index = {0};
    char *path = job_format(job, "%s/" INDEX_NAME, folder);
    if (path && system_path_kind(path) == PATH_FILE)
        file_read_whole(job, path, INDEX_MAX_SIZE, &index);
    for (size_t at = 0, length = 0; at < index.count && job_ok(job); at += length) {
        const uint8_t *row = index.items + at;
        uint64_t number = 0;
        length = row_length(&index, at);
        if (parse_name((const char *)row, length, &number) && number)
            id_map_set(job, sessions, number, session_of_row(row, length));
    }
    free(index.items);
    free(path);
}
