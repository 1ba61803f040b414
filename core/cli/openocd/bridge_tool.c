/*
 * trc bridge: runs commands for the OpenOCD hook, which reads the target for them. So `trc why`
 * there is the very command that GDB runs. hook_link.h describes what the two say to each other.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/openocd/child.h"
#include "cli/openocd/hook_host.h"
#include "cli/tool.h"
#include "command/command.h"
#include "input/input.h"

/* The hook's line starts with its -elf and -range, each of which may be empty. */
enum { ELF_WORD, RANGE_WORD, COMMAND_WORD, FIRST_ARGUMENT };

static const char help[] =
    "usage: trc bridge :little|:big\n"
    "Runs commands on a 32-bit target of that byte order. For the OpenOCD hook.\n";

struct request {
    struct job job;
    struct hook_link *link;
    struct hook_words *words;
    const struct command *command;
    struct arguments arguments;
};

static bool names_a_source(const struct request *request)
{
    const char *operands = request->command->operands;

    return arguments_have(&request->arguments, "from") ||
           (request->arguments.operands.count && operands && strstr(operands, "SOURCE"));
}

/* OpenOCD serves nobody while a command runs, and has no way to interrupt one. */
static void refuse_live_source(struct request *request)
{
    const struct arguments *arguments = &request->arguments;
    bool is_live = arguments_have(arguments, "follow");

    for (size_t i = 0; i < arguments->operands.count; i++)
        is_live |= input_may_wait(arguments->operands.items[i]);
    if (is_live)
        job_fail(&request->job, TRC_BAD_USAGE,
                 "a live source would hold OpenOCD up; read it from a shell, or give the command "
                 "to 'trc swo' or 'trc rtt' as -command");
}

/* So that a configuration can be run again, the hook renames the FILE of `trc snapshot`. */
static void make_way_for_snapshot(struct request *request)
{
    const struct arguments *arguments = &request->arguments;

    if (strcmp(request->command->name, "snapshot") != 0 || arguments->operands.count != 1 ||
        arguments_have(arguments, "force") || names_a_source(request))
        return;
    size_t index = FIRST_ARGUMENT;

    while (strcmp(request->words->items[index], arguments->operands.items[0]) != 0)
        index++;
    if (!hook_link_ask(request->link, NULL, 0, "make_way %zu", index - COMMAND_WORD))
        job_fail(&request->job, TRC_IO_FAILED, "cannot save %s", arguments->operands.items[0]);
}

static void add_default(struct request *request, const char *option, const char *value)
{
    struct hook_words *words = request->words;

    if (!*value || !option_spelled(request->command->options, option) ||
        arguments_have(&request->arguments, option + strlen("--")) ||
        !ARRAY_RESERVE(&request->job, words, words->count + 3))
        return;
    const char **place = words->items + FIRST_ARGUMENT;

    memmove(place + 3, place, (words->count - FIRST_ARGUMENT) * sizeof *place);
    place[0] = "--default";
    place[1] = option;
    place[2] = value;
    words->count += 3;
}

/* A line that does not parse is left as it is, for the library to say what is wrong. */
static void prepare(struct request *request)
{
    struct hook_words *words = request->words;
    struct job trial;

    job_init(&trial, request->job.host);
    request->command = command_named(words->items[COMMAND_WORD]);
    if (request->command &&
        arguments_parse(&trial, &request->arguments, request->command->options,
                        (int)words->count - FIRST_ARGUMENT, words->items + FIRST_ARGUMENT)) {
        refuse_live_source(request);
        if (job_ok(&request->job))
            make_way_for_snapshot(request);
        add_default(request, "--elf", words->items[ELF_WORD]);
        if (!names_a_source(request))
            add_default(request, "--range", words->items[RANGE_WORD]);
    }
    arguments_free(&request->arguments);
}

static void serve(struct hook_link *link, struct trc_session *session)
{
    struct hook_words words = {0};

    while (hook_link_receive(link, &words) && words.count > COMMAND_WORD) {
        struct request request = {.link = link, .words = &words};

        job_init(&request.job, link->job.host);
        prepare(&request);
        if (job_ok(&request.job)) {
            int status =
                trc_run(session, (int)words.count - COMMAND_WORD, words.items + COMMAND_WORD);
            hook_link_finish(link, status, trc_session_error(session));
        } else {
            hook_link_finish(link, TRC_EXIT_ERROR, request.job.error);
        }
    }
    free(words.items);
}

static int run(const struct trc_host *program, int argc, char **argv)
{
    if (argc != 1 || !child_unshield(argc, argv)) {
        fputs(help, stderr);
        return TRC_EXIT_ERROR;
    }
    struct hook_link link;
    struct hook_host hook;

    child_settle();
    hook_link_init(&link, program);
    hook_host_init(&hook, &link, strcmp(argv[0], "big") == 0);
    struct trc_session *session = trc_session_new(&hook.host);
    int exit_status = session ? TRC_EXIT_DONE : TRC_EXIT_ERROR;

    if (session)
        serve(&link, session);
    trc_session_free(session);
    hook_link_free(&link);
    return exit_status;
}

const struct tool bridge_tool = {.name = "bridge", .help = help, .run = run};
