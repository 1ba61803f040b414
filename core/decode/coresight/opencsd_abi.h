/*
 * The part of OpenCSD's C API that trc uses, as versions 1.0 to 1.8 lay it out. Where a structure
 * is only read, what follows its last member of interest is left out.
 */
#ifndef TRC_DECODE_CORESIGHT_OPENCSD_ABI_H
#define TRC_DECODE_CORESIGHT_OPENCSD_ABI_H

#include "base/common.h"

enum { CSD_MAJOR_VERSION = 1 };
enum { CSD_UNFRAMED_SOURCE = 1 };
enum { CSD_PACKETS_ONLY = 1, CSD_FULL_DECODER = 2 };
enum { CSD_PACKET_MONITOR = 1 };
enum { CSD_OP_DATA = 0, CSD_OP_END = 1, CSD_OP_RESET = 3 };
enum { CSD_CONTINUE = 0, CSD_FIRST_FATAL = 6 };
enum { CSD_PROTOCOL_ETM3 = 1, CSD_PROTOCOL_ETM4 = 2 };
enum { CSD_ARCH_V7 = 0x700, CSD_ARCH_V8 = 0x800, CSD_ARCH_LATEST = 0x864 };

/* The profile in each of these is an enum core_profile. PTM shares the first. */
struct csd_etm3_config {
    uint32_t idr, cr, ccer, trace_id;
    int architecture, profile;
};

struct csd_etm4_config {
    uint32_t idr0, idr1, idr2, idr8, idr9, idr10, idr11, idr12, idr13, configr, trace_id;
    int architecture, profile;
};

struct csd_ete_config {
    uint32_t idr0, idr1, idr2, idr8, devarch, configr, trace_id;
    int architecture, profile;
};

enum csd_element_type {
    CSD_TRACE_ON = 2,
    CSD_CONTEXT = 4,
    CSD_RANGE = 5,
    CSD_RANGE_WITHOUT_PATH = 6,
    CSD_NO_MEMORY = 7,
    CSD_EXCEPTION = 9,
    CSD_EXCEPTION_RETURN = 10,
    CSD_CYCLE_COUNT = 12,
    CSD_EVENT = 13
};

enum { CSD_DIRECT_BRANCH = 1, CSD_INDIRECT_BRANCH = 2 };
enum { CSD_LINK = 1, CSD_A64_RETURN = 2, CSD_A64_EXCEPTION_RETURN = 3, CSD_IMPLIED_RETURN = 4 };
enum { CSD_ON_AFTER_OVERFLOW = 1, CSD_ON_AFTER_DEBUG = 2 };
enum { CSD_NON_SECURE = 1 };

struct csd_element {
    int type, isa;
    uint64_t start, end;
    struct {
        int security, level;
        uint32_t context_id, vmid;
        unsigned is_64_bit : 1, has_context_id : 1, has_vmid : 1, has_level : 1;
    } context;
    uint64_t timestamp;
    uint32_t cycles;
    int last_type, last_subtype; /* of the last instruction in a range */
    unsigned last_was_executed : 1, last_size : 3, has_cycles : 1, frequency_changed : 1,
        has_return_address : 1, is_data_marker : 1;
    uint32_t number; /* of instructions, of the exception, or the reason that trace is on */
};

struct csd_address {
    int size;
    uint64_t value;
    uint8_t packet_bits, known_bits;
};

struct csd_atoms {
    uint32_t bits;
    uint8_t count;
};

enum csd_etm3_type {
    CSD_ETM3_BRANCH = 3,
    CSD_ETM3_A_SYNC = 4,
    CSD_ETM3_CYCLE_COUNT = 5,
    CSD_ETM3_I_SYNC = 6,
    CSD_ETM3_I_SYNC_CYCLE = 7,
    CSD_ETM3_TRIGGER = 8,
    CSD_ETM3_FIRST_DATA = 10,
    CSD_ETM3_LAST_DATA = 15,
    CSD_ETM3_EXCEPTION_EXIT = 20,
    CSD_ETM3_TIMESTAMP = 21,
    CSD_ETM3_FIRST_BAD = 23
};

struct csd_etm3_packet {
    int type, isa, previous_isa;
    struct {
        unsigned alternative_isa : 1, non_secure : 1, hyp : 1, has_state : 1, has_context_id : 1,
            has_vmid : 1;
        uint32_t context_id;
        uint8_t vmid;
    } context;
    struct csd_address address;
    struct {
        int reason;
        unsigned has_cycles : 1, has_second_address : 1, lacks_address : 1;
    } i_sync;
    struct {
        int type;
        uint16_t number;
        struct {
            unsigned is_present : 1;
        } flags;
    } exception;
    struct csd_atoms atoms;
    uint8_t atom_format;
    uint32_t cycles;
    uint64_t timestamp;
    uint8_t timestamp_bits;
};

enum csd_etm4_type {
    CSD_ETM4_TRACE_INFO = 0x01,
    CSD_ETM4_TIMESTAMP = 0x02,
    CSD_ETM4_TRACE_ON = 0x04,
    CSD_ETM4_EXCEPTION = 0x06,
    CSD_ETM4_EXCEPTION_RETURN = 0x07,
    CSD_ETM4_FIRST_CYCLE_COUNT = 0x0C,
    CSD_ETM4_LAST_CYCLE_COUNT = 0x10,
    CSD_ETM4_COMMIT = 0x2D,
    CSD_ETM4_CANCEL = 0x2E,
    CSD_ETM4_FIRST_MISPREDICT = 0x2F,
    CSD_ETM4_LAST_MISPREDICT = 0x38,
    CSD_ETM4_EVENT = 0x71,
    CSD_ETM4_FIRST_ADDRESS = 0x82,
    CSD_ETM4_TIMESTAMP_MARKER = 0x88,
    CSD_ETM4_LAST_ADDRESS = 0x9E,
    CSD_ETM4_A_SYNC = 0x100,
    CSD_ETM4_OVERFLOW = 0x105,
    CSD_ETM4_FIRST_BAD = 0x200,
    CSD_ETM4_LAST_BAD = 0x303
};

struct csd_etm4_packet {
    int type;
    struct csd_address address;
    uint8_t is_thumb;
    struct {
        unsigned level : 2, is_64_bit : 1, non_secure : 1, has_state : 1, has_context_id : 1,
            has_vmid : 1;
        uint32_t context_id, vmid;
    } context;
    struct {
        uint64_t value;
        uint8_t bits;
    } timestamp;
    uint32_t cycle_threshold;
    struct csd_atoms atoms;
    uint32_t cycles, speculation_depth, key, commits, cancels, trace_info;
    unsigned exception : 10;
};

/* More than any version's packet takes. */
enum { CSD_PACKET_ROOM = 1024 };

typedef int csd_element_callback(const void *user, uint32_t index, uint8_t trace_id,
                                 const struct csd_element *element);
typedef void csd_packet_callback(const void *user, int operation, uint32_t index,
                                 const void *packet, uint32_t size, const uint8_t *bytes);
typedef uint32_t csd_memory_callback(const void *user, uint64_t address, int spaces, uint32_t size,
                                     uint8_t *bytes);

/* Those that return `int` give 0 for success, but for the one that processes data. */
struct csd_functions {
    uint32_t (*ocsd_get_version)(void);
    void *(*ocsd_create_dcd_tree)(int source_type, uint32_t frame_flags);
    void (*ocsd_destroy_dcd_tree)(void *tree);
    int (*ocsd_dt_create_decoder)(void *tree, const char *name, int flags, const void *config,
                                  unsigned char *trace_id);
    int (*ocsd_dt_attach_packet_callback)(void *tree, unsigned char trace_id, int type,
                                          csd_packet_callback *callback, const void *user);
    int (*ocsd_dt_set_gen_elem_outfn)(void *tree, csd_element_callback *callback, const void *user);
    int (*ocsd_dt_add_callback_mem_acc)(void *tree, uint64_t first, uint64_t last, int spaces,
                                        csd_memory_callback *callback, const void *user);
    int (*ocsd_dt_process_data)(void *tree, int operation, uint32_t index, uint32_t size,
                                const uint8_t *bytes, uint32_t *consumed);
    int (*ocsd_pkt_str)(int protocol, const void *packet, char *text, int room);
};

#endif
