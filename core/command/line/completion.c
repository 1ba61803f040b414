#include "command/line/completion.h"

#include "base/vocabulary.h"
#include "command/installed_files.h"
#include "command/invocation.h"
#include "decode/format.h"

static void offer(struct writer *out, const char *typed, const char *prefix, const char *word)
{
    size_t length = strlen(typed);
    size_t prefix_length = MIN(strlen(prefix), length);
    if (!strncmp(typed, prefix, prefix_length) &&
        !strncmp(typed + prefix_length, word, length - prefix_length))
        write_format(out, "%s%s\n", prefix, word);
}

static void offer_commands(struct writer *out, const char *typed)
{
    for (const struct command *const *command = commands; *command; command++) {
        if (!command_is_offered(*command, out->job->host))
            continue;
        if (!strcmp(typed, "--commands"))
            write_format(out, "%s\t%s\n", (*command)->name, (*command)->summary);
        else
            offer(out, typed, "", (*command)->name);
    }
}

static void offer_options(struct writer *out, const struct command *command, const char *typed)
{
    for (size_t i = 0; i < MAX_OPTION_LISTS; i++) {
        for (const struct option *option = command->options[i]; option && option->name; option++)
            offer(out, typed, "--", option->name);
    }
    offer(out, typed, "--", "help");
}

static void offer_values(struct writer *out, const struct option *option, const char *typed)
{
    if (option->type == OPTION_PATH) {
        write_string(out, ":files\n");
    } else if (!strcmp(option->name, "format")) {
        for (const struct format *const *format = formats; *format; format++)
            offer(out, typed, "", (*format)->name);
    } else if (!strcmp(option->name, "kind")) {
        for (trc_name kind = TRC_TASK_SWITCH; kind < VOCABULARY_SIZE; kind++) {
            if (!kind_has(kind, WORD_IS_KEY))
                offer(out, typed, "", vocabulary[kind].text);
        }
    }
}

void complete_words(struct writer *out, int argc, const char *const *argv)
{
    const char *typed = argc > 0 ? argv[argc - 1] : "";
    if (argc < 2 || !strcmp(argv[0], "help")) {
        offer_commands(out, typed);
        return;
    }
    const struct command *command = command_named(argv[0]);
    const char *previous = argv[argc - 2];
    const struct option *option = command ? option_spelled(command->options, previous) : NULL;
    if (option && option_needs_value(option) && !strchr(previous, '=')) {
        offer_values(out, option, typed);
    } else if (command && typed[0] == '-') {
        offer_options(out, command, typed);
    } else if (!strcmp(argv[0], "path")) {
        for (const struct installed_file *file = installed_files; file->name; file++)
            offer(out, typed, "", file->name);
    } else {
        write_string(out, ":files\n");
    }
}
