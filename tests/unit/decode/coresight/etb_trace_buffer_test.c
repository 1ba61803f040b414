/* Reading a trace buffer when the probe fails, the user cancels, or the device is not what it
 * should be. */
#include <stdlib.h>
#include <string.h>

#include "decode/coresight/etb/trace_buffer.h"
#include "support/testing.h"

enum { DEPTH = 0x004, STATUS = 0x00C, READ_DATA = 0x010, READ_POINTER = 0x014, CONTROL = 0x020 };
enum { FORMATTER_STATUS = 0x300, FORMATTER_CONTROL = 0x304, DEVICE_ID = 0xFC8, PIDR0 = 0xFE0 };
enum { FLUSH = 1 << 6, STOPPED = 1 << 1, WORDS = 8 };

struct fake_buffer {
    uint32_t registers[1024];
    unsigned reads_left, writes;
    int failure;
};

static void read_memory(void *user, uint64_t address, void *bytes, size_t length, int *status)
{
    struct fake_buffer *target = user;
    assert_int_equal(length, 4);
    *status = target->reads_left-- ? TRC_DONE : target->failure;
    for (size_t i = 0; i < length; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)(target->registers[address / 4] >> 8 * i);
    target->registers[READ_POINTER / 4] += address == READ_DATA;
}

static void write_register(void *user, uint64_t address, uint32_t value, int *status)
{
    struct fake_buffer *target = user;
    target->writes++;
    target->registers[address / 4] = value;
    if (address == CONTROL || (address == FORMATTER_CONTROL && value & FLUSH))
        target->registers[FORMATTER_STATUS / 4] = address == CONTROL && value ? 0 : STOPPED;
    *status = TRC_DONE;
}

static const struct fake_buffer full_etb = {
    {[DEPTH / 4] = WORDS,
     [STATUS / 4] = 1,
     [READ_POINTER / 4] = 3,
     [CONTROL / 4] = 1,
     [FORMATTER_CONTROL / 4] = 1,
     [PIDR0 / 4] = 0x07,
     0xB9,
     0x0B},
    .reads_left = UINT16_MAX,
};

static struct job read_from(struct fake_buffer *target, size_t *size)
{
    static struct trc_host host;
    host = (struct trc_host){sizeof host, target, .read_memory = read_memory,
                             .write_register = write_register};
    struct job job;
    job_init(&job, &host);
    struct buffer_contents contents = {0};
    struct target *machine = target_open(&job, NULL, NULL);
    assert_true(target_attach_host(machine));
    trace_buffer_read(&(struct device){&job, machine}, &contents);
    target_close(machine);
    *size = contents.bytes.count;
    free(contents.bytes.items);
    return job;
}

static void registers_are_restored_whichever_read_fails_or_is_cancelled(void **state)
{
    (void)state;
    size_t size = 0;
    unsigned reads = 0;
    for (bool is_done = false; !is_done; reads++) {
        struct fake_buffer target = full_etb;
        target.reads_left = reads;
        target.failure = reads % 2 ? TRC_CANCELLED : TRC_IO_FAILED;
        struct job job = read_from(&target, &size);
        is_done = job_ok(&job);
        assert_true(is_done || (int)job.status == target.failure);
        assert_memory_equal(target.registers, full_etb.registers, sizeof target.registers);
    }
    assert_true(reads > WORDS);
    assert_int_equal(size, 4 * WORDS);
}

static void nothing_is_written_to_a_device_that_is_refused(void **state)
{
    (void)state;
    static const struct {
        uint32_t part, depth, device_id;
        const char *error;
    } cases[] = {
        {0x12, WORDS, 0, "there is no ETB or TMC"},
        {0x61, WORDS, 1 << 6, "as an ETR does"},
        {0x07, 0, 0, "claims 0 words"},
        {0x07, UINT32_MAX, 0, "claims 4294967295 words"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct fake_buffer target = full_etb;
        target.registers[PIDR0 / 4] = cases[i].part;
        target.registers[DEPTH / 4] = cases[i].depth;
        target.registers[DEVICE_ID / 4] = cases[i].device_id;
        size_t size;
        struct job job = read_from(&target, &size);
        assert_contains(job.error, cases[i].error);
        assert_int_equal(target.writes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers_are_restored_whichever_read_fails_or_is_cancelled),
        cmocka_unit_test(nothing_is_written_to_a_device_that_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
