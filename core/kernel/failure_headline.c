#include "kernel/failure_headline.h"

#include <inttypes.h>

#include "base/escape.h"

static void write_name(const struct trc_names *names, struct writer *out, const char *lead,
                       trc_name name)
{
    const char *text = names_label(names, name);
    write_string(out, name ? lead : "");
    write_visible(out, text, strlen(text));
}

static void write_fault(struct writer *out, const struct processor_state *processor)
{
    const struct fault *fault = &processor->fault;
    const struct fault_cause *cause = fault_next_cause(fault, NULL);
    const struct fatal_reason *reason = processor->failure.reason;
    uint32_t address = 0;
    if (processor->is_locked_up)
        write_string(out, "Lockup, after a fault that no handler could take: ");
    else
        write_format(out, "%s: ", exception_text(fault->exception).text);
    write_string(out, cause              ? cause->meaning
                      : reason           ? reason->meaning
                      : fault->no_status ? fault->no_status
                                         : "the fault registers name no cause");
    if (cause && fault_cause_address(fault, cause, &address))
        write_format(out, " at 0x%08" PRIx32, address);
}

void failure_write_headline(const struct trc_names *names, struct writer *out,
                            const struct processor_state *processor,
                            const struct kernel_state *kernel)
{
    const struct processor_failure *failure = &processor->failure;
    const struct kernel_task *running = kernel_running_task(kernel, 0);
    /* The kernel's own word for it says more than the kind that it counts as. */
    bool is_fatal_error = failure->reason && failure->kind == FAILURE_ASSERTION;
    enum failure_kind kind = is_fatal_error ? FAILURE_FATAL_ERROR : failure->kind;
    if (kind > FAILURE_ASSERTION && kernel->traits)
        write_format(out, "%s: ", kernel->traits->name);
    switch (kind) {
    case FAILURE_NONE:
        write_format(out, "%s, which is no fault, but may lack a handler of its own",
                     exception_text(processor->exception).text);
        break;
    case FAILURE_FAULT:
        write_fault(out, processor);
        break;
    case FAILURE_UNHANDLED_INTERRUPT:
        write_format(out, "%s came, and has no handler of its own",
                     exception_text(failure->exception).text);
        break;
    case FAILURE_ASSERTION:
        if (failure->hook)
            write_name(names, out, "Assertion failed: the firmware has called ", failure->hook);
        else
            write_format(out, "Assertion failed: the code branches to itself %s",
                         failure->exception ? "in a handler" : "with interrupts masked");
        break;
    case FAILURE_STACK_OVERFLOW:
        write_string(out, "stack overflow");
        write_name(names, out, " in task ",
                   failure->task || !running ? failure->task : running->name);
        break;
    case FAILURE_MALLOC:
        write_string(out, "malloc failed");
        break;
    case FAILURE_TASK_RETURNED:
        write_string(out, "a task returned from its function");
        break;
    case FAILURE_FATAL_ERROR:
        write_format(out, "fatal error: %s",
                     failure->reason ? failure->reason->meaning : "its reason is no longer known");
        break;
    }
}
