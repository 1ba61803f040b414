/* A host with a halted 32-bit target, which counts what is read of it. */
#include "command/halt/mock_target.h"

#include <stdlib.h>
#include <string.h>

#include "command/halt/halt.h"
#include "command/invocation.h"

static void write_text(void *user, int channel, const char *text, size_t length, int *status)
{
    (void)channel;
    struct mock_target *target = user;
    target->output.count--;
    put_bytes(&target->output, text, length);
    put_bytes(&target->output, "", 1);
    *status = TRC_DONE;
}

static void read_memory(void *user, uint64_t address, void *bytes, size_t length, int *status)
{
    struct mock_target *target = user;
    target->reads++;
    target->bytes_read += length;
    target->highest_read = MAX(target->highest_read, address + length);
    if (address < MOCK_RAM || address + length > MOCK_RAM + MOCK_RAM_SIZE) {
        memset(bytes, 0, length);
        *status = target->gives_zeros ? TRC_DONE : TRC_IO_FAILED;
        return;
    }
    size_t at = (size_t)(address - MOCK_RAM);
    memcpy(bytes, target->ram + at, length);
    for (size_t i = at; i < at + length; i++) {
        target->bytes_read_again += target->was_read[i];
        target->was_read[i] = true;
    }
    *status = TRC_DONE;
}

static void describe_target(void *user, int *pointer_size, int *big_endian, int *status)
{
    *pointer_size = 4;
    *big_endian = ((struct mock_target *)user)->big_endian;
    *status = TRC_DONE;
}

static void symbol_named(void *user, const char *name, struct trc_symbol *symbol, int *status)
{
    const struct mock_target *target = user;
    symbol->name = target->symbol;
    symbol->address = MOCK_RAM;
    *status = target->symbol && !strcmp(name, target->symbol) ? TRC_DONE : TRC_NOT_FOUND;
}

static void section(void *user, size_t index, struct trc_section *found, int *status)
{
    const struct mock_target *target = user;
    bool exists = index < COUNT_OF(target->sections) && target->sections[index].length;
    if (exists)
        *found = target->sections[index];
    *status = exists ? TRC_DONE : TRC_NOT_FOUND;
}

struct mock_target *mock_target_new(void)
{
    struct mock_target *target = calloc(1, sizeof *target);
    assert_non_null(target);
    struct trc_host host = {.size = sizeof host,
                            .user = target,
                            .write = write_text,
                            .read_memory = read_memory,
                            .describe_target = describe_target,
                            .symbol_named = symbol_named,
                            .section = section};
    target->session = trc_session_new(&host);
    target->symbol = "RecorderDataPtr";
    target->sections[0] =
        (struct trc_section){sizeof(struct trc_section), MOCK_RAM, MOCK_RAM_SIZE, 1};
    return target;
}

void mock_target_free(struct mock_target *target)
{
    trc_session_free(target->session);
    free(target->output.items);
    free(target);
}

void mock_target_point_at(struct mock_target *target, uint32_t address)
{
    for (size_t i = 0; i < 4; i++)
        target->ram[target->big_endian ? 3 - i : i] = (uint8_t)(address >> 8 * i);
}

void mock_target_load(struct mock_target *target, struct bytes recorder)
{
    assert_true(MOCK_RECORDER + recorder.count <= MOCK_RAM + MOCK_RAM_SIZE);
    memcpy(target->ram + (MOCK_RECORDER - MOCK_RAM), recorder.items, recorder.count);
    mock_target_point_at(target, MOCK_RECORDER);
}

static void forget_last_command(struct mock_target *target)
{
    target->reads = target->bytes_read = target->bytes_read_again = target->output.count = 0;
    target->highest_read = 0;
    memset(target->was_read, 0, sizeof target->was_read);
    put_bytes(&target->output, "", 1);
}

const char *mock_target_run(struct mock_target *target, const char *line)
{
    char text[200];
    const char *words[20];
    int count = 0;
    assert_true(strlen(line) < sizeof text);
    memcpy(text, line, strlen(line) + 1);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;

    forget_last_command(target);
    if (trc_run(target->session, count, words) == TRC_EXIT_ERROR)
        return trc_session_error(target->session);
    return (const char *)target->output.items;
}

void mock_target_check_snapshot(struct mock_target *target, size_t size)
{
    forget_last_command(target);
    struct invocation invocation;
    invocation_begin(&invocation, target->session);
    assert_true(invocation_prepare(&invocation, command_named("snapshot"), target->reads_changes,
                                   (const char *[]){"--read=changes"}));

    const struct snapshot *snapshot = halt_require_snapshot(&invocation);
    assert_non_null(snapshot);
    assert_int_equal(snapshot->address, MOCK_RECORDER);
    assert_int_equal(snapshot->image.bytes.count, size);
    assert_memory_equal(snapshot->image.bytes.items, target->ram + (MOCK_RECORDER - MOCK_RAM),
                        size);
    assert_int_equal(target->bytes_read_again, 0);
    invocation_end(&invocation);
}
