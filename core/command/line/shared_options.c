#include "command/line/shared_options.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "decode/format.h"

enum { MAX_TRACE_ID = 0x6F, REGISTER_TEXT_SIZE = 48 };

const struct option source_options[] = {
    {"format", OPTION_TEXT, "NAME", "Take the input for this format, instead of detecting it"},
    {"frequency", OPTION_FREQUENCY, "HZ", "The rate of the trace's clock, such as 168M"},
    {"elf", OPTION_PATH, "FILE", "The firmware, for names, source lines and the kernel's state"},
    {"address", OPTION_NUMBER, "ADDRESS", "Where an image of RAM began in the target"},
    {"metadata", OPTION_PATH, "FILE",
     "The firmware's CTF metadata; the input is then Zephyr's CTF"},
    {"strict", OPTION_FLAG, NULL, "Fail if the input has any damage"},
    {"follow", OPTION_FLAG, NULL, "Keep reading a file as it grows"},
    {"baud", OPTION_FREQUENCY, "RATE", "The rate of a serial port"},
    {"itm-clock", OPTION_FREQUENCY, "HZ", "The rate of ITM timestamps; a recorder keeps its own"},
    {"tpiu", OPTION_FLAG, NULL, "The stream is in TPIU frames"},
    {"trace-id", OPTION_NUMBER, "N", "The trace source to read from TPIU frames"},
    {"etmcr", OPTION_NUMBER, "VALUE", "ETMCR, for --format ptm and etm3"},
    {"etmidr", OPTION_NUMBER, "VALUE", "ETMIDR, likewise"},
    {"etmccer", OPTION_NUMBER, "VALUE", "ETMCCER, likewise"},
    {"register", OPTION_TEXT, "NAME=VALUE", "Any register of the trace unit; may be repeated"},
    {"range", OPTION_TEXT, "ADDRESS,SIZE", "In GDB: where to search for the recorder"},
    {"read", OPTION_TEXT, "all|changes", "In GDB: how much of the recorder to read (default all)"},
    {"reread", OPTION_FLAG, NULL, "In GDB: read all of it, whatever --read says"},
    {"all", OPTION_FLAG, NULL, "In GDB: everything seen since the target started"},
    {0},
};

const struct option filter_options[] = {
    {"kind", OPTION_TEXT, "KIND,...", "Only these kinds, such as log or 'mutex_*'"},
    {"context", OPTION_TEXT, "NAME,...", "Only while these tasks or interrupts were running"},
    {"object", OPTION_TEXT, "NAME,...", "Only what was done to these objects"},
    {"grep", OPTION_TEXT, "TEXT", "Only events with this text in a name, result or message"},
    {"last", OPTION_NUMBER, "N", "Only the last N of those"},
    {0},
};

const struct option window_options[] = {
    {"since", OPTION_SPAN, "TIME",
     "From this time: 2ms after the first event, or -2ms before the last"},
    {"until", OPTION_SPAN, "TIME", "Up to this time, counted likewise"},
    {0},
};

const struct option json_option[] = {{"json", OPTION_FLAG, NULL, "Print JSON, an object a line"},
                                     {0}};
const struct option csv_option[] = {{"csv", OPTION_FLAG, NULL, "Print CSV"}, {0}};
const struct option force_option[] = {{"force", OPTION_FLAG, NULL, "Replace the file if it exists"},
                                      {0}};

static bool refuse_format(struct job *job, const char *name)
{
    char known[160] = "";
    size_t length = 0;
    for (const struct format *const *format = formats; *format && length < sizeof known; format++)
        length += (size_t)snprintf(known + length, sizeof known - length, length ? ", %s" : "%s",
                                   (*format)->name);
    return job_fail(job, TRC_BAD_USAGE, "unknown format '%s'; the formats are %s", name, known);
}

static bool collect_registers(struct job *job, struct arguments *arguments,
                              struct trace_options *options)
{
    static const struct {
        const char *option, *name;
    } shorthands[] = {{"etmcr", "ETMCR"}, {"etmidr", "ETMIDR"}, {"etmccer", "ETMCCER"}};
    size_t count = 0;
    const char *const *given = arguments_all(job, arguments, "register", &count);
    const char **registers =
        arena_take(job, arguments->memory, (count + COUNT_OF(shorthands)) * sizeof *registers);
    if (!registers)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *equals = strchr(given[i], '=');
        uint64_t value;
        if (!equals || !parse_number(equals + 1, &value))
            return job_fail(job, TRC_BAD_USAGE,
                            "'%s' is not a register and a 32-bit value, as in TRCCONFIGR=0x1801",
                            given[i]);
        registers[i] = given[i];
    }
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        const struct given_option *option = arguments_find(arguments, shorthands[i].option);
        char *text = option ? arena_take(job, arguments->memory, REGISTER_TEXT_SIZE) : NULL;
        if (text) {
            snprintf(text, REGISTER_TEXT_SIZE, "%s=0x%" PRIx64, shorthands[i].name, option->number);
            registers[count++] = text;
        }
    }
    options->registers = registers;
    options->register_count = count;
    return job_ok(job);
}

bool trace_options_from(struct job *job, struct arguments *arguments, struct trace_options *options)
{
    const char *name = arguments_text(arguments, "format");
    const struct format *format = name ? format_named(name) : NULL;
    if (name && !format)
        return refuse_format(job, name);
    if (!format && arguments_have(arguments, "metadata"))
        format = format_reading_metadata();
    uint64_t trace_id = arguments_number(arguments, "trace-id", 0);
    if (trace_id > MAX_TRACE_ID)
        return job_fail(job, TRC_BAD_USAGE, "--trace-id must be at most %d (0x%x)", MAX_TRACE_ID,
                        MAX_TRACE_ID);
    *options = (struct trace_options){
        .format = format ? format->name : NULL,
        .metadata = arguments_text(arguments, "metadata"),
        .frequency = arguments_number(arguments, "frequency", 0),
        .itm_clock = arguments_number(arguments, "itm-clock", 0),
        .tpiu = arguments_have(arguments, "tpiu"),
        .has_trace_id = arguments_have(arguments, "trace-id"),
        .trace_id = (unsigned)trace_id,
    };
    const char *range = arguments_text(arguments, "range");
    if (range && !memory_range_parse(job, range, &options->range))
        return false;
    const char *read = arguments_text(arguments, "read");
    if (read && !equal_ignoring_case(read, "all") && !equal_ignoring_case(read, "changes"))
        return job_fail(job, TRC_BAD_USAGE, "--read takes all or changes, not '%s'", read);
    return collect_registers(job, arguments, options);
}

struct patterns patterns_from(struct job *job, struct arguments *arguments, const char *name)
{
    struct patterns patterns;
    patterns.items = arguments_all(job, arguments, name, &patterns.count);
    return patterns;
}

struct filter_options filter_options_from(struct job *job, struct arguments *arguments)
{
    const struct given_option *since = arguments_find(arguments, "since");
    const struct given_option *until = arguments_find(arguments, "until");
    return (struct filter_options){
        .kinds = patterns_from(job, arguments, "kind"),
        .contexts = patterns_from(job, arguments, "context"),
        .objects = patterns_from(job, arguments, "object"),
        .grep = arguments_text(arguments, "grep"),
        .has_since = since,
        .since = since ? since->span : (struct span){0},
        .has_until = until,
        .until = until ? until->span : (struct span){0},
        .has_last = arguments_have(arguments, "last"),
        .last = arguments_number(arguments, "last", 0),
    };
}
