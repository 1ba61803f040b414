/* FXT records that fill tables: providers, tick rates, strings, threads and their names. */
#include "decode/fxt/readers.h"

#include "base/clock.h"

bool fxt_select_provider(struct fxt_state *state, uint64_t id)
{
    struct trace *trace = state->import.trace;
    uint32_t number = id_map_get(&state->provider_by_id, id);
    if (!number) {
        if (state->providers.count > FXT_MAX_PROVIDERS)
            return job_fail(trace->job, TRC_BAD_INPUT, "the trace has more than %d providers",
                            FXT_MAX_PROVIDERS);
        struct fxt_provider *added = ARRAY_PUSH(trace->job, &state->providers);
        if (!added)
            return false;
        uint64_t given = trace->options.frequency;
        *added = (struct fxt_provider){given ? given : NS_PER_SECOND};
        number = (uint32_t)state->providers.count;
        id_map_set(trace->job, &state->provider_by_id, id, number);
    }
    state->provider = &state->providers.items[number - 1];
    return job_ok(trace->job);
}

static bool starts_run_of_records(struct cursor at)
{
    enum { RUN_LENGTH = 3, USUAL_MAX_SIZE = 64 * FXT_WORD };
    for (unsigned count = 0; count < RUN_LENGTH; count++) {
        uint64_t header = cursor_u64(&at), size = fxt_record_size(header);
        uint32_t type = fxt_bits(header, 0, 3);
        if ((type != FXT_EVENT && type != FXT_SCHEDULING && type != FXT_STRING) ||
            size <= FXT_WORD || size > USUAL_MAX_SIZE)
            return false;
        cursor_take(&at, size - FXT_WORD);
    }
    return true;
}

/* Noise often reads as an unknown type. What it claims as its own then turns out to be records. */
bool fxt_read_unknown(struct fxt_record *record)
{
    enum { BYTES_SEARCHED = 256 };
    if (record->doubted)
        return false;
    for (struct cursor at = record->body; at.at < MIN(at.length, BYTES_SEARCHED); at.at++) {
        if (starts_run_of_records(at))
            return false;
    }
    record->state->unknown_records++;
    return true;
}

bool fxt_read_metadata(struct fxt_record *record)
{
    enum { BUFFER_FILLED = 0 };
    uint32_t type = record_bits(record, 16, 19);
    if (record->header == FXT_MAGIC)
        return true;
    if (type < FXT_PROVIDER_INFO || type > FXT_PROVIDER_EVENT)
        return fxt_read_unknown(record);
    if (type == FXT_PROVIDER_INFO)
        cursor_take(&record->body, fxt_padded(record_bits(record, 52, 59)));
    if (!record_is_sound(record))
        return false;
    if (type != FXT_PROVIDER_EVENT)
        fxt_select_provider(record->state, record_bits(record, 20, 51));
    else if (record_bits(record, 52, 55) == BUFFER_FILLED)
        trace_add_loss(record->state->import.trace, TRC_FROM_FXT, 0,
                       "a provider's buffer filled up");
    return true;
}

bool fxt_read_initialization(struct fxt_record *record)
{
    uint64_t rate = cursor_u64(&record->body);
    if (!rate || !record_is_sound(record))
        return false;
    if (!record->state->import.trace->options.frequency)
        record->state->provider->rate = rate;
    fxt_settle_clock(record->state);
    return true;
}

bool fxt_read_string(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    uint32_t index = record_bits(record, 16, 30), length = record_bits(record, 32, 46);
    struct fxt_string text = record_string(record, &record->body, FXT_INLINE_STRING | length);
    if (!record_is_sound(record) || (record->doubted && (!length || record_bits(record, 47, 63))))
        return false;
    trc_name name = fxt_name(state, text);
    id_map_set(state->import.trace->job, &state->provider->strings, index,
               name ? name : FXT_EMPTY_STRING);
    return true;
}

bool fxt_read_thread(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    struct fxt_thread thread = record_thread(record, 0);
    if (!record_is_sound(record))
        return false;
    id_map_set(state->import.trace->job, &state->provider->threads, record_bits(record, 16, 23),
               fxt_thread_id(state, thread));
    return true;
}

bool fxt_read_kernel_object(struct fxt_record *record)
{
    struct fxt_state *state = record->state;
    struct threads *threads = &state->import.threads;
    uint64_t koid = cursor_u64(&record->body);
    struct fxt_string label = record_string(record, &record->body, record_bits(record, 24, 39));
    struct fxt_args args;
    record_args(record, record_bits(record, 40, 43), &args);
    if (!record_is_sound(record))
        return false;

    uint32_t type = record_bits(record, 16, 23);
    trc_name name = fxt_name(state, label);
    if (type != FXT_OBJECT_PROCESS && type != FXT_OBJECT_THREAD) {
        struct trc_event *event = fxt_add_timeless(state, "kernel_object", name);
        fxt_add_number(state, event, "koid", koid);
        fxt_add_number(state, event, "type", type);
        fxt_add_args(state, event, &args);
        return true;
    }
    const struct fxt_arg *process = fxt_find_arg(state, &args, "process");
    thread_id id = type == FXT_OBJECT_PROCESS ? threads_process(threads, koid)
                   : process                  ? threads_in_process(threads, process->number, koid)
                                              : threads_by_tid(threads, koid);
    const struct name *text = names_get(&state->import.trace->names, name);
    threads_rename(threads, id, text->text, text->length);
    return true;
}
