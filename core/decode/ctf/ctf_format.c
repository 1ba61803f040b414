/* Zephyr's CTF, as a stream and as the array of the RAM backend. */
#include "decode/ctf/step.h"
#include "decode/ctf/stream.h"
#include "decode/memory/snapshot.h"

/* What every release has had the same: the ids of a switch, and a thread's address and name. */
enum { SWITCHED_OUT = 0x10, SWITCHED_IN = 0x11, ADDRESS_SIZE = 4, NAME_SIZE = 20 };

/* `bytes` begin at the id. */
static bool is_thread_record(const uint8_t *bytes, unsigned id, size_t id_size)
{
    const uint8_t *name = bytes + id_size + ADDRESS_SIZE;
    size_t length = 0;
    while (length < NAME_SIZE && name[length] >= ' ' && name[length] <= '~')
        length++;
    return load_number(bytes, id_size, false) == id && length > 1 && length < NAME_SIZE &&
           bytes_are_zero(name + length, NAME_SIZE - length);
}

/* There is no signature, and nothing can be read without the metadata. This is to ask for that. */
static enum match recognise(const uint8_t *head, size_t length)
{
    for (size_t i = 0; i < CTF_HEADER_COUNT; i++) {
        struct ctf_header_size header = ctf_header_sizes[i];
        size_t body = (size_t)header.id + ADDRESS_SIZE + NAME_SIZE, next = body + header.stamp;
        for (size_t at = 0; at + next + body <= length; at++) {
            if (head[at] == SWITCHED_OUT && is_thread_record(head + at, SWITCHED_OUT, header.id) &&
                is_thread_record(head + at + next, SWITCHED_IN, header.id))
                return MATCH_STRUCTURE;
        }
    }
    return MATCH_NO;
}

/* Without the metadata it counts as absent, so that the kernel's state can still be shown. */
static struct recorder_clue locate(struct trace *trace)
{
    struct trc_symbol array;
    struct recorder_clue clue = {CLUE_NONE, "ram_tracing", "the kernel's start"};
    if (trace->options.metadata && target_find_symbol(trace->target, clue.symbol, &array) &&
        array.length) {
        clue.state = CLUE_SET;
        clue.address = clue.symbol_address = array.address;
        clue.length = array.length;
    }
    return clue;
}

static bool explain_absence(struct target *target, struct absence *absence)
{
    struct trc_symbol symbol;
    bool has_array = target_find_symbol(target, "ram_tracing", &symbol);
    if (has_array && symbol.length)
        absence_explain(absence, TRC_NOT_FOUND, "%s", ctf_request_for_metadata);
    else if (has_array)
        absence_explain(absence, TRC_NOT_FOUND,
                        "the size of Zephyr's ram_tracing is unknown, for want of debug info; give "
                        "the firmware as --elf FILE");
    else if (target_find_symbol(target, "tracing_format_raw_data", &symbol))
        absence_explain(
            absence, TRC_NOT_FOUND,
            "the firmware streams Zephyr's trace, and keeps none in RAM. Read the stream "
            "with --metadata FILE, or build with CONFIG_TRACING_BACKEND_RAM=y");
    else
        return false;
    return true;
}

static void decode(struct trace *trace, const uint8_t *bytes, size_t length, uint64_t offset)
{
    (void)offset; /* the array is all of its input */
    struct decoder *decoder = ctf_stream_open(trace);
    if (!decoder)
        return;
    decoder->feed(decoder, bytes, length);
    decoder->finish(decoder);
    ctf_stream_describe_array(decoder);
    decoder->destroy(decoder);
}

/* The array is only ever added to. */
static struct continuation continue_series(const uint8_t *earlier, const uint8_t *later,
                                           size_t size)
{
    while (earlier && size && !earlier[size - 1])
        size--;
    return (struct continuation){.is_new_run = earlier && memcmp(earlier, later, size) != 0};
}

static const struct recorder recorder = {
    .locate = locate,
    .explain_absence = explain_absence,
    .decode = decode,
    .continue_series = continue_series,
};

const struct format ctf_format = {
    .name = "ctf",
    .recognise = recognise,
    .open = ctf_stream_open,
    .has_packets = true,
    .reads_metadata = true,
    .recorder = &recorder,
};
