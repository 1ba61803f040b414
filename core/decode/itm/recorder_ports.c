/* A port holds PSF if the magic number is written to it, or if it starts with a run of records. */
#include "decode/itm/recorder_ports.h"

#define PSF_MAGIC UINT32_C(0x50534600)

/* After this many, only a write of the whole magic number is looked for. */
#define PACKETS_TO_WATCH 100000

enum { HARDWARE_BIT = 4, SIZE_BITS = 3 };

static void store_payload(uint8_t to[4], itm_packet write)
{
    for (unsigned i = 0; i < 4; i++)
        to[i] = (uint8_t)(itm_value(write) >> 8 * i);
}

static bool is_write(itm_packet packet)
{
    return (packet & SIZE_BITS) && !(packet & HARDWARE_BIT);
}

static void claim(struct recorder_ports *ports, unsigned port)
{
    trace_expect_source(ports->trace, TRC_FROM_RECORDER);
    if (!ports->stream)
        ports->stream = psf_stream_new(ports->trace);
    if (ports->stream)
        ports->claimed |= UINT32_C(1) << port;
}

static void watch_write(struct recorder_ports *ports, itm_packet write)
{
    unsigned port = itm_port(write);
    uint16_t *size = &ports->head_sizes[port];
    if (itm_value(write) == PSF_MAGIC)
        claim(ports, port);
    if (*size < PORT_HEAD_SIZE) {
        store_payload(ports->heads[port] + *size, write);
        *size = (uint16_t)(*size + itm_length(write) - 1);
        ports->grown |= UINT32_C(1) << port;
    }
}

static bool has_magic(const itm_packet *packets, size_t count)
{
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= itm_value(packets[i]) == PSF_MAGIC;
    return found;
}

void recorder_ports_watch(struct recorder_ports *ports, const itm_packet *packets, size_t count)
{
    if (ports->watched >= PACKETS_TO_WATCH && !has_magic(packets, count))
        return;
    ports->watched += count;
    for (size_t i = 0; i < count; i++) {
        if (is_write(packets[i]) && itm_port(packets[i]) < PSF_MAX_LANES)
            watch_write(ports, packets[i]);
    }
    /* Records with no header are taken for PSF only while no other port has any. */
    for (unsigned port = 0; port < PSF_MAX_LANES && ports->grown; port++) {
        if (!(ports->grown >> port & 1))
            continue;
        enum match match = psf_recognise(ports->heads[port], ports->head_sizes[port]);
        if (match == MATCH_MAGIC || (match == MATCH_STRUCTURE && !ports->stream))
            claim(ports, port);
    }
    ports->grown = 0;
}

void recorder_ports_take(struct recorder_ports *ports, itm_packet write, uint64_t offset)
{
    uint8_t bytes[4];
    store_payload(bytes, write);
    psf_stream_feed(ports->stream, itm_port(write), bytes, itm_length(write) - 1, offset + 1);
    ports->claimed |= psf_stream_lanes(ports->stream);
}
