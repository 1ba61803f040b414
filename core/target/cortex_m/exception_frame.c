#include "target/cortex_m/exception_frame.h"

#include "base/cursor.h"
#include "target/cortex_m/exceptions.h"

#define EXC_RETURN_ONES 0xFFFFFF80U
/* Not bit 20, which Armv8-M sets in the frame of secure code that uses the FPU. */
#define XPSR_RESERVED 0x00C00000U

enum {
    /* Bits of EXC_RETURN. Before Armv8-M, the first and the last two are always set. */
    RETURN_HANDLER_IS_SECURE = 1 << 0,
    RETURN_RESERVED = 1 << 1,
    RETURN_PROCESS_STACK = 1 << 2,
    RETURN_THREAD_MODE = 1 << 3,
    RETURN_NO_FLOATING_POINT = 1 << 4,
    RETURN_NO_CALLEE_REGISTERS = 1 << 5,
    RETURN_STACK_IS_SECURE = 1 << 6,

    CONTROL_PROCESS_STACK = 1 << 1,
    XPSR_STACK_WAS_ALIGNED = 1 << 9,
    FIRST_CALLEE_REGISTER = 4,
    CALLEE_REGISTERS = 8,
    CALLEE_REGISTERS_SIZE = 40, /* a signature and a reserved word come first */
    FLOATING_POINT_SIZE = 72,
    SEARCHED_WORDS = 64
};

const char *const frame_word_names[] = {"r0", "r1", "r2", "r3", "r12", "lr", "pc", "xpsr"};

const char *frame_loss_text(enum frame_loss loss)
{
    static const char *const texts[] = {
        [FRAME_LACKS_EXC_RETURN] = "the handler's return value (EXC_RETURN) is lost",
        [FRAME_POINTER_IS_HIDDEN] =
            "the debug server does not show the stack pointer of the faulting code",
        [FRAME_IN_OTHER_STATE] = "the frame is on a stack of the other security state",
        [FRAME_UNREADABLE] = "the stack cannot be read",
        [FRAME_NOT_STACKED] = "the core could not stack its registers",
    };
    return texts[loss];
}

bool is_exc_return(uint64_t value)
{
    return (value & (EXC_RETURN_ONES | RETURN_RESERVED)) == EXC_RETURN_ONES;
}

bool stack_read_words(struct target *target, uint64_t address, uint32_t *words, size_t count)
{
    size_t length = count * sizeof *words;
    if (address % sizeof *words || address + length > UINT32_MAX ||
        target_is_peripheral(target, address) ||
        target_is_peripheral(target, address + length - 1) ||
        !target_read(target, address, words, length))
        return false;
    for (size_t i = 0; i < count; i++)
        words[i] = load_u32((const uint8_t *)&words[i], target->big_endian);
    return true;
}

bool exception_frame_is_likely(struct target *target, const uint32_t words[FRAME_WORDS],
                               bool in_thread)
{
    uint32_t status = words[FRAME_XPSR], pc = words[FRAME_PC];
    return (status & (XPSR_THUMB | XPSR_RESERVED)) == XPSR_THUMB &&
           !(status & XPSR_EXCEPTION) == in_thread && !(pc & THUMB_BIT) &&
           target_locate(target, pc).function;
}

static enum frame_loss read_at(struct target *target, uint64_t sp, struct exception_frame *frame)
{
    bool has_callee_registers = !(frame->exc_return & RETURN_NO_CALLEE_REGISTERS);
    uint64_t address = sp + (has_callee_registers ? CALLEE_REGISTERS_SIZE : 0);
    const uint32_t *words = frame->words;
    frame->address = (uint32_t)address;
    /* OpenOCD gives zeros for what it cannot read. */
    bool is_read = stack_read_words(target, address, frame->words, FRAME_WORDS) &&
                   (words[FRAME_LR] | words[FRAME_PC] | words[FRAME_XPSR]);
    return is_read ? FRAME_NOT_LOST : FRAME_UNREADABLE;
}

/* EXC_RETURN then tells which stack the handler's own state selects, and not the other's. */
static enum frame_loss read_in_other_state(struct target *target, struct exception_frame *frame)
{
    static const struct {
        const char *control, *stacks[2];
    } states[] = {{"control_ns", {"msp_ns", "psp_ns"}}, {"control_s", {"msp_s", "psp_s"}}};
    bool is_secure = frame->exc_return & RETURN_STACK_IS_SECURE;
    bool in_thread = frame->exc_return & RETURN_THREAD_MODE;
    uint64_t control = 0, sp;
    bool is_sure = !in_thread || target_register(target, states[is_secure].control, &control);
    frame->on_process_stack = !is_sure || (control & CONTROL_PROCESS_STACK);
    if (!target_register(target, states[is_secure].stacks[frame->on_process_stack], &sp))
        return FRAME_IN_OTHER_STATE;
    enum frame_loss loss = read_at(target, sp, frame);
    if (is_sure)
        return loss;

    struct exception_frame on_main = {.exc_return = frame->exc_return};
    bool is_on_process = !loss && exception_frame_is_likely(target, frame->words, true);
    bool is_on_main = target_register(target, states[is_secure].stacks[0], &sp) &&
                      !read_at(target, sp, &on_main) &&
                      exception_frame_is_likely(target, on_main.words, true);
    if (is_on_main)
        *frame = on_main;
    return is_on_main != is_on_process ? FRAME_NOT_LOST : FRAME_IN_OTHER_STATE;
}

enum frame_loss exception_frame_read(struct target *target, const struct handler_entry *entry,
                                     struct exception_frame *frame)
{
    const uint32_t process_stack = RETURN_THREAD_MODE | RETURN_PROCESS_STACK;
    uint32_t value = entry->exc_return;
    *frame = (struct exception_frame){value, (value & process_stack) == process_stack};
    if (!(value & RETURN_STACK_IS_SECURE) != !(value & RETURN_HANDLER_IS_SECURE))
        return read_in_other_state(target, frame);
    if (!frame->on_process_stack)
        return entry->msp ? read_at(target, entry->msp, frame) : FRAME_LACKS_EXC_RETURN;
    uint64_t psp = entry->psp;
    if (!psp && !target_register(target, "psp", &psp))
        return FRAME_POINTER_IS_HIDDEN;
    return read_at(target, psp, frame);
}

/* A small negative number looks like an EXC_RETURN too, so the frame must bear it out. */
bool handler_entry_search(struct target *target, uint64_t sp, struct handler_entry *entry)
{
    uint32_t word;
    for (uint64_t at = sp; at < sp + SEARCHED_WORDS * sizeof word; at += sizeof word) {
        if (!stack_read_words(target, at, &word, 1))
            return false;
        if (!is_exc_return(word))
            continue;
        struct exception_frame frame;
        *entry = (struct handler_entry){word, (uint32_t)(at + sizeof word), entry->psp};
        enum frame_loss loss = exception_frame_read(target, entry, &frame);
        if (loss == FRAME_POINTER_IS_HIDDEN)
            return true;
        /* A call to a null pointer leaves a sound link register, but no sound pc. */
        if (!loss && (exception_frame_is_likely(target, frame.words, word & RETURN_THREAD_MODE) ||
                      (frame.on_process_stack && !(frame.words[FRAME_XPSR] & XPSR_EXCEPTION) &&
                       target_locate(target, frame.words[FRAME_LR]).function)))
            return true;
    }
    return false;
}

void exception_frame_unstack(struct target *target, const struct exception_frame *frame,
                             struct register_set *registers)
{
    static const unsigned numbers[] = {0, 1, 2, 3, 12, ARM_LR};
    uint32_t callee[CALLEE_REGISTERS];
    if (!(frame->exc_return & RETURN_NO_CALLEE_REGISTERS) &&
        stack_read_words(target, frame->address - sizeof callee, callee, CALLEE_REGISTERS)) {
        for (unsigned i = 0; i < CALLEE_REGISTERS; i++)
            register_set_put(registers, FIRST_CALLEE_REGISTER + i, callee[i]);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        register_set_put(registers, numbers[i], frame->words[i]);
    registers->pc = frame->words[FRAME_PC] & ~(uint32_t)THUMB_BIT;
    registers->status = frame->words[FRAME_XPSR];
    registers->sp = frame->address + sizeof frame->words +
                    (frame->exc_return & RETURN_NO_FLOATING_POINT ? 0 : FLOATING_POINT_SIZE) +
                    (registers->status & XPSR_STACK_WAS_ALIGNED ? 4 : 0);
}
