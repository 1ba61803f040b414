/* A port holds a stream if its format's magic number is written to it, or if it starts with a run
 * of records. */
#include "decode/itm/recorder_ports.h"

/* After this many, only a write of the whole magic number is looked for. */
#define PACKETS_TO_WATCH 100000

enum { HARDWARE_BIT = 4, SIZE_BITS = 3 };

static void store_payload(uint8_t to[4], itm_packet write)
{
    for (unsigned i = 0; i < 4; i++)
        to[i] = (uint8_t)(itm_value(write) >> 8 * i);
}

/* To a port of the first page. */
static bool is_write(itm_packet packet)
{
    return (packet & SIZE_BITS) && !(packet & HARDWARE_BIT) && itm_port(packet) < ITM_PORTS_A_PAGE;
}

/* One stream is decoded. It has several ports only if its decoder takes several channels. */
static void claim(struct recorder_ports *ports, const struct format *format, unsigned port)
{
    struct trace *trace = ports->trace;
    if (!ports->format) {
        trace_expect_source(trace, TRC_FROM_RECORDER);
        trace->info.format = format->name;
        ports->format = format;
        ports->decoder = format->open(trace);
    }
    if (ports->decoder && format == ports->format &&
        (!ports->claimed || ports->decoder->feed_channel))
        ports->claimed |= UINT32_C(1) << port;
}

static void watch_for_magic(struct recorder_ports *ports, const struct format *format,
                            const itm_packet *packets, size_t count)
{
    uint32_t found = 0, magic = format->itm_magic;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        found |= itm_value(packets[i]) == magic;
    for (size_t i = 0; found && i < count; i++) {
        if (is_write(packets[i]) && itm_value(packets[i]) == magic)
            claim(ports, format, itm_port(packets[i]));
    }
}

/* Records with no header are taken for a stream only while no other port has any. */
static void watch_head(struct recorder_ports *ports, unsigned port)
{
    for (const struct format *const *format = formats; *format; format++) {
        enum match match = (*format)->may_ride_itm
                               ? (*format)->recognise(ports->heads[port], ports->head_sizes[port])
                               : MATCH_NO;
        if (match == MATCH_MAGIC || (match == MATCH_STRUCTURE && !ports->format))
            claim(ports, *format, port);
    }
}

void recorder_ports_init(struct recorder_ports *ports, struct trace *trace)
{
    *ports = (struct recorder_ports){.trace = trace};
}

void recorder_ports_watch(struct recorder_ports *ports, const itm_packet *packets, size_t count)
{
    for (const struct format *const *format = formats; *format; format++) {
        if ((*format)->itm_magic)
            watch_for_magic(ports, *format, packets, count);
    }
    if (ports->watched >= PACKETS_TO_WATCH)
        return;
    ports->watched += count;
    uint32_t grown = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned port = itm_port(packets[i]);
        if (!is_write(packets[i]) || ports->head_sizes[port] >= PORT_HEAD_SIZE)
            continue;
        store_payload(ports->heads[port] + ports->head_sizes[port], packets[i]);
        ports->head_sizes[port] = (uint16_t)(ports->head_sizes[port] + itm_length(packets[i]) - 1);
        grown |= UINT32_C(1) << port;
    }
    for (unsigned port = 0; port < ITM_PORTS_A_PAGE; port++) {
        if (grown >> port & 1)
            watch_head(ports, port);
    }
}

void recorder_ports_take(struct recorder_ports *ports, itm_packet write, uint64_t offset)
{
    struct decoder *decoder = ports->decoder;
    uint8_t bytes[4];
    store_payload(bytes, write);
    if (decoder->feed_channel)
        ports->claimed |= decoder->feed_channel(decoder, itm_port(write), bytes,
                                                itm_length(write) - 1, offset + 1);
    else
        decoder->feed(decoder, bytes, itm_length(write) - 1);
}
