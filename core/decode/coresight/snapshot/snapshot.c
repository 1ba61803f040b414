/* A snapshot's index, and the metadata that says which source wrote to which buffer. */
#include "decode/coresight/snapshot/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/parse.h"
#include "base/system.h"

const char *snapshot_path(struct coresight_snapshot *snapshot, const char *name)
{
    bool is_absolute = name[0] == '/' || (name[0] && name[1] == ':');
    size_t start = is_absolute ? 0 : strlen(snapshot->folder);
    size_t size = strlen(name) + 1;
    char *path = arena_take(snapshot->trace->job, &snapshot->memory, start + size);
    if (!path)
        return NULL;
    memcpy(path, snapshot->folder, start);
    for (size_t i = 0; i < size; i++)
        path[start + i] = name[i] == '\\' ? '/' : name[i];
    return path;
}

/* A device goes by its name, perhaps with a note in brackets, or by "@" and its location. */
static bool names_device(const char *text, const struct snapshot_device *device)
{
    size_t length = strlen(device->name);
    if (text[0] == '@')
        return equal_ignoring_case(text + 1, device->location);
    return equal_ignoring_case(text, device->name) ||
           (strncmp(text, device->name, length) == 0 && text[length] == '(');
}

static void find_core(const struct coresight_snapshot *snapshot, const struct ini *ini,
                      struct snapshot_device *source)
{
    const struct ini_section *section = ini_section(ini, "core_trace_sources");
    const char *name = NULL;
    for (size_t i = 0; i < section->count; i++) {
        if (names_device(ini_entry_at(ini, section, i)->value, source))
            name = ini_entry_at(ini, section, i)->key;
    }
    for (size_t i = 0; name && i < snapshot->devices.count; i++) {
        const struct snapshot_device *core = &snapshot->devices.items[i];
        if (core->is_core && names_device(name, core)) {
            source->config.has_core = true;
            source->config.core = core->config.core;
            source->config.profile = core->config.profile;
        }
    }
}

/* The buffers that a source wrote to, as a list; "" for none. */
static const char *buffers_of(const struct ini *ini, const struct snapshot_device *source)
{
    const struct ini_section *section = ini_section(ini, "source_buffers");
    for (size_t i = 0; i < section->count; i++) {
        if (names_device(ini_entry_at(ini, section, i)->key, source))
            return ini_entry_at(ini, section, i)->value;
    }
    return "";
}

static void add_source(struct coresight_snapshot *snapshot, struct snapshot_buffer *buffer,
                       const struct snapshot_device *source)
{
    struct trace *trace = snapshot->trace;
    struct source_config config = source->config;
    if (trace->options.has_trace_id && config.has_trace_id &&
        config.trace_id != trace->options.trace_id)
        return;
    if (!config.has_trace_id && trace->options.has_trace_id) {
        config.has_trace_id = true;
        config.trace_id = trace->options.trace_id % TRACE_ID_COUNT;
    }
    if (!config_complete(trace->job, &config, &trace->options, source->name))
        return;
    if (buffer->framing && !config.has_trace_id)
        job_fail(trace->job, TRC_BAD_INPUT,
                 "the snapshot does not give the trace id of %s: pass --trace-id", source->name);

    for (size_t i = 0; i < buffer->sources.count; i++) {
        if (!buffer->framing || buffer->sources.items[i].trace_id == config.trace_id) {
            job_warn(trace->job, "%s is left out: its bytes in %s cannot be told from another's",
                     source->name, buffer->name);
            return;
        }
    }
    struct source_config *added = ARRAY_PUSH(trace->job, &buffer->sources);
    if (added)
        *added = config;
}

static void read_buffer(struct coresight_snapshot *snapshot, const struct ini *ini,
                        const char *section_name)
{
    struct job *job = ini->job;
    const struct ini_section *section = ini_section(ini, section_name);
    const char *name = ini_text(ini, section, "name");
    const char *file = ini_text(ini, section, "file");
    const char *format = ini_text(ini, section, "format");
    bool is_dstream = equal_ignoring_case(format, "dstream_coresight");
    bool is_bare = equal_ignoring_case(format, "source_data");
    if (!*name || !*file)
        job_fail(job, TRC_BAD_INPUT, "%s has no [%s] section with a name= and a file=", ini->path,
                 section_name);
    else if (*format && !is_dstream && !is_bare && !equal_ignoring_case(format, "coresight"))
        job_fail(job, TRC_BAD_INPUT,
                 "%s: the format '%s' is none of coresight, dstream_coresight and source_data",
                 ini->path, format);
    else if (snapshot->buffers.count == SNAPSHOT_MAX_BUFFERS)
        job_fail(job, TRC_BAD_INPUT, "the snapshot has more than %d buffers", SNAPSHOT_MAX_BUFFERS);

    struct snapshot_buffer *buffer = job_ok(job) ? ARRAY_PUSH(job, &snapshot->buffers) : NULL;
    if (buffer)
        *buffer = (struct snapshot_buffer){
            .name = arena_copy_text(job, &snapshot->memory, name, strlen(name)),
            .path = snapshot_path(snapshot, file),
            .framing = is_bare      ? FRAMING_NONE
                       : is_dstream ? FRAMING_PORT
                                    : FRAMING_MEMORY,
            .has_block_trailers = is_dstream,
        };
}

static void place_source(struct coresight_snapshot *snapshot, const struct ini *ini,
                         struct snapshot_device *source)
{
    const char *list = buffers_of(ini, source);
    if (snapshot->buffers.count == 1 && !ini_section(ini, "source_buffers")->count)
        list = snapshot->buffers.items[0].name;
    /* A source may list every buffer that it could have written to; the first is the one in use. */
    const char *name = ini_next_item(ini->job, &snapshot->memory, &list);
    if (!name)
        return;
    if (!source->has_decoder) {
        job_warn(ini->job, "%s is left out: trc does not decode %s", source->name, source->type);
        return;
    }
    find_core(snapshot, ini, source);
    for (size_t i = 0; i < snapshot->buffers.count; i++) {
        if (equal_ignoring_case(snapshot->buffers.items[i].name, name)) {
            add_source(snapshot, &snapshot->buffers.items[i], source);
            return;
        }
    }
    job_warn(ini->job, "%s is left out: %s lists no buffer %s", source->name, ini->path, name);
}

static void warn_of_unknown_source(const struct coresight_snapshot *snapshot, const struct ini *ini)
{
    const struct ini_section *section = ini_section(ini, "source_buffers");
    for (size_t i = 0; i < section->count; i++) {
        const struct ini_entry *entry = ini_entry_at(ini, section, i);
        bool is_known = false;
        for (size_t k = 0; k < snapshot->devices.count && !is_known; k++)
            is_known = names_device(entry->key, &snapshot->devices.items[k]);
        if (!is_known) {
            job_warn(ini->job, "%s:%u: no device file has name=%s", ini->path, entry->line,
                     entry->key);
            return;
        }
    }
}

static void read_metadata(struct coresight_snapshot *snapshot, const struct ini *ini)
{
    struct job *job = ini->job;
    const char *list = ini_text(ini, ini_section(ini, "trace_buffers"), "buffers");
    for (const char *name; job_ok(job) && (name = ini_next_item(job, &snapshot->memory, &list));)
        read_buffer(snapshot, ini, name);
    if (!snapshot->buffers.count)
        job_fail(job, TRC_BAD_INPUT,
                 "%s has no [trace_buffers] section with a buffers=", ini->path);

    for (size_t i = 0; i < snapshot->devices.count && job_ok(job); i++) {
        if (snapshot->devices.items[i].is_source)
            place_source(snapshot, ini, &snapshot->devices.items[i]);
    }
    if (job_ok(job))
        warn_of_unknown_source(snapshot, ini);
    const struct ini_entry *frequency = ini_find(ini, ini_section(ini, "timestamp"), "frequency");
    if (frequency && !parse_frequency(frequency->value, &snapshot->frequency))
        snapshot->frequency = ini_number(ini, frequency, UINT64_MAX, 0);
}

static void read_index(struct coresight_snapshot *snapshot, const struct ini *index)
{
    struct job *job = index->job;
    const struct ini_section *devices = ini_section(index, "device_list");
    const char *metadata = ini_text(index, ini_section(index, "trace"), "metadata");
    if (devices->count > SNAPSHOT_MAX_DEVICES)
        job_fail(job, TRC_BAD_INPUT, "the snapshot has more than %d devices", SNAPSHOT_MAX_DEVICES);
    if (!*metadata)
        job_fail(job, TRC_BAD_INPUT,
                 "%s names no trace: it has no [trace] section with a metadata=", index->path);

    for (size_t i = 0; i < devices->count && job_ok(job); i++) {
        const char *path = snapshot_path(snapshot, ini_entry_at(index, devices, i)->value);
        if (path)
            snapshot_load_device(snapshot, path);
    }
    const char *path = job_ok(job) ? snapshot_path(snapshot, metadata) : NULL;
    struct ini ini = {0};
    if (path && snapshot_has_file(snapshot, path) && ini_load(&ini, job, path))
        read_metadata(snapshot, &ini);
    ini_free(&ini);
}

bool snapshot_has_file(struct coresight_snapshot *snapshot, const char *path)
{
    return system_path_kind(path) == PATH_FILE ||
           job_fail(snapshot->trace->job, TRC_BAD_INPUT, "the snapshot lacks the file %s", path);
}

bool snapshot_load(struct coresight_snapshot *snapshot, struct trace *trace, const char *path)
{
    struct job *job = trace->job;
    *snapshot = (struct coresight_snapshot){.trace = trace};
    snapshot->folder =
        arena_copy_text(job, &snapshot->memory, path, (size_t)(path_base_name(path) - path));
    struct ini index = {0};
    trace_use_options(trace, "trace-id,register,etm*");
    if (snapshot->folder && config_check_options(job, &trace->options) &&
        image_init(&snapshot->image, trace) && ini_load(&index, job, path))
        read_index(snapshot, &index);
    ini_free(&index);
    return job_ok(job);
}

void snapshot_free(struct coresight_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->buffers.count; i++)
        free(snapshot->buffers.items[i].sources.items);
    free(snapshot->buffers.items);
    free(snapshot->devices.items);
    image_free(&snapshot->image);
    arena_free(&snapshot->memory);
}
