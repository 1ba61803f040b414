#include "target/cortex_m/processor.h"

#include "base/cursor.h"
#include "target/cortex_m/failure_search.h"
#include "target/cortex_m/spin.h"
#include "target/cortex_m/thread_search.h"
#include "target/unwinder.h"

/* Where the pc stays after a fault that could not be taken: on Armv8-M, and before it. */
#define LOCKUP_ADDRESS 0xEFFFFFFEU
#define OLDER_LOCKUP_ADDRESS 0xFFFFFFFEU

enum { PENDSV = 14, ICSR_SYSTICK_PENDING = 1 << 26, ICSR_PENDSV_PENDING = 1 << 28 };

/* Another kind of Arm core has its mode where the exception is, and no Thumb bit here. */
static bool read_status(struct target *target, uint64_t *status)
{
    return target_register(target, "xpsr", status) &&
           (*status & XPSR_THUMB || (*status & XPSR_EXCEPTION) < FIRST_IRQ);
}

static bool is_lockup(uint64_t pc)
{
    return pc == LOCKUP_ADDRESS || pc == OLDER_LOCKUP_ADDRESS;
}

bool processor_read_registers(struct target *target, struct register_set *registers)
{
    uint64_t value;
    *registers = (struct register_set){0};
    if (!read_status(target, &value))
        return false;
    registers->status = (uint32_t)value;
    for (unsigned number = 0; number <= ARM_PC; number++) {
        if (target_register(target, arm_register_names[number], &value))
            register_set_put(registers, number, value);
    }
    registers->sp = registers->values[ARM_SP];
    registers->pc = registers->values[ARM_PC] & ~(uint64_t)THUMB_BIT;
    return registers->known >> ARM_PC & 1;
}

/* A Cortex-M0 has only PRIMASK. */
static void read_masks(struct target *target, struct processor_state *state)
{
    uint64_t value;
    state->has_masks = target_register(target, "primask", &value);
    state->primask = (uint32_t)value;
    if (state->has_masks && target_register(target, "basepri", &value))
        state->basepri = (uint32_t)value;
    if (state->has_masks && target_register(target, "faultmask", &value))
        state->faultmask = (uint32_t)value;
}

static void read_pending(struct target *target, struct processor_state *state)
{
    uint8_t bytes[8]; /* CPUID and ICSR */
    /* OpenOCD gives zeros for what it cannot read, and no core's id is zero. */
    state->has_system_registers =
        target_read(target, CPUID_ADDRESS, bytes, sizeof bytes) && load_u32(bytes, false);
    uint32_t icsr = state->has_system_registers ? load_u32(bytes + 4, false) : 0;
    state->is_systick_pending = icsr & ICSR_SYSTICK_PENDING;
    state->is_pendsv_pending = icsr & ICSR_PENDSV_PENDING;
}

/*
 * A kernel's PendSV may keep EXC_RETURN on the task's stack and not on its own. It interrupts only
 * threads, so the one doubt is whether the frame has floating-point registers.
 */
static struct backtrace cross_task_switch(struct target *target,
                                          const struct kernel_functions *kernel,
                                          struct memory_range thread_stack, struct backtrace lost)
{
    static const uint32_t returns_to_thread[] = {0xFFFFFFFD, 0xFFFFFFED};
    struct backtrace best = lost;
    for (size_t i = 0; i < COUNT_OF(returns_to_thread); i++) {
        struct backtrace tried = backtrace_with_guess(target, kernel, lost.frames->registers,
                                                      (struct handler_entry){returns_to_thread[i]});
        if (tried.loss == FRAME_POINTER_IS_HIDDEN)
            tried = thread_search(target, kernel, tried, thread_stack);
        if (tried.is_whole && tried.count > best.count)
            best = tried;
    }
    return best;
}

static void read_call_stack(struct target *target, const struct kernel_functions *kernel,
                            struct memory_range thread_stack, struct processor_state *state)
{
    struct backtrace all = backtrace_from(target, kernel, &state->registers);
    if (fault_has_effect(&state->fault, FRAME_NOT_WRITTEN))
        all = (struct backtrace){all.frames, backtrace_end_of_handler(all, 0),
                                 .loss = FRAME_NOT_STACKED};
    else if (all.loss == FRAME_POINTER_IS_HIDDEN)
        all = thread_search(target, kernel, all, thread_stack);
    else if (all.loss == FRAME_LACKS_EXC_RETURN && all.frames[all.count - 1].exception == PENDSV)
        all = cross_task_switch(target, kernel, thread_stack, all);
    size_t first = 0;
    while (first < all.count && all.frames[first].exception)
        first++;
    state->backtrace = all;
    state->thread = backtrace_rest(all, first);
}

/* Gives the fault the frame that was stacked for its exception. */
static void find_fault_frame(struct processor_state *state)
{
    struct backtrace place = backtrace_interrupted_by(state->backtrace, state->fault.exception);
    if (place.count)
        state->fault.frame = place.frames->stacked;
    state->fault.loss = state->backtrace.loss ? state->backtrace.loss : FRAME_LACKS_EXC_RETURN;
}

/* One that is inlined wherever it is called has no symbol, but shows among the scopes at the pc. */
static bool has_failure_hook(struct target *target, uint64_t pc)
{
    struct trc_symbol symbol;
    for (const struct failure_hook *hook = common_failure_hooks; hook->function; hook++) {
        if (hook->kind != FAILURE_UNHANDLED_INTERRUPT &&
            target_find_symbol(target, hook->function, &symbol))
            return true;
    }
    for (const struct code_scope *scope = target_scope_at(target, pc); scope;
         scope = scope->outer) {
        if (failure_hook_named(&(struct kernel_functions){0},
                               names_label(target->names, scope->function)))
            return true;
    }
    return false;
}

bool processor_may_be_in_trouble(struct target *target)
{
    struct processor_state state = {0};
    uint64_t status, pc;
    if (!read_status(target, &status) || !target_register(target, "pc", &pc))
        return false;
    state.registers.pc = pc &= ~(uint64_t)THUMB_BIT;
    if (status & XPSR_EXCEPTION || is_lockup(pc) || has_failure_hook(target, pc) ||
        spin_find(target, &state.registers).is_endless)
        return true;
    read_pending(target, &state);
    return state.is_systick_pending;
}

bool processor_read(struct target *target, const struct kernel_functions *kernel,
                    struct memory_range thread_stack, struct processor_state *state)
{
    *state = (struct processor_state){0};
    state->is_known = processor_read_registers(target, &state->registers);
    if (!state->is_known)
        return job_ok(target->job);
    state->exception = state->registers.status & XPSR_EXCEPTION;
    state->is_locked_up = is_lockup(state->registers.pc);
    if (state->exception) {
        struct exception_names names = {0};
        state->handler = exception_name(&names, target, target->names, state->exception);
    }
    read_masks(target, state);
    read_pending(target, state);
    state->fault = fault_read_status(target, state->exception);
    read_call_stack(target, kernel, thread_stack, state);

    struct spin spin = spin_find(target, &state->registers);
    state->is_spinning = spin.is_endless;
    bool is_masked = state->has_masks ? processor_is_masked(state) : spin.follows_masking;
    state->failure = failure_search(target, kernel, state, is_masked);
    if (state->failure.exception && state->failure.exception != state->exception)
        state->fault = fault_read_status(target, state->failure.exception);
    find_fault_frame(state);
    return job_ok(target->job);
}
