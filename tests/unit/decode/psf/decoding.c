#include "decode/psf/decoding.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decode/memory/search.h"

static void write_name(struct decoding *decoding, trc_name name)
{
    write_format(&decoding->writer, " %s", name ? names_label(&decoding->trace->names, name) : "-");
}

static void write_arg(struct decoding *decoding, const struct trc_arg *arg)
{
    struct writer *writer = &decoding->writer;
    write_name(decoding, arg->key);
    write_char(writer, '=');
    if (arg->type == TRC_ARG_NAME)
        write_string(writer, names_label(&decoding->trace->names, (trc_name)arg->value.number));
    else if (arg->type == TRC_ARG_SIGNED)
        write_signed(writer, arg->value.integer);
    else if (arg->type == TRC_ARG_ADDRESS)
        write_format(writer, "0x%" PRIx64, arg->value.number);
    else if (arg->type == TRC_ARG_REAL)
        write_format(writer, "%g", arg->value.real);
    else if (arg->type != TRC_ARG_NULL)
        write_unsigned(writer, arg->value.number);
}

static void write_event(struct decoding *decoding, const struct trc_event *event)
{
    static char message[MESSAGE_MAX_LENGTH];
    struct writer *writer = &decoding->writer;
    write_unsigned(writer, event->ticks);
    if (decoding->trace->info.cores > 1)
        write_format(writer, "@%u", event->core);
    write_name(decoding, event->context);
    write_name(decoding, event->kind);
    write_name(decoding, event->object);
    if (event->result)
        write_format(writer, " %s", event_result_text(event->result));
    if (event->flags & TRC_FROM_ISR)
        write_string(writer, " from_isr");
    for (size_t i = 0; i < event->arg_count; i++)
        write_arg(decoding, &event->args[i]);
    if (event->message) {
        write_string(writer, ": ");
        write_bytes(writer, message,
                    message_format(event->message, &decoding->trace->names, message));
    }
    write_char(writer, '\n');
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_event(CONTAINER_OF(sink, struct decoding, sink), &events[i]);
}

static void keep_message(void *user, int channel, const char *text, size_t length, int *status)
{
    struct decoding *decoding = user;
    assert_int_equal(channel, TRC_MESSAGES);
    put_bytes(&decoding->messages, text, length);
    *status = TRC_DONE;
}

struct decoding *decoding_new(void)
{
    struct decoding *decoding = calloc(1, sizeof *decoding);
    assert_non_null(decoding);
    decoding->host = (struct trc_host){sizeof decoding->host, decoding, keep_message};
    job_init(&decoding->job, &decoding->host);
    decoding->trace = trace_new(&decoding->job);
    assert_non_null(decoding->trace);
    decoding->sink.consume = consume;
    decoding->trace->sink = &decoding->sink;
    assert_true(writer_open_memory(&decoding->writer, &decoding->job, &decoding->lines));
    return decoding;
}

struct decoding *decoding_open(void)
{
    struct decoding *decoding = decoding_new();
    decoding->stream = psf_stream_new(decoding->trace);
    assert_non_null(decoding->stream);
    return decoding;
}

/* A copy of just that size, so that the sanitizer sees any read beyond it. */
static uint8_t *exact_copy(const uint8_t *bytes, size_t length)
{
    uint8_t *copy = malloc(MAX(length, 1));
    assert_non_null(copy);
    return memcpy(copy, bytes, length);
}

void decoding_feed(struct decoding *decoding, const uint8_t *bytes, size_t length)
{
    uint8_t *copy = exact_copy(bytes, length);
    psf_stream_feed(decoding->stream, 0, copy, length, decoding->offset);
    decoding->offset += length;
    free(copy);
}

void decoding_free(struct decoding *decoding)
{
    assert_true(job_ok(&decoding->job));
    psf_stream_free(decoding->stream);
    writer_close(&decoding->writer);
    trace_free(decoding->trace);
    free(decoding->lines.items);
    free(decoding->messages.items);
    free(decoding);
}

struct decoding *decode_stream(const uint8_t *bytes, size_t length)
{
    struct decoding *decoding = decoding_open();
    decoding_feed(decoding, bytes, length);
    psf_stream_finish(decoding->stream);
    return decoding;
}

struct decoding *decode_stream_as(const char *format, const uint8_t *bytes, size_t length)
{
    struct decoding *decoding = decoding_new();
    struct decoder *decoder = format_named(format)->open(decoding->trace);
    uint8_t *copy = exact_copy(bytes, length);
    decoder->feed(decoder, copy, length);
    free(copy);
    decoder->finish(decoder);
    trace_deliver(decoding->trace);
    decoder->destroy(decoder);
    return decoding;
}

struct decoding *decode_ring(const uint8_t *bytes, size_t length)
{
    struct decoding *decoding = decoding_new();
    struct recorder_search search = {.job = &decoding->job};
    recorder_search_feed(&search, bytes, length);
    if (recorder_search_finish(&search)) {
        struct recorder_image image = search.found;
        image.bytes.items = exact_copy(image.bytes.items, image.bytes.count);
        recorder_image_decode(&image, decoding->trace);
        free(image.bytes.items);
    }
    recorder_search_free(&search);
    return decoding;
}

static const char *as_text(struct bytes *bytes)
{
    put_bytes(bytes, "", 1);
    bytes->count--;
    return (const char *)bytes->items;
}

const char *decoding_lines(struct decoding *decoding)
{
    trace_deliver(decoding->trace);
    writer_flush(&decoding->writer);
    return as_text(&decoding->lines);
}

const char *decoding_messages(struct decoding *decoding)
{
    return as_text(&decoding->messages);
}

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

void check_stream_gives(struct psf_encoder *encoder, const char *lines, const char *file, int line)
{
    struct decoding *decoding = decode_stream(encoder->bytes.items, encoder->bytes.count);
    const char *start = strstr(decoding_lines(decoding),
                               encoder->version >= 10 ? " trace_start " : " timer_config ");
    assert_non_null(start);
    _assert_string_equal(next_line(start), lines, file, line);
    decoding_free(decoding);
    psf_encoder_free(encoder);
}

static const char *kind_of(const char *line)
{
    return strchr(strchr(line, ' ') + 1, ' ') + 1;
}

static bool is_same_event(const char *one, const char *other)
{
    size_t rest = (size_t)(next_line(one) - kind_of(one));
    return strncmp(one, other, strcspn(one, " ") + 1) == 0 &&
           strncmp(kind_of(one), kind_of(other), rest) == 0;
}

size_t count_missing_events(const char *sound, const char *damaged)
{
    size_t missing = 0;
    for (; *damaged; damaged = next_line(damaged)) {
        if (strncmp(kind_of(damaged), "damage ", 7) == 0 ||
            strncmp(kind_of(damaged), "lost ", 5) == 0)
            continue;
        for (; *sound && !is_same_event(sound, damaged); sound = next_line(sound))
            missing++;
        if (!*sound)
            fail_msg("an event was invented: %.*s", (int)strcspn(damaged, "\n"), damaged);
        sound = next_line(sound);
    }
    return missing + count_occurrences(sound, "\n");
}
