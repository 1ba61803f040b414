/* Unpacks the arguments of a user event. */
#include "decode/classic/log_arguments.h"

#include "base/cursor.h"

enum stored_as { AS_UNSIGNED, AS_SIGNED, AS_REAL, AS_SYMBOL };

struct conversion {
    const char *letters;
    uint8_t size;
    enum stored_as as;
};

/* For any other conversion the recorder stores nothing. */
static const struct conversion conversions[] = {
    {"d", 4, AS_SIGNED},    {"u", 4, AS_UNSIGNED}, {"x", 4, AS_UNSIGNED},  {"X", 4, AS_UNSIGNED},
    {"s", 2, AS_SYMBOL},    {"f", 4, AS_REAL},     {"lf", 8, AS_REAL},     {"hd", 2, AS_SIGNED},
    {"hu", 2, AS_UNSIGNED}, {"bd", 1, AS_SIGNED},  {"bu", 1, AS_UNSIGNED},
};

/* Goes through a format as the recorder does. */
struct format_walk {
    struct classic_text format;
    size_t at;
    /* Of the argument that was found last. */
    const struct conversion *conversion;
    size_t directive_at, offset;
    size_t size; /* of all arguments so far */
};

static char next_letter(struct format_walk *packing)
{
    return packing->at < packing->format.length ? packing->format.text[packing->at++] : '\0';
}

static const struct conversion *take_conversion(struct format_walk *packing)
{
    char letters[3] = {0};
    do
        letters[0] = next_letter(packing);
    while (letters[0] && strchr("0123456789#.", letters[0]));
    if (letters[0] && strchr("lhb", letters[0]))
        letters[1] = next_letter(packing);
    for (size_t i = 0; i < COUNT_OF(conversions); i++) {
        if (!strcmp(conversions[i].letters, letters))
            return &conversions[i];
    }
    return NULL;
}

static bool find_argument(struct format_walk *packing)
{
    packing->conversion = NULL;
    while (!packing->conversion && packing->at < packing->format.length) {
        packing->directive_at = packing->at;
        if (next_letter(packing) == '%')
            packing->conversion = take_conversion(packing);
    }
    if (!packing->conversion)
        return false;
    size_t alignment = MIN(packing->conversion->size, CLASSIC_SLOT_SIZE);
    packing->offset = (packing->size + alignment - 1) / alignment * alignment;
    packing->size = packing->offset + packing->conversion->size;
    return true;
}

uint32_t log_argument_slots(struct classic_text format)
{
    struct format_walk packing = {.format = format};
    while (find_argument(&packing)) {
    }
    return (uint32_t)((packing.size + CLASSIC_SLOT_SIZE - 1) / CLASSIC_SLOT_SIZE);
}

static double real_at(const struct classic_layout *layout, const uint8_t *bytes, size_t size)
{
    uint32_t word = load_u32(bytes, layout->header.big_endian);
    /* Without float support, the recorder stores the whole part. */
    if (!layout->has_floats)
        return (double)sign_extend(word, 32);
    if (size == sizeof(float)) {
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    uint64_t bits = load_u64(bytes, layout->header.big_endian);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static struct trc_arg value_at(struct trace *trace, const struct classic_layout *layout,
                               const struct conversion *conversion, const uint8_t *bytes)
{
    if (conversion->as == AS_REAL)
        return (struct trc_arg){
            0, TRC_ARG_REAL, {.real = real_at(layout, bytes, conversion->size)}};
    uint64_t number = load_number(bytes, conversion->size, layout->header.big_endian);
    if (conversion->as == AS_UNSIGNED)
        return (struct trc_arg){0, TRC_ARG_UNSIGNED, {number}};
    if (conversion->as == AS_SIGNED)
        return (struct trc_arg){
            0, TRC_ARG_SIGNED, {.integer = sign_extend(number, conversion->size * 8U)}};
    struct classic_text symbol = classic_symbol(layout, number);
    if (!symbol.text)
        return (struct trc_arg){0, TRC_ARG_NULL};
    return (struct trc_arg){
        0, TRC_ARG_NAME, {names_add(&trace->names, symbol.text, symbol.length)}};
}

/* Finds the next directive that takes a value. */
static bool next_directive(struct classic_text format, struct directive *directive)
{
    while (message_next_directive(format.text, format.length, directive->end, directive)) {
        if (directive->conversion != '%')
            return true;
    }
    return false;
}

/* Plain text and a format with no values are stored alike; "%%" tells a format. */
static bool starts_with_escape(struct classic_text format)
{
    struct directive first;
    return message_next_directive(format.text, format.length, 0, &first) && first.conversion == '%';
}

void log_set_message(struct trace *trace, struct trc_event *event,
                     const struct classic_layout *layout, struct classic_text format,
                     const uint8_t *arguments, size_t size)
{
    bool is_format = size || starts_with_escape(format);
    size_t count = 0;
    for (struct directive directive = {0}; is_format && next_directive(format, &directive);)
        count++;
    struct trc_arg *values = event_set_message(trace, event, format.text, format.length,
                                               MAX(count, (size_t)is_format), 32);
    if (!values)
        return;
    values[0] = (struct trc_arg){0, TRC_ARG_NULL};

    struct format_walk packing = {.format = format};
    find_argument(&packing);
    for (struct directive directive = {0}; next_directive(format, &directive); values++) {
        while (packing.conversion && packing.directive_at < directive.start)
            find_argument(&packing);
        if (packing.conversion && packing.directive_at == directive.start && packing.size <= size)
            *values = value_at(trace, layout, packing.conversion, arguments + packing.offset);
        else
            *values = (struct trc_arg){0, TRC_ARG_NULL};
    }
}
