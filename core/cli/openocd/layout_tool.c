/* trc layout: tells the OpenOCD hook where things are in a firmware's memory. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/openocd/child.h"
#include "cli/tool.h"
#include "target/target.h"

static const char help[] =
    "usage: trc layout :ELF [:SYMBOL]...\n"
    "Prints 'NAME ADDRESS SIZE' for each SYMBOL that the file has, and with the name 'ram' for\n"
    "each writable section. For the OpenOCD hook.\n";

static void print_layout(struct target *target, int count, char **symbols)
{
    struct trc_symbol symbol = {.size = sizeof symbol};
    struct trc_section section = {.size = sizeof section};

    for (int i = 0; i < count; i++)
        if (target_find_symbol(target, symbols[i], &symbol))
            printf("%s %" PRIu64 " %" PRIu64 "\n", symbols[i], symbol.address, symbol.length);
    for (size_t i = 0; target_section(target, i, &section); i++)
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
        struct target *target = target_open(&job, &names, argv[0]);

        print_layout(target, argc - 1, argv + 1);
        target_close(target);
    }
    names_free(&names);
    return child_exit_status(&job);
}

const struct tool layout_tool = {.name = "layout", .help = help, .run = run};
