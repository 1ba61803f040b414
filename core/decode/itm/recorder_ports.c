/* A port holds PSF if the magic number is written to it, or if it starts with a run of records. */
#include "decode/itm/recorder_ports.h"

#define PSF_MAGIC UINT32_C(0x50534600)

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
    } else {
        ports->is_dull[itm_header(write)] = true;
    }
}

void recorder_ports_watch(struct recorder_ports *ports, const itm_packet *packets, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        itm_packet packet = packets[i];
        if (LIKELY(ports->is_dull[itm_header(packet)] && itm_value(packet) != PSF_MAGIC))
            continue;
        if (!is_write(packet))
            ports->is_dull[itm_header(packet)] = true;
        else if (itm_port(packet) < PSF_MAX_LANES)
            watch_write(ports, packet);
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
