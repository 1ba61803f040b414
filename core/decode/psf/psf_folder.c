/*
 * A stream in a file for each core, as the recorder's File port writes it. Only the file of the
 * core that started the recording has the header.
 */
#include <stdlib.h>

#include "base/files.h"
#include "base/system.h"
#include "decode/folder_format.h"
#include "decode/psf/record.h"
#include "decode/psf/stream.h"
#include "input/unpack.h"

#define PIECE_SIZE (32 * KIB)

enum { HEAD_SIZE = 128 };

struct psf_file {
    const char *path;
    struct input *input;
    uint64_t offset;
    bool has_ended;
};

struct psf_file_set {
    struct path_list listed;
    struct psf_file files[PSF_MAX_CORES]; /* the one with the header is first */
    size_t count;
    unsigned empty_count; /* the files of cores that recorded nothing */
    struct psf_header header;
};

static struct input *open_file(struct job *job, const char *path)
{
    return input_unpacked(input_open(job, path, &(struct input_options){0}));
}

static size_t read_head(struct job *job, const char *path, uint8_t head[HEAD_SIZE])
{
    struct input *input = system_path_kind(path) == PATH_FILE ? open_file(job, path) : NULL;
    size_t length = HEAD_SIZE;
    if (!input || input->read(input, head, &length) != INPUT_BYTES)
        length = 0;
    input_close(input);
    return length;
}

static bool has_shared_header(struct job *job, const char *path, struct psf_header *header)
{
    uint8_t head[HEAD_SIZE];
    return psf_header_read(head, read_head(job, path, head), header) == PSF_VALID &&
           header->has_stream_per_core && header->cores > 1;
}

/* Replaces a folder by its streams. The port always gives them this suffix. */
static void list_streams(struct job *job, struct path_list *listed, const char *const **paths,
                         size_t *count)
{
    if (*count != 1 || system_path_kind(**paths) != PATH_FOLDER)
        return;
    folder_list(job, **paths, listed);
    *count = 0;
    for (size_t i = 0; i < listed->count; i++) {
        char *path = listed->items[i];
        if (path_has_suffix(path, ".psf") || path_has_suffix(path, ".psf.gz")) {
            listed->items[i] = listed->items[*count];
            listed->items[(*count)++] = path;
        }
    }
    *paths = (const char *const *)listed->items;
}

/* The index of the first file with a header for several files, or `count`. */
static size_t find_header(struct job *job, const char *const *paths, size_t count,
                          struct psf_header *header)
{
    size_t at = 0;
    while (at < count && job_ok(job) && !has_shared_header(job, paths[at], header))
        at++;
    return job_ok(job) ? at : count;
}

static bool accepts(struct job *job, const char *const *paths, size_t count)
{
    struct path_list listed = {0};
    struct psf_header header;
    bool is_one_file = count == 1 && system_path_kind(paths[0]) != PATH_FOLDER;
    list_streams(job, &listed, &paths, &count);
    bool has_header = !is_one_file && find_header(job, paths, count, &header) < count;
    path_list_free(&listed);
    return has_header;
}

/* `cores` has a bit for each core that has its file. */
static void add_file(struct job *job, struct psf_file_set *set, const char *path, uint32_t *cores)
{
    struct psf_words words = {(uint8_t)set->header.word_size, set->header.big_endian};
    uint8_t head[HEAD_SIZE];
    size_t length = read_head(job, path, head);
    unsigned core = length < PSF_RECORD_HEAD_SIZE ? 0 : psf_record_counter(head, words) >> 12;
    if (length < PSF_RECORD_HEAD_SIZE && system_path_kind(path) == PATH_FILE) {
        set->empty_count++;
        return;
    }
    if (length < PSF_RECORD_HEAD_SIZE || psf_is_magic(head) || core >= set->header.cores ||
        (*cores >> core & 1) || set->count == set->header.cores) {
        job_fail(job, TRC_BAD_INPUT,
                 "%s is not the file of another core of %s; name one recording's files, each once",
                 path, set->files[0].path);
        return;
    }
    *cores |= UINT32_C(1) << core;
    set->files[set->count++] = (struct psf_file){path};
}

/* The file that is furthest behind, or null when all have ended. */
static struct psf_file *next_file(struct psf_file_set *set, const struct psf_stream *stream)
{
    struct psf_file *next = NULL;
    uint64_t least = 0;
    for (unsigned lane = 0; lane < set->count; lane++) {
        uint64_t reach = psf_stream_reach(stream, lane);
        if (!set->files[lane].has_ended && (!next || reach < least)) {
            next = &set->files[lane];
            least = reach;
        }
    }
    return next;
}

static void merge_files(struct trace *trace, struct psf_file_set *set)
{
    struct job *job = trace->job;
    struct psf_stream *stream = psf_stream_new(trace);
    uint8_t *piece = stream ? job_alloc(job, PIECE_SIZE, 1) : NULL;
    uint64_t total = 0;
    for (size_t i = 0; i < set->count && job_ok(job); i++) {
        set->files[i].input = open_file(job, set->files[i].path);
        total += set->files[i].input ? set->files[i].input->size : 0;
    }
    if (stream)
        psf_stream_keep_lanes_apart(stream);
    for (struct psf_file *file;
         piece && job_continue(job) && !job->stop_reading && (file = next_file(set, stream));) {
        unsigned lane = (unsigned)(file - set->files);
        size_t length = PIECE_SIZE;
        file->has_ended = file->input->read(file->input, piece, &length) == INPUT_END;
        if (file->has_ended) {
            psf_stream_end_lane(stream, lane);
            if (file->input->flaw[0])
                trace_add_damage(trace, TRC_FROM_INPUT, file->offset, "%s: %s", file->path,
                                 file->input->flaw);
            continue;
        }
        psf_stream_feed(stream, lane, piece, length, file->offset);
        file->offset += length;
        trace->stream_bytes += length;
        job_progress(job, trace->stream_bytes, total);
    }
    if (job_ok(job)) {
        psf_stream_finish(stream);
        psf_stream_report_missing_cores(stream, set->empty_count);
        trace_deliver(trace);
    }
    for (size_t i = 0; i < set->count; i++)
        input_close(set->files[i].input);
    free(piece);
    psf_stream_free(stream);
}

static void read_files(struct trace *trace, const char *const *paths, size_t count)
{
    struct job *job = trace->job;
    struct psf_file_set set = {0};
    uint32_t cores = 0;
    list_streams(job, &set.listed, &paths, &count);
    size_t first = find_header(job, paths, count, &set.header);
    if (first < count)
        set.files[set.count++] = (struct psf_file){paths[first]};
    for (size_t i = 0; i < count && set.count && job_ok(job); i++) {
        if (i != first)
            add_file(job, &set, paths[i], &cores);
    }
    if (trace_needs(trace, NEED_PACKETS))
        job_fail(job, TRC_BAD_USAGE, "`trc packets` lists one file; name the one with the header");
    if (job_ok(job))
        merge_files(trace, &set);
    path_list_free(&set.listed);
}

const struct folder_format psf_folder = {accepts, read_files};
