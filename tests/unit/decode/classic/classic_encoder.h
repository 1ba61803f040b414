/* Writes a classic snapshot as the recorder does, one event at a time. */
#ifndef TRC_TESTS_CLASSIC_ENCODER_H
#define TRC_TESTS_CLASSIC_ENCODER_H

#include "decode/classic/rules.h"
#include "decode/memory/search.h"
#include "support/testing.h"

enum { CLASSIC_NAME_SIZE = 8 };

/* A zeroed field takes a usual value. */
struct classic_config {
    unsigned version, kernel;
    uint32_t ring_slots;
    unsigned handles;            /* in each class; over 255 makes them 16 bits wide */
    unsigned log_slots, id_size; /* of the separate buffer of user events */
    bool big_endian, stops_when_full, lacks_floats, lacks_frequency;
};

struct classic_encoder {
    struct classic_config config;
    struct bytes bytes; /* the recorder as it is now; free() its items */
    uint64_t now;       /* the time of the next event */

    size_t objects_at, symbols_at, status_at, ring_at, logs_at, pairs_at, tags_at, data_at;
    uint64_t last_ticks;
    uint32_t written, index, log_index, symbols_used;
    bool wrapped, stopped;
};

struct classic_encoder encode_classic(struct classic_config config);
/* It shares the encoder's bytes. */
struct recorder_image classic_image(const struct classic_encoder *encoder);

/* An entry of the object table: the name, then a state and a priority. */
uint8_t *classic_entry(struct classic_encoder *encoder, unsigned type, unsigned handle);
void classic_name(struct classic_encoder *encoder, unsigned type, unsigned handle, const char *name,
                  unsigned priority);
unsigned classic_add_symbol(struct classic_encoder *encoder, const char *text, unsigned channel);
void classic_fail(struct classic_encoder *encoder, const char *error);
/* As vTraceClear(). */
void classic_clear(struct classic_encoder *encoder);

/* One slot, with no time and no extension. */
void classic_slot(struct classic_encoder *encoder, unsigned code, unsigned byte, unsigned wide);
void classic_call(struct classic_encoder *encoder, unsigned code, unsigned handle);
void classic_call_with(struct classic_encoder *encoder, unsigned code, unsigned handle,
                       uint32_t parameter);
void classic_number(struct classic_encoder *encoder, unsigned code, uint32_t parameter);
void classic_heap(struct classic_encoder *encoder, unsigned code, uint32_t address, uint32_t size);
void classic_set_priority(struct classic_encoder *encoder, unsigned code, unsigned task,
                          unsigned priority);
/* For a queue, semaphore, mutex or task. */
void classic_delete(struct classic_encoder *encoder, unsigned type, unsigned handle);
/* `arguments` are already packed; they may be null. */
void classic_log(struct classic_encoder *encoder, const char *channel, const char *format,
                 const struct bytes *arguments);

#endif
