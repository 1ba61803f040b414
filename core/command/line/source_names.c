#include "command/line/source_names.h"

#include <stdlib.h>

#include "analyze/keyed.h"
#include "base/system.h"
#include "command/invocation.h"
#include "command/source/source.h"
#include "kernel/looks.h"

enum { MAX_EVENTS = 500000 };

/* The others could wait for ever, run the target or change nothing. */
static const char harmless_options[] = "format,elf,metadata,address,range,read,tpiu,trace-id";

static const struct command reading = {.name = "complete", .options = {source_options}};

struct name_collector {
    struct sink sink;
    struct trace *trace;
    enum wanted_names wanted;
    KEYED_OF(const char *) texts;
};

static void collect(struct name_collector *collector, trc_name name)
{
    struct trace *trace = collector->trace;
    const char **text = name ? KEYED_GET(trace->job, &collector->texts, name, SIZE_MAX) : NULL;
    if (text)
        *text = names_label(&trace->names, name);
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct name_collector *collector = CONTAINER_OF(sink, struct name_collector, sink);
    for (const struct trc_event *event = events; event < events + count; event++) {
        if (collector->wanted == NAMES_OF_CONTEXTS)
            collect(collector, event->context);
        else if (collector->wanted == NAMES_OF_OBJECTS || event->kind == TRC_TASK_SWITCH ||
                 event->kind == TRC_TASK_READY || event->kind == TRC_TASK_CREATE)
            collect(collector, event->object);
    }
    collector->trace->job->stop_reading |= collector->trace->event_count >= MAX_EVENTS;
}

/* A task that is stuck may have no event left in the ring. */
static void collect_silent_tasks(struct name_collector *collector)
{
    const struct trace_info *info = &collector->trace->info;
    const struct look *look = looks_newest(collector->trace->looks);
    for (size_t i = 0; i < info->objects.count; i++) {
        if (info->objects.items[i].type == OBJECT_TASK)
            collect(collector, info->objects.items[i].name);
    }
    for (size_t i = 0; look && i < look->kernel.tasks.count; i++)
        collect(collector, look->kernel.tasks.items[i]->name);
}

/* Copies to `kept` the words that name the source or say how to read it. Returns their count. */
static int keep_source_words(const struct command *command, int argc, const char *const *argv,
                             const char **kept)
{
    int count = 0;
    for (int i = 0; i < argc; i++) {
        const struct option *option = option_spelled(command->options, argv[i]);
        int length = option && option_needs_value(option) && !strchr(argv[i], '=') ? 2 : 1;
        enum path_kind kind = *argv[i] == '-' ? PATH_MISSING : system_path_kind(argv[i]);
        bool is_kept = option ? pattern_list_matches(harmless_options, option->name)
                              : kind == PATH_FILE || kind == PATH_FOLDER;
        for (int part = 0; is_kept && i + length <= argc && part < length; part++)
            kept[count++] = argv[i + part];
        i += length - 1;
    }
    return count;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void visit_sorted(const char **texts, size_t count, name_visitor *visit, void *user)
{
    if (count)
        qsort(texts, count, sizeof *texts, compare_texts);
    for (size_t i = 0; i < count; i++) {
        if (!i || strcmp(texts[i - 1], texts[i]) != 0)
            visit(user, texts[i]);
    }
}

static void show_nothing(void *user, int channel, const char *text, size_t length, int *status)
{
    (void)user, (void)channel, (void)text, (void)length;
    *status = TRC_DONE;
}

void source_names_visit(struct invocation *invocation, const struct command *command, int argc,
                        const char *const *argv, enum wanted_names wanted, name_visitor *visit,
                        void *user)
{
    const char **words = job_alloc(&invocation->job, (size_t)argc + 1, sizeof *words);
    if (!words)
        return;
    /* A session of its own, so that a Tab leaves no mark in the history of the user's. */
    struct trc_host host = invocation->session->host;
    host.write = show_nothing;
    struct trc_session *session = trc_session_new(&host);
    if (!session) {
        job_out_of_memory(&invocation->job);
        free(words);
        return;
    }
    struct invocation quiet;
    struct name_collector collector = {{.consume = consume}, .wanted = wanted};
    invocation_begin(&quiet, session);
    if (invocation_prepare(&quiet, &reading, keep_source_words(command, argc, argv, words),
                           words)) {
        struct trace *trace = collector.trace = quiet.trace;
        trace->sink = &collector.sink;
        trace->needs = NEEDS_OF_SUMMARY & ~(unsigned)NEED_ORDER;
        trace->needs |= wanted == NAMES_OF_TASKS ? NEED_HALT_STATE : 0;
        source_read(&quiet);
        trace_deliver(trace);
        if (wanted == NAMES_OF_TASKS)
            collect_silent_tasks(&collector);
        visit_sorted(collector.texts.items, collector.texts.keyed.count, visit, user);
        trace->sink = NULL;
    }
    invocation_end(&quiet);
    trc_session_free(session);
    KEYED_FREE(&collector.texts);
    free(words);
}
