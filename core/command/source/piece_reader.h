/* An input, unpacked and read a piece at a time. */
#ifndef TRC_COMMAND_SOURCE_PIECE_READER_H
#define TRC_COMMAND_SOURCE_PIECE_READER_H

#include "input/input.h"

struct piece_reader {
    struct job *job;
    struct input *input;
    uint8_t *piece;
    size_t length;
    uint64_t total;
};

/* Close it whether or not this succeeds. */
bool piece_reader_open(struct piece_reader *reader, struct job *job, const char *source,
                       const struct input_options *options);
enum input_result piece_reader_next(struct piece_reader *reader);
void piece_reader_close(struct piece_reader *reader);

#endif
