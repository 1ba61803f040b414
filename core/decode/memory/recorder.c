#include "decode/memory/recorder.h"

#include <inttypes.h>
#include <string.h>

void absence_explain(struct absence *absence, enum trc_status status, const char *format, ...)
{
    absence->status = status;
    FORMAT_ARGUMENTS(absence->reason, format);
}

struct recorder_clue recorder_follow_pointer(struct target *target, const char *symbol,
                                             const char *starter)
{
    struct trc_symbol pointer;
    struct recorder_clue clue = {CLUE_NONE, symbol, starter};
    if (!target_find_symbol(target, symbol, &pointer))
        return clue;
    clue.symbol_address = pointer.address;
    if (!target_read_number(target, pointer.address, target->pointer_size, &clue.address))
        clue.state = CLUE_UNREADABLE;
    else if (!clue.address)
        clue.state = CLUE_NULL;
    else /* Until the start-up code has run, it holds whatever the RAM woke up with. */
        clue.state = clue.address % 2 ? CLUE_WILD : CLUE_SET;
    return clue;
}

const struct format *recorder_format_at(const uint8_t *bytes, size_t length)
{
    for (const struct format *const *format = formats; *format; format++) {
        for (size_t i = 0; (*format)->recorder && i < MAX_SIGNATURES; i++) {
            struct signature start = (*format)->recorder->starts[i];
            if (start.size && start.size <= length && !memcmp(bytes, start.bytes, start.size))
                return *format;
        }
    }
    return NULL;
}

const struct format *recorder_format_if_bare(const struct trace *trace)
{
    const struct format *format =
        trace->options.format ? format_named(trace->options.format) : NULL;
    return format && format->recorder && !format->recorder->starts[0].size ? format : NULL;
}

bool recorder_ends_well(const struct recorder *recorder, const uint8_t *bytes, size_t size)
{
    struct signature end = recorder->end;
    return !end.size || (size >= end.size && !memcmp(bytes + size - end.size, end.bytes, end.size));
}

bool recorder_image_is_whole(const struct recorder_image *image)
{
    return image->bytes.count - image->marker_at >= image->extent.size;
}

void recorder_image_decode(const struct recorder_image *image, struct trace *trace)
{
    const struct recorder_extent *extent = &image->extent;
    const struct recorder *recorder = image->format->recorder;
    const uint8_t *bytes = image->bytes.items + image->marker_at;
    size_t length = MIN(image->bytes.count - image->marker_at, extent->size);
    trace->info.format = image->format->name;
    trace->info.is_snapshot = true;
    trace->info.sources = 0;
    trace->info.size = extent->lead + extent->size + extent->trail;
    recorder->decode(trace, bytes, length, image->offset);

    if (length < extent->size) {
        struct recorder_extent measured = {0};
        bool is_exact =
            !recorder->measure || recorder->measure(bytes, length, &measured) == MEASURE_DONE;
        trace_add_damage(
            trace, TRC_FROM_RECORDER, image->offset + length,
            "the dump is cut short: it has %zu bytes of the recorder, and should have had %s%zu",
            image->bytes.count, is_exact ? "" : "more than ",
            image->marker_at + extent->size + extent->trail);
    } else if (!recorder_ends_well(recorder, bytes, length)) {
        trace_add_damage(trace, TRC_FROM_RECORDER,
                         image->offset + length - MIN(length, recorder->end.size),
                         "the recorder's end marker is overwritten, so its events may be too");
    }
}

bool recorder_signature_is_in(const uint8_t *bytes, size_t length)
{
    for (const struct format *const *format = formats; *format; format++) {
        for (size_t i = 0; (*format)->recorder && i < MAX_SIGNATURES; i++) {
            struct signature start = (*format)->recorder->starts[i];
            if (start.size && scan_for(bytes, length, start.bytes, start.size) < length)
                return true;
        }
    }
    return false;
}
