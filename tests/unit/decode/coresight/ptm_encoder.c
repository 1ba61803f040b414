#include "decode/coresight/ptm_encoder.h"

#include <stdio.h>
#include <stdlib.h>

#include "decode/coresight/reader.h"
#include "support/testing.h"

struct source_config ptm_mode(unsigned mode)
{
    struct source_config config = {PROTOCOL_PTM, .profile = PROFILE_A};
    config_set(&config, ETMCR, (mode & 1) << 12 | (mode >> 1 & 3) << 14 | 1U << 28 | 1U << 30);
    config_set(&config, ETMIDR, 0x411CF312);
    config_set(&config, ETMCCER, 1U << 22 | 1U << 26 | (mode >> 3 & 3) << 28);
    return config;
}

static void put(struct ptm_encoder *encoder, uint64_t byte)
{
    put_number(&encoder->bytes, byte & 0xFF, 1, false);
}

/* Small values come as often as large ones. */
static uint64_t random_bits(uint64_t *seed, unsigned most)
{
    return random_next(seed) >> (63 - random_below(seed, most));
}

static bool is_cycle_accurate(const struct ptm_encoder *encoder)
{
    return encoder->config.registers[ETMCR] >> 12 & 1;
}

static void put_cycles(struct ptm_encoder *encoder, uint64_t *seed, unsigned header)
{
    if (!is_cycle_accurate(encoder))
        return;
    uint64_t cycles = random_bits(seed, 32);
    encoder->state.cycles = (uint32_t)cycles;
    encoder->state.fields |= FIELD_CYCLES;
    put(encoder, header | (cycles & 0xF) << 2 | (cycles >> 4 ? 0x40 : 0));
    for (cycles >>= 4; cycles; cycles >>= 7)
        put(encoder, (cycles & 0x7F) | (cycles >> 7 ? 0x80 : 0));
}

static void put_context_id(struct ptm_encoder *encoder, uint64_t *seed)
{
    static const unsigned sizes[] = {0, 1, 2, 4};
    unsigned size = sizes[encoder->config.registers[ETMCR] >> 14 & 3];
    if (!size)
        return;
    encoder->state.context_id = (uint32_t)random_bits(seed, 8 * size);
    encoder->state.fields |= FIELD_CONTEXT_ID;
    put_number(&encoder->bytes, encoder->state.context_id, size, false);
}

static void put_i_sync(struct ptm_encoder *encoder, uint64_t *seed)
{
    struct coresight_packet *state = &encoder->state;
    bool is_thumb = random_below(seed, 2);
    state->isa = !is_thumb ? ISA_ARM : encoder->alternative_isa ? ISA_THUMB_EE : ISA_THUMB;
    state->address = random_next(seed) & (is_thumb ? 0xFFFFFFFE : 0xFFFFFFFC);
    state->address_bits = 32;
    state->reason = random_below(seed, 4);
    state->non_secure = random_below(seed, 2);
    state->hyp = random_below(seed, 2);
    state->fields = FIELD_ADDRESS | FIELD_ISA | FIELD_REASON | FIELD_SECURITY | FIELD_HYP;
    put(encoder, 0x08);
    put_number(&encoder->bytes, state->address | is_thumb, 4, false);
    put(encoder, state->reason << 5 | (unsigned)state->non_secure << 3 |
                     (unsigned)encoder->alternative_isa << 2 | (unsigned)state->hyp << 1 | 1);
    if (state->reason != SYNC_PERIODIC)
        put_cycles(encoder, seed, 0);
    put_context_id(encoder, seed);
}

static void put_atoms(struct ptm_encoder *encoder, uint64_t *seed)
{
    struct coresight_packet *state = &encoder->state;
    state->atom_count = is_cycle_accurate(encoder) ? 1 : 1 + random_below(seed, 5);
    state->atoms = random_below(seed, 1U << state->atom_count);
    state->fields = FIELD_ATOMS;
    unsigned header = 0x80;
    for (unsigned i = 0; i < state->atom_count; i++)
        header |= (~state->atoms >> i & 1) << (state->atom_count - i);
    if (is_cycle_accurate(encoder))
        put_cycles(encoder, seed, header);
    else
        put(encoder, header | 2U << state->atom_count);
}

static void put_address(struct ptm_encoder *encoder, uint64_t *seed, unsigned size, bool has_more)
{
    static const struct {
        unsigned alignment, marker;
    } forms[] = {[ISA_ARM] = {2, 0x08},
                 [ISA_THUMB] = {1, 0x10},
                 [ISA_THUMB_EE] = {1, 0x10},
                 [ISA_JAZELLE] = {0, 0x20}};
    static const enum isa choices[] = {ISA_ARM, ISA_THUMB, ISA_JAZELLE};
    static const unsigned widths[] = {[1] = 6, [2] = 12, [3] = 19, [4] = 26};
    struct coresight_packet *state = &encoder->state;
    if (size == 5)
        state->isa = choices[random_below(seed, 3)];
    if (state->isa == ISA_THUMB || state->isa == ISA_THUMB_EE)
        state->isa = encoder->alternative_isa ? ISA_THUMB_EE : ISA_THUMB;

    unsigned alignment = forms[state->isa].alignment;
    state->address_bits = size == 5 ? 32 : widths[size] + alignment;
    uint64_t value = random_next(seed) >> (64 - state->address_bits + alignment);
    state->address =
        state->address >> state->address_bits << state->address_bits | value << alignment;
    state->fields |= FIELD_ADDRESS | FIELD_ISA;

    value = value << 1 | 1;
    for (unsigned i = 1; i < size; i++, value >>= 7)
        put(encoder, value | 0x80);
    put(encoder, value | (size == 5 ? forms[state->isa].marker : 0) | (has_more ? 0x40 : 0));
}

static void put_branch(struct ptm_encoder *encoder, uint64_t *seed)
{
    struct coresight_packet *state = &encoder->state;
    unsigned size = 1 + random_below(seed, 5);
    unsigned exception_size = size > 1 ? random_below(seed, 3) : 0;
    if (exception_size)
        encoder->alternative_isa = random_below(seed, 4) == 0;
    put_address(encoder, seed, size, exception_size);
    if (exception_size) {
        state->exception = random_below(seed, exception_size == 2 ? 512 : 16);
        state->non_secure = random_below(seed, 2);
        state->fields |= FIELD_EXCEPTION | FIELD_SECURITY;
        put(encoder, (exception_size - 1) << 7 | (unsigned)encoder->alternative_isa << 6 |
                         (state->exception & 0xF) << 1 | state->non_secure);
    }
    if (exception_size == 2) {
        state->hyp = random_below(seed, 2);
        state->fields |= FIELD_HYP;
        put(encoder, (unsigned)state->hyp << 5 | state->exception >> 4);
    }
    put_cycles(encoder, seed, 0);
}

static void put_waypoint(struct ptm_encoder *encoder, uint64_t *seed)
{
    unsigned size = 1 + random_below(seed, 5);
    bool has_information = size == 5 && random_below(seed, 2);
    if (has_information)
        encoder->alternative_isa = random_below(seed, 2);
    put(encoder, 0x72);
    put_address(encoder, seed, size, has_information);
    if (has_information)
        put(encoder, (unsigned)encoder->alternative_isa << 6);
}

static void put_timestamp(struct ptm_encoder *encoder, uint64_t *seed)
{
    struct coresight_packet *state = &encoder->state;
    bool is_long = encoder->config.registers[ETMCCER] >> 29 & 1;
    unsigned size = 1 + random_below(seed, is_long ? 9 : 7);
    unsigned bits = MIN(size == 9 ? 64 : 7 * size, is_long ? 64U : 48U);
    uint64_t value = random_next(seed) >> (64 - bits);
    state->timestamp = (bits < 64 ? state->timestamp >> bits << bits : 0) | value;
    state->timestamp_bits = bits;
    state->fields = FIELD_TIMESTAMP;
    put(encoder, random_below(seed, 2) ? 0x42 : 0x46);
    for (unsigned i = 1; i < size; i++, value >>= 7)
        put(encoder, value | 0x80);
    put(encoder, value);
    put_cycles(encoder, seed, 0);
}

static void put_packet(struct ptm_encoder *encoder, uint64_t *seed, enum ptm_type type)
{
    static const uint8_t headers[PTM_TYPE_COUNT] = {
        [PTM_CONTEXT_ID] = 0x6E,       [PTM_VMID] = 0x3C, [PTM_TRIGGER] = 0x0C, [PTM_IGNORE] = 0x66,
        [PTM_EXCEPTION_RETURN] = 0x76,
    };
    static void (*const bodies[PTM_TYPE_COUNT])(struct ptm_encoder *, uint64_t *) = {
        [PTM_I_SYNC] = put_i_sync,       [PTM_ATOM] = put_atoms,
        [PTM_BRANCH] = put_branch,       [PTM_WAYPOINT] = put_waypoint,
        [PTM_TIMESTAMP] = put_timestamp, [PTM_CONTEXT_ID] = put_context_id,
    };
    struct coresight_packet *state = &encoder->state;
    state->offset = encoder->bytes.count;
    state->fields = 0;
    if (headers[type])
        put(encoder, headers[type]);
    if (bodies[type])
        bodies[type](encoder, seed);
    if (type == PTM_VMID) {
        state->vmid = random_below(seed, 256);
        state->fields = FIELD_VMID;
        put(encoder, state->vmid);
    } else if (type == PTM_A_SYNC) {
        put_number(&encoder->bytes, 0, 5 + random_below(seed, 3), false);
        put(encoder, 0x80);
    }
    state->size = encoder->bytes.count - state->offset;
    encoder->packets[encoder->count++] = (struct written_packet){type, *state};
}

void ptm_write_random(struct ptm_encoder *encoder, uint64_t *seed, size_t count)
{
    struct written_packet *packets =
        realloc(encoder->packets, (encoder->count + count + 2) * sizeof *packets);
    assert_non_null(packets);
    encoder->packets = packets;
    put_packet(encoder, seed, PTM_A_SYNC);
    put_packet(encoder, seed, PTM_I_SYNC);
    for (size_t i = 0; i < count; i++) {
        unsigned type = PTM_I_SYNC + random_below(seed, PTM_TYPE_COUNT);
        put_packet(encoder, seed, type < PTM_TYPE_COUNT ? type : PTM_BRANCH);
    }
}

void ptm_encoder_free(struct ptm_encoder *encoder)
{
    free(encoder->bytes.items);
    free(encoder->packets);
}

struct collector {
    struct packet_sink sink;
    struct trace *trace;
    struct read_packets packets;
};

static void collect(struct packet_sink *sink, const struct coresight_packet *packet)
{
    struct collector *collector = CONTAINER_OF(sink, struct collector, sink);
    struct read_packet *read = &collector->packets.items[collector->packets.count++];
    read->packet = *packet;
    snprintf(read->type, sizeof read->type, "%s",
             names_label(&collector->trace->names, packet->type));
}

struct read_packets read_ptm(const struct source_config *config, const uint8_t *bytes,
                             size_t length, uint64_t seed, uint32_t most)
{
    struct job job;
    job_init(&job, &(struct trc_host){sizeof(struct trc_host)});
    struct collector collector = {
        {collect}, trace_new(&job), {calloc(length + 2, sizeof(struct read_packet))}};
    assert_non_null(collector.packets.items);
    struct packet_splitter *reader = reader_new(collector.trace, config, &collector.sink);
    for (size_t at = 0; at < length;) {
        size_t size = 1 + random_below(&seed, most);
        size = MIN(size, length - at);
        reader_feed(reader, &(struct piece){bytes + at, size, NULL, at});
        at += size;
    }
    reader_stop(reader, true);
    reader_free(reader);
    trace_free(collector.trace);
    assert_true(job_ok(&job));
    return collector.packets;
}

void assert_same_packet(const struct coresight_packet *got, const struct coresight_packet *wanted)
{
    const struct {
        const char *name;
        unsigned fields; /* 0 for always */
        uint64_t got, wanted;
    } rows[] = {
#define ROW(fields, member) {#member, fields, got->member, wanted->member}
        ROW(0, offset),
        ROW(0, size),
        ROW(0, fields),
        ROW(FIELD_ADDRESS | FIELD_PARTIAL_ADDRESS, address),
        ROW(FIELD_ADDRESS | FIELD_PARTIAL_ADDRESS, address_bits),
        ROW(FIELD_ISA, isa),
        ROW(FIELD_SECURITY, non_secure),
        ROW(FIELD_HYP, hyp),
        ROW(FIELD_REASON, reason),
        ROW(FIELD_ATOMS, atoms),
        ROW(FIELD_ATOMS, atom_count),
        ROW(FIELD_EXCEPTION, exception),
        ROW(FIELD_CONTEXT_ID, context_id),
        ROW(FIELD_VMID, vmid),
        ROW(FIELD_TIMESTAMP, timestamp),
        ROW(FIELD_TIMESTAMP, timestamp_bits),
        ROW(FIELD_CYCLES, cycles),
#undef ROW
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if ((rows[i].fields && !(rows[i].fields & wanted->fields)) || rows[i].got == rows[i].wanted)
            continue;
        print_error("%s of the packet at offset %u\n", rows[i].name, (unsigned)wanted->offset);
        assert_int_equal(rows[i].got, rows[i].wanted);
    }
}
