/* Memory that lines of hexadecimal text describe, and its bytes as an input. */
#ifndef TRC_INPUT_HEX_MEMORY_H
#define TRC_INPUT_HEX_MEMORY_H

#include "base/array.h"
#include "input/unpack.h"

#define HEX_MAX_DATA (256 * MIB)

struct hex_run {
    uint64_t address;
    size_t start, length; /* in the data */
    bool starts_over;     /* it goes back to an earlier address, and so is another dump */
};

/* A zeroed one is empty. */
struct hex_memory {
    struct bytes data;
    ARRAY_OF(struct hex_run) runs;
    size_t next_run, filled;
    uint64_t next_address;
    uint64_t offset; /* how many bytes the input has given */
};

/* False, with the job failed, if this many bytes are over the limit. */
bool hex_size_is_allowed(struct job *job, uint64_t size);

void hex_memory_add(struct job *job, struct hex_memory *memory, uint64_t address,
                    const uint8_t *bytes, size_t length);
/* Makes it one dump, in the order of address. */
void hex_memory_sort(struct hex_memory *memory);
/* A small hole is filled with zeros and reported, so that what follows stays in its place. */
enum input_result hex_memory_read(struct unpacker *unpacker, struct hex_memory *memory,
                                  uint8_t *bytes, size_t *length);
void hex_memory_free(struct hex_memory *memory);

#endif
