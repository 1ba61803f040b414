/* The separate buffer of user events, in which each has an absolute time of 32 bits. */
#ifndef TRC_DECODE_CLASSIC_LOG_BUFFER_H
#define TRC_DECODE_CLASSIC_LOG_BUFFER_H

#include "decode/classic/log_arguments.h"

struct buffered_log {
    uint64_t ticks;
    uint64_t channel, format; /* symbol ids */
    size_t at;                /* in the recorder */
    size_t argument_size;
    uint8_t arguments[LOG_MAX_ARGUMENT_SIZE];
};

struct log_reader {
    const struct classic_layout *layout;
    uint32_t next, left; /* slots */
    uint64_t ticks;
    uint64_t newest_ticks; /* of the buffer's last event */
};

struct log_reader log_reader_over(const struct classic_layout *layout);

/* Gives the events oldest first; false after the last. */
bool log_reader_next(struct log_reader *reader, struct buffered_log *log);

#endif
