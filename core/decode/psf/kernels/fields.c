/* The type of each field that a rule may name. */
#include "decode/psf/kernels/fields.h"

#include <string.h>

/* A field that is not listed is an unsigned number. */
static const struct {
    const char *word;
    enum field_type type;
    enum object_class object_class;
    const char *key; /* when that is not the word itself */
} known_fields[] = {
    {"-", FIELD_SKIPPED},
    {"...", FIELD_GAP},

    {"task", FIELD_OBJECT, OBJECT_TASK},
    {"isr", FIELD_OBJECT, OBJECT_ISR},
    {"queue", FIELD_OBJECT, OBJECT_QUEUE},
    {"semaphore", FIELD_OBJECT, OBJECT_SEMAPHORE},
    {"mutex", FIELD_OBJECT, OBJECT_MUTEX},
    {"timer", FIELD_OBJECT, OBJECT_TIMER},
    {"event_group", FIELD_OBJECT, OBJECT_EVENT_GROUP},
    {"stream_buffer", FIELD_OBJECT, OBJECT_STREAM_BUFFER},
    {"message_buffer", FIELD_OBJECT, OBJECT_MESSAGE_BUFFER},
    {"object", FIELD_OBJECT, OBJECT_OTHER},
    {"handle", FIELD_HANDLE},

    /* Every kernel waits for ever with all bits set, which this shows as -1. */
    {"timeout", FIELD_SIGNED},
    {"priority", FIELD_SIGNED},
    {"status", FIELD_SIGNED},
    {"delay", FIELD_SIGNED},
    {"lower_limit", FIELD_SIGNED},
    {"upper_limit", FIELD_SIGNED},
    {"signed_value", FIELD_SIGNED, 0, "value"},
    {"negated_size", FIELD_NEGATED, 0, "size"},

    {"address", FIELD_ADDRESS},
    {"bits", FIELD_ADDRESS},
    {"buffer", FIELD_ADDRESS},
    {"callback", FIELD_ADDRESS},
    {"data", FIELD_ADDRESS},
    {"events", FIELD_ADDRESS},
    {"head", FIELD_ADDRESS},
    {"previous", FIELD_ADDRESS},
    {"stop_callback", FIELD_ADDRESS},
    {"tail", FIELD_ADDRESS},

    {"active", FIELD_BOOL},
    {"inherits", FIELD_BOOL},
    {"plug", FIELD_BOOL},
    {"was_busy", FIELD_BOOL},

    {"done_semaphore", FIELD_NAME},
    {"heap", FIELD_NAME},
    {"machine", FIELD_NAME},
    {"next_task", FIELD_NAME},
    {"process", FIELD_NAME},
    {"set", FIELD_NAME},
    {"state", FIELD_NAME},
    {"with_mutex", FIELD_NAME, 0, "mutex"},
    {"work_queue", FIELD_NAME},
};

static void look_up(struct psf_field *field)
{
    for (size_t i = 0; i < COUNT_OF(known_fields); i++) {
        const char *word = known_fields[i].word;
        if (strncmp(word, field->key, field->key_length) != 0 || word[field->key_length])
            continue;
        field->type = known_fields[i].type;
        field->object_class = known_fields[i].object_class;
        if (known_fields[i].key) {
            field->key = known_fields[i].key;
            field->key_length = strlen(field->key);
        }
        return;
    }
}

bool fields_next(const char **fields, struct psf_field *field)
{
    const char *word = *fields;
    if (!word || !*word)
        return false;
    size_t length = strcspn(word, " ");
    *fields = word + length + (word[length] == ' ');

    if (word[0] == '+') {
        *field = (struct psf_field){.type = FIELD_FLAG, .key = word + 1, .key_length = length - 1};
        return true;
    }
    bool is_optional = word[length - 1] == '?';
    *field = (struct psf_field){
        .key = word, .key_length = length - is_optional, .is_optional = is_optional};
    look_up(field);
    return true;
}

struct field_counts fields_count(const char *fields)
{
    struct field_counts counts = {0};
    for (struct psf_field field; fields_next(&fields, &field);) {
        if (field.type == FIELD_GAP) {
            counts.is_open = true;
        } else if (field.type != FIELD_FLAG) {
            counts.most++;
            counts.least += !field.is_optional;
        }
    }
    return counts;
}
