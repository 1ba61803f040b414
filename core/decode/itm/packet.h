/* The packets of the ITM and the DWT, as Armv7-M and Armv8-M define them. */
#ifndef TRC_DECODE_ITM_PACKET_H
#define TRC_DECODE_ITM_PACKET_H

#include "base/cursor.h"

enum itm_type {
    ITM_UNDEFINED,
    ITM_MARK, /* not one packet but a stretch of input: see `enum itm_mark` */
    ITM_OVERFLOW,
    ITM_LOCAL_TIME,
    ITM_GLOBAL_TIME_LOW,
    ITM_GLOBAL_TIME_HIGH,
    ITM_PAGE,
    ITM_EXTENSION, /* its length is defined, and its meaning is not */
    ITM_WRITE,
    ITM_COUNTER_WRAP,
    ITM_EXCEPTION,
    ITM_PC_SAMPLE,
    ITM_SLEEP,
    ITM_PMU_OVERFLOW,
    ITM_DATA_PC,
    ITM_DATA_ADDRESS,
    ITM_DATA_VALUE,
    ITM_TYPE_COUNT
};

enum {
    ITM_PORTS_A_PAGE = 32,
    ITM_SYNC_ZEROS = 5, /* at least */
    ITM_SYNC_END = 0x80,
    ITM_PC_PROHIBITED = 0xFF15, /* a sample taken where trace is not allowed, in a sleep's form */
};

/* What a header says of its packet. */
struct itm_rule {
    uint64_t reserved; /* bits of the packet that must be clear */
    uint32_t required; /* bits of which one must be set */
    uint8_t type;
    uint8_t longest; /* with the header */
    bool is_common;  /* most streams are made of these */
};

struct itm_rules {
    struct itm_rule of[256];
};

void itm_rules_init(struct itm_rules *rules);

/*
 * A packet in one word. From the low end: its bytes in wire order, which are 7 at most, then 3 bits
 * of length, then the stimulus page that it was sent on.
 */
typedef uint64_t itm_packet;

enum { ITM_LENGTH_SHIFT = 56, ITM_PAGE_SHIFT = 59 };

static inline unsigned itm_header(itm_packet packet)
{
    return (uint8_t)packet;
}

static inline unsigned itm_length(itm_packet packet)
{
    return packet >> ITM_LENGTH_SHIFT & 7;
}

static inline uint64_t itm_bytes(itm_packet packet)
{
    return packet << 8 >> 8;
}

/* The payload of a write or a hardware packet. */
static inline uint32_t itm_value(itm_packet packet)
{
    return (uint32_t)(packet >> 8);
}

static inline unsigned itm_port(itm_packet packet)
{
    return (unsigned)(packet >> ITM_PAGE_SHIFT) * ITM_PORTS_A_PAGE + (itm_header(packet) >> 3);
}

/* Joins the low 7 bits of each of four bytes, the first being the least. */
static inline uint32_t itm_join_septets(uint32_t bytes)
{
    bytes = (bytes & 0x007F007F) | (bytes >> 1 & 0x3F803F80);
    return (bytes & 0x3FFF) | (bytes >> 16 << 14);
}

/* The ticks of a local timestamp. A short one has them in its header, and no payload. */
static inline uint32_t itm_local_ticks(itm_packet packet)
{
    unsigned header = itm_header(packet);
    return itm_join_septets(itm_value(packet)) + (header >> 4 & ((header >> 7) - 1));
}

/*
 * The length of the packet that would start at `bytes`, of which ITM_REACH are read. The low two
 * bits of a header give 1, 2 or 4 bytes of payload. Without them, the top bit of each byte says
 * that another follows. It has no branch, so that a loop over all bytes becomes vector
 * instructions.
 */
enum { ITM_REACH = 8 };
static ALWAYS_INLINE uint8_t itm_measure(const uint8_t *bytes, size_t most_continued)
{
    uint8_t size = bytes[0] & 3, more = size == 0;
    uint8_t length = (uint8_t)(1 + size + (size == 3));
    for (size_t i = 0; i < most_continued; i++) {
        more &= bytes[i] >= 0x80;
        length = (uint8_t)(length + more);
    }
    return length;
}

static ALWAYS_INLINE itm_packet itm_cut(const uint8_t *bytes, size_t length)
{
    static const uint64_t masks[] = {0,          0xFF,         0xFFFF,         0xFFFFFF,
                                     0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF};
    return (load_u64(bytes, false) & masks[length]) | (uint64_t)length << ITM_LENGTH_SHIFT;
}

static ALWAYS_INLINE bool itm_obeys(const struct itm_rule *rule, itm_packet packet)
{
    return LIKELY(!(packet & rule->reserved)) && LIKELY(packet & rule->required);
}

struct itm_parsed {
    itm_packet packet;
    size_t length;      /* 0 when the packet is not whole */
    enum itm_type type; /* ITM_UNDEFINED also for a known header with an impossible payload */
};

/* The packet at `bytes`, whose first byte is not 0. */
struct itm_parsed itm_parse(const struct itm_rules *rules, const uint8_t *bytes, size_t length);

/* A mark has the header 0, then its cause, then 40 bits: a size, or an undefined packet's bytes. */
enum itm_mark {
    MARK_SYNC,
    MARK_UNDEFINED,
    MARK_STRAY, /* a legal packet, but of a kind that the stream does not use */
    MARK_CUT_BY_SYNC,
    MARK_CUT_BY_END,
    MARK_ZEROS,
    MARK_NOISE,
    MARK_STRETCHED_NOISE,
};

enum { ITM_MARK_BYTES = 5 };
#define ITM_MARK_DETAIL_MAX ((UINT64_C(1) << 8 * ITM_MARK_BYTES) - 1)

static inline itm_packet itm_mark_stretch(enum itm_mark cause, uint64_t size)
{
    return (uint64_t)cause << 8 | MIN(size, ITM_MARK_DETAIL_MAX) << 16;
}

static inline itm_packet itm_mark_packet(enum itm_mark cause, itm_packet packet)
{
    return itm_mark_stretch(cause, packet & ITM_MARK_DETAIL_MAX) | (uint64_t)itm_length(packet)
                                                                       << ITM_LENGTH_SHIFT;
}

static inline enum itm_mark itm_mark_cause(itm_packet mark)
{
    return (enum itm_mark)(uint8_t)(mark >> 8);
}

static inline uint64_t itm_mark_detail(itm_packet mark)
{
    return mark >> 16 & ITM_MARK_DETAIL_MAX;
}

static inline uint64_t itm_mark_size(itm_packet mark)
{
    return itm_length(mark) ? itm_length(mark) : itm_mark_detail(mark);
}

#endif
