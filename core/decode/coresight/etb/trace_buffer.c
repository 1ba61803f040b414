/* Draining an ETB (Arm DDI 0314) or a TMC (Arm DDI 0461) through its one data register. */
#include "decode/coresight/etb/trace_buffer.h"

#include <inttypes.h>

#include "base/system.h"
#include "decode/tpiu/frames.h"

enum buffer_register {
    SIZE_IN_WORDS = 0x004,
    STATUS = 0x00C,
    READ_DATA = 0x010,
    READ_POINTER = 0x014,
    WRITE_POINTER = 0x018,
    CONTROL = 0x020,
    MODE = 0x028,
    FORMATTER_STATUS = 0x300,
    FORMATTER_CONTROL = 0x304,
    LOCK_ACCESS = 0xFB0,
    LOCK_STATUS = 0xFB4,
    DEVICE_ID = 0xFC8
};

enum {
    STATUS_FULL = 1 << 0,
    STATUS_TMC_READY = 1 << 2,
    CONTROL_CAPTURE = 1 << 0,
    MODE_MASK = 3, /* 0 is a circular buffer */
    FORMATTER_STOPPED = 1 << 1,
    FORMATTER_FRAMES = 3 << 0,
    FORMATTER_FLUSH = 1 << 6,
    FORMATTER_STOP_ON_FLUSH = 1 << 12,
    LOCKED = 1 << 1,
};

#define UNLOCK_KEY UINT32_C(0xC5ACCE55)

enum { PART_ETB = 0x907, PART_TMC = 0x961, PART_FIRST_TMC_600 = 0x9E8, PART_LAST_TMC_600 = 0x9EA };
enum { TMC_AS_ETB = 0, TMC_AS_ETF = 2 };
enum { STOP_ATTEMPTS = 100, STOP_PAUSE_MS = 5 };

struct buffer {
    const struct device *device;
    bool is_tmc;

    /* As it was found. */
    bool was_locked, was_capturing;
    uint32_t formatter_control;
};

static bool identify(struct buffer *buffer, struct buffer_contents *contents)
{
    const struct device *device = buffer->device;
    unsigned part = device_part(device);
    buffer->is_tmc = part == PART_TMC || (part >= PART_FIRST_TMC_600 && part <= PART_LAST_TMC_600);
    if (!buffer->is_tmc && part != PART_ETB)
        return job_fail(device->job, TRC_NOT_FOUND,
                        "there is no ETB or TMC at 0x%08" PRIx64
                        ": OpenOCD's `dap info` lists the devices",
                        device->base);

    unsigned build = buffer->is_tmc ? device_read(device, DEVICE_ID) >> 6 & 3 : TMC_AS_ETB;
    if (build != TMC_AS_ETB && build != TMC_AS_ETF)
        return job_fail(device->job, TRC_BAD_INPUT,
                        "this TMC keeps its trace elsewhere, as an ETR does in system memory: dump "
                        "that, and read it with `trc calls FILE --format ...`");
    if (buffer->is_tmc && device_read(device, MODE) & MODE_MASK)
        return job_fail(device->job, TRC_BAD_INPUT,
                        "this TMC is a FIFO, so it keeps no history: set its MODE to 0, a circular "
                        "buffer, and run again");

    uint32_t words = device_read(device, SIZE_IN_WORDS);
    if (!words || words > TRACE_BUFFER_MAX_SIZE / 4)
        return job_fail(device->job, TRC_BAD_INPUT,
                        "the buffer claims %" PRIu32 " words, and trc reads 1 to %zu", words,
                        TRACE_BUFFER_MAX_SIZE / 4);
    contents->kind = build == TMC_AS_ETF ? "ETF" : "ETB";
    contents->capacity = 4 * (size_t)words;
    return job_ok(device->job);
}

static bool is_stopped(const struct buffer *buffer)
{
    return buffer->is_tmc ? device_read(buffer->device, STATUS) & STATUS_TMC_READY
                          : device_read(buffer->device, FORMATTER_STATUS) & FORMATTER_STOPPED;
}

static bool await_stop(const struct buffer *buffer)
{
    for (unsigned attempts = 0; attempts < STOP_ATTEMPTS; attempts++) {
        if (is_stopped(buffer) || !job_continue(buffer->device->job))
            return true;
        system_sleep_ms(STOP_PAUSE_MS);
    }
    return false;
}

/* A flush brings in what the sources and the formatter still hold: the last branches of all. */
static void stop(const struct buffer *buffer)
{
    const struct device *device = buffer->device;
    uint32_t control = buffer->formatter_control | FORMATTER_STOP_ON_FLUSH;
    device_write(device, FORMATTER_CONTROL, control);
    device_write(device, FORMATTER_CONTROL, control | FORMATTER_FLUSH);
    if (!await_stop(buffer))
        job_warn(device->job, "the flush did not finish, so the last instructions may be missing");
}

/*
 * A TMC's read pointer may be written only when it is disabled, and stopped is not enough
 * (DDI 0461B, 2.4.3). One that was found stopped stays disabled: to enable it would start it.
 */
static bool disable(const struct buffer *buffer)
{
    device_write(buffer->device, CONTROL, 0);
    return !buffer->is_tmc || await_stop(buffer) ||
           job_fail(buffer->device->job, TRC_IO_FAILED,
                    "the TMC does not stop, so it cannot be read; is its clock running?");
}

static void restart(const struct buffer *buffer)
{
    device_write(buffer->device, CONTROL, 0);
    device_write(buffer->device, FORMATTER_CONTROL, buffer->formatter_control);
    device_write(buffer->device, CONTROL, CONTROL_CAPTURE);
}

static void drain(const struct buffer *buffer, struct buffer_contents *contents)
{
    const struct device *device = buffer->device;
    struct job *job = device->job;
    /* An ETB's pointers count words, and a TMC's bytes. */
    size_t unit = buffer->is_tmc ? 1 : 4;
    size_t limit = contents->capacity / unit;
    uint32_t read_pointer = device_read(device, READ_POINTER);
    size_t end = device_read(device, WRITE_POINTER) % limit;
    contents->has_wrapped = device_read(device, STATUS) & STATUS_FULL;
    size_t start = contents->has_wrapped ? end : buffer->is_tmc ? read_pointer % limit : 0;
    size_t size = contents->has_wrapped ? contents->capacity : (end + limit - start) % limit * unit;
    if (!job_ok(job))
        return;

    device_write(device, READ_POINTER, (uint32_t)start);
    while (contents->bytes.count < size && job_continue(job)) {
        uint32_t word = device_read(device, READ_DATA);
        uint8_t bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                            (uint8_t)(word >> 24)};
        if (job_ok(job))
            bytes_append(job, &contents->bytes, bytes, sizeof bytes);
        job_progress(job, contents->bytes.count, size);
    }
    job_clear_progress(job);
    device_write(device, READ_POINTER, read_pointer);
}

/* A stopped formatter has finished its frame or, if it makes none, added a 1 and zeros. */
static void trim(struct buffer_contents *contents)
{
    struct bytes *bytes = &contents->bytes;
    if (contents->is_framed) {
        bytes_drop_front(bytes, bytes->count % TPIU_FRAME_SIZE);
        return;
    }
    size_t end = bytes->count;
    while (end && !bytes->items[end - 1])
        end--;
    if (end && bytes->items[end - 1] == 1)
        bytes->count = end - 1;
}

bool trace_buffer_read(const struct device *device, struct buffer_contents *contents)
{
    struct buffer buffer = {device};
    if (!identify(&buffer, contents))
        return false;
    buffer.was_locked = device_read(device, LOCK_STATUS) & LOCKED;
    buffer.was_capturing = device_read(device, CONTROL) & CONTROL_CAPTURE && !is_stopped(&buffer);
    buffer.formatter_control = device_read(device, FORMATTER_CONTROL) & ~(uint32_t)FORMATTER_FLUSH;
    if (!job_ok(device->job))
        return false;
    contents->is_framed = buffer.formatter_control & FORMATTER_FRAMES;
    contents->was_restarted = buffer.was_capturing;

    if (buffer.was_locked)
        device_write(device, LOCK_ACCESS, UNLOCK_KEY);
    if (buffer.was_capturing)
        stop(&buffer);
    if ((!buffer.was_capturing && !buffer.is_tmc) || disable(&buffer))
        drain(&buffer, contents);
    if (buffer.was_capturing)
        restart(&buffer);
    if (buffer.was_locked)
        device_write(device, LOCK_ACCESS, 0);

    if (job_ok(device->job) && contents->bytes.count)
        trim(contents);
    return job_ok(device->job);
}
