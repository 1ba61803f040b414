/*
 * What `trc bridge` and the OpenOCD hook say to each other. All of it is lines of text, because
 * Jim's pipes are in text mode on Windows.
 *
 * The hook sends a line of words. Each starts with a colon, and has %XX for a byte that could end
 * it. The bridge then sends lines, of which `done` or `fail` is the last:
 *
 *     say TEXT         a line of output
 *     busy             the work goes on
 *     ask QUESTION     the hook answers "-", or "+" and numbers; see openocd/hook/bridge.tcl
 *     done STATUS
 *     fail TEXT
 */
#ifndef TRC_CLI_OPENOCD_HOOK_LINK_H
#define TRC_CLI_OPENOCD_HOOK_LINK_H

#include "base/array.h"

struct hook_link {
    struct job job;
    uint8_t unread[4096];
    size_t unread_start, unread_end;
    struct bytes command, answer;
    struct bytes unfinished_lines[2]; /* one for each channel */
};

struct hook_words {
    const char **items;
    size_t count, capacity;
};

/* `program` is the host that reads standard input. */
void hook_link_init(struct hook_link *link, const struct trc_host *program);
void hook_link_free(struct hook_link *link);

/* The words last until the next call. False when the hook has no more commands. */
bool hook_link_receive(struct hook_link *link, struct hook_words *words);

/* False unless the hook answers with `count` numbers. */
bool hook_link_ask(struct hook_link *link, uint64_t *numbers, size_t count, const char *format, ...)
    PRINTF_LIKE(4);

void hook_link_say(struct hook_link *link, int channel, const char *text, size_t length);
void hook_link_say_busy(void);

/* Ends the command. `error` is used if the status is TRC_EXIT_ERROR. */
void hook_link_finish(struct hook_link *link, int exit_status, const char *error);

#endif
