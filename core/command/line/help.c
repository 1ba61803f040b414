#include "command/line/help.h"

#include "command/invocation.h"
#include "output/table.h"

static const char about_sources[] =
    "A SOURCE is a file, - for standard input, tcp:HOST:PORT, a serial device, a CoreSight\n"
    "snapshot folder, or several dumps of one run (or their folder). Its format is detected.\n"
    "In GDB, no SOURCE means the target.\n";

void help_overview(struct writer *out)
{
    write_string(out, "trc reads RTOS, SWO and instruction trace.\n\n");
    write_styled(out, TRC_STYLE_TITLE, "Usage:");
    write_string(out, " trc COMMAND [SOURCE] [OPTIONS]\n\n");
    write_string(out, about_sources);
    write_string(out, "`trc COMMAND --help` lists a command's options, and `trc --version` gives "
                      "the version.\n\n");
    write_styled(out, TRC_STYLE_TITLE, "Commands:");
    write_char(out, '\n');
    struct table table = table_new(out->job, 2, NULL);
    for (const struct command *const *command = commands; *command; command++) {
        if (command_is_offered(*command, out->job->host)) {
            table_add(&table, "%-8s", (*command)->name);
            table_add(&table, "%s", (*command)->summary);
            table_end_row(&table);
        }
    }
    table_write(&table, out);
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

static void write_section(struct writer *out, const char *title, struct table *table)
{
    if (table->cells.count) {
        write_char(out, '\n');
        write_styled(out, TRC_STYLE_TITLE, title);
        write_char(out, '\n');
    }
    table_write(table, out);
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
    struct table source = own;
    for (size_t i = 0; i < MAX_OPTION_LISTS; i++)
        add_options(command->options[i] == source_options ? &source : &own, command->options[i]);
    write_section(out, "Options:", &own);
    write_section(out, "Reading the source:", &source);
}
