/*
 * One FXT record being read, and the parts that records are made of. A record is read to its end
 * before any of it is believed, so that damage changes no table and adds no name.
 */
#ifndef TRC_DECODE_FXT_RECORD_H
#define TRC_DECODE_FXT_RECORD_H

#include "base/cursor.h"
#include "base/wire/fxt_layout.h"
#include "decode/import/import.h"

enum { FXT_MAX_PROVIDERS = 1 << 16 };

struct fxt_provider {
    uint64_t rate;
    /* By index. A string that is defined as empty has FXT_EMPTY_STRING for its name. */
    struct id_map strings, threads;
};

#define FXT_EMPTY_STRING UINT32_MAX

/* What earlier records have said. */
struct fxt_state {
    struct importer import;
    ARRAY_OF(struct fxt_provider) providers;
    struct id_map provider_by_id;
    struct fxt_provider *provider;
    struct packet_reader *embedded; /* for blobs that hold Perfetto's packets */
    uint64_t unknown_records;
};

struct fxt_record {
    struct fxt_state *state;
    uint64_t header, offset;
    struct cursor body;
    uint64_t unread; /* of a large record, the bytes beyond `body` */
    bool doubted;    /* it follows damage, so it must be flawless */
    bool undefined;  /* it refers to a string or a thread that no record defined */
};

/* Two words, so that it travels in registers. */
struct fxt_string {
    const uint8_t *bytes; /* null unless it is inline */
    uint32_t length;
    trc_name name;
};

struct fxt_thread {
    bool is_inline;
    thread_id id;
    uint64_t pid, tid;
};

struct fxt_arg {
    enum fxt_arg_type type;
    uint64_t number;
    struct fxt_string key, text;
};

struct fxt_args {
    size_t count;
    struct fxt_arg items[FXT_MAX_ARGS];
};

static inline uint32_t record_bits(const struct fxt_record *record, unsigned first, unsigned last)
{
    return fxt_bits(record->header, first, last);
}

static ALWAYS_INLINE struct fxt_string record_string(struct fxt_record *record, struct cursor *from,
                                                     uint32_t reference)
{
    if (reference & FXT_INLINE_STRING) {
        uint32_t length = reference & FXT_MAX_STRING_INDEX;
        return (struct fxt_string){cursor_take(from, fxt_padded(length)), length};
    }
    if (!reference)
        return (struct fxt_string){0};
    trc_name name = id_map_get(&record->state->provider->strings, reference);
    record->undefined |= !name;
    return (struct fxt_string){.name = name == FXT_EMPTY_STRING ? TRC_NO_NAME : name};
}

static ALWAYS_INLINE struct fxt_thread record_thread(struct fxt_record *record, uint32_t reference)
{
    struct fxt_thread thread = {.is_inline = !reference};
    if (thread.is_inline) {
        thread.pid = cursor_u64(&record->body);
        thread.tid = cursor_u64(&record->body);
    } else {
        thread.id = id_map_get(&record->state->provider->threads, reference);
        record->undefined |= !thread.id;
    }
    return thread;
}

void record_args(struct fxt_record *record, size_t count, struct fxt_args *args);

/* Whether what was read agrees with the record's size. A later version may add a few words. */
static inline bool record_is_sound(const struct fxt_record *record)
{
    enum { MAX_ADDED_WORDS = 32 };
    size_t surplus = cursor_left(&record->body);
    if (record->doubted && (surplus || record->undefined))
        return false;
    return !record->body.overrun && surplus <= (size_t)MAX_ADDED_WORDS * FXT_WORD;
}

/* What follows is for a record that is sound. */

static ALWAYS_INLINE trc_name fxt_name(struct fxt_state *state, struct fxt_string string)
{
    if (string.bytes)
        return names_add(&state->import.trace->names, string.bytes, string.length);
    return string.name;
}

static ALWAYS_INLINE thread_id fxt_thread_id(struct fxt_state *state, struct fxt_thread thread)
{
    if (thread.is_inline)
        return threads_in_process(&state->import.threads, thread.pid, thread.tid);
    return thread.id;
}

/* The trace's clock is that of the first provider to give a rate or a time. */
void fxt_settle_clock(struct fxt_state *state);
struct stamp fxt_stamp(struct fxt_state *state, uint64_t ticks);

/* The argument of this name, or null. */
const struct fxt_arg *fxt_find_arg(struct fxt_state *state, const struct fxt_args *args,
                                   const char *key);
/* False for an argument that is no quantity, such as a pointer. */
bool fxt_arg_as_number(struct fxt_state *state, const struct fxt_arg *arg, struct trc_arg *number);
void fxt_add_arg(struct fxt_state *state, struct trc_event *event, trc_name key,
                 const struct fxt_arg *arg);
void fxt_add_args(struct fxt_state *state, struct trc_event *event, const struct fxt_args *args);

/* For kinds and keys that are beyond the vocabulary. */
struct trc_event *fxt_add_timeless(struct fxt_state *state, const char *kind, trc_name object);
void fxt_add_number(struct fxt_state *state, struct trc_event *event, const char *key,
                    uint64_t number);

#endif
