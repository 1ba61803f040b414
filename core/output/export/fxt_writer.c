/* A timeline as Fuchsia trace records: a group is a process, and a lane one of its threads. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/id_map.h"
#include "base/wire/fxt_layout.h"
#include "output/export/track_writer.h"
#include "output/export/valid_text.h"

/* Texts are cut to this, so that a name and a full set of arguments fit one ordinary record. */
enum { MAX_TEXT = 2000, MAX_STRINGS_OF_RECORD = 2 * FXT_MAX_ARGS + 2, OUR_PROVIDER = 1 };

struct fxt_writer {
    struct track_writer writer;
    struct writer *out;
    const struct trc_names *names;
    struct id_map string_indices; /* by name */
    struct id_map async_depths;   /* by lane */
    struct id_map async_labels;   /* of each open slice, by lane and depth */
    size_t size;                  /* of the record so far, with room for its header */
    uint8_t record[FXT_MAX_RECORD_WORDS * FXT_WORD];
};

static const enum fxt_event_type event_types[2][STROKE_WHOLE + 1] = {
    [LANE_THREAD] = {FXT_BEGIN, FXT_END, FXT_INSTANT, FXT_COMPLETE},
    [LANE_ASYNC] = {FXT_ASYNC_BEGIN, FXT_ASYNC_END, FXT_ASYNC_INSTANT, FXT_ASYNC_BEGIN},
};

static const enum fxt_arg_type word_types[] = {
    [TRC_ARG_UNSIGNED] = FXT_ARG_UINT64,
    [TRC_ARG_SIGNED] = FXT_ARG_INT64,
    [TRC_ARG_ADDRESS] = FXT_ARG_POINTER,
    [TRC_ARG_REAL] = FXT_ARG_DOUBLE,
};

static struct fxt_writer *fxt_of(struct track_writer *writer)
{
    return CONTAINER_OF(writer, struct fxt_writer, writer);
}

static void store_word(uint8_t *to, uint64_t word)
{
    for (unsigned i = 0; i < FXT_WORD; i++)
        to[i] = (uint8_t)(word >> 8 * i);
}

static void put_word(struct fxt_writer *fxt, uint64_t word)
{
    store_word(fxt->record + fxt->size, word);
    fxt->size += FXT_WORD;
}

/* Not in the middle of a character. */
static size_t cut_length(const char *text, size_t length)
{
    if (length <= MAX_TEXT)
        return length;
    for (length = MAX_TEXT; length > MAX_TEXT - 3 && (text[length] & 0xc0) == 0x80;)
        length--;
    return length;
}

/* Returns its reference. */
static uint64_t put_text(struct fxt_writer *fxt, const char *text, size_t length)
{
    length = cut_length(text, length);
    size_t padded = (size_t)fxt_padded(length);
    copy_valid_text(fxt->record + fxt->size, text, length);
    memset(fxt->record + fxt->size + length, 0, padded - length);
    fxt->size += padded;
    return length ? FXT_INLINE_STRING | length : 0;
}

/* Fills in the size of the record, or of the argument, whose header is at `start`. */
static void put_header(struct fxt_writer *fxt, size_t start, uint64_t header)
{
    store_word(fxt->record + start, header | (fxt->size - start) / FXT_WORD << 4);
}

static void end_record(struct fxt_writer *fxt, uint64_t header)
{
    put_header(fxt, 0, header);
    write_bytes(fxt->out, fxt->record, fxt->size);
    fxt->size = FXT_WORD;
    /* The table starts afresh between records, so that none loses a string that it refers to. */
    if (fxt->string_indices.count + MAX_STRINGS_OF_RECORD > FXT_MAX_STRING_INDEX)
        id_map_clear(&fxt->string_indices);
}

/* A name that is new goes out in a string record, ahead of the record that is being built. */
static uint64_t reference_to(struct fxt_writer *fxt, trc_name name)
{
    uint64_t index = id_map_get(&fxt->string_indices, name);
    if (index || !name)
        return index;
    index = fxt->string_indices.count + 1;
    id_map_set(fxt->out->job, &fxt->string_indices, name, (uint32_t)index);
    const struct name *text = names_get(fxt->names, name);
    uint64_t length = cut_length(text->text, text->length), padded = fxt_padded(length);
    uint8_t record[FXT_WORD + MAX_TEXT];
    store_word(record, FXT_STRING | (1 + padded / FXT_WORD) << 4 | index << 16 | length << 32);
    copy_valid_text(record + FXT_WORD, text->text, (size_t)length);
    write_bytes(fxt->out, record, FXT_WORD + (size_t)length);
    write_repeated(fxt->out, '\0', (size_t)(padded - length));
    return index;
}

static void put_arg(struct fxt_writer *fxt, const struct trc_arg *arg)
{
    size_t start = fxt->size;
    uint64_t header = reference_to(fxt, arg->key) << 16, number = arg->value.number;
    put_word(fxt, 0);
    if (arg->type == TRC_ARG_TEXT) {
        header |= FXT_ARG_STRING | put_text(fxt, arg->value.text, strlen(arg->value.text)) << 32;
    } else if (arg->type == TRC_ARG_NAME) {
        header |= FXT_ARG_STRING | reference_to(fxt, (trc_name)number) << 32;
    } else if (arg->type == TRC_ARG_BOOL) {
        header |= FXT_ARG_BOOL | number << 32;
    } else if (arg->type == TRC_ARG_UNSIGNED && number <= UINT32_MAX) {
        header |= FXT_ARG_UINT32 | number << 32;
    } else if (arg->type != TRC_ARG_NULL) {
        header |= word_types[arg->type];
        put_word(fxt, number);
    }
    put_header(fxt, start, header);
}

static void write_group(struct track_writer *writer, uint32_t pid, trc_name name)
{
    struct fxt_writer *fxt = fxt_of(writer);
    put_word(fxt, pid);
    end_record(fxt, FXT_KERNEL_OBJECT | FXT_OBJECT_PROCESS << 16 | reference_to(fxt, name) << 24);
}

static void write_lane(struct track_writer *writer, const struct export_lane *lane)
{
    static const char process_key[] = "process";
    struct fxt_writer *fxt = fxt_of(writer);
    if (lane->id <= FXT_MAX_THREAD_INDEX) {
        put_word(fxt, lane->pid);
        put_word(fxt, lane->tid);
        end_record(fxt, FXT_THREAD | lane->id << 16);
    }
    if (lane->type != LANE_THREAD)
        return;
    put_word(fxt, lane->tid);
    size_t arg = fxt->size;
    put_word(fxt, 0);
    uint64_t key = put_text(fxt, process_key, sizeof process_key - 1);
    put_word(fxt, lane->pid);
    put_header(fxt, arg, FXT_ARG_KOID | key << 16);
    end_record(fxt, FXT_KERNEL_OBJECT | FXT_OBJECT_THREAD << 16 |
                        reference_to(fxt, lane->name) << 24 | UINT64_C(1) << 40);
}

/* Returns the header so far. */
static uint64_t begin_event(struct fxt_writer *fxt, const struct export_lane *lane, uint64_t ns,
                            enum fxt_event_type type)
{
    uint64_t header = FXT_EVENT | (uint64_t)type << 16;
    put_word(fxt, ns);
    if (lane->id <= FXT_MAX_THREAD_INDEX)
        return header | (uint64_t)lane->id << 24;
    put_word(fxt, lane->pid);
    put_word(fxt, lane->tid);
    return header;
}

static void write_event(struct fxt_writer *fxt, const struct export_lane *lane,
                        const struct stroke *stroke, enum fxt_event_type type)
{
    uint64_t header = begin_event(fxt, lane, stroke->ns, type);
    header |= reference_to(fxt, stroke->category) << 32;
    header |= (stroke->text ? put_text(fxt, stroke->text, stroke->text_length)
                            : reference_to(fxt, stroke->name))
              << 48;
    uint64_t count = MIN(stroke->arg_count, FXT_MAX_ARGS);
    for (size_t i = 0; i < count; i++)
        put_arg(fxt, &stroke->args[i]);
    if (lane->type == LANE_ASYNC)
        put_word(fxt, lane->id);
    else if (type == FXT_COMPLETE)
        put_word(fxt, stroke->ns + stroke->duration);
    end_record(fxt, header | count << 20);
}

static void write_flows(struct fxt_writer *fxt, const struct export_lane *lane,
                        const struct stroke *stroke)
{
    for (size_t i = 0; i < stroke->flow_count; i++) {
        trc_name kind = stroke->flows[i].kind;
        uint64_t header = begin_event(fxt, lane, stroke->ns,
                                      kind == TRC_FLOW_BEGIN ? FXT_FLOW_BEGIN
                                      : kind == TRC_FLOW_END ? FXT_FLOW_END
                                                             : FXT_FLOW_STEP);
        put_word(fxt, stroke->flows[i].id);
        end_record(fxt, header | reference_to(fxt, TRC_KEY_FLOW) << 48);
    }
}

/* A viewer takes an async end for another slice's, unless it repeats the name and the category. */
static void write_async(struct fxt_writer *fxt, const struct export_lane *lane,
                        struct stroke stroke)
{
    struct job *job = fxt->out->job;
    uint32_t depth = id_map_get(&fxt->async_depths, lane->id);
    if (stroke.type == STROKE_BEGIN || stroke.type == STROKE_END) {
        bool begins = stroke.type == STROKE_BEGIN;
        uint64_t key = (uint64_t)lane->id << 33 | (uint64_t)(depth + begins) << 1;
        if (!begins) {
            stroke.name = id_map_get(&fxt->async_labels, key);
            stroke.category = id_map_get(&fxt->async_labels, key + 1);
        }
        id_map_set(job, &fxt->async_labels, key, begins ? stroke.name : 0);
        id_map_set(job, &fxt->async_labels, key + 1, begins ? stroke.category : 0);
        id_map_set(job, &fxt->async_depths, lane->id, begins ? depth + 1 : depth - 1);
    }
    write_event(fxt, lane, &stroke, event_types[LANE_ASYNC][stroke.type]);
    if (stroke.type == STROKE_WHOLE) {
        stroke.ns += stroke.duration;
        stroke.arg_count = 0;
        write_event(fxt, lane, &stroke, FXT_ASYNC_END);
    }
}

/* A flow holds on to the slice that is open on its thread, so an instant with one becomes a slice.
 */
static void write_stroke(struct track_writer *writer, const struct export_lane *lane,
                         const struct stroke *stroke)
{
    struct fxt_writer *fxt = fxt_of(writer);
    if (lane->type == LANE_ASYNC) {
        write_async(fxt, lane, *stroke);
        return;
    }
    bool as_slice = stroke->type == STROKE_INSTANT && stroke->flow_count;
    write_event(fxt, lane, stroke, as_slice ? FXT_BEGIN : event_types[LANE_THREAD][stroke->type]);
    write_flows(fxt, lane, stroke);
    if (as_slice)
        write_event(fxt, lane, &(struct stroke){STROKE_END, stroke->ns}, FXT_END);
}

static void write_value(struct track_writer *writer, const struct export_lane *lane, uint64_t ns,
                        struct trc_arg value)
{
    struct fxt_writer *fxt = fxt_of(writer);
    uint64_t header = begin_event(fxt, lane, ns, FXT_COUNTER);
    value.key = TRC_KEY_VALUE;
    put_arg(fxt, &value);
    put_word(fxt, lane->id);
    end_record(fxt, header | 1 << 20 | reference_to(fxt, lane->name) << 48);
}

static void destroy(struct track_writer *writer)
{
    id_map_free(&fxt_of(writer)->string_indices);
    id_map_free(&fxt_of(writer)->async_depths);
    id_map_free(&fxt_of(writer)->async_labels);
    free(fxt_of(writer));
}

struct track_writer *fxt_writer_open(struct writer *out, const struct trc_names *names)
{
    static const char provider[] = "trc";
    struct fxt_writer *fxt = job_alloc(out->job, 1, sizeof *fxt);
    if (!fxt)
        return NULL;
    fxt->writer =
        (struct track_writer){write_group, write_lane, write_stroke, write_value, destroy};
    fxt->out = out;
    fxt->names = names;
    fxt->size = FXT_WORD;
    end_record(fxt, FXT_MAGIC);
    put_text(fxt, provider, sizeof provider - 1);
    end_record(fxt, FXT_METADATA | FXT_PROVIDER_INFO << 16 | OUR_PROVIDER << 20 |
                        (uint64_t)(sizeof provider - 1) << 52);
    put_word(fxt, NS_PER_SECOND);
    end_record(fxt, FXT_INITIALIZATION);
    return &fxt->writer;
}
