/* trc number: reads the value of one of the OpenOCD hook's options, as any other option is read. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/openocd/child.h"
#include "cli/tool.h"
#include "command/line/arguments.h"

static const char help[] = "usage: trc number :whole|:size|:frequency :OPTION :TEXT\n"
                           "Prints TEXT as a decimal number. For the OpenOCD hook.\n";

/* Jim's integers are signed, and OpenOCD keeps a frequency in 32 bits. */
static const struct number_type {
    const char *name;
    enum option_type type;
    uint64_t largest;
} number_types[] = {
    {"whole", OPTION_NUMBER, INT64_MAX},
    {"size", OPTION_SIZE, INT64_MAX},
    {"frequency", OPTION_FREQUENCY, UINT32_MAX},
};

static void print_number(struct job *job, const struct number_type *type, const char *option,
                         const char *text)
{
    struct given_option given = {.option = &(struct option){.type = type->type}, .text = text};

    if (!option_convert(job, &given, option))
        return;
    if (given.number > type->largest)
        job_fail(job, TRC_BAD_USAGE, "%s is at most %" PRIu64 ", not '%s'", option, type->largest,
                 text);
    else
        printf("%" PRIu64 "\n", given.number);
}

static int run(const struct trc_host *host, int argc, char **argv)
{
    bool has_words = argc == 3 && child_unshield(argc, argv);
    struct job job;

    job_init(&job, host);
    for (size_t i = 0; has_words && i < COUNT_OF(number_types); i++) {
        if (strcmp(number_types[i].name, argv[0]) == 0) {
            print_number(&job, &number_types[i], argv[1], argv[2]);
            return child_exit_status(&job);
        }
    }
    fputs(help, stderr);
    return TRC_EXIT_ERROR;
}

const struct tool number_tool = {.name = "number", .help = help, .run = run};
