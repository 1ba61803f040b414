/* Gathering what a log message is made of. base/message.h formats it, if anyone asks. */
#include "decode/psf/logs.h"

#include <stdlib.h>

/* What follows the description of an error, on the recorder's own channel. */
static const char recorder_stopped[] = "Recorder stopped in ";

/* For a format that is not to be had: its address, then a "%x" for each value. */
static const char missing_format[] = "(format at 0x%x) 0x%x 0x%x 0x%x 0x%x";
static const char missing_value[] = " 0x%x";

struct log {
    const uint8_t *record;
    struct psf_text format;
    size_t first_value, end_of_values; /* as words of the record */
};

/* A string that the firmware registered, or else one that the program has at that address. */
static struct psf_object *string_at(struct psf_translator *translator, uint64_t address)
{
    struct psf_objects *objects = &translator->objects;
    struct target *target = translator->trace->target;
    struct psf_object *string = psf_object_at(objects, address);
    if (target_has_symbols(target) && !string->was_sought &&
        !psf_object_is_named(objects, string)) {
        char text[PSF_MAX_PROGRAM_STRING];
        string->was_sought = true;
        size_t length = target_read_constant(target, address, text, sizeof text);
        if (length)
            psf_object_name(objects, string, text, length);
    }
    return string;
}

static bool next_value_directive(struct psf_text format, struct directive *directive)
{
    while (message_next_directive((const char *)format.bytes, format.length, directive->end,
                                  directive)) {
        if (directive->conversion != '%')
            return true;
    }
    return false;
}

/*
 * Gives "%s" its string, and "%d" the 32 bits of an int where words have 64. The recorder does not
 * store a double, so "%f" stays as it is written.
 */
static void fit_values(struct psf_translator *translator, struct psf_text format,
                       struct trc_arg *values, size_t count)
{
    struct directive directive = {0};
    for (size_t i = 0; i < count && next_value_directive(format, &directive); i++) {
        uint64_t *number = &values[i].value.number;
        if (directive.conversion == 's') {
            struct psf_object *string = psf_object_find(&translator->objects, *number);
            if (target_has_symbols(translator->trace->target))
                string = string_at(translator, *number);
            if (string && psf_object_is_named(&translator->objects, string))
                values[i] = (struct trc_arg){.type = TRC_ARG_NAME, .value.number = string->name};
        } else if (strchr("fFeEgG", directive.conversion)) {
            values[i].type = TRC_ARG_NULL;
        } else if (directive.size != 'l' && directive.conversion != 'p') {
            bool is_signed = directive.conversion == 'd' || directive.conversion == 'i';
            *number = is_signed ? (uint64_t)sign_extend(*number, 32) : (uint32_t)*number;
            values[i].type = is_signed ? TRC_ARG_SIGNED : TRC_ARG_UNSIGNED;
        }
    }
}

/* Plain text and a format with no values are written alike; "%%" tells a format. */
static bool has_escaped_percent(struct psf_text text)
{
    const uint8_t *percent = memchr(text.bytes, '%', text.length);
    return percent && percent + 1 < text.bytes + text.length && percent[1] == '%';
}

static void set_message(struct psf_translator *translator, const struct log *log,
                        struct trc_event *event)
{
    struct psf_words words = translator->plans.words;
    size_t count = log->end_of_values - log->first_value;
    size_t room = count ? count : has_escaped_percent(log->format);
    struct trc_arg *values = event_set_message(translator->trace, event, log->format.bytes,
                                               log->format.length, room, words.size * 8U);
    if (!values)
        return;
    values[0] = (struct trc_arg){.type = TRC_ARG_NULL};
    for (size_t i = 0; i < count; i++) {
        uint64_t word = psf_record_word(log->record, log->first_value + i, words);
        values[i] = (struct trc_arg){.type = TRC_ARG_UNSIGNED, .value.number = word};
    }
    fit_values(translator, log->format, values, count);
}

/* Before version 10 a null channel is left out, so the first word may be a value instead. */
static bool starts_with_channel(struct psf_translator *translator, const struct log *log)
{
    if (!log->end_of_values || translator->plans.version >= 10)
        return log->end_of_values > 0;
    struct directive directive = {0};
    size_t directives = 0;
    bool starts_with_string = false;
    while (next_value_directive(log->format, &directive)) {
        if (!directives++)
            starts_with_string = directive.conversion == 's';
    }
    uint64_t first = psf_record_word(log->record, 0, translator->plans.words);
    struct psf_object *channel = psf_object_find(&translator->objects, first);
    return directives < log->end_of_values ||
           (!starts_with_string && channel && psf_object_is_named(&translator->objects, channel));
}

static void look_up_format(struct psf_translator *translator, struct log *log)
{
    struct trace *trace = translator->trace;
    struct psf_object *format =
        string_at(translator, psf_record_word(log->record, 1, translator->plans.words));
    if (psf_object_is_named(&translator->objects, format)) {
        const struct name *name = names_get(&trace->names, format->name);
        log->format = (struct psf_text){(const uint8_t *)name->text, name->length};
        log->first_value = 2;
        return;
    }
    size_t unused = LOG_BY_HANDLE_MAX_VALUES - (log->end_of_values - 2);
    log->format = (struct psf_text){(const uint8_t *)missing_format,
                                    strlen(missing_format) - unused * strlen(missing_value)};
    if (!target_has_symbols(trace->target) && !translator->said_strings_are_missing)
        job_note(trace->job, "some log formats are not in the trace; if they are in flash, give "
                             "the firmware with --elf");
    translator->said_strings_are_missing = true;
}

static void keep_recorder_error(struct trace *trace, const struct trc_event *event)
{
    char *text = event->message ? job_alloc(trace->job, MESSAGE_MAX_LENGTH, 1) : NULL;
    if (!text)
        return;
    size_t length = message_format(event->message, &trace->names, text);
    if (!trace->info.recorder_error ||
        strncmp(text, recorder_stopped, strlen(recorder_stopped)) != 0)
        trace->info.recorder_error = names_add(&trace->names, text, length);
    free(text);
}

void psf_complete_log(struct psf_translator *translator, const struct plan *plan,
                      const uint8_t *record, struct trc_event *event)
{
    struct psf_words words = translator->plans.words;
    bool has_text = plan->effect == LOGS_TEXT;
    struct log log = {
        .record = record,
        .end_of_values = has_text ? plan->first_free_word : psf_id_words(plan->id),
    };
    if (has_text)
        log.format = psf_record_text(record, plan->first_free_word, words);

    bool is_error = false;
    if (!has_text || starts_with_channel(translator, &log)) {
        const struct psf_object *channel = string_at(translator, psf_record_word(record, 0, words));
        event->object = channel->name;
        is_error = channel->is_error_channel;
        log.first_value = 1;
    }
    if (!trace_needs(translator->trace, NEED_DETAILS) && !is_error)
        return;
    if (!has_text)
        look_up_format(translator, &log);
    set_message(translator, &log, event);
    if (is_error)
        keep_recorder_error(translator->trace, event);
}
