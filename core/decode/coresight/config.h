/* How a trace source was set up. Its stream does not say, and cannot be decoded without it. */
#ifndef TRC_DECODE_CORESIGHT_CONFIG_H
#define TRC_DECODE_CORESIGHT_CONFIG_H

#include "decode/trace.h"

enum protocol {
    PROTOCOL_PTM,
    PROTOCOL_ETM3,
    PROTOCOL_ETM4,
    PROTOCOL_ETE,
    PROTOCOL_ITM,
    PROTOCOL_COUNT
};

struct protocol_description {
    const char *format; /* as --format spells it */
    const char *title, *long_title;
    const char *device_types[2]; /* in a snapshot, before any "." */
    enum trc_source source;
    unsigned sync_zeros; /* the zero bytes that an A-sync has before its 0x80 */
};

extern const struct protocol_description protocols[PROTOCOL_COUNT];

enum source_register {
    ETMCR,
    ETMIDR,
    ETMCCER,
    ETMTRACEIDR,
    TRCCONFIGR,
    TRCTRACEIDR,
    TRCIDR0,
    TRCIDR1,
    TRCIDR2,
    TRCIDR8,
    TRCIDR9,
    TRCIDR10,
    TRCIDR11,
    TRCIDR12,
    TRCIDR13,
    TRCDEVARCH,
    ITMTCR,
    REGISTER_COUNT
};

struct register_description {
    const char *name;
    unsigned offset;    /* in bytes, from the device's base address */
    unsigned protocols; /* a bit for each that has it */
    bool is_required;
};

extern const struct register_description source_registers[REGISTER_COUNT];

enum {
    ETMCR_DATA_TRACE = 3 << 2,
    ETMCR_CYCLE_ACCURATE = 1 << 12,
    ETMCR_CONTEXT_ID_SHIFT = 14,
    ETMCR_TIMESTAMPS = 1 << 28,
    ETMCR_RETURN_STACK = 1 << 29,
    TRCCONFIGR_DATA_TRACE = 3 << 1 | 7 << 8 | 3 << 16,
    TRCCONFIGR_TIMESTAMPS = 1 << 11,
    ITMTCR_TIMESTAMPS = 1 << 1
};

enum core_profile { PROFILE_UNKNOWN, PROFILE_M, PROFILE_R, PROFILE_A };

/* What is known of a trace source. config_complete() works out what is left as zero. */
struct source_config {
    enum protocol protocol;
    uint32_t registers[REGISTER_COUNT];
    unsigned given; /* a bit for each register that was set, not assumed */
    enum core_profile profile;
    bool has_trace_id, has_core;
    unsigned trace_id, core;
};

static inline bool config_has(const struct source_config *config, enum source_register which)
{
    return config->given >> which & 1;
}

static inline void config_set(struct source_config *config, enum source_register which,
                              uint32_t value)
{
    config->registers[which] = value;
    config->given |= 1U << which;
}

bool protocol_has_register(enum protocol protocol, enum source_register which);

/* Takes "ETMCR", "etmcr" or "ETMCR(id:0x0)". REGISTER_COUNT for one that decoding has no use for.
 */
enum source_register register_named(const char *name, size_t length);

/* Checks the form of the registers that the user gave. */
bool config_check_options(struct job *job, const struct trace_options *options);

/* Takes the trace id from the registers, unless there is one already. */
void config_find_trace_id(struct source_config *config);

/*
 * Lets the user's registers replace those that are set, and works out the rest. `owner` names the
 * source in the error for a missing register, or is null.
 */
bool config_complete(struct job *job, struct source_config *config,
                     const struct trace_options *options, const char *owner);

/* Or loads, stores and conditions as elements of their own. */
bool config_traces_data(const struct source_config *config);
bool config_has_timestamps(const struct source_config *config);
unsigned config_context_id_size(const struct source_config *config);
unsigned config_timestamp_bits(const struct source_config *config);
bool config_has_gray_timestamps(const struct source_config *config);

#endif
