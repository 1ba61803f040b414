/* trc relay: the decoder of the OpenOCD hook, which runs a command on the bytes in a spool. */
#include <stdio.h>

#include "base/system.h"
#include "cli/openocd/child.h"
#include "cli/openocd/spool.h"
#include "cli/tool.h"

enum { PIECE_SIZE = 16 * 1024, NAP_MS = 10, FLUSH_AFTER_MS = 50 };

static const char help[] =
    "usage: trc relay :SPOOL :OUTPUT [:WORD]...\n"
    "Runs the command WORD... on a spool until standard input closes. For the OpenOCD hook.\n";

struct relay {
    struct job job;
    struct trc_session *session;
    struct trc_live *live; /* null when there is no command, and only the spool to clear away */
    struct spool spool;
    bool capture_ended;
};

/* Waits a moment. Standard input carries nothing, and closes when the capture or OpenOCD ends. */
static void nap(struct relay *relay)
{
    const struct trc_host *host = relay->job.host;
    char byte;
    size_t length = sizeof byte;
    int status = TRC_CANCELLED;

    host->read_input(host->user, &byte, &length, NAP_MS, &status);
    if (status == TRC_CLOSED)
        relay->capture_ended = true;
    else
        job_host_answered(&relay->job, status);
}

static void decode(struct relay *relay)
{
    uint8_t bytes[PIECE_SIZE];
    uint64_t flush_at = UINT64_MAX;
    int status = TRC_DONE;

    while (status == TRC_DONE && job_continue(&relay->job) && !child_is_abandoned()) {
        struct spool_piece piece = spool_read(&relay->spool, bytes, sizeof bytes);

        if (piece.length || piece.dropped) {
            status = piece.length ? trc_live_feed(relay->live, bytes, piece.length)
                                  : trc_live_gap(relay->live, piece.dropped);
            flush_at = system_monotonic_ms() + FLUSH_AFTER_MS;
        } else if (relay->capture_ended) {
            return;
        } else if (system_monotonic_ms() >= flush_at) {
            status = trc_live_flush(relay->live);
            flush_at = UINT64_MAX;
        } else {
            nap(relay);
        }
    }
}

static bool start_command(struct relay *relay, const char *output, int argc, char **argv)
{
    int error = *output ? child_redirect_output(output) : 0;

    if (error)
        return job_fail(&relay->job, TRC_IO_FAILED, "cannot write %s: %s", output,
                        system_error_text(error).text);
    relay->session = trc_session_new(relay->job.host);
    if (!relay->session)
        return job_out_of_memory(&relay->job);
    relay->live = trc_live_open(relay->session, argc, (const char *const *)argv);
    return relay->live ||
           job_fail(&relay->job, TRC_BAD_USAGE, "%s", trc_session_error(relay->session));
}

static int finish_command(struct relay *relay)
{
    int exit_status = relay->live ? trc_live_close(relay->live) : TRC_EXIT_DONE;

    if (exit_status == TRC_EXIT_ERROR && *trc_session_error(relay->session))
        fprintf(stderr, "trc: %s\n", trc_session_error(relay->session));
    if (!job_ok(&relay->job) && relay->job.status != TRC_CANCELLED) {
        fprintf(stderr, "trc: %s\n", relay->job.error);
        return TRC_EXIT_ERROR;
    }
    return exit_status;
}

static int run(const struct trc_host *host, int argc, char **argv)
{
    if (argc < 2 || !child_unshield(argc, argv)) {
        fputs(help, stderr);
        return TRC_EXIT_ERROR;
    }
    const char *folder = argv[0];
    struct relay relay = {0};
    struct job tidying;
    int exit_status = TRC_EXIT_ERROR;

    child_settle();
    job_init(&relay.job, host);
    job_init(&tidying, host);
    if ((argc == 2 || start_command(&relay, argv[1], argc - 2, argv + 2)) &&
        spool_open(&relay.spool, &relay.job, folder)) {
        decode(&relay);
        exit_status = finish_command(&relay);
    } else {
        spool_leave_error(&tidying, folder, relay.job.error);
        if (relay.live)
            trc_live_close(relay.live);
    }
    spool_close(&relay.spool);
    trc_session_free(relay.session);
    /* While the capture goes on, the hook still uses the folder. */
    if (relay.capture_ended || child_is_abandoned())
        spool_remove(&tidying, folder);
    return exit_status;
}

const struct tool relay_tool = {.name = "relay", .help = help, .run = run};
