/* The registers of trace sources, and what to assume for those that the user leaves out. */
#include "decode/coresight/config.h"

#include <stdio.h>
#include <string.h>

#include "base/parse.h"

const struct protocol_description protocols[PROTOCOL_COUNT] = {
    [PROTOCOL_PTM] = {"ptm", "PTM", "PTM instruction trace", {"PTM1", "PFT1"}, TRC_FROM_PTM, 5},
    [PROTOCOL_ETM3] = {"etm3", "ETMv3", "ETMv3 instruction trace", {"ETM3"}, TRC_FROM_ETM, 5},
    [PROTOCOL_ETM4] = {"etm4", "ETMv4", "ETMv4 instruction trace", {"ETM4"}, TRC_FROM_ETM, 11},
    [PROTOCOL_ETE] = {"etm4", "ETE", "ETE instruction trace", {"ETE"}, TRC_FROM_ETM, 11},
    [PROTOCOL_ITM] = {"itm", "ITM", "ITM", {"ITM"}, TRC_FROM_ITM},
};

enum {
    IN_V3 = 1 << PROTOCOL_PTM | 1 << PROTOCOL_ETM3,
    IN_V4 = 1 << PROTOCOL_ETM4 | 1 << PROTOCOL_ETE,
    IN_ITM = 1 << PROTOCOL_ITM
};

const struct register_description source_registers[REGISTER_COUNT] = {
    [ETMCR] = {"ETMCR", 0x000, IN_V3, .is_required = true},
    [ETMIDR] = {"ETMIDR", 0x1E4, IN_V3},
    [ETMCCER] = {"ETMCCER", 0x1E8, IN_V3},
    [ETMTRACEIDR] = {"ETMTRACEIDR", 0x200, IN_V3},
    [TRCCONFIGR] = {"TRCCONFIGR", 0x010, IN_V4, .is_required = true},
    [TRCTRACEIDR] = {"TRCTRACEIDR", 0x040, IN_V4},
    [TRCIDR0] = {"TRCIDR0", 0x1E0, IN_V4, .is_required = true},
    [TRCIDR1] = {"TRCIDR1", 0x1E4, IN_V4},
    [TRCIDR2] = {"TRCIDR2", 0x1E8, IN_V4, .is_required = true},
    [TRCIDR8] = {"TRCIDR8", 0x180, IN_V4},
    [TRCIDR9] = {"TRCIDR9", 0x184, IN_V4},
    [TRCIDR10] = {"TRCIDR10", 0x188, IN_V4},
    [TRCIDR11] = {"TRCIDR11", 0x18C, IN_V4},
    [TRCIDR12] = {"TRCIDR12", 0x190, IN_V4},
    [TRCIDR13] = {"TRCIDR13", 0x194, IN_V4},
    [TRCDEVARCH] = {"TRCDEVARCH", 0xFBC, IN_V4},
    [ITMTCR] = {"ITMTCR", 0xE80, IN_ITM},
};

enum {
    ETMIDR_SECURITY = 1 << 19,
    ETMIDR_NEW_BRANCH_PACKETS = 1 << 20,
    ETMCCER_RETURN_STACK = 1 << 23,
    ETMCCER_BINARY_TIMESTAMPS = 1 << 28,
    ETMCCER_LONG_TIMESTAMPS = 1 << 29,

    CORTEX_A15_ETMIDR = 0x411CF312,
    CORTEX_A7_ETMIDR = 0x410CF250,
    CORTEX_M4_ETMIDR = 0x4114F250,
    ETM4_0_TRCIDR1 = 0x4100F403,
    ETE_0_TRCDEVARCH = 0x47705A13,
    /* A 48-bit timestamp reads the same when it is taken for a 64-bit one. */
    USUAL_ETMCCER = ETMCCER_RETURN_STACK | ETMCCER_BINARY_TIMESTAMPS | ETMCCER_LONG_TIMESTAMPS
};

bool protocol_has_register(enum protocol protocol, enum source_register which)
{
    return source_registers[which].protocols >> protocol & 1;
}

enum source_register register_named(const char *name, size_t length)
{
    char bare[16] = "";
    length = MIN(length, strcspn(name, "( \t"));
    if (length < sizeof bare)
        memcpy(bare, name, length);
    enum source_register which = 0;
    while (which < REGISTER_COUNT && !equal_ignoring_case(bare, source_registers[which].name))
        which++;
    return which;
}

static bool parse_setting(const char *text, enum source_register *which, uint32_t *value)
{
    size_t length = strcspn(text, "=");
    uint64_t number;
    if (!text[length] || !parse_number(text + length + 1, &number) || number > UINT32_MAX)
        return false;
    *which = register_named(text, length);
    *value = (uint32_t)number;
    return true;
}

bool config_check_options(struct job *job, const struct trace_options *options)
{
    for (size_t i = 0; i < options->register_count; i++) {
        const char *text = options->registers[i];
        enum source_register which;
        uint32_t value;
        if (!parse_setting(text, &which, &value))
            return job_fail(job, TRC_BAD_USAGE,
                            "'%s' is not a register and a 32-bit value, as in TRCCONFIGR=0x1801",
                            text);
        if (which == REGISTER_COUNT)
            job_warn(job, "%s is ignored: decoding depends on no such register", text);
    }
    return true;
}

static void take_options(struct source_config *config, const struct trace_options *options)
{
    for (size_t i = 0; i < options->register_count; i++) {
        enum source_register which;
        uint32_t value;
        if (parse_setting(options->registers[i], &which, &value) && which != REGISTER_COUNT &&
            protocol_has_register(config->protocol, which))
            config_set(config, which, value);
    }
}

static bool check_required(struct job *job, const struct source_config *config, const char *owner)
{
    char flags[128] = "";
    for (enum source_register which = 0; which < REGISTER_COUNT; which++) {
        if (!source_registers[which].is_required || config_has(config, which) ||
            !protocol_has_register(config->protocol, which))
            continue;
        size_t used = strlen(flags);
        snprintf(flags + used, sizeof flags - used, " --register %s=VALUE",
                 source_registers[which].name);
    }
    if (!flags[0])
        return true;
    owner = owner ? owner : protocols[config->protocol].title;
    if (protocol_has_register(config->protocol, ETMCR))
        return job_fail(job, TRC_BAD_USAGE,
                        "the lengths of %s's packets depend on its ETMCR: pass --etmcr VALUE",
                        owner);
    return job_fail(job, TRC_BAD_USAGE,
                    "the lengths of %s's packets depend on its registers: pass%s", owner, flags);
}

static void assume(struct source_config *config, enum source_register which, uint32_t value)
{
    if (!config_has(config, which))
        config->registers[which] = value;
}

static void complete_etm3(struct job *job, struct source_config *config)
{
    /* The ETM of a Cortex-M has none of these. */
    uint32_t large_features = ETMCR_DATA_TRACE | ETMCR_CYCLE_ACCURATE | 3 << ETMCR_CONTEXT_ID_SHIFT;
    bool is_small = config->profile ? config->profile == PROFILE_M
                                    : !(config->registers[ETMCR] & large_features);
    assume(config, ETMIDR, is_small ? CORTEX_M4_ETMIDR : CORTEX_A7_ETMIDR);
    if (!config_has(config, ETMIDR))
        job_note(job, "reading branch packets as a %s writes them; for another core pass --etmidr",
                 is_small ? "Cortex-M" : "Cortex-A or Cortex-R");

    uint32_t features = config->registers[ETMIDR] & (ETMIDR_SECURITY | ETMIDR_NEW_BRANCH_PACKETS);
    if (!config->profile && features == ETMIDR_NEW_BRANCH_PACKETS)
        config->profile = PROFILE_M;
}

static void complete_etm4(struct source_config *config)
{
    assume(config, TRCIDR1, ETM4_0_TRCIDR1);
    assume(config, TRCDEVARCH, ETE_0_TRCDEVARCH);
    /* An ETE leaves its version to TRCDEVARCH. */
    if ((config->registers[TRCIDR1] >> 8 & 0xF) == 0xF)
        config->protocol = PROTOCOL_ETE;
    /* Only a Cortex-M has 32-bit addresses and no context id. */
    if (!config->profile && (config->registers[TRCIDR2] & 0x3FF) == 4)
        config->profile = PROFILE_M;
}

void config_find_trace_id(struct source_config *config)
{
    static const struct {
        enum source_register which;
        unsigned shift;
    } places[] = {{ETMTRACEIDR, 0}, {TRCTRACEIDR, 0}, {ITMTCR, 16}};

    for (size_t i = 0; i < COUNT_OF(places) && !config->has_trace_id; i++) {
        config->has_trace_id = config_has(config, places[i].which);
        config->trace_id = (config->registers[places[i].which] >> places[i].shift) % TRACE_ID_COUNT;
    }
}

bool config_complete(struct job *job, struct source_config *config,
                     const struct trace_options *options, const char *owner)
{
    take_options(config, options);
    if (!check_required(job, config, owner))
        return false;
    if (config->protocol == PROTOCOL_PTM)
        assume(config, ETMIDR, CORTEX_A15_ETMIDR);
    else if (config->protocol == PROTOCOL_ETM3)
        complete_etm3(job, config);
    else if (config->protocol != PROTOCOL_ITM)
        complete_etm4(config);

    assume(config, ETMCCER, USUAL_ETMCCER);
    if (config->registers[ETMCR] & ETMCR_TIMESTAMPS && !config_has(config, ETMCCER) &&
        !config_has_gray_timestamps(config))
        job_note(job, "reading timestamps as binary; if they are Gray-coded, as on a Cortex-A9, "
                      "pass --etmccer");
    config->profile = config->profile ? config->profile : PROFILE_A;
    config_find_trace_id(config);
    return job_ok(job);
}

unsigned config_context_id_size(const struct source_config *config)
{
    return (1U << (config->registers[ETMCR] >> ETMCR_CONTEXT_ID_SHIFT & 3)) / 2;
}

/* PFT 1.0 has only short, Gray-coded timestamps, and no bits in ETMCCER that say so. */
static bool has_timestamp_feature(const struct source_config *config, uint32_t feature)
{
    if (config->protocol == PROTOCOL_PTM && !(config->registers[ETMIDR] & 0xF0))
        return false;
    return config->registers[ETMCCER] & feature;
}

unsigned config_timestamp_bits(const struct source_config *config)
{
    if (protocol_has_register(config->protocol, TRCIDR0))
        return (config->registers[TRCIDR0] >> 24 & 0x1F) == 6 ? 48 : 64;
    return has_timestamp_feature(config, ETMCCER_LONG_TIMESTAMPS) ? 64 : 48;
}

bool config_has_gray_timestamps(const struct source_config *config)
{
    return !has_timestamp_feature(config, ETMCCER_BINARY_TIMESTAMPS);
}

bool config_has_timestamps(const struct source_config *config)
{
    return config->registers[ETMCR] & ETMCR_TIMESTAMPS ||
           config->registers[TRCCONFIGR] & TRCCONFIGR_TIMESTAMPS ||
           config->registers[ITMTCR] & ITMTCR_TIMESTAMPS;
}

bool config_traces_data(const struct source_config *config)
{
    return (config->protocol == PROTOCOL_ETM3 && config->registers[ETMCR] & ETMCR_DATA_TRACE) ||
           config->registers[TRCCONFIGR] & TRCCONFIGR_DATA_TRACE;
}
