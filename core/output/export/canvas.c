/* Keeps what is written well formed: every lane described, and no end without its beginning. */
#include "output/export/canvas.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_LABEL_LENGTH = 512 };

/*
 * A process or a thread keeps its number if a viewer can take it. A lane that is no thread is
 * numbered by its section and its place there. Whatever is left gets a number above all of those.
 */
enum { NUMBERS_A_SECTION = 100, FIRST_MADE_UP_NUMBER = 2000000000 };

static enum lane_type type_of(enum section section)
{
    if (section == SECTION_ASYNC)
        return LANE_ASYNC;
    return section < SECTION_ASYNC ? LANE_THREAD : LANE_COUNTER;
}

void canvas_init(struct canvas *canvas, struct trace *trace, struct track_writer *writer)
{
    canvas->trace = trace;
    canvas->writer = writer;
    canvas->keys = import_keys_in(&trace->names);
    canvas->result_key = names_add_string(&trace->names, "result");
    canvas->message_key = names_add_string(&trace->names, "message");
    canvas->context_key = names_add_string(&trace->names, "context");
    canvas->cut_key = names_add_string(&trace->names, "cut_short");
}

void canvas_free(struct canvas *canvas)
{
    canvas->writer->destroy(canvas->writer);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        id_map_free(&canvas->lanes_by_key[i]);
    id_map_free(&canvas->pids_by_process);
    id_map_free(&canvas->tids_taken);
    id_map_free(&canvas->labels);
    id_map_free(&canvas->open_flows);
    free(canvas->lanes.items);
    free(canvas->lanes_to_cut.items);
    arena_free(&canvas->held_texts);
}

static uint32_t usable_number(struct canvas *canvas, uint64_t wanted)
{
    if (wanted && wanted < FIRST_MADE_UP_NUMBER)
        return (uint32_t)wanted;
    return FIRST_MADE_UP_NUMBER + canvas->made_up_numbers++;
}

static uint32_t pid_of(struct canvas *canvas, const struct trc_event *event)
{
    struct trace *trace = canvas->trace;
    trc_name name = event ? event_name_arg(event, canvas->keys.process) : TRC_NO_NAME;
    trc_name identity = names_identity(&trace->names, name);
    uint32_t pid = id_map_get(&canvas->pids_by_process, identity);
    if (pid)
        return pid;
    pid = usable_number(canvas,
                        name ? event_number(event, canvas->keys.pid, 0) : !canvas->has_processes);
    id_map_set(trace->job, &canvas->pids_by_process, identity, pid);
    if (!name)
        name = trace->info.kernel;
    if (!name)
        name = names_add_string(&trace->names, trace->info.title ? trace->info.title : "Trace");
    canvas->writer->group(canvas->writer, pid, name);
    return pid;
}

static uint32_t tid_of(struct canvas *canvas, enum section section, uint64_t key, uint32_t pid,
                       const struct trc_event *event)
{
    if (type_of(section) != LANE_THREAD)
        return pid;
    bool by_core = section == SECTION_CORES || section == SECTION_INTERRUPTS;
    uint64_t place = by_core ? key : canvas->lanes_by_key[section].count;
    uint64_t tid =
        place < NUMBERS_A_SECTION ? (size_t)(section + 1) * NUMBERS_A_SECTION + place : 0;
    if (event && event_name_arg(event, canvas->keys.process))
        tid = event_number(event, canvas->keys.tid, 0);
    if (id_map_get(&canvas->tids_taken, tid))
        tid = 0;
    tid = usable_number(canvas, tid);
    id_map_set(canvas->trace->job, &canvas->tids_taken, tid, true);
    return (uint32_t)tid;
}

lane_id canvas_add_lane(struct canvas *canvas, enum section section, uint64_t key, trc_name name,
                        const struct trc_event *event)
{
    struct job *job = canvas->trace->job;
    if (canvas->lanes.count == CANVAS_MAX_LANES)
        job_fail(job, TRC_BAD_INPUT,
                 "the timeline would have more than %d tracks; export a part of it with --since "
                 "and --until",
                 CANVAS_MAX_LANES);
    struct canvas_lane *added = job_ok(job) ? ARRAY_PUSH(job, &canvas->lanes) : NULL;
    if (!added)
        return 0;
    lane_id id = (lane_id)canvas->lanes.count;
    uint32_t pid = pid_of(canvas, event);
    *added = (struct canvas_lane){
        {id, pid, tid_of(canvas, section, key, pid, event), type_of(section), name}};
    id_map_set(job, &canvas->lanes_by_key[section], key, id);
    canvas->writer->lane(canvas->writer, &added->lane);
    return id;
}

trc_name canvas_name(struct canvas *canvas, const char *format, ...)
{
    char text[MAX_LABEL_LENGTH];
    FORMAT_ARGUMENTS(text, format);
    return names_add_string(&canvas->trace->names, text);
}

lane_id canvas_lane(struct canvas *canvas, enum section section, uint64_t key, const char *format,
                    ...)
{
    lane_id id = canvas_find(canvas, section, key);
    if (id)
        return id;
    char text[MAX_LABEL_LENGTH];
    FORMAT_ARGUMENTS(text, format);
    return canvas_add_lane(canvas, section, key, names_add_string(&canvas->trace->names, text),
                           NULL);
}

trc_name canvas_label(struct canvas *canvas, trc_name first, trc_name second)
{
    if (!first || !second)
        return first ? first : second;
    uint64_t key = (uint64_t)first << 32 | second;
    trc_name label = id_map_get(&canvas->labels, key);
    if (!label) {
        label =
            canvas_name(canvas, "%s %s", canvas_text(canvas, first), canvas_text(canvas, second));
        id_map_set(canvas->trace->job, &canvas->labels, key, label);
    }
    return label;
}

static struct canvas_lane *lane_at(const struct canvas *canvas, lane_id id)
{
    return &canvas->lanes.items[id - 1];
}

void canvas_finish(struct canvas *canvas)
{
    if (canvas->held_lane && job_ok(canvas->trace->job))
        canvas->writer->stroke(canvas->writer, &lane_at(canvas, canvas->held_lane)->lane,
                               &canvas->held);
    canvas->held_lane = 0;
}

static void hold_arg(struct canvas *canvas, struct trc_arg arg)
{
    if (arg.type == TRC_ARG_TEXT)
        arg.value.text = arena_copy_text(canvas->trace->job, &canvas->held_texts, arg.value.text,
                                         strlen(arg.value.text));
    canvas->held_args[canvas->held.arg_count++] = arg;
}

static bool hold(struct canvas *canvas, lane_id id, struct stroke stroke)
{
    if (!id || (stroke.type == STROKE_END && !lane_at(canvas, id)->depth))
        return false;
    struct canvas_lane *lane = lane_at(canvas, id);
    canvas_finish(canvas);
    arena_reset(&canvas->held_texts);
    /* Time that goes back, as in a damaged capture, must not put an end before its beginning. */
    stroke.ns = canvas->now;
    if (stroke.type == STROKE_BEGIN || stroke.type == STROKE_END) {
        stroke.ns = lane->latest_ns = MAX(lane->latest_ns, canvas->now);
        lane->depth = stroke.type == STROKE_BEGIN ? lane->depth + 1 : lane->depth - 1;
    }
    stroke.duration = MIN(stroke.duration, INT64_MAX - stroke.ns);
    if (stroke.text)
        stroke.text = arena_copy_text(canvas->trace->job, &canvas->held_texts, stroke.text,
                                      stroke.text_length);
    canvas->held_lane = id;
    canvas->held = stroke;
    canvas->held.args = canvas->held_args;
    canvas->held.flows = canvas->held_flows;
    canvas->held.arg_count = 0;
    for (size_t i = 0; i < stroke.arg_count; i++)
        hold_arg(canvas, stroke.args[i]);
    return true;
}

void canvas_draw(struct canvas *canvas, lane_id id, struct stroke stroke)
{
    hold(canvas, id, stroke);
}

/* What the stroke's place already says. */
static bool is_placement(const struct import_keys *keys, const struct trc_event *event,
                         trc_name key)
{
    bool on_track = event->args[0].key == TRC_KEY_TRACK;
    return key == TRC_KEY_TRACK || key == TRC_KEY_DUR_NS ||
           (on_track && (key == keys->process || key == keys->pid || key == keys->tid ||
                         key == keys->async || key == keys->track_name));
}

void canvas_draw_event(struct canvas *canvas, lane_id id, struct stroke stroke,
                       const struct trc_event *event)
{
    if (!hold(canvas, id, stroke))
        return;
    struct trc_names *names = &canvas->trace->names;
    if (event->result)
        hold_arg(canvas,
                 (struct trc_arg){canvas->result_key,
                                  TRC_ARG_NAME,
                                  {names_add_string(names, event_result_text(event->result))}});
    if (event->message && !stroke.text) {
        canvas->message[message_format(event->message, names, canvas->message)] = '\0';
        hold_arg(canvas, (struct trc_arg){canvas->message_key, TRC_ARG_TEXT,
                                          .value.text = canvas->message});
    }
    for (const struct trc_arg *arg = event->args; arg != event->args + event->arg_count; arg++) {
        if (arg->key == canvas->keys.category && arg->type == TRC_ARG_NAME)
            canvas->held.category = (trc_name)arg->value.number;
        else if (!is_placement(&canvas->keys, event, arg->key))
            hold_arg(canvas, *arg);
    }
}

bool canvas_show(struct canvas *canvas, lane_id id, trc_name name)
{
    if (!id || lane_at(canvas, id)->shown == name)
        return false;
    lane_at(canvas, id)->shown = name;
    hold(canvas, id, (struct stroke){STROKE_END});
    return name && hold(canvas, id, (struct stroke){STROKE_BEGIN, .name = name});
}

void canvas_plot(struct canvas *canvas, lane_id id, struct trc_arg value)
{
    if (value.type == TRC_ARG_ADDRESS || value.type == TRC_ARG_BOOL)
        value.type = TRC_ARG_UNSIGNED;
    if (id && (value.type == TRC_ARG_UNSIGNED || value.type == TRC_ARG_SIGNED ||
               value.type == TRC_ARG_REAL))
        canvas->writer->value(canvas->writer, &lane_at(canvas, id)->lane, canvas->now, value);
}

const struct stroke *canvas_latest(const struct canvas *canvas, lane_id id)
{
    const struct stroke *held = &canvas->held;
    bool usable = held->type != STROKE_END && held->flow_count < STROKE_MAX_FLOWS;
    return id && id == canvas->held_lane && usable ? held : NULL;
}

void canvas_add_flow(struct canvas *canvas, struct flow flow)
{
    if (canvas->held.flow_count < STROKE_MAX_FLOWS)
        canvas->held_flows[canvas->held.flow_count++] = flow;
}

void canvas_cut_at_gap(struct canvas *canvas, lane_id id)
{
    if (!id || lane_at(canvas, id)->to_be_cut)
        return;
    lane_id *listed = ARRAY_PUSH(canvas->trace->job, &canvas->lanes_to_cut);
    if (listed) {
        *listed = id;
        lane_at(canvas, id)->to_be_cut = true;
    }
}

void canvas_gap(struct canvas *canvas)
{
    struct trc_arg cut = {canvas->cut_key, TRC_ARG_BOOL, {true}};
    for (size_t i = 0; i < canvas->lanes_to_cut.count; i++) {
        lane_id id = canvas->lanes_to_cut.items[i];
        while (hold(canvas, id, (struct stroke){STROKE_END, .args = &cut, .arg_count = 1}))
            continue;
        lane_at(canvas, id)->shown = TRC_NO_NAME;
        lane_at(canvas, id)->to_be_cut = false;
    }
    canvas->lanes_to_cut.count = 0;
}
