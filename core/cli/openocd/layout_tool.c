/* trc layout: tells the OpenOCD hook where things are in a firmware's memory. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/openocd/child.h"
#include "cli/tool.h"
#include "input/program.h"

static const char help[] =
    "usage: trc layout :ELF [:SYMBOL]...\n"
    "Prints 'NAME ADDRESS SIZE' for each SYMBOL that the file has, and with the name 'ram' for\n"
    "each writable section. For the OpenOCD hook.\n";

static void print_layout(struct program *program, int count, char **symbols)
{
    struct trc_symbol symbol = {.size = sizeof symbol};
    struct trc_section section = {.size = sizeof section};

    for (int i = 0; i < count; i++)
        if (program_find_symbol(program, symbols[i], &symbol))
            printf("%s %" PRIu64 " %" PRIu64 "\n", symbols[i], symbol.address, symbol.length);
    for (size_t i = 0; program_section(program, i, &section); i++)
        if (section.writable && section.length)
            printf("ram %" PRIu64 " %" PRIu64 "\n", section.address, section.length);
}

static int run(const struct trc_host *host, int argc, char **argv)
{
    if (argc < 1 || !child_unshield(argc, argv)) {
        fputs(help, stderr);
        return TRC_EXIT_ERROR;
    }
    struct job job;
    struct trc_names names;

    job_init(&job, host);
    if (names_init(&names, &job)) {
        struct program *program = program_open(&job, &names, argv[0]);

        print_layout(program, argc - 1, argv + 1);
        program_close(program);
    }
    names_free(&names);
    return child_exit_status(&job);
}

const struct tool layout_tool = {.name = "layout", .help = help, .run = run};
