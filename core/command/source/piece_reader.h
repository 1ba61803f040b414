/* An input, unpacked and read a piece at a time. */
#ifndef TRC_COMMAND_SOURCE_PIECE_READER_H
#define TRC_COMMAND_SOURCE_PIECE_READER_H

#include "input/input.h"

/* Small enough to stay in the processor's cache between the read and the decoder. */
#define PIECE_SIZE (128 * KIB)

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
/* The same, with the piece put in the caller's PIECE_SIZE bytes. */
enum input_result piece_reader_next_into(struct piece_reader *reader, uint8_t *room);
void piece_reader_close(struct piece_reader *reader);

#endif
