#include "command/source/piece_reader.h"

#include <stdlib.h>

#include "decode/memory/recorder.h"
#include "input/unpack.h"

bool piece_reader_open(struct piece_reader *reader, struct job *job, const char *source,
                       const struct input_options *options)
{
    struct input *input = input_open(job, source, options);
    if (input) {
        input->holds_marker = recorder_signature_is_in;
        input->keeps_text = options->keeps_text;
    }
    *reader = (struct piece_reader){.job = job, .input = input_unpacked(input)};
    if (reader->input)
        reader->piece = job_alloc(job, PIECE_SIZE, 1);
    return reader->input && reader->piece;
}

enum input_result piece_reader_next(struct piece_reader *reader)
{
    return piece_reader_next_into(reader, reader->piece);
}

enum input_result piece_reader_next_into(struct piece_reader *reader, uint8_t *room)
{
    reader->length = 0;
    if (!job_continue(reader->job) || reader->job->stop_reading)
        return INPUT_END;
    reader->length = PIECE_SIZE;
    enum input_result result = reader->input->read(reader->input, room, &reader->length);
    reader->total += reader->length;
    return result;
}

void piece_reader_close(struct piece_reader *reader)
{
    input_close(reader->input);
    free(reader->piece);
    *reader = (struct piece_reader){0};
}
