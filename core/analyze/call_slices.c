/* Drives a call stack for each trace id, and turns what it finds into slices. */
#include "analyze/call_slices.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/digits.h"
#include "decode/flow_words.h"

static const char *const key_texts[CALL_KEY_COUNT] = {
    [CALL_KEY_INSTRUCTION] = "instruction",
    [CALL_KEY_DEPTH] = "depth",
    [CALL_KEY_ENTRY] = "entry",
    [CALL_KEY_CALLER] = "caller",
    [CALL_KEY_CALL_FILE] = "call_file",
    [CALL_KEY_CALL_LINE] = "call_line",
    [CALL_KEY_CUT] = "cut",
};

static const char *const entry_texts[ENTRY_COUNT] = {
    [ENTRY_UNSEEN] = "unseen",       [ENTRY_RETURN] = "return", [ENTRY_CALL] = "call",
    [ENTRY_TAIL_CALL] = "tail_call", [ENTRY_JUMP] = "jump",     [ENTRY_EXCEPTION] = "exception",
    [ENTRY_HANDLER] = "handler",
};

/* On a Cortex-M, an exception that follows another at once "returns" to such an address. */
#define IS_EXCEPTION_RETURN_CODE(address) ((address) >> 8 == 0xFFFFFF)

struct call_track {
    struct call_stack stack;
    struct call_slicer *slicer;
    unsigned id;
    trc_name name;
    uint64_t instructions;
    struct trc_event latest; /* for its time, core and context */
    bool has_address;
    uint64_t address; /* within the last instruction that is known to have been reached */
};

struct call_slicer {
    struct sink sink;
    struct sink *next;
    struct trace *trace;
    enum call_axis axis;
    bool has_noted_axis;
    trc_name words[WORD_COUNT], keys[CALL_KEY_COUNT], entries[ENTRY_COUNT];
    struct call_track *tracks[TRACE_ID_COUNT];
};

struct draft {
    struct trc_event event;
    struct trc_arg args[CALL_MAX_ARGS];
};

static void add(struct draft *draft, trc_name key, enum trc_arg_type type, uint64_t value)
{
    if (value || type != TRC_ARG_NAME)
        draft->args[draft->event.arg_count++] = (struct trc_arg){key, type, {value}};
}

static void add_source_line(struct draft *draft, trc_name file_key, trc_name line_key,
                            const struct code_place *place)
{
    if (place->file && place->line) {
        add(draft, file_key, TRC_ARG_NAME, place->file);
        add(draft, line_key, TRC_ARG_UNSIGNED, place->line);
    }
}

static void begin_draft(struct draft *draft, const struct call_track *track, trc_name kind,
                        trc_name object)
{
    draft->event = track->latest;
    draft->event.kind = kind;
    draft->event.object = object;
    draft->event.args = draft->args;
    draft->event.arg_count = 0;
    draft->event.message = NULL;
    if (track->slicer->axis == CALLS_COUNT_INSTRUCTIONS) {
        draft->event.ticks = draft->event.ns = track->instructions;
        draft->event.flags |= TRC_HAS_TICKS | TRC_HAS_NS;
        draft->event.context = track->name;
    }
    add(draft, TRC_KEY_TRACK, TRC_ARG_UNSIGNED, track->id);
    add(draft, track->slicer->keys[CALL_KEY_INSTRUCTION], TRC_ARG_UNSIGNED, track->instructions);
}

static void send(struct call_slicer *slicer, const struct trc_event *event)
{
    if (job_ok(slicer->trace->job))
        slicer->next->consume(slicer->next, event, 1);
}

static trc_name frame_name(struct call_slicer *slicer, const struct call_frame *frame)
{
    if (frame->place.function)
        return frame->place.function;
    char text[2 + DIGITS_ROOM] = "0x";
    return names_add(&slicer->trace->names, text,
                     (size_t)(digits_hex(text + 2, frame->address, 8) - text));
}

static void send_begin(struct call_stack *stack, const struct call_frame *frame)
{
    struct call_track *track = CONTAINER_OF(stack, struct call_track, stack);
    struct call_slicer *slicer = track->slicer;
    struct draft draft;
    begin_draft(&draft, track, TRC_SLICE_BEGIN, frame_name(slicer, frame));
    add(&draft, slicer->keys[CALL_KEY_DEPTH], TRC_ARG_UNSIGNED, stack->frames.count - 1);
    add(&draft, slicer->keys[CALL_KEY_ENTRY], TRC_ARG_NAME, slicer->entries[frame->entry]);
    if (frame->entry != ENTRY_EXCEPTION)
        add(&draft, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, frame->address);
    add_source_line(&draft, TRC_KEY_FILE, TRC_KEY_LINE, &frame->place);
    if (frame->entry != ENTRY_HANDLER && frame->from.step != STEP_UNKNOWN) {
        /* A branch has ended at that address; an exception comes before what is there. */
        uint64_t site = frame->from.address - (frame->from.step != STEP_ONWARD);
        struct code_place caller = target_locate(stack->target, site);
        add(&draft, slicer->keys[CALL_KEY_CALLER], TRC_ARG_NAME, caller.function);
        add_source_line(&draft, slicer->keys[CALL_KEY_CALL_FILE], slicer->keys[CALL_KEY_CALL_LINE],
                        &caller);
    }
    send(slicer, &draft.event);
}

static void send_end(struct call_stack *stack, const struct call_frame *frame, bool is_cut)
{
    struct call_track *track = CONTAINER_OF(stack, struct call_track, stack);
    struct draft draft;
    begin_draft(&draft, track, TRC_SLICE_END, frame_name(track->slicer, frame));
    if (is_cut)
        add(&draft, track->slicer->keys[CALL_KEY_CUT], TRC_ARG_BOOL, true);
    send(track->slicer, &draft.event);
}

static void send_remark(struct call_track *track, const char *remark, bool with_place)
{
    struct call_slicer *slicer = track->slicer;
    struct draft draft;
    begin_draft(&draft, track, TRC_INSTANT, names_add_string(&slicer->trace->names, remark));
    add(&draft, slicer->keys[CALL_KEY_DEPTH], TRC_ARG_UNSIGNED, track->stack.frames.count);
    if (with_place && track->has_address) {
        struct code_place place = target_locate(slicer->trace->target, track->address);
        add(&draft, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, track->address);
        add(&draft, TRC_KEY_FUNCTION, TRC_ARG_NAME, place.function);
        add_source_line(&draft, TRC_KEY_FILE, TRC_KEY_LINE, &place);
    }
    send(slicer, &draft.event);
}

static struct call_track *find_track(struct call_slicer *slicer, const struct trc_event *event)
{
    struct trace *trace = slicer->trace;
    unsigned id = (unsigned)(event_number(event, TRC_KEY_TRACE_ID, 0) % TRACE_ID_COUNT);
    /* Without the program's image there are no calls, and so no track. */
    if (slicer->tracks[id] ||
        (event->kind != TRC_INSTRUCTIONS && event->kind != slicer->words[WORD_IMAGE_GAP] &&
         !event_arg(event, slicer->words[WORD_RETURN_ADDRESS])))
        return slicer->tracks[id];
    struct call_track *track = slicer->tracks[id] = job_alloc(trace->job, 1, sizeof *track);
    if (!track)
        return NULL;
    char name[64] = "calls (1 ns is 1 instruction)";
    if (id)
        snprintf(name, sizeof name, "calls of trace id %u (1 ns is 1 instruction)", id);
    *track = (struct call_track){{0}, slicer, id, names_add_string(&trace->names, name)};
    call_stack_init(&track->stack, trace->job, trace->target, send_begin, send_end);
    if (slicer->axis == CALLS_COUNT_INSTRUCTIONS && !slicer->has_noted_axis)
        job_note(trace->job, "instruction trace has no time for each call, so its tracks count "
                             "instructions: 1 ns stands for 1 instruction");
    slicer->has_noted_axis = true;
    return track;
}

static void reach(struct call_track *track, uint64_t address, struct position next)
{
    call_stack_run(&track->stack, address, next);
    track->has_address = true;
    track->address = address;
}

static void take_range(struct call_track *track, const struct trc_event *event)
{
    static const struct {
        enum word branch;
        enum flow_step step;
    } steps[] = {
        {WORD_DIRECT, STEP_JUMP},
        {WORD_CALL, STEP_CALL},
        {WORD_RETURN, STEP_RETURN},
        {WORD_INDIRECT, STEP_INDIRECT},
        {WORD_EXCEPTION_RETURN, STEP_OUT_OF_HANDLER},
    };
    const trc_name *words = track->slicer->words;
    uint64_t branch = event_number(event, words[WORD_BRANCH], TRC_NO_NAME);
    struct position next = {STEP_ONWARD, event_number(event, TRC_KEY_END, 0)};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (branch == words[steps[i].branch])
            next.step = steps[i].step;
    }
    reach(track, event_number(event, TRC_KEY_START, 0), next);
    track->address = next.address - 2;
    track->instructions += event_number(event, TRC_KEY_COUNT, 0);
}

static void take_interruption(struct call_track *track, const struct trc_event *event)
{
    const trc_name *words = track->slicer->words;
    const struct trc_arg *where = event_arg(event, words[WORD_RETURN_ADDRESS]);
    if (where && !IS_EXCEPTION_RETURN_CODE(where->value.number))
        reach(track, where->value.number, (struct position){STEP_ONWARD, where->value.number});
    if (event->kind == words[WORD_HALT])
        send_remark(track, "halted", true);
    else
        call_stack_take_exception(&track->stack, event->object);
}

static void lose_track(struct call_track *track, const char *remark)
{
    call_stack_forget(&track->stack);
    send_remark(track, remark, false);
    track->has_address = false;
}

static void take_event(struct call_track *track, const struct trc_event *event)
{
    const trc_name *words = track->slicer->words;
    trc_name kind = event->kind;
    bool has_switched = track->latest.context && event->context != track->latest.context;
    /* Sources in different buffers may have one trace id. */
    if (track->has_address && event->core != track->latest.core)
        lose_track(track, "another core");
    track->latest = *event;
    if (kind == TRC_INSTRUCTIONS) {
        take_range(track, event);
    } else if (kind == words[WORD_EXCEPTION] || kind == words[WORD_HALT]) {
        take_interruption(track, event);
    } else if (kind == words[WORD_EXCEPTION_END]) {
        call_stack_end_exception(&track->stack);
    } else if (kind == words[WORD_IMAGE_GAP]) {
        reach(track, event_number(event, TRC_KEY_ADDRESS, 0), (struct position){STEP_UNKNOWN});
        send_remark(track, "outside the image", true);
    } else if (kind == words[WORD_TRACE_ON] && track->has_address) {
        call_stack_pause(&track->stack);
        send_remark(track, "trace resumes", false);
    } else if (kind == words[WORD_TRIGGER]) {
        send_remark(track, "trigger", false);
    } else if (kind == TRC_LOST || kind == TRC_DAMAGE) {
        lose_track(track, kind == TRC_LOST ? "trace lost" : "trace damaged");
    } else if (has_switched) {
        send_remark(track, "context switch", false);
    }
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct call_slicer *slicer = CONTAINER_OF(sink, struct call_slicer, sink);
    size_t passed = 0;
    for (size_t i = 0; i < count && job_ok(slicer->trace->job); i++) {
        const struct trc_event *event = &events[i];
        bool is_ours = event->source == TRC_FROM_PTM || event->source == TRC_FROM_ETM;
        if (event->source == TRC_FROM_INPUT) {
            for (size_t id = 0; id < TRACE_ID_COUNT; id++) {
                if (slicer->tracks[id])
                    lose_track(slicer->tracks[id], "trace lost");
            }
        }
        if (!is_ours)
            continue;
        if (i > passed)
            slicer->next->consume(slicer->next, events + passed, i - passed);
        passed = i + 1;
        struct call_track *track = find_track(slicer, event);
        if (track)
            take_event(track, event);
    }
    if (count > passed)
        slicer->next->consume(slicer->next, events + passed, count - passed);
}

static void idle(struct sink *sink)
{
    struct sink *next = CONTAINER_OF(sink, struct call_slicer, sink)->next;
    if (next->idle)
        next->idle(next);
}

static void finish(struct sink *sink)
{
    struct call_slicer *slicer = CONTAINER_OF(sink, struct call_slicer, sink);
    for (size_t id = 0; id < TRACE_ID_COUNT; id++) {
        struct call_track *track = slicer->tracks[id];
        if (track && track->has_address && track->latest.kind != slicer->words[WORD_HALT])
            send_remark(track, "trace ends", true);
    }
    if (slicer->next->finish && job_ok(slicer->trace->job))
        slicer->next->finish(slicer->next);
}

static void destroy(struct sink *sink)
{
    struct call_slicer *slicer = CONTAINER_OF(sink, struct call_slicer, sink);
    for (size_t id = 0; id < TRACE_ID_COUNT; id++) {
        if (slicer->tracks[id])
            call_stack_free(&slicer->tracks[id]->stack);
        free(slicer->tracks[id]);
    }
    slicer->next->destroy(slicer->next);
    free(slicer);
}

void call_names_add(struct trc_names *names, trc_name keys[CALL_KEY_COUNT],
                    trc_name entries[ENTRY_COUNT])
{
    for (size_t i = 0; i < CALL_KEY_COUNT; i++)
        keys[i] = names_add_string(names, key_texts[i]);
    for (size_t i = 0; i < ENTRY_COUNT; i++)
        entries[i] = names_add_string(names, entry_texts[i]);
}

struct sink *call_slices_open(struct trace *trace, enum call_axis axis, struct sink *next)
{
    struct call_slicer *slicer = next ? job_alloc(trace->job, 1, sizeof *slicer) : NULL;
    if (!slicer) {
        if (next)
            next->destroy(next);
        return NULL;
    }
    *slicer = (struct call_slicer){{consume, idle, finish, destroy}, next, trace, axis};
    words_add(&trace->names, slicer->words);
    call_names_add(&trace->names, slicer->keys, slicer->entries);
    if (job_ok(trace->job))
        return &slicer->sink;
    destroy(&slicer->sink);
    return NULL;
}
