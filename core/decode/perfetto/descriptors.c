/* Fills the tables of tracks, threads and processes from their descriptors. */
#include "decode/perfetto/descriptors.h"

#include <stdlib.h>

enum { MAX_TRACK_DEPTH = 16 };

static const char *const builtin_counters[] = {"", "thread_time", "thread_instruction_count"};

struct track_place tracks_place(const struct tracks *tracks, const struct importer *import,
                                uint64_t uuid)
{
    const struct perfetto_track *track = tracks_find(tracks, uuid);
    struct track_place place = {.track = uuid, .async = !track || !track->thread};
    if (track && place.async)
        place.track_name = track->name;
    for (unsigned depth = 0; track && depth < MAX_TRACK_DEPTH; depth++) {
        place.thread = track->thread;
        place.process =
            track->thread ? threads_get(&import->threads, track->thread)->process : track->process;
        if (place.process)
            break;
        track = tracks_find(tracks, track->parent);
    }
    return place;
}

void tracks_free(struct tracks *tracks)
{
    free(tracks->table.items);
    id_map_free(&tracks->by_uuid);
}

static void rename_from(struct importer *import, thread_id id, struct proto_field name)
{
    threads_rename(&import->threads, id, name.bytes, name.length);
}

thread_id read_thread_descriptor(struct importer *import, struct sequence *sequence,
                                 struct wire descriptor)
{
    struct proto_field fields[THREAD_FIELDS];
    WIRE_GATHER(descriptor, fields);
    thread_id thread = threads_in_process(&import->threads, (uint32_t)fields[THREAD_PID].number,
                                          fields[THREAD_TID].number);
    rename_from(import, thread, fields[THREAD_NAME]);
    if (sequence->health == SEQUENCE_WHOLE) {
        sequence->thread = thread;
        sequence->has_delta_base = true;
        sequence->delta_base_ns = fields[THREAD_REFERENCE_US].number * 1000;
    }
    return thread;
}

process_id read_process_descriptor(struct importer *import, struct wire descriptor)
{
    struct proto_field fields[PROCESS_FIELDS];
    WIRE_GATHER(descriptor, fields);
    process_id process = threads_process(&import->threads, (uint32_t)fields[PROCESS_PID].number);
    struct proto_field name = fields[PROCESS_NAME];
    if (name.length || wire_find(&descriptor, PROCESS_COMMAND_LINE, &name))
        rename_from(import, process, name);
    return process;
}

static void read_counter_descriptor(struct importer *import, struct perfetto_track *track,
                                    struct wire descriptor)
{
    struct proto_field fields[COUNTER_FIELDS];
    WIRE_GATHER(descriptor, fields);
    track->multiplier = (int64_t)fields[COUNTER_MULTIPLIER].number;
    track->is_incremental = fields[COUNTER_IS_INCREMENTAL].number;
    uint64_t type = fields[COUNTER_TYPE].number;
    if (!track->name && type < COUNT_OF(builtin_counters))
        track->name = names_add_string(&import->trace->names, builtin_counters[type]);
}

static void keep_track(struct job *job, struct tracks *tracks, uint64_t uuid,
                       struct perfetto_track track)
{
    uint32_t number = id_map_get(&tracks->by_uuid, uuid);
    if (number) {
        struct perfetto_track *known = &tracks->table.items[number - 1];
        track.name = track.name ? track.name : known->name;
        *known = track;
    } else if (tracks->table.count == TRACKS_MAX) {
        job_fail(job, TRC_BAD_INPUT, "the trace describes more than %d tracks", TRACKS_MAX);
    } else if (ARRAY_RESERVE(job, &tracks->table, tracks->table.count + 1)) {
        tracks->table.items[tracks->table.count++] = track;
        id_map_set(job, &tracks->by_uuid, uuid, (uint32_t)tracks->table.count);
    }
}

void read_track_descriptor(struct importer *import, struct tracks *tracks,
                           struct sequence *sequence, struct wire descriptor)
{
    struct proto_field fields[TRACK_FIELDS];
    WIRE_GATHER(descriptor, fields);
    struct proto_field name = fields[TRACK_NAME].id          ? fields[TRACK_NAME]
                              : fields[TRACK_STATIC_NAME].id ? fields[TRACK_STATIC_NAME]
                                                             : fields[TRACK_ATRACE_NAME];
    struct perfetto_track track = {.parent = fields[TRACK_PARENT].number,
                                   .name = field_name(import, name)};
    if (fields[TRACK_THREAD].id) {
        track.thread =
            read_thread_descriptor(import, sequence, wire_within(descriptor, fields[TRACK_THREAD]));
        trc_name known = threads_get(&import->threads, track.thread)->name;
        if (names_get(&import->trace->names, known)->is_handle)
            rename_from(import, track.thread, name);
    } else if (fields[TRACK_PROCESS].id) {
        track.process =
            read_process_descriptor(import, wire_within(descriptor, fields[TRACK_PROCESS]));
    } else if (fields[TRACK_COUNTER].id) {
        read_counter_descriptor(import, &track, wire_within(descriptor, fields[TRACK_COUNTER]));
    } else if (!track.name && !track.parent) {
        return;
    }
    if (fields[TRACK_UUID].number)
        keep_track(import->trace->job, tracks, fields[TRACK_UUID].number, track);
}

void read_process_tree(struct importer *import, struct wire tree)
{
    struct threads *threads = &import->threads;
    for (struct proto_field entry; wire_next(&tree, &entry);) {
        if (entry.id != TREE_PROCESSES && entry.id != TREE_THREADS)
            continue;
        struct wire message = wire_within(tree, entry);
        struct proto_field fields[TREE_FIELDS], command;
        WIRE_GATHER(message, fields);
        if (entry.id == TREE_THREADS) {
            thread_id thread = threads_in_process(threads, (uint32_t)fields[TREE_THREAD_PID].number,
                                                  (uint32_t)fields[TREE_THREAD_TID].number);
            rename_from(import, thread, fields[TREE_THREAD_NAME]);
            continue;
        }
        uint32_t pid = (uint32_t)fields[TREE_PROCESS_PID].number;
        thread_id first = threads_in_process(threads, pid, pid);
        if (wire_find(&message, TREE_PROCESS_COMMAND_LINE, &command))
            rename_from(import, threads_get(threads, first)->process, command);
    }
}
