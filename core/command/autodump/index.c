#include "command/autodump/index.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/files.h"
#include "base/saved_file.h"
#include "base/system.h"

#define HEADING_BEFORE_SESSIONS "dump,time,reason,pc,function,file,line"
#define HEADING HEADING_BEFORE_SESSIONS ",session\n"
#define INDEX_MAX_SIZE (256 * MIB)
#define END_SIZE (32 * KIB)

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

uint64_t dump_number_of(const char *path)
{
    const char *name = path_base_name(path);
    uint64_t number = 0;
    return parse_name(name, strlen(name), &number) == strlen(name) ? number : 0;
}

struct dump_name dump_name_of(uint64_t number, enum dump_kind kind)
{
    struct dump_name name;
    snprintf(name.text, sizeof name.text, "%06" PRIu64 "%s", number, suffixes[kind]);
    return name;
}

bool dump_index_open(struct dump_index *index, struct job *job, const char *folder)
{
    *index = (struct dump_index){.job = job, .path = job_format(job, "%s/index.csv", folder)};
    return index->path;
}

void dump_index_close(struct dump_index *index)
{
    free(index->path);
    free(index->text.items);
    *index = (struct dump_index){0};
}

bool dump_index_read(struct dump_index *index)
{
    index->text.count = 0;
    index->is_whole = true;
    return system_path_kind(index->path) != PATH_FILE ||
           file_read_whole(index->job, index->path, INDEX_MAX_SIZE, &index->text);
}

bool dump_index_read_end(struct dump_index *index)
{
    struct system_file *file = file_open_to_peek(index->job, index->path);
    uint64_t size = 0;
    size_t length = END_SIZE;
    bool at_end = false;
    bool is_read = file && !system_file_size(file, &size) && size > END_SIZE &&
                   ARRAY_RESERVE(index->job, &index->text, END_SIZE) &&
                   !system_seek(file, size - END_SIZE) &&
                   !system_read(file, index->text.items, &length, JOB_POLL_MS, &at_end);
    system_close(file);
    const uint8_t *cut_row_end = is_read ? memchr(index->text.items, '\n', length) : NULL;
    if (!cut_row_end)
        return dump_index_read(index);
    index->text.count = length;
    index->is_whole = false;
    bytes_drop_front(&index->text, (size_t)(cut_row_end + 1 - index->text.items));
    return true;
}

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

bool dump_index_next(const struct dump_index *index, struct index_row *row)
{
    row->start += row->length;
    if (row->start >= index->text.count)
        return false;
    const uint8_t *text = index->text.items + row->start;
    const uint8_t *end = memchr(text, '\n', index->text.count - row->start);
    row->length = end ? (size_t)(end + 1 - text) : index->text.count - row->start;
    if (!parse_name((const char *)text, row->length, &row->number))
        row->number = 0;
    row->session = row->number ? session_of_row(text, row->length) : 0;
    return true;
}

static void write_text_field(struct writer *out, const char *text)
{
    char visible[WRITER_MAX_ROOM]; /* so that a dump has one line, whatever a symbol holds */
    copy_visible(visible, sizeof visible, text, strlen(text));
    write_csv_field(out, visible, strlen(visible));
    write_char(out, ',');
}

static void write_row(struct writer *out, struct index_row row, enum dump_kind kind,
                      const struct target_stop *stop)
{
    write_format(out, "%s,%s,", dump_name_of(row.number, kind).text, system_utc_text().text);
    write_text_field(out, stop->reason);
    if (stop->has_pc)
        write_address(out, stop->pc);
    write_char(out, ',');
    write_text_field(out, stop->function);
    write_text_field(out, stop->file);
    if (stop->line)
        write_unsigned(out, stop->line);
    write_format(out, ",%" PRIu32 "\n", row.session);
}

/* The rows that an earlier release wrote stay as they are, with no session. */
static void widen_heading(struct dump_index *index)
{
    static const char old[] = HEADING_BEFORE_SESSIONS "\n";
    const size_t length = sizeof old - 1;
    const struct bytes *text = &index->text;
    struct bytes widened = {0};
    if (index->is_whole && text->count >= length && !memcmp(text->items, old, length) &&
        bytes_append(index->job, &widened, HEADING, strlen(HEADING)) &&
        bytes_append(index->job, &widened, text->items + length, text->count - length))
        save_bytes(index->job, index->path, true, widened.items, widened.count);
    free(widened.items);
}

bool dump_index_append(struct dump_index *index, struct index_row row,
                       const struct bytes files[DUMP_KIND_COUNT], const struct target_stop *stop)
{
    struct job *job = index->job;
    struct bytes rows = {0};
    struct writer out = {0};
    widen_heading(index);
    if (writer_open_memory(&out, job, &rows)) {
        if (!index->text.count)
            write_string(&out, HEADING);
        else if (index->text.items[index->text.count - 1] != '\n')
            write_char(&out, '\n');
        for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
            if (files[kind].count)
                write_row(&out, row, kind, stop);
        }
    }
    writer_close(&out);
    int error = job_ok(job) ? system_append(index->path, rows.items, rows.count) : 0;
    if (error)
        job_fail(job, TRC_IO_FAILED, "cannot write %s: %s", index->path,
                 system_error_text(error).text);
    free(rows.items);
    return job_ok(job);
}

bool dump_index_prune(struct dump_index *index, uint32_t session, uint64_t oldest_kept)
{
    size_t kept = 0;
    for (struct index_row row = {0}; dump_index_next(index, &row);) {
        if (row.session == session && row.number < oldest_kept)
            continue;
        memmove(index->text.items + kept, index->text.items + row.start, row.length);
        kept += row.length;
    }
    index->text.count = kept;
    return save_bytes(index->job, index->path, true, index->text.items, kept);
}
