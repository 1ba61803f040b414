#include "command/line/completion.h"

#include "base/escape.h"
#include "base/vocabulary.h"
#include "command/installed_files.h"
#include "command/invocation.h"
#include "command/line/help.h"
#include "command/line/source_names.h"
#include "decode/format.h"

#define FILES_FIT ":files"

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

/* The last word of a line. Only what follows `lead`, such as "--task=Radio,", is completed. */
struct typed_value {
    struct writer *out;
    const char *word;
    size_t lead;
};

static bool is_printable(const char *text)
{
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        uint32_t code = 0;
        size = utf8_decode(text, left, &code);
        if (!size || is_control_code(code))
            return false;
    }
    return true;
}

/* A name that the terminal could act on, or a host take for more than one line, is left out. */
static void offer_value(void *user, const char *value)
{
    const struct typed_value *typed = user;
    const char *start = typed->word + typed->lead;
    if (strncmp(value, start, strlen(start)) != 0 || !is_printable(value) ||
        !strcmp(value, FILES_FIT))
        return;
    write_bytes(typed->out, typed->word, typed->lead);
    write_string(typed->out, value);
    write_char(typed->out, '\n');
}

/* `argv` follows the command's name. `value` is where the option's value begins in its last word.
 */
static void offer_values(struct invocation *invocation, const struct command *command, int argc,
                         const char *const *argv, const char *option, const char *value)
{
    static const char *const name_options[] = {
        [NAMES_OF_TASKS] = "task", [NAMES_OF_CONTEXTS] = "context", [NAMES_OF_OBJECTS] = "object"};
    const char *word = argv[argc - 1], *comma = strrchr(value, ',');
    struct typed_value typed = {&invocation->out, word,
                                (size_t)((comma ? comma + 1 : value) - word)};
    for (const struct format *const *format = formats; !strcmp(option, "format") && *format;
         format++)
        offer_value(&typed, (*format)->name);
    for (trc_name kind = TRC_TASK_SWITCH; !strcmp(option, "kind") && kind < VOCABULARY_SIZE;
         kind++) {
        if (!kind_has(kind, WORD_IS_KEY))
            offer_value(&typed, vocabulary[kind].text);
    }
    for (size_t wanted = 0; wanted < COUNT_OF(name_options); wanted++) {
        if (!strcmp(option, name_options[wanted]))
            source_names_visit(invocation, command, argc - 1, argv, (enum wanted_names)wanted,
                               offer_value, &typed);
    }
}

/* In the shell the first operand of `trc tasks` is a file. With a target it may be left out. */
static bool takes_task_name(const struct invocation *invocation, const struct command *command,
                            int argc, const char *const *argv)
{
    if (strcmp(command->name, "tasks") != 0)
        return false;
    for (int i = 0; i + 1 < argc; i++) {
        const struct option *option = option_spelled(command->options, argv[i]);
        if (!option && *argv[i])
            return true;
        i += option && option_needs_value(option) && !strchr(argv[i], '=');
    }
    return invocation->job.host->read_memory && !strpbrk(argv[argc - 1], "./~");
}

static void complete_argument(struct invocation *invocation, const struct command *command,
                              int argc, const char *const *argv)
{
    struct writer *out = &invocation->out;
    const char *typed = argv[argc - 1], *previous = argc > 1 ? argv[argc - 2] : "";
    const char *equals = strchr(typed, '=');
    const struct option *before = option_spelled(command->options, previous);
    const struct option *attached = equals ? option_spelled(command->options, typed) : NULL;
    bool is_value = before && option_needs_value(before) && !strchr(previous, '=');
    const struct option *option = is_value ? before : attached;
    if (option && option->type != OPTION_PATH) {
        offer_values(invocation, command, argc, argv, option->name, is_value ? typed : equals + 1);
    } else if (!option && typed[0] == '-') {
        offer_options(out, command, typed);
    } else if (!option && takes_task_name(invocation, command, argc, argv)) {
        offer_values(invocation, command, argc, argv, "task", typed);
    } else if (!strcmp(command->name, "path")) {
        for (const struct installed_file *file = installed_files; file->name; file++)
            offer(out, typed, "", file->name);
    } else {
        write_string(out, FILES_FIT "\n");
    }
}

void complete_words(struct invocation *invocation, int argc, const char *const *argv)
{
    struct writer *out = &invocation->out;
    const char *typed = argc > 0 ? argv[argc - 1] : "";
    const struct command *command = argc > 1 ? command_named(argv[0]) : NULL;
    if (argc < 2) {
        offer_commands(out, typed);
    } else if (!strcmp(argv[0], "help")) {
        offer_commands(out, typed);
        offer(out, typed, "", HELP_TOPIC_SOURCES);
    } else if (command) {
        complete_argument(invocation, command, argc - 1, argv + 1);
    } else {
        write_string(out, FILES_FIT "\n");
    }
}
