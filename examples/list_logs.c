/*
 * Prints the log messages of any trace, with their times.
 *
 *   cc list_logs.c $(pkg-config --cflags --libs trc) -o list_logs && ./list_logs dump.bin
 */
#include <inttypes.h>
#include <stdio.h>

#include <trc/trc.h>

static void print_logs(void *user, const struct trc_batch *batch, int *status)
{
    (void)user;
    for (size_t i = 0; i < batch->count; i++) {
        const struct trc_event *event = trc_batch_event(batch, i);
        if (event->kind != TRC_LOG)
            continue;
        const char *task = trc_name_text(batch, event->context);
        char message[256];
        uint64_t ns = 0;
        trc_event_message(batch, event, message, sizeof message);
        if (trc_event_ns(batch, event, &ns))
            printf("%" PRIu64 " ns ", ns);
        printf("%s: %s\n", task ? task : "?", message);
    }
    *status = TRC_DONE;
}

int main(int argc, char **argv)
{
    struct trc_session *session = trc_session_new(NULL);
    if (!session)
        return 2;
    int status = trc_read(session, argc - 1, (const char *const *)argv + 1, print_logs, NULL);
    if (status != TRC_DONE)
        fprintf(stderr, "%s\n", trc_session_error(session));
    trc_session_free(session);
    return status == TRC_DONE ? 0 : 2;
}
