#include "decode/systemview/systemview_encoder.h"

#include <stdlib.h>

#include "decode/psf/decoding.h"

static void put_leb128(struct bytes *bytes, uint32_t value)
{
    for (; value > 0x7F; value >>= 7)
        put_number(bytes, value | 0x80, 1, false);
    put_number(bytes, value, 1, false);
}

static void put_text(struct bytes *bytes, const char *text)
{
    size_t length = strlen(text);
    put_number(bytes, MIN(length, 255), 1, false);
    if (length >= 255)
        put_number(bytes, length, 2, true);
    put_bytes(bytes, text, length);
}

void systemview_encode(struct systemview_encoder *encoder, unsigned id, const uint32_t *numbers,
                       size_t count, const char *text, size_t text_at)
{
    struct bytes payload = {0};
    for (size_t i = 0; i <= count; i++) {
        if (text && i == MIN(text_at, count))
            put_text(&payload, text);
        if (i < count)
            put_leb128(&payload, numbers[i]);
    }
    put_leb128(&encoder->bytes, id);
    if (id >= SYSTEMVIEW_FIRST_COUNTED)
        put_leb128(&encoder->bytes, (uint32_t)payload.count);
    put_bytes(&encoder->bytes, payload.items, payload.count);
    put_leb128(&encoder->bytes, encoder->delta);
    encoder->ticks += encoder->delta;
    free(payload.items);
}

void systemview_encode_start(struct systemview_encoder *encoder, const char *description,
                             uint32_t systime_us)
{
    put_bytes(&encoder->bytes, (const uint8_t[SYSTEMVIEW_SYNC_SIZE]){0}, SYSTEMVIEW_SYNC_SIZE);
    EMPTY(encoder, SYSTEMVIEW_TRACE_START);
    PACKET(encoder, SYSTEMVIEW_INIT, 1000000, 8000000, ENCODED_BASE, ENCODED_SHIFT);
    systemview_encode(encoder, SYSTEMVIEW_DESCRIPTION, NULL, 0, description, 0);
    systemview_encode(encoder, SYSTEMVIEW_DESCRIPTION, NULL, 0, "I#15=SysTick, I#16=Uart", 0);
    PACKET(encoder, SYSTEMVIEW_SYSTIME_US, systime_us, 0);
}

void systemview_encode_tasks(struct systemview_encoder *encoder)
{
    NAMING(encoder, SYSTEMVIEW_TASK_INFO, "Low", LOW, 1);
    PACKET(encoder, SYSTEMVIEW_STACK_INFO, LOW, 0x20001000, 512, 0);
    NAMING(encoder, SYSTEMVIEW_TASK_INFO, "High", HIGH, 3);
    PACKET(encoder, SYSTEMVIEW_STACK_INFO, HIGH, 0x20002000, 512, 0);
}

struct systemview_encoder systemview_encoder_started(const char *description)
{
    struct systemview_encoder encoder = {0};
    systemview_encode_start(&encoder, description, 0);
    systemview_encode_tasks(&encoder);
    PACKET(&encoder, SYSTEMVIEW_MODULE_COUNT, 0);
    return encoder;
}

struct systemview_encoder freertos_v11_started(void)
{
    struct systemview_encoder encoder = systemview_encoder_started("N=Test,O=FreeRTOS");
    EMPTY(&encoder, GET_TICK_COUNT);
    RETURN(&encoder, GET_TICK_COUNT, 0);
    PACKET(&encoder, QUEUE_CREATE, 1, 0, 1);
    RETURN(&encoder, QUEUE_CREATE, LOCK);
    NAMING(&encoder, SYSTEMVIEW_NAME_RESOURCE, "Lock", LOCK);
    PACKET(&encoder, SYSTEMVIEW_TASK_START_EXEC, LOW);
    return encoder;
}

void systemview_encode_activity(struct systemview_encoder *encoder, uint64_t *seed, size_t rounds)
{
    for (size_t i = 0; i < rounds; i++) {
        uint32_t task = random_below(seed, 2) ? LOW : HIGH;
        encoder->delta = 1 + random_below(seed, 20000);
        PACKET(encoder, SYSTEMVIEW_ISR_ENTER, SYSTICK);
        encoder->delta = 20 + random_below(seed, 200);
        PACKET(encoder, SYSTEMVIEW_TASK_START_READY, task);
        EMPTY(encoder, SYSTEMVIEW_ISR_TO_SCHEDULER);
        PACKET(encoder, SYSTEMVIEW_TASK_START_EXEC, task);
        PACKET(encoder, SEMAPHORE_TAKE, LOCK, FOR_EVER);
        EMPTY(encoder, COUNT_MUTEX);
        RETURN(encoder, COUNT_MUTEX, task);
        RETURN(encoder, SEMAPHORE_TAKE, 1);
        if (!random_below(seed, 4))
            PRINT(encoder, "round %u", 0, 1, random_below(seed, 100000));
        PACKET(encoder, QUEUE_SEND, LOCK, ENCODED_NULL, 0, 0);
        PACKET(encoder, DISINHERIT, task);
        RETURN(encoder, DISINHERIT, 0);
        RETURN(encoder, QUEUE_SEND, 1);
        PACKET(encoder, TASK_DELAY, 1);
        PACKET(encoder, SYSTEMVIEW_TASK_STOP_READY, task, 4);
        EMPTY(encoder, SYSTEMVIEW_IDLE);
    }
}

static void put_buffer(struct bytes *block, const uint32_t *words, size_t count, bool big_endian)
{
    for (size_t i = 0; i < 6; i++)
        put_number(block, i < count ? words[i] : 0, 4, big_endian);
}

struct bytes systemview_encode_ram(const struct systemview_encoder *encoder, size_t length,
                                   struct ram_layout layout)
{
    enum { CONSOLE_NAME = 0x1000, OWN_NAME = 0x1010 };
    struct bytes ram = {0}, block = {0};
    uint64_t seed = 1;
    do
        put_number(&ram, random_below(&seed, 2) ? random_next(&seed) : 0, 4, false);
    while (ram.count < layout.size);
    uint32_t size = (uint32_t)layout.buffer_size;
    memset(ram.items + layout.buffer_at, 0, size);
    for (size_t i = 0; i < length; i++)
        ram.items[layout.buffer_at + i % size] = encoder->bytes.items[i];
    size_t unread = layout.streams ? layout.unread : MIN(length, size - 1);

    put_bytes(&block, "SEGGER RTT\0\0\0\0\0", 16);
    put_number(&block, 2, 4, layout.big_endian);
    put_number(&block, 2, 4, layout.big_endian);
    put_buffer(&block, NUMBERS(CONSOLE_NAME, ENCODED_BASE, 1024), layout.big_endian);
    put_buffer(&block,
               NUMBERS(OWN_NAME, ENCODED_BASE + (uint32_t)layout.buffer_at, size,
                       (uint32_t)(length % size), (uint32_t)((length - unread) % size)),
               layout.big_endian);
    put_buffer(&block, NUMBERS(CONSOLE_NAME, ENCODED_BASE, 16), layout.big_endian);
    put_buffer(&block, (const uint32_t[]){OWN_NAME, ENCODED_BASE, 8}, layout.streams ? 3 : 0,
               layout.big_endian);
    memcpy(ram.items + layout.block_at, block.items, block.count);
    free(block.items);
    return ram;
}

char *systemview_lines(const uint8_t *bytes, size_t length)
{
    struct decoding *decoding = decode_stream_as("systemview", bytes, length);
    char *lines = strdup(decoding_lines(decoding));
    decoding_free(decoding);
    return lines;
}

void check_lines(struct systemview_encoder *encoder, size_t from, const char *lines,
                 const char *file, int line)
{
    char *before = systemview_lines(encoder->bytes.items, from);
    char *all = systemview_lines(encoder->bytes.items, encoder->bytes.count);
    _assert_string_equal(all + MIN(strlen(before), strlen(all)), lines, file, line);
    free(before);
    free(all);
    free(encoder->bytes.items);
}
