#include "decode/ctf/ctf_encoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "decode/classic/transcript.h"

enum { NAME_SIZE = 20 };

const struct ctf_dialect ctf_old_dialect = {4, 1, 0x10}, ctf_new_dialect = {8, 2, 0xF8};

#define THREAD "u:thread_id", "t:name"
#define CALL "u:id", "u:timeout"

/* A field is u, i or b for uint32_t, int32_t or int8_t, or t for text; then its name. */
static const struct {
    const char *name, *fields[4];
} records[] = {
    {"thread_switched_out", {THREAD}},
    {"thread_switched_in", {THREAD}},
    {"thread_create", {THREAD}},
    {"thread_name_set", {THREAD}},
    {"thread_abort", {THREAD}},
    {"thread_sched_abort", {THREAD}},
    {"thread_sched_ready", {THREAD}},
    {"thread_sched_pend", {THREAD}},
    {"thread_sched_priority_set", {"u:thread_id", "b:prio", "t:name"}},
    {"isr_enter"},
    {"isr_exit"},
    {"idle"},
    {"k_sleep_enter", {"u:timeout"}},
    {"semaphore_give_enter", {"u:id"}},
    {"semaphore_take_blocking", {CALL}},
    {"semaphore_take_exit", {CALL, "i:ret"}},
    {"mutex_lock_enter", {CALL}},
    {"mutex_lock_blocking", {CALL}},
    {"mutex_lock_exit", {CALL, "i:ret"}},
    {"mutex_unlock_enter", {"u:id"}},
    {"mutex_unlock_exit", {"u:id", "i:ret"}},
    {"msgq_put_exit", {CALL, "i:ret"}},
    {"msgq_get_blocking", {CALL}},
    {"msgq_get_exit", {CALL, "i:ret"}},
    {"queue_get_blocking", {CALL}},
    {"queue_get_exit", {CALL, "u:ret"}},
    {"work_poll_submit_to_queue_blocking", {"u:work_q_id"}},
    {"socket_init", {"u:id", "u:type"}},
    {"named_event", {"t:name", "u:arg0", "u:arg1"}},
};

PRINTF_LIKE(2) static void add(struct bytes *text, const char *format, ...)
{
    char line[512];
    FORMAT_ARGUMENTS(line, format);
    put_bytes(text, line, strlen(line));
}

void ctf_set_metadata(const struct ctf_encoder *encoder, const void *text, size_t length)
{
    system_remove(encoder->path);
    assert_int_equal(system_append(encoder->path, text, length), 0);
}

void ctf_encoder_init(struct ctf_encoder *encoder, struct ctf_dialect dialect, const char *more)
{
    static unsigned serial;
    struct bytes text = {0};
    *encoder = (struct ctf_encoder){.dialect = dialect};
    snprintf(encoder->path, sizeof encoder->path, "ctf-%u-%u", system_process_id(), serial++);
    add(&text, "/* CTF 1.8 */\ntypealias integer { size = 8; encoding = ASCII; } := t;\n"
               "typealias integer { size = 8; signed = true; } := b;\n"
               "typealias integer { size = 32; align = 8; signed = true; } := i;\n"
               "typealias integer { size = 32; align = 8; signed = false; } := u;\n");
    add(&text,
        "struct header { integer { size = %zu; } timestamp; integer { size = %zu; } id; };\n"
        "trace { major = 1; minor = 8; byte_order = %s; };\n"
        "stream { event.header := struct header; };\n",
        8 * (dialect.stamp_size ? dialect.stamp_size : 4), 8 * dialect.id_size,
        dialect.big_endian ? "be" : "le");
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        add(&text, "event { name = %s; id = 0x%zX; fields := struct {", records[i].name,
            dialect.first_id + i);
        for (const char *const *field = records[i].fields; *field; field++)
            add(&text, " %c %s%s;", **field, *field + 2, **field == 't' ? "[20]" : "");
        add(&text, " }; };\n");
    }
    put_bytes(&text, more, strlen(more));
    ctf_set_metadata(encoder, text.items, text.count);
    free(text.items);
}

void ctf_encoder_free(struct ctf_encoder *encoder)
{
    system_remove(encoder->path);
    free(encoder->bytes.items);
}

static void put_header(struct ctf_encoder *encoder, size_t row)
{
    struct ctf_dialect dialect = encoder->dialect;
    encoder->now++;
    if (dialect.stamp_size)
        put_number(&encoder->bytes, encoder->now, dialect.stamp_size, dialect.big_endian);
    put_number(&encoder->bytes, dialect.first_id + row, dialect.id_size, dialect.big_endian);
}

static void put_field(struct ctf_encoder *encoder, char type, uint32_t number, const char *text)
{
    char name[NAME_SIZE] = "";
    snprintf(name, sizeof name, "%s", text);
    if (type == 't')
        put_bytes(&encoder->bytes, name, sizeof name);
    else
        put_number(&encoder->bytes, number, type == 'b' ? 1 : 4, encoder->dialect.big_endian);
}

void ctf_put(struct ctf_encoder *encoder, const char *record, ...)
{
    size_t row = 0;
    while (strcmp(records[row].name, record) != 0)
        assert_true(++row < COUNT_OF(records));
    put_header(encoder, row);
    va_list values;
    va_start(values, record);
    for (const char *const *field = records[row].fields; *field; field++) {
        if (**field == 't')
            put_field(encoder, 't', 0, va_arg(values, const char *));
        else
            put_field(encoder, **field, (uint32_t)va_arg(values, int), "");
    }
    va_end(values);
}

void ctf_put_workload(struct ctf_encoder *encoder, uint64_t seed, size_t count, size_t *ends)
{
    static const char *const names[] = {"main", "idle", "unknown", "a name of 19 bytes."};
    for (size_t i = 0; i < count; i++) {
        size_t row = i < 2 ? i : random_below(&seed, COUNT_OF(records));
        uint32_t who = random_below(&seed, COUNT_OF(names));
        encoder->now += random_below(&seed, i % 50 == 49 ? 4000000000 : 50000);
        put_header(encoder, row);
        for (const char *const *field = records[row].fields; *field; field++)
            put_field(encoder, **field,
                      field == records[row].fields ? 0x20000100 + 0x40 * who
                                                   : random_below(&seed, 3),
                      names[who]);
        if (ends)
            ends[i] = encoder->bytes.count;
    }
}

const char *ctf_command(const struct ctf_encoder *encoder, const char *words)
{
    static char line[160];
    snprintf(line, sizeof line, "%s --metadata %s", words, encoder->path);
    return line;
}

char *ctf_transcribe(const struct ctf_encoder *encoder, size_t length)
{
    struct transcript *transcript = transcript_new(true);
    struct bytes text = {0};
    transcript->trace->options.metadata = encoder->path;
    struct decoder *decoder = format_named("ctf")->open(transcript->trace);
    if (decoder) {
        if (length)
            decoder->feed(decoder, encoder->bytes.items, length);
        decoder->finish(decoder);
        decoder->destroy(decoder);
    }
    const char *events = transcript_text(transcript);
    put_bytes(&text, events, strlen(events));
    put_bytes(&text, transcript->job.error, strlen(transcript->job.error) + 1);
    transcript_free(transcript);
    return (char *)text.items;
}
