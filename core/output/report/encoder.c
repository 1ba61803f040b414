#include "output/report/encoder.h"

#include <stdlib.h>

#include "base/escape.h"

/* In JSON a "<" can only be inside a string, where it may be written by its number. */
static bool hide_tags(struct job *job, void *target, const char *text, size_t length)
{
    for (const char *tag; (tag = memchr(text, '<', length)) != NULL;) {
        write_bytes(target, text, (size_t)(tag - text));
        write_string(target, "\\u003c");
        length -= (size_t)(tag + 1 - text);
        text = tag + 1;
    }
    write_bytes(target, text, length);
    return job_ok(job);
}

static size_t place_of(struct report_encoder *encoder, trc_name name)
{
    trc_name *entry = KEYED_GET(encoder->trace->job, &encoder->names, name, SIZE_MAX);
    if (!entry)
        return 0;
    *entry = name;
    return (size_t)(entry - encoder->names.items);
}

bool report_encoder_open(struct report_encoder *encoder, struct writer *out,
                         const struct report_data *data)
{
    *encoder = (struct report_encoder){data, data->statistics.trace};
    if (!writer_open(&encoder->out, out->job, hide_tags, out) ||
        !writer_open_memory(&encoder->text, out->job, &encoder->text_bytes))
        return false;
    encoder->json = json_begin(&encoder->out, &encoder->trace->names);
    place_of(encoder, TRC_NO_NAME);
    return true;
}

void report_encoder_close(struct report_encoder *encoder)
{
    writer_close(&encoder->out);
    writer_close(&encoder->text);
    free(encoder->text_bytes.items);
    KEYED_FREE(&encoder->names);
}

void encode_name(struct report_encoder *encoder, const char *key, trc_name name)
{
    json_unsigned(&encoder->json, key, place_of(encoder, name));
}

void encode_time(struct report_encoder *encoder, const char *key, uint64_t ticks)
{
    json_unsigned(&encoder->json, key, ticks_since_first(encoder->trace, ticks));
}

void encode_text(struct report_encoder *encoder, const char *key, size_t most)
{
    struct bytes *bytes = &encoder->text_bytes;
    writer_flush(&encoder->text);
    if (bytes->count > most) {
        bytes->count = most;
        memset(bytes->items + most - 3, '.', 3);
    }
    json_key(&encoder->json, key);
    write_json_string(&encoder->out, bytes->count ? (const char *)bytes->items : "", bytes->count);
    bytes->count = 0;
}

void encode_name_list(struct report_encoder *encoder)
{
    const struct trc_names *names = &encoder->trace->names;
    struct json *json = &encoder->json;
    /* The list grows meanwhile, since an identity is a name too. */
    json_open_array(json, "identities");
    for (size_t i = 0; i < encoder->names.keyed.count; i++)
        encode_name(encoder, NULL, names_identity(names, encoder->names.items[i]));
    json_close_array(json);
    json_open_array(json, "names");
    for (size_t i = 0; i < encoder->names.keyed.count; i++)
        json_string(json, NULL, names_label(names, encoder->names.items[i]));
    json_close_array(json);
}
