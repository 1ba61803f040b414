/*
 * Takes every event of a trace through trc_read, and prints how many there were of each kind.
 *
 *   read_events SOURCE [OPTIONS]
 */
#include <inttypes.h>
#include <stdio.h>

#include <trc/trc.h>

enum { MOST_KINDS = 1 << 16 };

struct tally {
    uint64_t counts[MOST_KINDS];
    char names[MOST_KINDS][48]; /* copies, since a name lasts only as long as its batch */
};

static void count_events(void *user, const struct trc_batch *batch, int *status)
{
    struct tally *tally = user;
    for (size_t i = 0; i < batch->count; i++) {
        trc_name kind = trc_batch_event(batch, i)->kind;
        if (kind >= MOST_KINDS)
            return;
        if (!tally->counts[kind]++)
            snprintf(tally->names[kind], sizeof *tally->names, "%s", trc_name_text(batch, kind));
    }
    *status = TRC_DONE;
}

int main(int argc, char **argv)
{
    static struct tally tally;
    struct trc_session *session = trc_session_new(NULL);
    if (!session)
        return 2;
    int status = trc_read(session, argc - 1, (const char *const *)argv + 1, count_events, &tally);
    if (status != TRC_DONE)
        fprintf(stderr, "%s\n", trc_session_error(session));
    trc_session_free(session);
    for (size_t kind = 0; kind < MOST_KINDS; kind++) {
        if (tally.counts[kind])
            printf("%" PRIu64 " %s\n", tally.counts[kind], tally.names[kind]);
    }
    return status == TRC_DONE ? 0 : 2;
}
