#include "command/last_events.h"

#include <stdlib.h>

#include "analyze/housekeeping.h"
#include "output/listing.h"
#include "output/problem_lines.h"

enum { USUAL_LAST = 20 };

struct last_events {
    struct sink sink;
    struct invocation *invocation;
    struct last_events_heading *heading;
    struct sink *listing;
    uint64_t housekeeping_left_out;
};

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct last_events *view = CONTAINER_OF(sink, struct last_events, sink);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == TRC_TASK_SWITCH)
            view->heading->last_task = events[i].object;
    }
    view->listing->consume(view->listing, events, count);
}

static void finish(struct sink *sink)
{
    struct last_events *view = CONTAINER_OF(sink, struct last_events, sink);
    struct writer *out = &view->invocation->out;
    view->heading->write(view->heading, view->invocation);
    if (view->invocation->trace->event_count) {
        write_char(out, '\n');
        view->listing->finish(view->listing);
    }
    if (view->housekeeping_left_out) {
        write_styled(out, TRC_STYLE_QUIET,
                     "(Runs of ticks and of the recorder's own task are cut to one; --last N lists "
                     "them all.)");
        write_char(out, '\n');
    }
}

static void destroy(struct sink *sink)
{
    struct last_events *view = CONTAINER_OF(sink, struct last_events, sink);
    if (view->listing)
        view->listing->destroy(view->listing);
    free(view);
}

struct sink *last_events_view(struct invocation *invocation, struct last_events_heading *heading)
{
    struct trace *trace = invocation->trace;
    struct last_events *view = job_alloc(&invocation->job, 1, sizeof *view);
    if (!view)
        return NULL;
    *view = (struct last_events){
        {.consume = consume, .finish = finish, .destroy = destroy}, invocation, heading};

    struct filter_options filter = filter_options_from(&invocation->job, &invocation->arguments);
    bool is_chosen = filter.has_last || filter.has_since || filter.kinds.count ||
                     filter.contexts.count || filter.objects.count || filter.grep;
    if (!filter.has_last)
        filter.last = filter.has_since ? UINT64_MAX : USUAL_LAST;
    filter.has_last = true;
    struct text_listing_options style = {.from_end = true};
    view->listing = filter_open(trace, &filter, text_listing_open(trace, &invocation->out, style));
    if (!is_chosen)
        view->listing =
            housekeeping_filter_open(trace, &view->housekeeping_left_out, view->listing);
    return &view->sink;
}

bool last_events_open(struct invocation *invocation, struct last_events_heading *heading)
{
    struct trace *trace = invocation->trace;
    trace->sink = problem_lines_open(trace, &invocation->out, last_events_view(invocation, heading),
                                     heading->says_all_clear);
    return job_ok(&invocation->job);
}
