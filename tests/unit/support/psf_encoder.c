#include "support/psf_encoder.h"

#include <stdlib.h>

#include "decode/psf/record.h"
#include "decode/psf/ring_layout.h"

enum { TEXT_SIZE = 28, OS_TICK_RATE = 1000, STARTUP = 2 };
enum { PRODUCER = 0x20000100, CONSUMER = 0x20000200, QUEUE = 0x20000300 };

struct psf_encoder psf_encoder_new(void)
{
    return (struct psf_encoder){.version = 14,
                                .platform = PLATFORM_FREERTOS,
                                .word_size = 4,
                                .cores = 1,
                                .timer_type = PSF_TIMER_FREE_UP,
                                .frequency = 1000000};
}

void psf_encoder_free(struct psf_encoder *encoder)
{
    free(encoder->bytes.items);
    free(encoder->records.items);
}

static void put(const struct psf_encoder *encoder, struct bytes *to, uint64_t value, size_t size)
{
    put_number(to, value, size, encoder->big_endian);
}

static void put_padded(struct bytes *to, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        put_number(to, i < strlen(text) ? (uint8_t)text[i] : 0, 1, false);
}

static uint64_t period_of(const struct psf_encoder *encoder)
{
    return encoder->timer_type <= PSF_TIMER_FREE_DOWN ? UINT64_C(1) << 32 : encoder->period;
}

static uint32_t stamp_of(const struct psf_encoder *encoder, uint64_t ticks)
{
    uint64_t period = period_of(encoder), count = ticks % period;
    if (encoder->timer_type % 2 == 0)
        count = period - 1 - count;
    if (encoder->timer_type == PSF_TIMER_OS_UP || encoder->timer_type == PSF_TIMER_OS_DOWN)
        count |= ticks / period << 24;
    return (uint32_t)count;
}

static size_t count_entries(const struct psf_encoder *encoder)
{
    size_t count = 0;
    while (count < ENCODER_MAX_ENTRIES && encoder->entries[count].address)
        count++;
    return count;
}

static void put_timer_and_entries(const struct psf_encoder *encoder, struct bytes *to)
{
    size_t word = encoder->word_size;
    uint64_t wraps = encoder->ticks / period_of(encoder);
    bool period_first = encoder->version >= 13;
    put(encoder, to, encoder->timer_type, 4);
    put(encoder, to, period_first ? encoder->period : encoder->frequency, 4);
    put(encoder, to, period_first ? encoder->frequency : encoder->period, word);
    put(encoder, to, wraps, 4);
    put(encoder, to, OS_TICK_RATE, 4);
    put(encoder, to, stamp_of(encoder, encoder->ticks), 4);
    put(encoder, to, wraps, 4);

    put(encoder, to, count_entries(encoder), word);
    put(encoder, to, TEXT_SIZE, word);
    put(encoder, to, COUNT_OF(encoder->entries[0].states), word);
    for (size_t i = 0; i < count_entries(encoder); i++) {
        const struct encoded_entry *entry = &encoder->entries[i];
        put(encoder, to, entry->address, word);
        for (size_t state = 0; state < COUNT_OF(entry->states); state++)
            put(encoder, to, entry->states[state], word);
        put(encoder, to, (uint64_t)entry->options << 24, 4);
        put_padded(to, entry->name, TEXT_SIZE);
    }
}

static void put_old_tables(const struct psf_encoder *encoder, struct bytes *to)
{
    enum { DATA_SLOT_SIZE = 8, EXTENSION_SIZE = 10 };
    put(encoder, to, 4 + TEXT_SIZE, 2);
    put(encoder, to, count_entries(encoder), 2);
    put(encoder, to, DATA_SLOT_SIZE, 2);
    put(encoder, to, 1, 2);
    for (size_t i = 0; i < count_entries(encoder); i++) {
        put(encoder, to, encoder->entries[i].address, 4);
        put_padded(to, encoder->entries[i].name, TEXT_SIZE);
    }
    put_padded(to, "", DATA_SLOT_SIZE);
    if (encoder->version < 6)
        return;

    put(encoder, to, 1, 2);
    put(encoder, to, 0x100, 2);
    put(encoder, to, 4, 1);
    put(encoder, to, EXTENSION_SIZE, 1);
    put_padded(to, "", EXTENSION_SIZE);
}

static void put_header(const struct psf_encoder *encoder, struct bytes *to)
{
    put(encoder, to, PSF_MAGIC, 4);
    put(encoder, to, encoder->version, 2);
    put(encoder, to, encoder->platform, 2);
    put(encoder, to, encoder->word_size == 8 ? 1 << 3 : 0, 4);
    if (encoder->version > 8)
        put(encoder, to, encoder->cores | (encoder->has_stream_per_core ? 2U << 8 : 0), 4);
    /* The platform, the threshold and the counts of the heap, as far as each version has them. */
    put_padded(to, "",
               encoder->version >= 10  ? 16
               : encoder->version >= 8 ? 20
               : encoder->version >= 5 ? 4
                                       : 0);
    if (encoder->version >= 10)
        put_timer_and_entries(encoder, to);
    else
        put_old_tables(encoder, to);
}

void psf_encode_start(struct psf_encoder *encoder)
{
    put_header(encoder, &encoder->bytes);
    if (encoder->version >= 10) {
        uint64_t tasks[PSF_MAX_CORES];
        for (size_t core = 0; core < encoder->cores; core++)
            tasks[core] = STARTUP;
        psf_encode(encoder, 0, PSF_CODE_START, tasks, encoder->cores, NULL);
        return;
    }
    ENCODE(encoder, 0, PSF_CODE_START, encoder->ticks / period_of(encoder), STARTUP,
           encoder->starts++);
    uint64_t config[] = {encoder->frequency, OS_TICK_RATE, encoder->timer_type, 0, encoder->period};
    size_t words = encoder->timer_type >= PSF_TIMER_CUSTOM_UP ? 5 : encoder->version > 2 ? 4 : 3;
    psf_encode(encoder, 0, 2, config, words, NULL);
}

void psf_encode(struct psf_encoder *encoder, uint64_t delay, unsigned code, const uint64_t *words,
                size_t count, const char *text)
{
    struct bytes *to = &encoder->bytes;
    size_t start = to->count, word = encoder->word_size;
    size_t text_words = text ? MIN(strlen(text) / word + 1, PSF_MAX_WORDS - count) : 0;
    unsigned counter = ++encoder->counters[encoder->version >= 10 ? encoder->core : 0];
    encoder->ticks += delay;

    put(encoder, to, psf_id(code, (unsigned)(count + text_words)), 2);
    put(encoder, to, encoder->cores > 1 ? encoder->core << 12 | (counter & 0xFFF) : counter, 2);
    put(encoder, to, stamp_of(encoder, encoder->ticks), 4);
    for (size_t i = 0; i < count; i++)
        put(encoder, to, words[i], word);
    if (text)
        put_padded(to, text, text_words * word);

    struct job job = {0};
    assert_true(ARRAY_RESERVE(&job, &encoder->records, encoder->records.count + 1));
    encoder->records.items[encoder->records.count++] =
        (struct encoded_record){start, to->count - start, encoder->core, encoder->ticks};
}

void psf_name_activity(struct psf_encoder *encoder)
{
    encoder->entries[0] = (struct encoded_entry){PRODUCER, "Producer", {1}};
    encoder->entries[1] = (struct encoded_entry){CONSUMER, "Consumer", {2}};
    encoder->entries[2] = (struct encoded_entry){QUEUE, "Mail", {8}};
}

void psf_encode_activity(struct psf_encoder *encoder, uint64_t seed, size_t records)
{
    for (size_t i = 0; i < records; i++) {
        uint64_t delay = 1 + random_below(&seed, 200);
        uint64_t task = random_below(&seed, 2) ? PRODUCER : CONSUMER;
        uint64_t number = random_below(&seed, 8);
        encoder->core = random_below(&seed, encoder->cores);
        switch (random_below(&seed, 5)) {
        case 0:
            ENCODE(encoder, delay, CODE_SWITCH, task, number);
            break;
        case 1:
            ENCODE(encoder, delay, CODE_READY, task);
            break;
        case 2:
            ENCODE(encoder, delay, CODE_QUEUE_SEND, QUEUE, number);
            break;
        case 3:
            ENCODE(encoder, delay, CODE_QUEUE_RECEIVE, QUEUE, 100, number);
            break;
        default:
            ENCODE_TEXT(encoder, delay, CODE_LOG + 2, "step %u is done", task, number);
        }
    }
}

/* One core's buffer. */
struct ring_model {
    uint8_t *area;
    size_t capacity, head, tail, slack, used;
    bool splits_records;
    uint64_t newest_ticks;
};

static size_t size_at(const struct psf_encoder *encoder, const struct ring_model *ring, size_t at)
{
    struct psf_words words = {(uint8_t)encoder->word_size, encoder->big_endian};
    return psf_record_size(ring->area + at, words);
}

static void drop_oldest(const struct psf_encoder *encoder, struct ring_model *ring)
{
    size_t size = size_at(encoder, ring, ring->tail);
    ring->used -= size;
    ring->tail += size;
    if (ring->splits_records)
        ring->tail %= ring->capacity;
    else if (ring->tail >= ring->capacity - ring->slack)
        ring->tail = 0;
}

static void make_room(const struct psf_encoder *encoder, struct ring_model *ring, size_t size)
{
    if (ring->splits_records) {
        while (ring->used + size > ring->capacity)
            drop_oldest(encoder, ring);
        return;
    }
    if (ring->head + size > ring->capacity) {
        while (ring->tail > ring->head)
            drop_oldest(encoder, ring);
        ring->slack = ring->capacity - ring->head;
        ring->head = 0;
        drop_oldest(encoder, ring);
    }
    while (ring->tail > ring->head && ring->tail <= ring->head + size)
        drop_oldest(encoder, ring);
}

static void fill_ring(const struct psf_encoder *encoder, unsigned core, bool overwrites,
                      struct ring_model *ring)
{
    for (size_t i = 0; i < encoder->records.count; i++) {
        const struct encoded_record *record = &encoder->records.items[i];
        if (record->core != core || (!overwrites && ring->used + record->size >= ring->capacity))
            continue;
        make_room(encoder, ring, record->size);
        for (size_t at = 0; at < record->size; at++)
            ring->area[(ring->head + at) % ring->capacity] =
                encoder->bytes.items[record->offset + at];
        ring->head += record->size;
        if (ring->splits_records)
            ring->head %= ring->capacity;
        ring->used += record->size;
        ring->newest_ticks = record->ticks;
    }
}

static void put_share(const struct psf_encoder *encoder, struct bytes *to, unsigned core,
                      size_t capacity, bool overwrites)
{
    struct ring_model ring = {
        .area = calloc(1, capacity), .capacity = capacity, .splits_records = encoder->version < 12};
    assert_non_null(ring.area);
    fill_ring(encoder, core, overwrites, &ring);

    uint64_t fields[] = {ring.head, ring.tail, capacity, overwrites, 0, capacity - ring.used};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(encoder, to, fields[i], 4);
    if (!ring.splits_records) {
        put(encoder, to, ring.slack, 4);
        put(encoder, to, ring.head, 4);
    }
    put(encoder, to, ring.newest_ticks / period_of(encoder), 4);
    if (encoder->version >= 13)
        put(encoder, to, 0, 4);
    put(encoder, to, ENCODER_RING_ADDRESS + to->count + encoder->word_size, encoder->word_size);
    put_bytes(to, ring.area, capacity);
    free(ring.area);
}

struct bytes psf_encode_ring(const struct psf_encoder *encoder, size_t capacity, bool overwrites)
{
    struct bytes ring = {0};
    size_t padding = encoder->version >= 13 ? 4 : 0;
    size_t control = (encoder->version >= 13 ? 40 : encoder->version >= 12 ? 36 : 28);
    put_padded(&ring, "", padding);
    put_bytes(&ring, ring_start_marker, RECORDER_MARKER_SIZE);
    put_header(encoder, &ring);
    put(encoder, &ring, encoder->cores * (control + encoder->word_size + capacity),
        encoder->word_size);
    for (unsigned core = 0; core < encoder->cores; core++)
        put_share(encoder, &ring, core, capacity, overwrites);
    put_bytes(&ring, ring_end_marker, RECORDER_MARKER_SIZE);
    put_padded(&ring, "", padding);
    return ring;
}
