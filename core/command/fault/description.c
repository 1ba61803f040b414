#include "command/fault/description.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "target/cortex_m/exceptions.h"

enum { WORDS_IN_A_ROW = 4 };

/* `shown` is the address for the reader, and `located` one inside the instruction that is meant. */
static void add_place(struct trace *trace, struct table *table, const char *label, uint64_t shown,
                      uint64_t located)
{
    struct code_place place = target_locate(trace->target, located);
    const char *function = names_label(&trace->names, place.function);
    table_add_styled(table, TRC_STYLE_QUIET, "%s", label);
    if (place.function && place.file && place.line)
        table_add(table, "%s at %s:%" PRIu32 " (0x%08" PRIx64 ")", function,
                  names_label(&trace->names, place.file), place.line, shown);
    else if (place.function)
        table_add(table, "%s+%" PRIu64 " (0x%08" PRIx64 ")", function, shown - place.start, shown);
    else
        table_add(table, "0x%08" PRIx64 ", in no known function", shown);
    table_end_row(table);
}

/* The call is the instruction before the one that is returned to. */
static void add_call(struct trace *trace, struct table *table, const char *label, uint64_t link)
{
    uint64_t address = link & ~(uint64_t)1;
    add_place(trace, table, label, address, address ? address - 1 : 0);
}

static void write_headline(struct writer *out, unsigned exception, const struct fault *fault)
{
    const struct fault_cause *cause = fault_next_cause(fault, NULL);
    uint32_t address = 0;
    write_style(out, TRC_STYLE_PROBLEM);
    if (exception < FIRST_FAULT || exception > LAST_FAULT)
        write_format(out, "%s, which is no fault, but may lack a handler of its own",
                     exception_text(exception).text);
    else if (cause)
        write_format(out, "%s: %s", exception_text(exception).text, cause->meaning);
    else
        write_format(out, "%s: %s", exception_text(exception).text,
                     fault->no_status ? fault->no_status : "the fault registers name no cause");
    if (cause && fault_cause_address(fault, cause, &address))
        write_format(out, " at 0x%08" PRIx32, address);
    write_style_end(out);
    write_char(out, '\n');
}

static void add_where(struct trace *trace, struct table *table, const struct fault *fault)
{
    if (fault->no_frame) {
        table_add_styled(table, TRC_STYLE_QUIET, "at");
        table_add(table, "unknown: %s", fault->no_frame);
        table_end_row(table);
        return;
    }
    uint32_t pc = fault->frame[FRAME_PC];
    uint32_t link = fault->frame[FRAME_LR];
    unsigned interrupted = fault->frame[FRAME_XPSR] % EXCEPTION_COUNT;
    add_place(trace, table, fault_has_effect(fault, FRAME_PC_IS_LATER) ? "before" : "at", pc, pc);
    if (link >> 24 != EXC_RETURN_PREFIX && target_locate(trace->target, link).function)
        add_call(trace, table, "last call", link);
    if (interrupted) {
        table_add_styled(table, TRC_STYLE_QUIET, "handling");
        table_add(table, "%s", exception_text(interrupted).text);
        table_end_row(table);
    }
}

static void add_causes(struct table *table, const struct fault *fault)
{
    const char *label = "cause";
    for (const struct fault_cause *cause = fault_next_cause(fault, NULL); cause;
         cause = fault_next_cause(fault, cause)) {
        uint32_t address = 0;
        table_add_styled(table, TRC_STYLE_QUIET, "%s", label);
        if (fault_cause_address(fault, cause, &address))
            table_add(table, "%s: %s (%s 0x%08" PRIx32 ")", cause->name, cause->meaning,
                      fault_register_names[cause->address], address);
        else
            table_add(table, "%s: %s", cause->name, cause->meaning);
        table_end_row(table);
        label = "";
    }
}

static void add_words(struct table *table, const char *label, const char *const *names,
                      const uint32_t *values, size_t count)
{
    char row[WORDS_IN_A_ROW * sizeof "xpsr 0x00000000  "] = "";
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += (size_t)snprintf(row + length, sizeof row - length, "%s%-4s 0x%08" PRIx32,
                                   i ? "  " : "", names[i], values[i]);
    table_add_styled(table, TRC_STYLE_QUIET, "%s", label);
    table_add(table, "%s", row);
    table_end_row(table);
}

static void add_frame(struct table *table, const struct fault *fault)
{
    table_add_styled(table, TRC_STYLE_QUIET, "frame");
    table_add(table, "on the %s stack at 0x%08" PRIx32,
              fault->on_process_stack ? "process" : "main", fault->frame_address);
    table_end_row(table);
    for (size_t first = 0; first < FRAME_WORDS; first += WORDS_IN_A_ROW)
        add_words(table, "", frame_word_names + first, fault->frame + first, WORDS_IN_A_ROW);
}

void describe_fault(struct trace *trace, struct writer *out, struct table *table,
                    unsigned exception, const struct fault *fault)
{
    write_headline(out, exception, fault);
    add_where(trace, table, fault);
    add_causes(table, fault);
    if (!fault->no_status)
        add_words(table, "status", fault_register_names, fault->registers,
                  (fault->registers[SFSR] ? SFSR : HFSR) + 1);
    if (!fault->no_frame)
        add_frame(table, fault);
}

void describe_hook(struct trace *trace, struct writer *out, struct table *table,
                   const char *failure, const char *task, uint64_t return_address)
{
    write_style(out, TRC_STYLE_PROBLEM);
    write_visible(out, failure, strlen(failure));
    if (task) {
        write_string(out, " in task ");
        write_visible(out, task, strlen(task));
    }
    write_style_end(out);
    write_char(out, '\n');
    if (return_address)
        add_call(trace, table, "noticed in", return_address);
}
