#include "command/line/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/pattern.h"
#include "command/line/suggestion.h"

enum { LONGEST_SPELLING = 48 };

static const char *const examples[] = {
    [OPTION_FLAG_OR_NUMBER] = "a whole number, or nothing",
    [OPTION_NUMBER] = "a whole number, such as 20 or 0x2000_0000",
    [OPTION_SIZE] = "a size, such as 4096 or 64K",
    [OPTION_FREQUENCY] = "a whole rate in Hz, such as 168000000, 168M or 32.768kHz",
    [OPTION_SPAN] = "a time with its unit, such as 1.5ms, -200us or 300ticks",
};

const struct option *option_spelled(const struct option *const lists[MAX_OPTION_LISTS],
                                    const char *word)
{
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < MAX_OPTION_LISTS && word[0] == '-'; i++) {
        for (const struct option *option = lists[i]; option && option->name; option++) {
            bool is_long = word[1] == '-' && length == strlen(option->name) + 2 &&
                           !strncmp(word + 2, option->name, length - 2);
            if (is_long || (option->letter && word[1] == option->letter &&
                            (!word[2] || option->type != OPTION_FLAG)))
                return option;
        }
    }
    return NULL;
}

static bool refuse_unknown(struct job *job, const struct option *const lists[MAX_OPTION_LISTS],
                           const char *word)
{
    struct suggestion suggestion = suggestion_for(word + strspn(word, "-"));
    for (size_t i = 0; i < MAX_OPTION_LISTS; i++) {
        for (const struct option *option = lists[i]; option && option->name; option++)
            suggestion_offer(&suggestion, option->name);
    }
    if (suggestion.best)
        return job_fail(job, TRC_BAD_USAGE, "unknown option %s; did you mean --%s?", word,
                        suggestion.best);
    return job_fail(job, TRC_BAD_USAGE, "unknown option %s; --help lists them", word);
}

static bool convert(struct given_option *given)
{
    switch (given->option->type) {
    case OPTION_FLAG_OR_NUMBER:
        return !*given->text || parse_number(given->text, &given->number);
    case OPTION_NUMBER:
        return parse_number(given->text, &given->number);
    case OPTION_SIZE:
        return parse_size(given->text, &given->number);
    case OPTION_FREQUENCY:
        return parse_frequency(given->text, &given->number);
    case OPTION_SPAN:
        return parse_span(given->text, &given->span);
    default:
        return true;
    }
}

bool option_convert(struct job *job, struct given_option *given, const char *spelling)
{
    return convert(given) || job_fail(job, TRC_BAD_USAGE, "%s needs %s, not '%s'", spelling,
                                      examples[given->option->type], given->text);
}

static const char *keep(struct job *job, struct arguments *arguments, const char *word)
{
    return arena_copy_text(job, arguments->memory, word, strlen(word));
}

static bool add_option(struct job *job, struct arguments *arguments, const struct option *option,
                       const char *value, bool is_default)
{
    if (option->type == OPTION_FLAG && value)
        return job_fail(job, TRC_BAD_USAGE, "--%s takes no value", option->name);
    if (option_needs_value(option) && !value)
        return job_fail(job, TRC_BAD_USAGE, "--%s needs a value: --%s %s", option->name,
                        option->name, option->value_name);
    struct given_option given = {.option = option,
                                 .text = keep(job, arguments, value ? value : ""),
                                 .is_default = is_default};
    char spelling[LONGEST_SPELLING];
    snprintf(spelling, sizeof spelling, "--%s", option->name);
    if (given.text && !option_convert(job, &given, spelling))
        return false;
    struct given_option *slot = given.text ? ARRAY_PUSH(job, &arguments->options) : NULL;
    if (slot)
        *slot = given;
    return slot;
}

static void add_operand(struct job *job, struct arguments *arguments, const char *word)
{
    const char *copy = keep(job, arguments, word);
    const char **slot = copy ? ARRAY_PUSH(job, &arguments->operands) : NULL;
    if (slot)
        *slot = copy;
}

/* The value in "--name=VALUE" or "-nVALUE", or null. */
static const char *attached_value(const char *word)
{
    if (word[1] != '-')
        return word[2] ? word + 2 : NULL;
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

static bool takes_as_value(const struct option *option, const char *word)
{
    return option_needs_value(option) ||
           (option->type == OPTION_FLAG_OR_NUMBER && word[0] >= '0' && word[0] <= '9');
}

bool arguments_parse(struct job *job, struct arguments *arguments,
                     const struct option *const lists[MAX_OPTION_LISTS], int argc,
                     const char *const *argv)
{
    *arguments = (struct arguments){.memory = job_alloc(job, 1, sizeof(struct arena))};
    bool takes_options = true, is_default = false;
    for (int i = 0; i < argc && arguments->memory && job_ok(job); i++) {
        const char *word = argv[i];
        if (!takes_options || word[0] != '-' || !word[1]) {
            add_operand(job, arguments, word);
        } else if (!strcmp(word, "--")) {
            takes_options = false;
        } else if (!strcmp(word, "--default") && i + 1 < argc) {
            is_default = true;
        } else {
            const struct option *option = option_spelled(lists, word);
            if (!option)
                return refuse_unknown(job, lists, word);
            const char *value = attached_value(word);
            if (!value && i + 1 < argc && takes_as_value(option, argv[i + 1]))
                value = argv[++i];
            add_option(job, arguments, option, value, is_default);
            is_default = false;
        }
    }
    return job_ok(job);
}

void arguments_free(struct arguments *arguments)
{
    if (arguments->memory)
        arena_free(arguments->memory);
    free(arguments->memory);
    free(arguments->options.items);
    free(arguments->operands.items);
    *arguments = (struct arguments){0};
}

static bool read_if_named(struct given_option *given, const char *name)
{
    if (strcmp(given->option->name, name) != 0)
        return false;
    given->was_read = given->is_used = true;
    return true;
}

const struct given_option *arguments_find(const struct arguments *arguments, const char *name)
{
    for (size_t i = arguments->options.count; i--;) {
        if (read_if_named(&arguments->options.items[i], name))
            return &arguments->options.items[i];
    }
    return NULL;
}

bool arguments_have(const struct arguments *arguments, const char *name)
{
    return arguments_find(arguments, name);
}

const char *arguments_text(const struct arguments *arguments, const char *name)
{
    const struct given_option *given = arguments_find(arguments, name);
    return given ? given->text : NULL;
}

uint64_t arguments_number(const struct arguments *arguments, const char *name, uint64_t absent)
{
    const struct given_option *given = arguments_find(arguments, name);
    return given ? given->number : absent;
}

const char *const *arguments_all(struct job *job, struct arguments *arguments, const char *name,
                                 size_t *count)
{
    const char **values =
        arena_take(job, arguments->memory, arguments->options.count * sizeof *values);
    *count = 0;
    for (size_t i = 0; values && i < arguments->options.count; i++) {
        if (read_if_named(&arguments->options.items[i], name))
            values[(*count)++] = arguments->options.items[i].text;
    }
    return values;
}

void arguments_forget_use(struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->options.count; i++)
        arguments->options.items[i].is_used = false;
}

void arguments_use(struct arguments *arguments, const char *names)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        struct given_option *given = &arguments->options.items[i];
        given->is_used |= pattern_list_matches(names, given->option->name);
    }
}

void arguments_report_unused(struct job *job, const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *given = &arguments->options.items[i];
        const struct given_option *last = &arguments->options.items[arguments->options.count - 1];
        const char *name = given->option->name;
        while (last->option != given->option)
            last--;
        if (given->is_default)
            continue;
        if (given == last && !given->is_used)
            job_warn(job,
                     "--%s is ignored: it does not apply to this input, or with the other options",
                     name);
        else if (!given->was_read && last->was_read && strcmp(given->text, last->text) != 0)
            job_warn(job, "--%s %s is ignored: only the last --%s counts", name, given->text, name);
    }
}
