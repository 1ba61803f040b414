#include "command/line/help.h"

#include "command/invocation.h"
#include "output/table.h"

/* A command that no group names is in the last, as the program's own tools are. */
static const struct command_group {
    const char *question;
    const char *commands;
} groups[] = {
    {"Why is it stuck?", "why,tasks,fault,snapshot,check"},
    {"What happened, and where did the time go?", "info,events,timeline,stats,top,calls,etb"},
    {"What did it print or send?", "text,console,packets,itmdump"},
    {"How do I keep it, or share it?", "export,core"},
    {"How do I set it up?", ""},
};

static void add_command(struct table *table, const struct command *command)
{
    if (!command || !command_is_offered(command, table->job->host))
        return;
    table_add(table, "%-8s", command->name);
    table_add(table, "%s", command->summary);
    table_end_row(table);
}

static bool is_in_a_group(const struct command *command)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (pattern_list_matches(groups[i].commands, command->name))
            return true;
    }
    return false;
}

static void add_group(struct table *table, const struct command_group *group)
{
    struct pattern list = {group->commands, strlen(group->commands)};
    for (struct pattern item; pattern_take_item(&list, &item);) {
        for (const struct command *const *command = commands; *command; command++)
            add_command(table, pattern_matches(item, (*command)->name) ? *command : NULL);
    }
    for (const struct command *const *command = commands; !*group->commands && *command; command++)
        add_command(table, is_in_a_group(*command) ? NULL : *command);
}

static void write_section(struct writer *out, const char *title, struct table *table)
{
    if (table->cells.count) {
        write_char(out, '\n');
        write_styled(out, TRC_STYLE_TITLE, title);
        write_char(out, '\n');
    }
    table_write(table, out);
}

void help_overview(struct writer *out)
{
    write_string(out, "trc tells why firmware is stuck, and reads RTOS, SWO and instruction "
                      "trace.\n\n");
    write_styled(out, TRC_STYLE_TITLE, "Usage:");
    write_string(out, " trc COMMAND [SOURCE] [OPTIONS]\n\n"
                      "A SOURCE is a trace or a core file; in GDB, none means the target. See `trc "
                      "help " HELP_TOPIC_SOURCES "`.\n"
                      "`trc COMMAND --help` lists a command's options, and `trc --version` gives "
                      "the version.\n\n");
    write_styled(out, TRC_STYLE_TITLE, "Commands:");
    write_char(out, '\n');
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        struct table table = table_new(out->job, 2, NULL);
        add_group(&table, &groups[i]);
        write_section(out, groups[i].question, &table);
    }
}

static void add_options(struct table *table, const struct option *option)
{
    for (; option && option->name; option++) {
        char letter[] = {'-', option->letter, ',', ' ', '\0'};
        bool has_value = option->type != OPTION_FLAG;
        table_add(table, "%s--%s%s%s", option->letter ? letter : "", option->name,
                  has_value ? " " : "", has_value ? option->value_name : "");
        table_add(table, "%s", option->help);
        table_end_row(table);
    }
}

void help_for_command(struct writer *out, const struct command *command)
{
    bool has_operands = command->operands && *command->operands;
    write_format(out, "%s\n\n", command->summary);
    write_styled(out, TRC_STYLE_TITLE, "Usage:");
    write_format(out, " trc %s%s%s%s\n", command->name, has_operands ? " " : "",
                 has_operands ? command->operands : "", command->options[0] ? " [OPTIONS]" : "");
    if (command->help) {
        write_char(out, '\n');
        write_string(out, command->help);
    }

    struct table own = table_new(out->job, 2, NULL);
    bool reads_source = false;
    for (size_t i = 0; i < MAX_OPTION_LISTS; i++) {
        reads_source |= command->options[i] == source_options;
        if (command->options[i] != source_options)
            add_options(&own, command->options[i]);
    }
    write_section(out, "Options:", &own);
    if (reads_source)
        write_string(out, "\nFor --elf, --format and the other options that read a source, see "
                          "`trc help " HELP_TOPIC_SOURCES "`.\n");
}

void help_for_sources(struct writer *out)
{
    write_string(
        out,
        "A SOURCE is a file, - for standard input, tcp:HOST:PORT, a serial device, a CoreSight\n"
        "snapshot folder, or several dumps or core files of one run (or their folder). Its format\n"
        "is detected. A core file needs --elf. In GDB, no SOURCE means the target.\n");
    struct table table = table_new(out->job, 2, NULL);
    add_options(&table, source_options);
    write_section(out, "Options of every command that reads one:", &table);
}
