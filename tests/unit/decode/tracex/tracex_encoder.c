#include "decode/tracex/tracex_encoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BASE = 0x20001000, HEADER = 48, NAME = 32, SLOT = 16 + NAME, SLOTS = 7, RECORD = 32 };
enum { RECORDS_AT = HEADER + SLOTS * SLOT, CURRENT_AT = 32, FILL = 0xA5 };

static void store(struct tracex_encoder *encoder, size_t at, uint32_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        encoder->bytes.items[at + (encoder->big_endian ? size - 1 - i : i)] =
            (uint8_t)(value >> 8 * i);
}

static void store_words(struct tracex_encoder *encoder, size_t at, const uint32_t *words,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        store(encoder, at + 4 * i, words[i], 4);
}

static void write_registry(struct tracex_encoder *encoder)
{
    static const struct {
        uint8_t head[4];
        uint32_t words[3];
        const char *name;
    } objects[SLOTS] = {
        {{0, 1, 0x80, LOW_PRIORITY}, {LOW}, "low"},
        {{0, 1, 0x80, HIGH_PRIORITY}, {HIGH}, "high"},
        {{0, 1, 0x80, 0}, {TIMER}, "timer"},
        {{0, 5}, {LOCK, 1}, "lock"},
        {{0, 3}, {QUEUE, 16, 2}, "queue"},
        {{0, 6}, {OTHER}, "other"},
        {{1}},
    };
    for (size_t i = 0; i < SLOTS; i++) {
        uint8_t *slot = encoder->bytes.items + HEADER + i * SLOT;
        memcpy(slot, objects[i].head, 4);
        store_words(encoder, HEADER + i * SLOT + 4, objects[i].words, objects[i].name ? 3 : 1);
        if (objects[i].name)
            snprintf((char *)slot + 16, NAME, "%s", objects[i].name);
    }
}

void tracex_encoder_init(struct tracex_encoder *encoder, size_t slots, bool big_endian)
{
    *encoder = (struct tracex_encoder){big_endian, UINT32_MAX, 10, slots};
    uint32_t size = (uint32_t)(RECORDS_AT + slots * RECORD);
    for (size_t i = 0; i < size; i++)
        put_number(&encoder->bytes, FILL, 1, false);
    const uint32_t header[] = {0x54585442,        UINT32_MAX,  BASE,
                               BASE + HEADER,     0,           BASE + RECORDS_AT,
                               BASE + RECORDS_AT, BASE + size, BASE + RECORDS_AT,
                               0xAAAAAAAA,        0xBBBBBBBB,  0xCCCCCCCC};
    store_words(encoder, 0, header, COUNT_OF(header));
    store(encoder, 18, NAME, 2);
    write_registry(encoder);
    for (size_t i = 0; i < slots; i++)
        store(encoder, RECORDS_AT + i * RECORD, 0, 4);
    tracex_run(encoder, LOW);
}

void tracex_run(struct tracex_encoder *encoder, uint32_t thread)
{
    uint32_t priority = thread == LOW ? LOW_PRIORITY : thread == HIGH ? HIGH_PRIORITY : 0;
    encoder->thread = thread;
    encoder->priority = 0x80000000 | priority << 16 | priority;
}

void tracex_interrupt(struct tracex_encoder *encoder, uint32_t thread)
{
    encoder->thread = TX_ISR;
    encoder->priority = thread;
}

void tracex_put(struct tracex_encoder *encoder, uint32_t id, uint32_t a, uint32_t b, uint32_t c,
                uint32_t d)
{
    encoder->now += (uint32_t)encoder->step;
    const uint32_t words[] = {
        encoder->thread, encoder->priority, encoder->core << 24 | id, encoder->now, a, b, c, d};
    store_words(encoder, RECORDS_AT + encoder->written++ % encoder->slots * RECORD, words,
                COUNT_OF(words));
    store(encoder, 4, encoder->mask, 4);
    store(encoder, CURRENT_AT,
          (uint32_t)(BASE + RECORDS_AT + encoder->written % encoder->slots * RECORD), 4);
}

void tracex_put_round(struct tracex_encoder *encoder, uint64_t *seed)
{
    tracex_run(encoder, HIGH);
    tracex_put(encoder, 68, QUEUE, 0, TX_FOREVER, 0);
    tracex_put(encoder, 2, HIGH, 5, 0, LOW);
    for (uint32_t i = random_below(seed, 3); i; i--) {
        encoder->now += (uint32_t)encoder->step * random_below(seed, 1000);
        tracex_interrupt(encoder, LOW);
        tracex_put(encoder, 3, 0, 15, 0, 0);
        tracex_put(encoder, 4, 0, 15, 0, 0);
    }
    tracex_run(encoder, LOW);
    tracex_put(encoder, 4096, random_below(seed, 99), 0, 0, 0);
    tracex_put(encoder, 69, QUEUE, 0, 0, 0);
    tracex_put(encoder, 1, HIGH, 5, 0, HIGH);
}

struct recorder_image tracex_image(const struct tracex_encoder *encoder)
{
    return (struct recorder_image){
        format_named("tracex"), encoder->bytes, {.size = encoder->bytes.count}};
}
