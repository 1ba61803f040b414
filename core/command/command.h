/*
 * What a command provides. A file NAME_command.c defines `const struct command NAME_command`, and
 * the build lists it in `commands`.
 */
#ifndef TRC_COMMAND_COMMAND_H
#define TRC_COMMAND_COMMAND_H

#include "base/writer.h"
#include "command/line/shared_options.h"
#include "command/rescue.h"
#include "command/session.h"

/* One run of a command. */
struct invocation {
    struct trc_session *session;
    const struct command *command;
    struct job job;
    struct arguments arguments;
    struct writer out;   /* the results; flushed whenever a live source is idle, and at the end */
    struct trace *trace; /* with the user's options and symbols */
    struct rescue rescue;
    bool found_problem; /* for exit status 1 */
};

enum command_place {
    COMMAND_ANYWHERE,
    COMMAND_NEEDS_TARGET, /* only a host with a target has it */
    COMMAND_INTERNAL      /* for our own scripts; help leaves it out */
};

struct command {
    const char *name;
    const char *operands; /* for the usage line, such as "SOURCE" */
    const char *summary;  /* one line */
    const char *help;     /* paragraphs that end in a line end, or null */
    enum command_place place;
    const struct option *options[MAX_OPTION_LISTS];

    /* A command that reads a SOURCE gives the sink for it, or null with the job failed. */
    struct sink *(*open_sink)(struct invocation *invocation);
    /* Any other command does its work here. */
    void (*run)(struct invocation *invocation);
};

/* Sorted by name; ends in null. */
extern const struct command *const commands[];

const struct command *command_named(const char *name);

/* For a run() that decodes something itself: delivers what is left, and finishes the trace's sink.
 */
void invocation_finish_sink(struct invocation *invocation);

#endif
