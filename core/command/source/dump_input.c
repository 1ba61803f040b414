#include "command/source/dump_input.h"

#include <inttypes.h>
#include <stdlib.h>

#include "command/source/source.h"
#include "command/source/stream.h"
#include "decode/join/joiner.h"

/* Filled RAM can pass for ITM, but a file larger than this that does is hardly a dump. */
#define LARGEST_LIKELY_DUMP (80 * MIB)
#define GLANCE (2 * MIB)

/* How far an input is searched for a recorder, by how much its start looks like a stream. */
static uint64_t search_limit(const struct input *input, enum match match)
{
    if (match < MATCH_PLAUSIBLE)
        return UINT64_MAX;
    if (match == MATCH_PLAUSIBLE && input->size <= LARGEST_LIKELY_DUMP)
        return LARGEST_LIKELY_DUMP;
    return match == MATCH_MAGIC ? 0 : GLANCE;
}

/* Reads it straight into the search's room. Null at the end of the input. */
static const uint8_t *next_piece(struct piece_reader *reader, struct recorder_search *search)
{
    uint8_t *room = recorder_search_room(search, PIECE_SIZE);
    return room && piece_reader_next_into(reader, room) != INPUT_END ? room : NULL;
}

static bool search_for_recorder(struct piece_reader *reader, struct recorder_search *search,
                                bool may_be_stream)
{
    enum match match = MATCH_NO;
    const uint8_t *piece;
    while (reader->total <= search_limit(reader->input, match) &&
           (piece = next_piece(reader, search))) {
        if (may_be_stream && reader->total == reader->length)
            format_detect(piece, reader->length, false, &match);
        search->address_bias = reader->input->address_bias;
        if (match != MATCH_MAGIC && recorder_search_advance(search, reader->length))
            return true;
    }
    return (match < MATCH_STRUCTURE || search->awaits_pieces) && recorder_search_finish(search);
}

/* Reads on, to the end if need be, which also shows whether the input's packing was sound. */
static bool search_further(struct piece_reader *reader, struct recorder_search *search)
{
    bool is_found = recorder_search_advance(search, 0);
    while (!is_found && reader && next_piece(reader, search))
        is_found = recorder_search_advance(search, reader->length);
    return is_found || recorder_search_finish(search);
}

static bool is_sound(const struct recorder_image *image)
{
    return recorder_image_is_whole(image) &&
           recorder_ends_well(image->format->recorder, image->bytes.items + image->marker_at,
                              image->extent.size);
}

static void report_left_out(struct trace *trace, const struct recorder_image *image)
{
    trace_add_damage(trace, TRC_FROM_INPUT, image->offset,
                     "the dump that starts here is cut short or damaged, so it is left out");
}

/* `first` has been taken from the search, which has found the next. */
static void join_all(struct piece_reader *reader, struct recorder_search *search,
                     struct trace *trace, const struct recorder_image *first)
{
    struct joiner *joiner = joiner_new(trace);
    if (joiner)
        joiner_add(joiner, first);
    for (bool is_found = true; is_found && job_ok(trace->job);
         is_found = search_further(reader, search)) {
        if (search->doubtful.format)
            report_left_out(trace, &search->doubtful);
        struct recorder_image image = recorder_search_take(search);
        if (is_sound(&image))
            joiner_add(joiner, &image);
        else
            report_left_out(trace, &image);
        free(image.bytes.items);
    }
    joiner_free(joiner);
}

void dump_input_decode_found(struct piece_reader *reader, struct recorder_search *search,
                             struct trace *trace)
{
    if (search->doubtful.format && search->doubtful_is_measured)
        job_warn(trace->job,
                 "the dump at byte %" PRIu64 " is cut short or damaged, so it is left out",
                 search->doubtful.offset);
    struct recorder_image first = recorder_search_take(search);
    if (reader && reader->input->has_address) {
        trace->info.has_address = true;
        trace->info.address = first.offset + reader->input->address_bias - first.extent.lead;
    }
    if (format_suits_sink(first.format, trace) && search_further(reader, search))
        join_all(reader, search, trace, &first);
    else if (job_ok(trace->job))
        recorder_image_decode(&first, trace);
    free(first.bytes.items);
}

/* A recorder with no signature is all of its dump. */
static bool load_whole(struct job *job, const char *source, const struct format *format,
                       struct recorder_image *image)
{
    struct piece_reader reader;
    bool is_open = piece_reader_open(&reader, job, source, &(struct input_options){0});
    while (is_open && piece_reader_next(&reader) != INPUT_END) {
        if (MAX(reader.total, reader.input->size) > RECORDER_MAX_SIZE)
            job_fail(job, TRC_BAD_INPUT,
                     "%s is larger than the limit of %zu MiB for a dump; read it by itself", source,
                     RECORDER_MAX_SIZE / MIB);
        else
            bytes_append(job, &image->bytes, reader.piece, reader.length);
    }
    if (is_open && reader.input->flaw[0])
        job_warn(job, "%s: %s", source, reader.input->flaw);
    piece_reader_close(&reader);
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
    if (piece_reader_open(&reader, job, source, &(struct input_options){0}) &&
        search_for_recorder(&reader, &search, false)) {
        *image = recorder_search_take(&search);
        if (search_further(&reader, &search))
            job_fail(job, TRC_BAD_INPUT, "%s holds several dumps; read it by itself", source);
        if (reader.input->flaw[0])
            job_warn(job, "%s: %s", source, reader.input->flaw);
    }
    recorder_search_free(&search);
    piece_reader_close(&reader);
    return image->format && job_ok(job);
}

bool dump_input_decode(struct piece_reader *reader, struct trace *trace, const struct format *only)
{
    struct recorder_search search;
    recorder_search_init(&search, trace->job, only);
    bool found = search_for_recorder(reader, &search, !only || only->open);
    if (found)
        dump_input_decode_found(reader, &search, trace);
    recorder_search_free(&search);
    return found;
}

const struct format *dump_input_find(struct piece_reader *reader)
{
    struct recorder_search search;
    recorder_search_init(&search, reader->job, NULL);
    const struct format *found =
        search_for_recorder(reader, &search, true) ? search.found.format : NULL;
    recorder_search_free(&search);
    return found;
}
