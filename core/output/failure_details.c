#include "output/failure_details.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/files.h"
#include "target/unwinder.h"

enum { WORDS_IN_A_ROW = 4, MOST_CALLERS = 12 };

static void add_place(struct trace *trace, struct table *table, const char *label,
                      const struct stack_frame *frame)
{
    const char *function = names_label(&trace->names, frame->function);
    table_add_styled(table, TRC_STYLE_QUIET, "%s", label);
    if (frame->function && frame->line)
        table_add(table, "%s at %s:%" PRIu32 " (0x%08" PRIx64 ")", function,
                  path_base_name(names_label(&trace->names, frame->file)), frame->line, frame->pc);
    else if (frame->function)
        table_add(table, "%s+%" PRIu64 " (0x%08" PRIx64 ")", function,
                  frame->pc - target_locate(trace->target, stack_frame_address(frame)).start,
                  frame->pc);
    else
        table_add(table, "0x%08" PRIx64 ", in no known function", frame->pc);
    table_end_row(table);
}

static void add_text(struct table *table, const char *label, const char *lead, const char *text)
{
    table_add_styled(table, TRC_STYLE_QUIET, "%s", label);
    table_add(table, "%s%s", lead, text);
    table_end_row(table);
}

/* The frames after the first. */
static void add_callers(struct trace *trace, struct table *table, struct backtrace place)
{
    for (size_t i = 1; i < MIN(place.count, 1 + MOST_CALLERS); i++) {
        bool is_interrupted = place.frames[i].exception != place.frames[i - 1].exception;
        bool follows_call = i > 1 && place.frames[i - 1].exception == place.frames[i - 2].exception;
        add_place(trace, table,
                  is_interrupted ? "interrupted"
                  : follows_call ? ""
                                 : "called by",
                  &place.frames[i]);
    }
    if (place.count > 1 + MOST_CALLERS)
        add_text(table, "", "", "...");
}

static void add_handling(struct table *table, struct backtrace place)
{
    if (place.count && place.frames->exception)
        add_text(table, "handling", "", exception_text(place.frames->exception).text);
}

/* The call is the instruction before the one that is returned to. */
static void add_last_call(struct trace *trace, struct table *table, uint32_t link)
{
    uint32_t pc = link & ~(uint32_t)THUMB_BIT;
    const struct code_scope *scope =
        pc && !is_exc_return(link) ? target_scope_at(trace->target, pc - 2) : NULL;
    if (scope && scope->function)
        add_place(trace, table, "last call",
                  &(struct stack_frame){pc, scope->function, scope->file, scope->line,
                                        .is_caller = true});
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

static void add_frame(struct table *table, const struct exception_frame *frame)
{
    table_add_styled(table, TRC_STYLE_QUIET, "frame");
    table_add(table, "on the %s stack at 0x%08" PRIx32,
              frame->on_process_stack ? "process" : "main", frame->address);
    table_end_row(table);
    for (size_t first = 0; first < FRAME_WORDS; first += WORDS_IN_A_ROW)
        add_words(table, "", frame_word_names + first, frame->words + first, WORDS_IN_A_ROW);
}

static void add_exception(struct trace *trace, struct table *table,
                          const struct processor_state *processor)
{
    const struct fault *fault = &processor->fault;
    struct backtrace place = backtrace_interrupted_by(processor->backtrace, fault->exception);
    if (fault->frame) {
        add_place(trace, table, fault_has_effect(fault, FRAME_PC_IS_LATER) ? "before" : "at",
                  place.frames);
        add_callers(trace, table, place);
        if (!place.frames->function || (place.count == 1 && !place.is_whole))
            add_last_call(trace, table, fault->frame->words[FRAME_LR]);
        add_handling(table, place);
    } else {
        add_text(table, "at", "unknown: ", frame_loss_text(fault->loss));
    }
    add_causes(table, fault);
    if (!fault->no_status)
        add_words(table, "status", fault_register_names, fault->registers,
                  (fault->registers[SFSR] ? SFSR : HFSR) + 1);
    if (fault->frame)
        add_frame(table, fault->frame);
}

static void add_stack_overflow(struct trace *trace, struct table *table,
                               const struct processor_state *processor)
{
    const struct processor_failure *failure = &processor->failure;
    struct backtrace all = processor->backtrace;
    size_t after_hook = all.count;
    while (after_hook && !all.frames[after_hook - 1].hook)
        after_hook--;
    bool is_in_handler = after_hook && all.frames[after_hook - 1].exception;
    if (after_hook && after_hook < all.count && !all.frames[after_hook].stacked)
        add_place(trace, table, "noticed in", &all.frames[after_hook]);
    if (is_in_handler && failure->place.count)
        add_place(trace, table, "task at", failure->place.frames);
    add_callers(trace, table, failure->place);
}

void failure_add_details(struct trace *trace, struct table *table,
                         const struct processor_state *processor)
{
    const struct processor_failure *failure = &processor->failure;
    if (failure->kind <= FAILURE_UNHANDLED_INTERRUPT) {
        add_exception(trace, table, processor);
    } else if (failure->kind == FAILURE_STACK_OVERFLOW) {
        add_stack_overflow(trace, table, processor);
    } else if (failure->place.count) {
        add_place(trace, table, failure->kind == FAILURE_MALLOC ? "noticed in" : "at",
                  failure->place.frames);
        add_callers(trace, table, failure->place);
        add_handling(table, failure->place);
    }
}
