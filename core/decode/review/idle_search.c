#include "decode/review/idle_search.h"

#include <string.h>

enum {
    /* Zephyr's idle thread has this priority by default, and threads of an application have less.
     */
    USUAL_IDLE_PRIORITY = 15,
    /* Once it is found, or if it is not, the search ends after this many events. */
    EVENTS_IF_FOUND = 4096,
    MOST_EVENTS = 1 << 18
};

static struct idle_candidate *find(struct idle_search *search, trc_name name)
{
    for (size_t i = 0; i < search->count; i++) {
        if (search->candidates[i].name == name)
            return &search->candidates[i];
    }
    return NULL;
}

static struct idle_candidate *admit(struct idle_search *search, const struct trace *trace,
                                    const struct trc_event *event)
{
    const struct trc_arg *arg = event_arg(event, TRC_KEY_PRIORITY);
    struct idle_candidate *known = find(search, event->object);
    enum name_role role = names_role(&trace->names, event->object);
    if (known || !arg || !event->object || (role != NAME_IS_ORDINARY && role != NAME_IS_IDLE_TASK))
        return known;
    int64_t priority = arg->value.integer;
    if (trace->info.idle_sign == IDLE_HAS_PRIORITY_0
            ? priority != 0
            : priority < MAX(USUAL_IDLE_PRIORITY, search->lowest_priority))
        return NULL;
    if (priority != search->lowest_priority)
        search->count = 0;
    search->lowest_priority = priority;
    if (search->count == IDLE_MAX_CANDIDATES)
        return NULL;
    search->candidates[search->count] = (struct idle_candidate){event->object};
    return &search->candidates[search->count++];
}

static bool waits(const struct trc_event *event)
{
    return event->result == TRC_BLOCKED || event->kind == TRC_TASK_DELAY ||
           event->kind == TRC_TASK_DELAY_UNTIL;
}

void idle_search_follow(struct idle_search *search, const struct trace *trace,
                        const struct trc_event *events, size_t count)
{
    search->events += count;
    for (const struct trc_event *event = events; event < events + count; event++) {
        struct idle_candidate *task = NULL;
        if (event->kind == TRC_TASK_SWITCH && (task = admit(search, trace, event))) {
            task->runs++;
        } else if (event->kind == TRC_TASK_CREATE && (task = admit(search, trace, event))) {
            bool is_early = names_role(&trace->names, event->context) == NAME_IS_STARTUP;
            task->created = is_early ? ++search->creations : 0;
        } else if (waits(event) && (task = find(search, event->context))) {
            task->has_waited = true;
        }
    }
}

/* The kernel cuts the name to its own limit, and adds a core's number. */
static bool has_idle_name(const struct trace *trace, trc_name task)
{
    const struct name *name = names_get(&trace->names, task);
    const char *idle =
        trace->info.idle_name ? names_label(&trace->names, trace->info.idle_name) : "IDLE";
    size_t shared = 0;
    while (name->text[shared] && name->text[shared] == idle[shared])
        shared++;
    const char *rest = name->text + shared;
    return names_role(&trace->names, task) == NAME_IS_IDLE_TASK ||
           (!name->is_handle && shared >= MIN(strlen(idle), 2) &&
            !rest[strspn(rest, "0123456789")]);
}

static bool table_names_idle(const struct trace *trace)
{
    for (size_t i = 0; i < trace->info.objects.count; i++) {
        if (names_role(&trace->names, trace->info.objects.items[i].name) == NAME_IS_IDLE_TASK)
            return true;
    }
    return false;
}

static bool may_be_idle(const struct trace *trace, const struct idle_candidate *task)
{
    bool is_named = !names_get(&trace->names, task->name)->is_handle;
    bool name_is_known = trace->info.idle_name || trace->info.idle_sign != IDLE_HAS_PRIORITY_0;
    return !task->has_waited && !(is_named && name_is_known);
}

/* With no name to go by: the scheduler creates its idle tasks last, and there is one a core. */
static bool stands_out(const struct idle_search *search, const struct trace *trace,
                       const struct idle_candidate *task)
{
    size_t cores = MAX(trace->info.cores, 1), rivals = 0;
    bool has_unnamed = false;
    for (size_t i = 0; i < search->count; i++) {
        const struct idle_candidate *rival = &search->candidates[i];
        rivals += may_be_idle(trace, rival);
        has_unnamed |= may_be_idle(trace, rival) && !rival->created &&
                       names_get(&trace->names, rival->name)->is_handle;
    }
    /* Once the recorder's table is full, it records neither names nor creations. */
    if (task->created)
        return !has_unnamed && task->runs && search->creations - task->created < cores;
    /* A live source may have shown only the start of a task that is about to wait. */
    return rivals <= cores && task->runs > trace->is_endless;
}

static void make_idle(struct trace *trace, trc_name task)
{
    trace->info.has_new_roles |= names_role(&trace->names, task) != NAME_IS_IDLE_TASK;
    names_give_role(&trace->names, task, NAME_IS_IDLE_TASK);
}

void idle_search_decide(struct idle_search *search, struct trace *trace)
{
    size_t found = 0;
    for (size_t i = 0; i < search->count && trace->info.idle_sign; i++) {
        const struct idle_candidate *task = &search->candidates[i];
        if (!task->has_waited && has_idle_name(trace, task->name)) {
            make_idle(trace, task->name);
            found++;
        }
    }
    bool needs_guess = trace->info.idle_sign && !found && !table_names_idle(trace);
    for (size_t i = 0; i < search->count && needs_guess; i++) {
        const struct idle_candidate *task = &search->candidates[i];
        if (may_be_idle(trace, task) && stands_out(search, trace, task)) {
            make_idle(trace, task->name);
            found++;
        }
    }
    search->is_over =
        !trace->info.idle_sign || search->events >= (found ? EVENTS_IF_FOUND : MOST_EVENTS);
}
