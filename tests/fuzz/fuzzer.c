/* The libFuzzer entry: runs a command on the input as a host would. TRC_FUZZ_TARGET names the
 * target. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/system.h"
#include "targets.h"
#include "trc/trc.h"

#define RAM_START UINT64_C(0x20000000)

enum { MAX_WORDS = 32, MAX_FILES = 12, RAM_SIZE = 0x10000 };

struct run {
    const uint8_t *bytes;
    size_t length;
    bool output_is_text;
    char line[256];
    const char *words[MAX_WORDS];
    int word_count;
};

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const struct fuzz_target *target;
static char scratch[] = "/dev/shm/trc-fuzz-XXXXXX";
static char home[4096];

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* No trace may put an escape code on the user's terminal. */
static void check_output(void *user, int channel, const char *text, size_t length, int *status)
{
    const struct run *run = user;
    if (run->output_is_text || channel == TRC_MESSAGES)
        require(!memchr(text, '\033', length) && !memchr(text, '\0', length));
    *status = TRC_DONE;
}

static void supply_input(void *user, void *bytes, size_t *length, int timeout_ms, int *status)
{
    (void)timeout_ms;
    struct run *run = user;
    *length = MIN(*length, run->length);
    *status = *length ? TRC_DONE : TRC_CLOSED;
    if (*length)
        memcpy(bytes, run->bytes, *length);
    run->bytes += *length;
    run->length -= *length;
}

static void supply_memory(void *user, uint64_t address, void *bytes, size_t length, int *status)
{
    const struct run *run = user;
    uint64_t offset = address - RAM_START;
    *status = offset <= RAM_SIZE && length <= RAM_SIZE - offset ? TRC_DONE : TRC_IO_FAILED;
    memset(bytes, 0, length);
    if (offset < run->length)
        memcpy(bytes, run->bytes + offset, MIN(length, run->length - offset));
}

static void describe_target(void *user, int *pointer_size, int *big_endian, int *status)
{
    (void)user;
    *pointer_size = 4;
    *big_endian = 0;
    *status = TRC_DONE;
}

static const char *choose(const char *const *list, size_t *dice)
{
    size_t count = 1;
    while (list[count])
        count++;
    const char *chosen = list[*dice % count];
    *dice /= count;
    return chosen;
}

static void make_command(struct run *run, const char *source)
{
    size_t dice = run->length + run->length / 4;
    const char *command = choose(target->commands, &dice);
    snprintf(run->line, sizeof run->line, "%s %s %s", command, choose(target->options, &dice),
             source);
    run->output_is_text = strncmp(command, "text", strlen("text")) != 0;
    for (char *word = strtok(run->line, " "); word; word = strtok(NULL, " "))
        run->words[run->word_count++] = word;
}

static void write_file(const char *name, const uint8_t *bytes, size_t length)
{
    char path[64];
    snprintf(path, sizeof path, "in/%s", name);
    system_append(path, bytes, length);
}

static void write_folder(const uint8_t *bytes, size_t length)
{
    static const char heading[] = "\n=== ";
    const uint8_t *end = bytes + length;
    const uint8_t *next = memmem(bytes, length, heading, strlen(heading));
    for (int count = 0; next && count < MAX_FILES; count++) {
        char name[32] = "";
        const uint8_t *at = next + strlen(heading);
        for (size_t i = 0; at < end && *at++ != '\n' && i + 1 < sizeof name; i++)
            name[i] = (char)(at[-1] == '/' ? '_' : at[-1]);
        next = memmem(at, (size_t)(end - at), heading, strlen(heading));
        write_file(name, at, (size_t)((next ? next : end) - at));
    }
}

static bool remove_entry(void *folder, const char *name)
{
    char path[320];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    system_remove(path);
    return true;
}

static void feed_live(struct trc_session *session, const struct run *run)
{
    struct trc_live *live = trc_live_open(session, run->word_count, run->words);
    if (!live)
        return;
    uint64_t dice = run->length;
    for (size_t at = 0, piece; at < run->length; at += piece) {
        dice = dice * UINT64_C(6364136223846793005) + 1;
        piece = MIN(run->length - at, 1 + (dice >> 33) % (run->length % 3 ? 3000 : 60));
        trc_live_feed(live, run->bytes + at, piece);
        if (dice >> 60 == 0)
            trc_live_flush(live);
        if (dice >> 57 == 0x7F)
            trc_live_gap(live, piece);
    }
    trc_live_close(live);
}

static void deliver(struct trc_session *session, struct run *run)
{
    static const char *const sources[] = {[AS_PIPE] = "-",
                                          [AS_LIVE] = "",
                                          [AS_FILE] = "in/file",
                                          [AS_FOLDER] = "in",
                                          [AS_TARGET] = ""};
    make_command(run, sources[target->delivery]);
    if (target->delivery == AS_LIVE) {
        feed_live(session, run);
        return;
    }
    if (target->delivery == AS_FILE) {
        write_file("file", run->bytes, run->length);
    } else if (target->delivery == AS_FOLDER) {
        write_folder(run->bytes, run->length);
    } else if (target->delivery == AS_TARGET) {
        run->length /= 2;
        trc_run(session, run->word_count, run->words);
        run->bytes += run->length;
    }
    trc_run(session, run->word_count, run->words);
    system_list_folder("in", remove_entry, "in");
}

static void remove_scratch(void)
{
    system_list_folder(scratch, remove_entry, scratch);
    system_remove(scratch);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    const char *name = getenv("TRC_FUZZ_TARGET");
    for (target = fuzz_targets; target->name && !(name && !strcmp(target->name, name)); target++)
        continue;
    if (!target->name) {
        fputs("Set TRC_FUZZ_TARGET to a name in tests/fuzz/targets.c.\n", stderr);
        exit(2);
    }
    require(getcwd(home, sizeof home) && mkdtemp(scratch) && !chdir(scratch) &&
            !system_make_folder("in") && !chdir(home) && !atexit(remove_scratch));
    const char *firmware = getenv("TRC_FUZZ_FIRMWARE");
    require(!firmware || (!chdir(scratch) && !symlink(firmware, "firmware.elf") && !chdir(home)));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct run run = {.bytes = bytes, .length = length};
    struct trc_host host = {
        .size = sizeof host, .user = &run, .write = check_output, .read_input = supply_input};
    if (target->delivery == AS_TARGET) {
        host.read_memory = supply_memory;
        host.describe_target = describe_target;
    }
    struct trc_session *session = trc_session_new(&host);
    require(session && !chdir(scratch));
    deliver(session, &run);
    require(!chdir(home) && !strchr(trc_session_error(session), '\033'));
    trc_session_free(session);
    return 0;
}
