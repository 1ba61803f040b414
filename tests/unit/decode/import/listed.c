#include "decode/import/listed.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/id_map.h"
#include "decode/format.h"
#include "output/event_text.h"

struct lister {
    struct sink sink;
    struct trace *trace;
    struct writer out;
    struct id_map tracks;
    bool with_places;
};

static bool is_hidden(const struct lister *lister, trc_name key)
{
    static const char *const places[] = {"async", "track_name", "process", "pid", "tid"};
    for (size_t i = 0; i < COUNT_OF(places) && !lister->with_places; i++) {
        if (strcmp(names_label(&lister->trace->names, key), places[i]) == 0)
            return true;
    }
    return key == TRC_KEY_TRACK;
}

static void list_name(struct lister *lister, const char *prefix, trc_name name)
{
    if (name)
        write_format(&lister->out, " %s%s", prefix, names_label(&lister->trace->names, name));
}

static void list_event(struct lister *lister, const struct trc_event *event)
{
    struct writer *out = &lister->out;
    if (event->flags & TRC_HAS_NS)
        write_unsigned(out, event->ns);
    else
        write_char(out, '-');
    list_name(lister, "", event->kind);
    list_name(lister, "", event->object);
    list_name(lister, "@", event->context);
    if (event->flags & TRC_HAS_CORE)
        write_format(out, " core=%u", event->core);
    const struct trc_arg *track = event_arg(event, TRC_KEY_TRACK);
    if (track && !id_map_get(&lister->tracks, track->value.number))
        id_map_set(out->job, &lister->tracks, track->value.number,
                   (uint32_t)lister->tracks.count + 1);
    if (track)
        write_format(out, " #%u", (unsigned)id_map_get(&lister->tracks, track->value.number));
    for (size_t i = 0; i < event->arg_count; i++) {
        if (is_hidden(lister, event->args[i].key))
            continue;
        list_name(lister, "", event->args[i].key);
        write_char(out, '=');
        write_arg_value(out, &lister->trace->names, &event->args[i]);
    }
    if (event->message)
        write_format(out, " '%.*s'", (int)event->message->length, event->message->text);
    write_char(out, '\n');
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        list_event(CONTAINER_OF(sink, struct lister, sink), &events[i]);
}

static void decode(struct trace *trace, struct listing_plan plan, const struct bytes *input)
{
    struct decoder *decoder = format_named(plan.format)->open(trace);
    size_t rest = plan.gap_at + plan.gap_length;
    if (plan.gap_length) {
        decoder->feed(decoder, input->items, plan.gap_at);
        decoder->gap(decoder);
    }
    if (rest < input->count)
        decoder->feed(decoder, input->items + rest, input->count - rest);
    if (job_ok(trace->job))
        decoder->finish(decoder);
    trace_deliver(trace);
    decoder->destroy(decoder);
}

char *list_events(struct listing_plan plan, const struct bytes *input)
{
    struct trc_host host = {0};
    struct job job = {.host = &host};
    struct bytes text = {0};
    struct trace *trace = trace_new(&job);
    struct lister lister = {{.consume = consume}, trace, .with_places = plan.with_places};
    assert_true(writer_open_memory(&lister.out, &job, &text));
    trace->sink = &lister.sink;
    trace->needs = NEEDS_OF_COUNTS | (plan.any_order ? 0 : NEED_ORDER) |
                   (plan.skip_details ? 0 : NEED_DETAILS);
    trace->options.frequency = trace->info.frequency = plan.frequency;
    decode(trace, plan, input);
    writer_close(&lister.out);
    if (!job_ok(&job)) {
        put_bytes(&text, "failed: ", strlen("failed: "));
        put_bytes(&text, job.error, strlen(job.error));
    }
    id_map_free(&lister.tracks);
    trace_free(trace);
    put_bytes(&text, "", 1);
    return (char *)text.items;
}

void check_listed(struct listing_plan plan, struct bytes input, const char *expected,
                  const char *file, int line)
{
    char *listed = list_events(plan, &input);
    if (strcmp(listed, expected) != 0) {
        print_error("expected\n%.900s\n", expected);
        print_error("but found\n%.900s\n", listed);
        _fail(file, line);
    }
    free(listed);
    free(input.items);
}

void assert_pieces_change_nothing(const struct bytes *input)
{
    static const size_t piece_sizes[] = {1, 3, 17, 200, 5000};
    struct outcome whole = run_command("events - --json", input->items, input->count);
    assert_int_equal(whole.exit, TRC_EXIT_DONE);
    assert_true(whole.results_length > 0);
    for (size_t i = 0; i < COUNT_OF(piece_sizes); i++) {
        struct outcome pieces =
            run_in_pieces("events --json", input->items, input->count, i, piece_sizes[i]);
        assert_string_equal(pieces.results, whole.results);
        outcome_free(&pieces);
    }
    outcome_free(&whole);
}

void assert_details_change_no_count(const char *format, const struct bytes *input)
{
    char *full = list_events((struct listing_plan){format}, input);
    char *bare =
        list_events((struct listing_plan){format, .any_order = true, .skip_details = true}, input);
    assert_int_equal(count_occurrences(bare, "\n"), count_occurrences(full, "\n"));
    free(full);
    free(bare);
}

static const char *after_lines(const char *text, size_t count)
{
    for (; count > 0; count--)
        text = strchr(text, '\n') + 1;
    return text;
}

void assert_any_cut_keeps_whole_events(const struct pieced_trace *trace)
{
    struct listing_plan plan = {trace->format, .any_order = true};
    char *whole = list_events(plan, &trace->bytes);
    assert_int_equal(count_occurrences(whole, "\n"), trace->count);
    size_t intact = 0;
    for (size_t cut = trace->head_size; cut < trace->bytes.count; cut++) {
        intact += trace->ends[intact] == cut;
        bool is_clean = cut == (intact ? trace->ends[intact - 1] : trace->head_size);
        char *listed = list_events(plan, &(struct bytes){trace->bytes.items, cut});
        size_t length = (size_t)(after_lines(whole, intact) - whole);
        assert_int_equal(strncmp(listed, whole, length), 0);
        assert_int_equal(count_occurrences(listed + length, "\n"), !is_clean);
        assert_int_equal(count_occurrences(listed + length, "- damage"), !is_clean);
        free(listed);
    }
    free(whole);
}

/* By their times and kinds: a damaged piece may have been the first on a track. */
static size_t count_survivors(const char *whole, const char *listed)
{
    size_t survivors = 0;
    for (const char *line = whole; *line; line = after_lines(line, 1)) {
        char start[200] = {0};
        memcpy(start, line, MIN(strcspn(line, "#\n"), sizeof start - 1));
        survivors += strstr(listed, start) != NULL;
    }
    return survivors;
}

void assert_damage_stays_local(const struct pieced_trace *trace)
{
    enum { TRIALS = 400, MOST_LOST = 3 };
    struct listing_plan plan = {trace->format, .any_order = true};
    char *whole = list_events(plan, &trace->bytes);
    uint64_t seed = 5;
    char line[40];
    snprintf(line, sizeof line, "info - --format %s", trace->format);
    for (int trial = 0; trial < TRIALS; trial++) {
        /* Noise from the start of a piece: in its place, or pushed in ahead of it. */
        size_t at = trace->ends[random_below(&seed, (uint32_t)trace->count - 3)];
        size_t length = 9 + random_below(&seed, 12), resume = trial % 2 ? at : at + length;
        struct bytes damaged = {0};
        put_bytes(&damaged, trace->bytes.items, at);
        for (size_t i = 0; i < length; i++)
            put_number(&damaged, random_next(&seed), 1, false);
        put_bytes(&damaged, trace->bytes.items + resume, trace->bytes.count - resume);

        char *listed = list_events(plan, &damaged);
        struct outcome outcome = run_command(line, damaged.items, damaged.count);
        assert_contains(outcome.messages, "warning: at byte");
        outcome_free(&outcome);
        assert_in_range(count_survivors(whole, listed), trace->count - MOST_LOST, trace->count);
        free(listed);
        free(damaged.items);
    }
    free(whole);
}
