#include "command/source/source.h"

#include <stdlib.h>

#include "base/system.h"
#include "command/source/dump_input.h"
#include "command/source/stream.h"
#include "decode/folder_format.h"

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
         stream_wants_more(&stream) && (result = piece_reader_next(reader)) != INPUT_END;) {
        stream.is_from_hex = input->is_from_hex;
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
    stream_end(&stream, reader);
}

/* Only a stream grows at its end, and a followed file is not unpacked. */
static bool may_follow(struct job *job, const char *source, bool keeps_text)
{
    struct piece_reader reader;
    if (system_path_kind(source) != PATH_FILE)
        return true;
    if (piece_reader_open(&reader, job, source,
                          &(struct input_options){.keeps_text = keeps_text})) {
        const struct format *format = dump_input_find(&reader);
        if (format)
            job_fail(job, TRC_BAD_USAGE,
                     "%s is a dump of a recorder (%s), not a stream that grows; leave --follow out",
                     source, format->name);
        else if (reader.input->is_packed)
            job_fail(job, TRC_BAD_USAGE,
                     "%s is compressed or in hexadecimal, so it cannot be followed; leave --follow "
                     "out",
                     source);
    }
    piece_reader_close(&reader);
    return job_ok(job);
}

static void report_packing(struct trace *trace, const struct piece_reader *reader)
{
    if (reader->input->guesses_order && job_ok(trace->job))
        job_warn(trace->job, "nothing shows the byte order of the listed words, so they were taken "
                             "for little-endian; for a big-endian target, list single bytes");
    if (reader->input->flaw[0])
        trace_add_damage(trace, TRC_FROM_INPUT, reader->total, "%s", reader->input->flaw);
}

void source_read_input(struct invocation *invocation, const char *source)
{
    struct job *job = &invocation->job;
    struct trace *trace = invocation->trace;
    const struct format *forced =
        trace->options.format ? format_named(trace->options.format) : NULL;
    trace_use_options(trace, "format");
    bool is_path = system_path_kind(source) != PATH_MISSING;
    bool shows_text = trace_needs(trace, NEED_TEXT);
    struct input_options options = {
        .keeps_text = shows_text && system_path_kind(source) != PATH_FILE,
        .follow = arguments_have(&invocation->arguments, "follow"),
        .baud = is_path ? arguments_number(&invocation->arguments, "baud", 0) : 0,
    };
    if (options.follow && !may_follow(job, source, shows_text))
        return;
    struct piece_reader reader;
    bool is_open = piece_reader_open(&reader, job, source, &options);
    bool may_be_dump = !forced || (forced->recorder && forced->recorder->starts[0].size);
    bool is_dump = false;
    if (is_open && forced && !forced->open && !reader.input->is_endless) {
        is_dump =
            dump_input_decode(&reader, trace, forced) ||
            job_fail(job, TRC_BAD_INPUT,
                     "%s holds no %s recorder; leave --format out to have its format detected",
                     source, forced->name);
    } else if (is_open && may_be_dump && reader.input->is_file) {
        is_dump = dump_input_decode(&reader, trace, forced);
        if (!is_dump) {
            piece_reader_close(&reader);
            options.keeps_text = shows_text;
            is_open = job_ok(job) && piece_reader_open(&reader, job, source, &options);
        }
    }
    if (is_open && !is_dump && job_ok(job))
        decode_stream(&reader, invocation);
    if (is_open)
        report_packing(trace, &reader);
    piece_reader_close(&reader);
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
