#include "command/source/source.h"

#include <stdlib.h>

#include "base/system.h"
#include "command/source/stream.h"
#include "decode/folder_format.h"
#include "input/unpack.h"

/* Small enough to stay in the processor's cache between the read and the decoder. */
#define PIECE_SIZE (128 * KIB)

/* Filled RAM can pass for ITM, but a file larger than this that does is hardly a dump. */
#define LARGEST_LIKELY_DUMP (80 * MIB)
#define GLANCE (2 * MIB)

struct piece_reader {
    struct job *job;
    struct input *input;
    uint8_t *piece;
    size_t length;
    uint64_t total;
};

static bool reader_open(struct piece_reader *reader, struct job *job, const char *source,
                        const struct input_options *options)
{
    *reader = (struct piece_reader){.job = job,
                                    .input = input_unpacked(input_open(job, source, options))};
    if (reader->input)
        reader->piece = job_alloc(job, PIECE_SIZE, 1);
    return reader->input && reader->piece;
}

static enum input_result reader_next(struct piece_reader *reader)
{
    reader->length = 0;
    if (!job_continue(reader->job) || reader->job->stop_reading)
        return INPUT_END;
    reader->length = PIECE_SIZE;
    enum input_result result = reader->input->read(reader->input, reader->piece, &reader->length);
    reader->total += reader->length;
    return result;
}

static void reader_close(struct piece_reader *reader)
{
    input_close(reader->input);
    free(reader->piece);
    *reader = (struct piece_reader){0};
}

/* Gives the place of a recorder that was just found, then reads on to learn if its packing was
 * sound. */
static void note_recorder(struct piece_reader *reader, const struct recorder_image *image,
                          struct trace_info *info)
{
    if (reader->input->has_address) {
        info->has_address = true;
        info->address = image->offset + reader->input->address_bias - image->extent.lead;
    }
    while (reader->input->is_packed && reader_next(reader) != INPUT_END)
        continue;
}

/* How far an input is searched for a recorder, by how much its start looks like a stream. */
static uint64_t search_limit(const struct input *input, enum match match)
{
    if (match < MATCH_PLAUSIBLE)
        return UINT64_MAX;
    if (match == MATCH_PLAUSIBLE && input->size <= LARGEST_LIKELY_DUMP)
        return LARGEST_LIKELY_DUMP;
    return match == MATCH_MAGIC ? 0 : GLANCE;
}

static bool search_for_recorder(struct piece_reader *reader, struct recorder_search *search,
                                bool may_be_stream)
{
    enum match match = MATCH_NO;
    while (reader->total <= search_limit(reader->input, match) &&
           reader_next(reader) != INPUT_END) {
        if (may_be_stream && reader->total == reader->length)
            format_detect(reader->piece, reader->length, false, &match);
        search->address_bias = reader->input->address_bias;
        if (match != MATCH_MAGIC && recorder_search_feed(search, reader->piece, reader->length))
            return true;
    }
    return (match < MATCH_STRUCTURE || search->awaits_pieces) && recorder_search_finish(search);
}

/* A recorder with no signature is all of its dump. */
static bool load_whole(struct job *job, const char *source, const struct format *format,
                       struct recorder_image *image)
{
    struct piece_reader reader;
    bool is_open = reader_open(&reader, job, source, &(struct input_options){0});
    while (is_open && reader_next(&reader) != INPUT_END) {
        if (reader.total > RECORDER_MAX_SIZE)
            job_fail(job, TRC_BAD_INPUT,
                     "%s is larger than the limit of %zu MiB for a dump; read it by itself", source,
                     RECORDER_MAX_SIZE / MIB);
        else
            bytes_append(job, &image->bytes, reader.piece, reader.length);
    }
    if (is_open && reader.input->flaw[0])
        job_warn(job, "%s: %s", source, reader.input->flaw);
    reader_close(&reader);
    image->extent.size = image->bytes.count;
    image->format = job_ok(job) && image->bytes.count ? format : NULL;
    return image->format;
}

bool source_load_recorder(struct trace *trace, const char *source, struct recorder_image *image)
{
    struct job *job = trace->job;
    const struct format *bare = recorder_format_if_bare(trace);
    *image = (struct recorder_image){0};
    if (bare)
        return load_whole(job, source, bare, image);

    struct piece_reader reader;
    struct recorder_search search;
    recorder_search_init(&search, job, NULL);
    if (reader_open(&reader, job, source, &(struct input_options){0}) &&
        search_for_recorder(&reader, &search, false)) {
        note_recorder(&reader, &search.found, &(struct trace_info){0});
        if (reader.input->flaw[0])
            job_warn(job, "%s: %s", source, reader.input->flaw);
        *image = search.found;
        search.found = (struct recorder_image){0};
    }
    recorder_search_free(&search);
    reader_close(&reader);
    return image->format;
}

static bool decode_dump(struct piece_reader *reader, struct trace *trace, const struct format *only)
{
    struct recorder_search search;
    recorder_search_init(&search, trace->job, only);
    bool found = search_for_recorder(reader, &search, !only || only->open);
    if (found && format_suits_sink(search.found.format, trace)) {
        note_recorder(reader, &search.found, &trace->info);
        recorder_image_decode(&search.found, trace);
    }
    recorder_search_free(&search);
    return found;
}

static void decode_stream(struct piece_reader *reader, struct invocation *invocation)
{
    const struct input *input = reader->input;
    struct job *job = &invocation->job;
    struct stream stream;
    stream_begin(&stream, invocation,
                 input->is_file      ? STREAM_FILE
                 : input->is_endless ? STREAM_LIVE
                                     : STREAM_PIPE);
    job->reading_live = !input->is_file;
    for (enum input_result result;
         stream_wants_more(&stream) && (result = reader_next(reader)) != INPUT_END;) {
        if (result == INPUT_SILENCE)
            stream_fall_silent(&stream);
        else if (result == INPUT_GAP)
            stream_skip(&stream, 0);
        else
            stream_feed(&stream, reader->piece, reader->length);
        if (input->is_file)
            job_progress(job, reader->total, input->size);
    }
    job->reading_live = false;
    if (!stream_wants_more(&stream))
        note_recorder(reader, &stream.search.found, &invocation->trace->info);
    stream_end(&stream);
}

void source_read_input(struct invocation *invocation, const char *source)
{
    struct job *job = &invocation->job;
    struct trace *trace = invocation->trace;
    const struct format *forced =
        trace->options.format ? format_named(trace->options.format) : NULL;
    trace_use_options(trace, "format");
    bool is_path = system_path_kind(source) != PATH_MISSING;
    const struct input_options options = {
        .follow = arguments_have(&invocation->arguments, "follow"),
        .baud = is_path ? arguments_number(&invocation->arguments, "baud", 0) : 0,
    };
    struct piece_reader reader;
    bool is_open = reader_open(&reader, job, source, &options);
    bool may_be_dump = !forced || (forced->recorder && forced->recorder->starts[0].size);
    bool is_dump = false;
    if (is_open && forced && !forced->open && !reader.input->is_endless) {
        is_dump =
            decode_dump(&reader, trace, forced) ||
            job_fail(job, TRC_BAD_INPUT,
                     "%s holds no %s recorder; leave --format out to have its format detected",
                     source, forced->name);
    } else if (is_open && may_be_dump && reader.input->is_file) {
        is_dump = decode_dump(&reader, trace, forced);
        if (!is_dump) {
            reader_close(&reader);
            is_open = job_ok(job) && reader_open(&reader, job, source, &options);
        }
    }
    if (is_open && !is_dump && job_ok(job))
        decode_stream(&reader, invocation);
    if (is_open && reader.input->flaw[0])
        trace_add_damage(trace, TRC_FROM_INPUT, reader.total, "%s", reader.input->flaw);
    reader_close(&reader);
}

static void read_folder(struct invocation *invocation, const struct folder_format *format)
{
    const struct arguments *arguments = &invocation->arguments;
    if (format->read) {
        format->read(invocation->trace, arguments->operands.items, arguments->operands.count);
        return;
    }
    char *stream = format->find_stream(invocation->trace, arguments->operands.items[0]);
    if (stream)
        source_read_input(invocation, stream);
    free(stream);
}

void source_read(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    for (const struct folder_format *const *format = folder_formats;
         *format && arguments->operands.count; format++) {
        if ((*format)->accepts(&invocation->job, arguments->operands.items,
                               arguments->operands.count)) {
            read_folder(invocation, *format);
            return;
        }
    }
    for (const struct source_kind *const *kind = source_kinds; *kind && job_ok(&invocation->job);
         kind++) {
        if ((*kind)->accepts(invocation)) {
            (*kind)->read(invocation);
            return;
        }
    }
    if (arguments->operands.count == 1 && job_ok(&invocation->job))
        source_read_input(invocation, arguments->operands.items[0]);
    else
        job_fail(&invocation->job, TRC_BAD_USAGE,
                 "name one trace to read, as in `trc %s dump.bin`; '-' is the standard input",
                 invocation->command->name);
}
