/*
 * The other half of gdb/trc.gdb, for a GDB without Python, which can dump memory but not parse it.
 *
 *   trc fetched                     says, in GDB's language, how much of the recorder to fetch
 *   trc fetched ADDRESS [WORD]...   runs a command on what was fetched, and removes the files
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/system.h"
#include "cli/tool.h"
#include "decode/memory/search.h"

#define DUMP ".trc-fetched.bin"
#define ANSWER ".trc-fetched.gdb"

/* RecorderDataPtr points at the start marker, or at this much padding before it. */
enum { MAX_LEAD = 8, LEAD_STEP = 4 };

/* The size to fetch, as far as these bytes tell; 0 with the job failed if they are no recorder. */
static size_t wanted_size(struct job *job, const struct bytes *fetched)
{
    for (size_t lead = 0; lead <= MAX_LEAD && lead < fetched->count; lead += LEAD_STEP) {
        const uint8_t *marker = fetched->items + lead;
        size_t length = fetched->count - lead;
        const struct format *format = recorder_format_at(marker, length);
        struct recorder_extent extent = {0};
        enum measure measure =
            format ? format->recorder->measure(marker, length, &extent) : MEASURE_NO_RECORDER;
        if (measure == MEASURE_DONE || measure == MEASURE_NEEDS_MORE)
            return lead + extent.size + (measure == MEASURE_DONE ? extent.trail : 0);
    }
    job_fail(job, TRC_NOT_FOUND,
             "the recorder's pointer leads to no recorder: it is overwritten, or cannot be read");
    return 0;
}

static void answer(struct job *job)
{
    struct bytes fetched = {0};
    if (file_read_whole(job, DUMP, RECORDER_MAX_SIZE, &fetched))
        printf("set $trc_wanted = %zu\n", wanted_size(job, &fetched));
    free(fetched.items);
}

static void run_on_dump(struct job *job, const char *address, int argc, char **argv)
{
    const char *const for_snapshot[] = {"--from", DUMP, "--address", address, NULL};
    const char *const for_others[] = {DUMP, NULL};
    const char **words = job_alloc(job, (size_t)argc + COUNT_OF(for_snapshot), sizeof *words);
    struct trc_session *session = trc_session_new(job->host);
    if (words && session) {
        int count = 0;
        words[count++] = argv[0];
        for (const char *const *word = strcmp(argv[0], "snapshot") ? for_others : for_snapshot;
             *word; word++)
            words[count++] = *word;
        for (int i = 1; i < argc; i++)
            words[count++] = argv[i];
        if (trc_run(session, count, words) == TRC_EXIT_ERROR)
            job_fail(job, TRC_BAD_INPUT, "%s", trc_session_error(session));
    } else {
        job_out_of_memory(job);
    }
    trc_session_free(session);
    free((void *)words);
}

static int run(const struct trc_host *host, int argc, char **argv)
{
    struct job job;
    job_init(&job, host);
    if (!argc) {
        answer(&job);
    } else {
        if (argc > 1)
            run_on_dump(&job, argv[0], argc - 1, argv + 1);
        system_remove(DUMP);
        system_remove(ANSWER);
    }
    if (job_ok(&job))
        return TRC_EXIT_DONE;
    fprintf(stderr, "trc: %s\n", job.error);
    return TRC_EXIT_ERROR;
}

const struct tool fetched_tool = {.name = "fetched", .run = run};
