/* The history of calls, for people or as JSON Lines. */
#include "output/call_listing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analyze/call_slices.h"
#include "base/escape.h"
#include "base/files.h"
#include "output/json.h"

enum { COUNT_WIDTH = 11, FUNCTION_WIDTH = 40, SOURCE_WIDTH = 24, MAX_INDENT = 24 };

/* A call, or a remark. Unlike an event it points to nothing, so it can be kept. */
struct call_line {
    struct trc_event event; /* with no `args` */
    struct trc_arg args[CALL_MAX_ARGS];
    uint64_t repeats;
    int64_t level; /* its depth, less the returns so far to callers that were never seen to call */
};

struct recent_calls {
    ARRAY_OF(struct call_line) lines; /* a ring once it is full */
    size_t oldest;
    int64_t unseen_callers;
};

struct call_listing {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
    struct call_listing_options options;
    trc_name keys[CALL_KEY_COUNT], entries[ENTRY_COUNT];
    struct recent_calls histories[TRACE_ID_COUNT];
    struct recent_calls *latest;
    unsigned track_count;
    bool has_calls, has_lines;
    uint64_t shown_track;
};

static uint64_t number_of(const struct call_line *line, trc_name key)
{
    struct trc_event event = line->event;
    event.args = line->args;
    return event_number(&event, key, 0);
}

static size_t write_label(struct call_listing *listing, enum trc_style style, const char *text)
{
    write_style(listing->out, style);
    write_visible(listing->out, text, strlen(text));
    write_style_end(listing->out);
    return visible_width(text, strlen(text));
}

static const char *text_of(const struct call_listing *listing, const struct call_line *line,
                           trc_name key)
{
    return names_label(&listing->trace->names, (trc_name)number_of(line, key));
}

static size_t write_words(struct writer *out, enum trc_style style, const char *words)
{
    write_styled(out, style, words);
    return strlen(words);
}

static size_t write_count(struct writer *out, uint64_t value)
{
    char text[DIGITS_ROOM];
    size_t length = (size_t)(digits_unsigned(text, value) - text);
    write_bytes(out, text, length);
    return length;
}

static size_t write_source(struct call_listing *listing, const struct call_line *line,
                           trc_name file_key, trc_name line_key)
{
    const char *file = text_of(listing, line, file_key);
    if (!*file)
        return 0;
    size_t width = write_label(listing, TRC_STYLE_FILE, path_base_name(file));
    write_char(listing->out, ':');
    return width + 1 + write_count(listing->out, number_of(line, line_key));
}

static void pad(struct writer *out, size_t width, size_t wanted)
{
    write_repeated(out, ' ', wanted - MIN(width, wanted) + 2);
}

static void write_remark(struct call_listing *listing, const struct call_line *line)
{
    struct writer *out = listing->out;
    write_style(out, TRC_STYLE_NOTICE);
    write_format(out, "-- %s", names_label(&listing->trace->names, line->event.object));
    write_style_end(out);
    if (number_of(line, TRC_KEY_FUNCTION)) {
        write_string(out, " in ");
        write_label(listing, TRC_STYLE_CONTEXT, text_of(listing, line, TRC_KEY_FUNCTION));
    }
    if (number_of(line, TRC_KEY_FILE)) {
        write_string(out, " at ");
        write_source(listing, line, TRC_KEY_FILE, TRC_KEY_LINE);
    } else if (number_of(line, TRC_KEY_ADDRESS)) {
        write_string(out, " at ");
        write_address(out, number_of(line, TRC_KEY_ADDRESS));
    }
}

static void write_call(struct call_listing *listing, const struct call_line *line, size_t width)
{
    static const char *const notes[ENTRY_COUNT] = {
        [ENTRY_UNSEEN] = " (running)",      [ENTRY_RETURN] = " (returned to)",
        [ENTRY_TAIL_CALL] = " (tail call)", [ENTRY_JUMP] = " (jumped into)",
        [ENTRY_EXCEPTION] = " (exception)",
    };
    struct writer *out = listing->out;
    const trc_name *keys = listing->keys;
    width += write_label(listing, TRC_STYLE_CONTEXT,
                         names_label(&listing->trace->names, line->event.object));
    for (size_t entry = 0; entry < ENTRY_COUNT; entry++) {
        if (notes[entry] && number_of(line, keys[CALL_KEY_ENTRY]) == listing->entries[entry])
            width += write_words(out, TRC_STYLE_QUIET, notes[entry]);
    }
    if (line->repeats > 1) {
        width += write_words(out, TRC_STYLE_QUIET, " x");
        width += write_count(out, line->repeats);
    }

    bool has_caller = number_of(line, keys[CALL_KEY_CALLER]);
    if (!has_caller && !number_of(line, TRC_KEY_FILE))
        return;
    pad(out, width, FUNCTION_WIDTH);
    width = write_source(listing, line, TRC_KEY_FILE, TRC_KEY_LINE);
    if (!has_caller)
        return;
    pad(out, width, SOURCE_WIDTH);
    write_label(listing, TRC_STYLE_QUIET, text_of(listing, line, keys[CALL_KEY_CALLER]));
    if (number_of(line, keys[CALL_KEY_CALL_FILE])) {
        write_string(out, " at ");
        write_source(listing, line, keys[CALL_KEY_CALL_FILE], keys[CALL_KEY_CALL_LINE]);
    }
}

static void write_headings(struct call_listing *listing, const struct call_line *line)
{
    struct writer *out = listing->out;
    uint64_t track = number_of(line, TRC_KEY_TRACK);
    if (!listing->has_lines) {
        write_style(out, TRC_STYLE_TITLE);
        write_format(out, "%*s  %-*s  %-*s  from", COUNT_WIDTH, "instruction", FUNCTION_WIDTH,
                     "function", SOURCE_WIDTH, "source");
        write_style_end(out);
        write_char(out, '\n');
    }
    if (listing->has_lines ? track != listing->shown_track : listing->track_count > 1) {
        write_style(out, TRC_STYLE_TITLE);
        write_format(out, "trace id %" PRIu64, track);
        if (line->event.flags & TRC_HAS_CORE)
            write_format(out, ", core %u", line->event.core);
        write_style_end(out);
        write_char(out, '\n');
    }
    listing->shown_track = track;
}

static void write_text(struct call_listing *listing, const struct call_line *line,
                       int64_t least_level)
{
    struct writer *out = listing->out;
    write_headings(listing, line);
    write_format(out, "%*" PRIu64 "  ", COUNT_WIDTH,
                 number_of(line, listing->keys[CALL_KEY_INSTRUCTION]));
    uint64_t depth = (uint64_t)(line->level - least_level);
    size_t width = 2 * (size_t)MIN(depth, MAX_INDENT);
    write_repeated(out, ' ', width);
    if (depth > MAX_INDENT) {
        width += write_count(out, depth) + 2;
        write_string(out, ": ");
    }
    if (line->event.kind == TRC_INSTANT)
        write_remark(listing, line);
    else
        write_call(listing, line, width);
    write_char(out, '\n');
}

static void write_json(struct call_listing *listing, const struct call_line *line)
{
    const struct trc_event *event = &line->event;
    bool is_call = event->kind == TRC_SLICE_BEGIN;
    struct json json = json_begin(listing->out, &listing->trace->names);
    uint64_t ns;
    json_string(&json, "kind", is_call ? "call" : "remark");
    json_name(&json, is_call ? "function" : "remark", event->object);
    if (event->flags & TRC_HAS_TICKS)
        json_unsigned(&json, "ticks", event->ticks);
    if (event_ns(event, listing->trace->info.frequency, &ns))
        json_unsigned(&json, "ns", ns);
    if (event->flags & TRC_HAS_CORE)
        json_unsigned(&json, "core", event->core);
    if (event->context)
        json_name(&json, "context", event->context);
    for (size_t i = 0; i < event->arg_count; i++) {
        if (line->args[i].key != TRC_KEY_TRACK)
            json_arg(&json, &line->args[i]);
        else if (line->args[i].value.number)
            json_unsigned(&json, "trace_id", line->args[i].value.number);
    }
    json_end(&json);
}

static void write_history(struct call_listing *listing, struct recent_calls *history)
{
    int64_t least_level = listing->options.last ? INT64_MAX : 0;
    size_t count = history->lines.count;
    for (size_t i = 0; i < count; i++)
        least_level = MIN(least_level, history->lines.items[i].level);
    for (size_t i = 0; i < count; i++) {
        const struct call_line *line = &history->lines.items[(history->oldest + i) % count];
        if (listing->options.as_json)
            write_json(listing, line);
        else
            write_text(listing, line, least_level);
        listing->has_lines = true;
    }
    history->lines.count = history->oldest = 0;
}

/* The same call again, with nothing called in between. */
static bool is_repeat(const struct call_listing *listing, const struct call_line *line,
                      const struct trc_event *event)
{
    if (event->kind != TRC_SLICE_BEGIN || event->object != line->event.object ||
        event->arg_count != line->event.arg_count)
        return false;
    for (size_t i = 0; i < event->arg_count; i++) {
        if (event->args[i].key != listing->keys[CALL_KEY_INSTRUCTION] &&
            event->args[i].value.number != line->args[i].value.number)
            return false;
    }
    return true;
}

/* Without --last, one line is held back: the latest, which may yet be repeated. */
static struct call_line *make_room(struct call_listing *listing, struct recent_calls *history)
{
    if (!listing->options.last && listing->latest)
        write_history(listing, listing->latest);
    listing->latest = history;
    if (!listing->options.last || history->lines.count < listing->options.last)
        return ARRAY_PUSH(listing->trace->job, &history->lines);
    struct call_line *line = &history->lines.items[history->oldest];
    history->oldest = (history->oldest + 1) % history->lines.count;
    return line;
}

static void add_line(struct call_listing *listing, const struct trc_event *event)
{
    struct recent_calls *history = &listing->histories[event_number(event, TRC_KEY_TRACK, 0)];
    size_t count = history->lines.count;
    struct call_line *line =
        count ? &history->lines.items[(history->oldest + count - 1) % count] : NULL;
    if (line && !listing->options.as_json && is_repeat(listing, line, event)) {
        line->repeats++;
        return;
    }
    listing->track_count += !history->lines.capacity;
    line = make_room(listing, history);
    if (!line)
        return;
    *line = (struct call_line){*event, .repeats = 1};
    memcpy(line->args, event->args, event->arg_count * sizeof *event->args);
    line->event.args = NULL;
    /* Only lines that are still held can be moved to the right, under such a caller. */
    if (listing->options.last &&
        number_of(line, listing->keys[CALL_KEY_ENTRY]) == listing->entries[ENTRY_RETURN])
        history->unseen_callers++;
    line->level = (int64_t)number_of(line, listing->keys[CALL_KEY_DEPTH]) - history->unseen_callers;
    listing->has_calls |= event->kind == TRC_SLICE_BEGIN;
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool is_ours = events[i].source == TRC_FROM_PTM || events[i].source == TRC_FROM_ETM;
        if (is_ours && events[i].kind != TRC_SLICE_END)
            add_line(CONTAINER_OF(sink, struct call_listing, sink), &events[i]);
    }
}

static void idle(struct sink *sink)
{
    struct call_listing *listing = CONTAINER_OF(sink, struct call_listing, sink);
    if (!listing->options.last && listing->latest)
        write_history(listing, listing->latest);
}

static void finish(struct sink *sink)
{
    struct call_listing *listing = CONTAINER_OF(sink, struct call_listing, sink);
    if (!listing->has_calls) {
        job_fail(listing->trace->job, TRC_BAD_INPUT, "no executed instructions were found: %s",
                 listing->trace->info.diagnosis
                     ? "the warning above says why"
                     : "calls come from PTM or ETM trace and the program's image (--elf FILE)");
        return;
    }
    for (size_t id = 0; id < TRACE_ID_COUNT; id++)
        write_history(listing, &listing->histories[id]);
}

static void destroy(struct sink *sink)
{
    struct call_listing *listing = CONTAINER_OF(sink, struct call_listing, sink);
    for (size_t id = 0; id < TRACE_ID_COUNT; id++)
        free(listing->histories[id].lines.items);
    free(listing);
}

struct sink *call_listing_open(struct trace *trace, struct writer *out,
                               struct call_listing_options options)
{
    struct call_listing *listing = job_alloc(trace->job, 1, sizeof *listing);
    if (!listing)
        return NULL;
    listing->sink = (struct sink){consume, idle, finish, destroy};
    listing->trace = trace;
    listing->out = out;
    listing->options = options;
    call_names_add(&trace->names, listing->keys, listing->entries);
    return call_slices_open(trace, CALLS_KEEP_TIME, &listing->sink);
}
