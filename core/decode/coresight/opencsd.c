/* Loading OpenCSD, and setting up one of its decoders. */
#include "decode/coresight/opencsd.h"

#include "base/optional_library.h"
#include "decode/coresight/image.h"

/* Before 1.5.5, OpenCSD never frees the few bytes that hold a decoder's callbacks. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define EXPECT_LEAKS(expected) ((expected) ? __lsan_disable() : __lsan_enable())
#else
#define EXPECT_LEAKS(expected) ((void)0)
#endif

static const struct import imports[] = {
    IMPORT(struct csd_functions, ocsd_get_version),
    IMPORT(struct csd_functions, ocsd_create_dcd_tree),
    IMPORT(struct csd_functions, ocsd_destroy_dcd_tree),
    IMPORT(struct csd_functions, ocsd_dt_create_decoder),
    IMPORT(struct csd_functions, ocsd_dt_attach_packet_callback),
    IMPORT(struct csd_functions, ocsd_dt_set_gen_elem_outfn),
    IMPORT(struct csd_functions, ocsd_dt_add_callback_mem_acc),
    IMPORT(struct csd_functions, ocsd_dt_process_data),
    IMPORT(struct csd_functions, ocsd_pkt_str),
};

static const char *const decoder_names[] = {
    [PROTOCOL_PTM] = "PTM",
    [PROTOCOL_ETM3] = "ETMV3",
    [PROTOCOL_ETM4] = "ETMV4I",
    [PROTOCOL_ETE] = "ETE",
};

union any_config {
    struct csd_etm3_config etm3;
    struct csd_etm4_config etm4;
    struct csd_ete_config ete;
};

static union any_config translate_config(const struct source_config *config)
{
    const uint32_t *value = config->registers;
    int profile = (int)config->profile;
    /* Later architectures only give a meaning to instructions that had none. */
    int architecture = config->profile == PROFILE_A ? CSD_ARCH_LATEST : CSD_ARCH_V8;
    if (config->protocol == PROTOCOL_ETE)
        return (union any_config){.ete = {value[TRCIDR0], value[TRCIDR1], value[TRCIDR2],
                                          value[TRCIDR8], value[TRCDEVARCH], value[TRCCONFIGR],
                                          config->trace_id, architecture, profile}};
    if (config->protocol == PROTOCOL_ETM4)
        return (union any_config){
            .etm4 = {value[TRCIDR0], value[TRCIDR1], value[TRCIDR2], value[TRCIDR8], value[TRCIDR9],
                     value[TRCIDR10], value[TRCIDR11], value[TRCIDR12], value[TRCIDR13],
                     value[TRCCONFIGR], config->trace_id, architecture, profile}};
    return (union any_config){.etm3 = {value[ETMIDR], value[ETMCR], value[ETMCCER],
                                       config->trace_id, CSD_ARCH_V7, profile}};
}

static bool check(struct job *job, int error)
{
    return !error ||
           job_fail(job, TRC_BAD_INPUT,
                    "OpenCSD cannot decode a source with these registers (its error %d)", error);
}

static bool open_decoder(struct job *job, struct opencsd *opencsd,
                         const struct source_config *config, int kind)
{
    if (!library_import(job, LIBRARY_OPENCSD, imports, COUNT_OF(imports), &opencsd->call))
        return false;
    unsigned version = opencsd->version = opencsd->call.ocsd_get_version();
    if (version >> 16 != CSD_MAJOR_VERSION)
        return job_fail(job, TRC_UNAVAILABLE, "OpenCSD %u.%u is installed, but trc needs a %d.x",
                        version >> 16, version >> 8 & 0xFF, CSD_MAJOR_VERSION);

    opencsd->tree = opencsd->call.ocsd_create_dcd_tree(CSD_UNFRAMED_SOURCE, 0);
    if (!opencsd->tree)
        return job_out_of_memory(job);
    union any_config translated = translate_config(config);
    unsigned char trace_id;
    return check(job, opencsd->call.ocsd_dt_create_decoder(opencsd->tree,
                                                           decoder_names[config->protocol], kind,
                                                           &translated, &trace_id));
}

bool opencsd_open_packets(struct job *job, struct opencsd *opencsd,
                          const struct source_config *config, csd_packet_callback *take_packet,
                          void *user)
{
    struct source_config own = *config;
    /* Early C APIs give no packets of an ETE. It is an ETMv5 to the code that reads them. */
    if (own.protocol == PROTOCOL_ETE) {
        own.protocol = PROTOCOL_ETM4;
        own.registers[TRCIDR1] = 5 << 8 | (own.registers[TRCDEVARCH] >> 16 & 0xF) << 4;
    }
    return open_decoder(job, opencsd, &own, CSD_PACKETS_ONLY) &&
           check(job, opencsd->call.ocsd_dt_attach_packet_callback(
                          opencsd->tree, 0, CSD_PACKET_MONITOR, take_packet, user));
}

bool opencsd_open_flow(struct job *job, struct opencsd *opencsd, const struct source_config *config,
                       csd_element_callback *take_element, csd_memory_callback *read_memory,
                       void *user)
{
    if (!open_decoder(job, opencsd, config, CSD_FULL_DECODER))
        return false;
    EXPECT_LEAKS(true);
    check(job, opencsd->call.ocsd_dt_set_gen_elem_outfn(opencsd->tree, take_element, user));
    check(job, opencsd->call.ocsd_dt_add_callback_mem_acc(opencsd->tree, 0, UINT64_MAX, ALL_SPACES,
                                                          read_memory, user));
    EXPECT_LEAKS(false);
    return job_ok(job);
}

void opencsd_close(struct opencsd *opencsd)
{
    if (opencsd->tree)
        opencsd->call.ocsd_destroy_dcd_tree(opencsd->tree);
    opencsd->tree = NULL;
}

bool opencsd_feed(struct opencsd *opencsd, const uint8_t *bytes, size_t length)
{
    uint32_t consumed = 0;
    int response = opencsd->call.ocsd_dt_process_data(opencsd->tree, CSD_OP_DATA, opencsd->index,
                                                      (uint32_t)length, bytes, &consumed);
    opencsd->index += consumed;
    return response < CSD_FIRST_FATAL && consumed == length;
}

void opencsd_drain(struct opencsd *opencsd)
{
    opencsd->call.ocsd_dt_process_data(opencsd->tree, CSD_OP_END, 0, 0, NULL, NULL);
}

void opencsd_reset(struct opencsd *opencsd)
{
    opencsd->call.ocsd_dt_process_data(opencsd->tree, CSD_OP_RESET, 0, 0, NULL, NULL);
}
