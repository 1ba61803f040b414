/* `trc stats`: where the time went. */
#include <stdlib.h>

#include "command/command.h"
#include "output/statistics/statistics_output.h"

struct stats_sink {
    struct sink sink;
    struct invocation *invocation;
    struct statistics statistics;
};

static const struct option stats_options[] = {
    {"slices", OPTION_FLAG, NULL, "Add time by slice name; this sorts Perfetto and FXT events"},
    {"folded", OPTION_FLAG, NULL, "Print only PC samples, as lines for a flame graph"},
    {"all-rows", OPTION_FLAG, NULL, "Show every row of long tables"},
    {0},
};

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    statistics_consume(&CONTAINER_OF(sink, struct stats_sink, sink)->statistics, events, count);
}

static void finish(struct sink *sink)
{
    struct stats_sink *stats = CONTAINER_OF(sink, struct stats_sink, sink);
    const struct arguments *arguments = &stats->invocation->arguments;
    struct writer *out = &stats->invocation->out;
    statistics_finish(&stats->statistics);
    if (!job_ok(out->job))
        return;
    if (arguments_have(arguments, "folded"))
        write_folded_profile(out, &stats->statistics);
    else if (arguments_have(arguments, "json"))
        write_statistics_json(out, &stats->statistics);
    else if (arguments_have(arguments, "csv"))
        write_statistics_csv(out, &stats->statistics);
    else
        write_statistics_text(out, &stats->statistics,
                              arguments_have(arguments, "all-rows") ? SIZE_MAX
                                                                    : STATISTICS_USUAL_ROWS);
}

static void destroy(struct sink *sink)
{
    struct stats_sink *stats = CONTAINER_OF(sink, struct stats_sink, sink);
    statistics_free(&stats->statistics);
    free(stats);
}

static struct sink *open_sink(struct invocation *invocation)
{
    struct arguments *arguments = &invocation->arguments;
    if (arguments_have(arguments, "folded") &&
        (arguments_have(arguments, "json") || arguments_have(arguments, "csv"))) {
        job_fail(&invocation->job, TRC_BAD_USAGE, "give only one of --folded, --json and --csv");
        return NULL;
    }
    struct stats_sink *stats = job_alloc(&invocation->job, 1, sizeof(*stats));
    if (!stats)
        return NULL;
    stats->sink = (struct sink){consume, NULL, finish, destroy};
    stats->invocation = invocation;

    struct filter_options window = filter_options_from(&invocation->job, arguments);
    bool wants_slices = arguments_have(arguments, "slices");
    bool needs_order = wants_slices || window.has_since || window.has_until;
    invocation->trace->needs = needs_order ? NEEDS_OF_SCHEDULE : NEEDS_OF_COUNTS;
    statistics_init(&stats->statistics, invocation->trace, wants_slices);
    return filter_open(invocation->trace, &window, &stats->sink);
}

const struct command stats_command = {
    .name = "stats",
    .operands = "SOURCE",
    .summary = "Show where the time went",
    .help = "Gives the processor share of each task and interrupt; its latency from ready to\n"
            "running, run time and period; the time blocked on each object; and the peaks of\n"
            "queues and the heap. From SWO it gives the time in each exception, and a profile of\n"
            "PC samples, by function with --elf.\n",
    .options = {stats_options, window_options, json_option, csv_option, source_options},
    .open_sink = open_sink,
};
