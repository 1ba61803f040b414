/* A command line, checked against the options that its command declares. */
#ifndef TRC_COMMAND_LINE_ARGUMENTS_H
#define TRC_COMMAND_LINE_ARGUMENTS_H

#include "base/array.h"
#include "base/parse.h"

enum option_type {
    OPTION_FLAG,
    OPTION_FLAG_OR_NUMBER, /* its text is "" when the number is left out */
    OPTION_TEXT,
    OPTION_PATH,
    OPTION_NUMBER,
    OPTION_SIZE,
    OPTION_FREQUENCY,
    OPTION_SPAN
};

/* Lists of options end in one with no name. */
struct option {
    const char *name; /* without the dashes */
    enum option_type type;
    const char *value_name;
    const char *help;
    char letter; /* its short form, or 0 */
};

static inline bool option_needs_value(const struct option *option)
{
    return option->type != OPTION_FLAG && option->type != OPTION_FLAG_OR_NUMBER;
}

enum { MAX_OPTION_LISTS = 6 };

struct given_option {
    const struct option *option;
    const char *text;
    uint64_t number;
    struct span span;
    bool is_default; /* a host added it, so it need not apply */
    bool was_read;   /* by any lookup below */
    bool is_used;
};

struct arguments {
    ARRAY_OF(struct given_option) options;
    ARRAY_OF(const char *) operands;
    struct arena *memory;
};

/* The option that a word such as "--last=5" or "-o" names, or null. */
const struct option *option_spelled(const struct option *const lists[MAX_OPTION_LISTS],
                                    const char *word);

/* Reads `given->text` as its option's type. An error calls the option `spelling`. */
bool option_convert(struct job *job, struct given_option *given, const char *spelling);

/*
 * Options go anywhere, as "--name VALUE" or "--name=VALUE", until "--". `argv` is copied.
 * A host puts the word "--default" before an option that the user did not type.
 */
bool arguments_parse(struct job *job, struct arguments *arguments,
                     const struct option *const lists[MAX_OPTION_LISTS], int argc,
                     const char *const *argv);
void arguments_free(struct arguments *arguments);

/* The option as it was last given, or null. */
const struct given_option *arguments_find(const struct arguments *arguments, const char *name);

bool arguments_have(const struct arguments *arguments, const char *name);
/* Null when absent. */
const char *arguments_text(const struct arguments *arguments, const char *name);
/* For numbers, sizes and frequencies. */
uint64_t arguments_number(const struct arguments *arguments, const char *name, uint64_t absent);

/* Every value of an option that may be repeated. The list lives as long as the arguments. */
const char *const *arguments_all(struct job *job, struct arguments *arguments, const char *name,
                                 size_t *count);

/* What has been read so far was only passed on: it is unused until it is read again, or named. */
void arguments_forget_use(struct arguments *arguments);
/* Counts these as used. `names` is a pattern, such as "format,etm*". */
void arguments_use(struct arguments *arguments, const char *names);
/* Warns of each option that nothing has used, so that none is ignored in silence. */
void arguments_report_unused(struct job *job, const struct arguments *arguments);

#endif
