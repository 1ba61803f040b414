/*
 * A stack also holds the frames of earlier exceptions. Later calls have overwritten the return
 * addresses above those, so only the live one unwinds to where the thread began. The handler's
 * registers vouch for it too, as far as it has left them alone.
 */
#include "target/cortex_m/thread_search.h"

#include <stdlib.h>

#include "target/cortex_m/exceptions.h"

#define MOST_SEARCHED (4 * MIB)

enum { SHARED_REGISTERS = FRAME_R12 + 1, MOST_CANDIDATES = 256, PIECE_WORDS = 2048 };

struct thread_search {
    struct target *target;
    const struct kernel_functions *kernel;
    const struct register_set *handler;
    size_t handler_frames;
    uint32_t exc_return;
    bool is_at_entry; /* the handler has not yet changed a register */
    bool knows_stack;
    size_t candidates, searched;
    struct backtrace best;
    unsigned best_score;
    bool is_tied;
};

static void try_frame(struct thread_search *search, uint64_t address, const uint32_t *words)
{
    const uint64_t *live = search->handler->values;
    bool has_same_r12 = words[FRAME_R12] == live[12];
    unsigned same = has_same_r12;
    for (unsigned i = 0; i < FRAME_R12; i++)
        same += words[i] == live[i];
    if (words[FRAME_XPSR] & XPSR_EXCEPTION || (search->is_at_entry && same < SHARED_REGISTERS) ||
        (!search->knows_stack && !has_same_r12))
        return;
    /* A call to a null pointer leaves a sound link register, but no sound pc. */
    bool is_bad_call = same == SHARED_REGISTERS && words[FRAME_LR] & THUMB_BIT &&
                       target_locate(search->target, words[FRAME_LR]).function;
    if (!(is_bad_call || exception_frame_is_likely(search->target, words, true)) ||
        ++search->candidates > MOST_CANDIDATES)
        return;

    struct backtrace found =
        backtrace_with_guess(search->target, search->kernel, search->handler,
                             (struct handler_entry){search->exc_return, .psp = (uint32_t)address});
    if (found.count <= search->handler_frames || !(found.is_whole || search->is_at_entry))
        return;
    unsigned score = 1 + same + (found.is_whole ? SHARED_REGISTERS : 0);
    if (score > search->best_score) {
        search->best = found;
        search->best_score = score;
        search->is_tied = false;
    } else if (score == search->best_score) {
        search->is_tied = true;
    }
}

static void search_range(struct thread_search *search, struct memory_range range, uint32_t *words)
{
    uint64_t end = range.address + range.length;
    for (uint64_t at = (range.address + 3) & ~(uint64_t)3;
         at + FRAME_WORDS * sizeof *words <= end;) {
        size_t count = (size_t)MIN((end - at) / sizeof *words, PIECE_WORDS);
        search->searched += count * sizeof *words;
        if (search->searched > MOST_SEARCHED || !job_continue(search->target->job) ||
            !stack_read_words(search->target, at, words, count))
            return;
        for (size_t i = 0; i + FRAME_WORDS <= count; i++, at += sizeof *words)
            try_frame(search, at, words + i);
    }
}

struct backtrace thread_search(struct target *target, const struct kernel_functions *kernel,
                               struct backtrace lost, struct memory_range stack)
{
    const struct register_set *handler = lost.frames[0].registers;
    struct thread_search search = {target,
                                   kernel,
                                   handler,
                                   lost.count,
                                   lost.exc_return,
                                   .is_at_entry =
                                       handler->values[ARM_LR] == lost.exc_return &&
                                       lost.frames[lost.count - 1].registers == handler &&
                                       target_locate(target, handler->pc).start == handler->pc,
                                   .knows_stack = stack.length != 0};
    uint32_t *words = job_alloc(target->job, PIECE_WORDS, sizeof *words);
    if (words && search.knows_stack)
        search_range(&search, stack, words);
    for (size_t i = 0; words && !search.knows_stack && i < target->writable.count; i++)
        search_range(&search, target->writable.items[i], words);
    free(words);
    bool is_sure = search.best_score && !search.is_tied && search.candidates <= MOST_CANDIDATES &&
                   search.searched <= MOST_SEARCHED;
    return is_sure ? search.best : lost;
}
