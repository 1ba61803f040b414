/*
 * The peer for `trc stats` on PTM: prints how many packets libopencsd finds in an unframed stream.
 *
 *     cc -O2 opencsd_count.c -o opencsd_count -lopencsd_c_api
 *     opencsd_count FILE ETMCR
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <opencsd/c_api/opencsd_c_api.h>

enum { CORTEX_A15_ETMIDR = 0x411CF312, CORTEX_A15_ETMCCER = 0x34C01AC2 };

static ocsd_datapath_resp_t count_packet(const void *count, ocsd_datapath_op_t operation,
                                         ocsd_trc_index_t index, const void *packet)
{
    (void)index;
    if (operation == OCSD_OP_DATA && ((const ocsd_ptm_pkt *)packet)->type != PTM_PKT_NOTSYNC)
        ++*(uint64_t *)count;
    return OCSD_RESP_CONT;
}

static int fail(const char *reason)
{
    fprintf(stderr, "opencsd_count: %s\n", reason);
    return 2;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return fail("give a readable FILE and its ETMCR");

    ocsd_ptm_cfg config = {
        .reg_idr = CORTEX_A15_ETMIDR,
        .reg_ctrl = (uint32_t)strtoul(argv[2], NULL, 0),
        .reg_ccer = CORTEX_A15_ETMCCER,
        .arch_ver = ARCH_V7,
        .core_prof = profile_CortexA,
    };
    uint64_t count = 0;
    unsigned char id;
    dcd_tree_handle_t tree = ocsd_create_dcd_tree(OCSD_TRC_SRC_SINGLE, 0);
    if (!tree ||
        ocsd_dt_create_decoder(tree, OCSD_BUILTIN_DCD_PTM, OCSD_CREATE_FLG_PACKET_PROC, &config,
                               &id) ||
        ocsd_dt_attach_packet_callback(tree, id, OCSD_C_API_CB_PKT_SINK, (void *)count_packet,
                                       &count))
        return fail("libopencsd made no decoder");

    static uint8_t bytes[1 << 16];
    uint32_t index = 0;
    for (uint32_t length; (length = (uint32_t)fread(bytes, 1, sizeof bytes, file));
         index += length) {
        uint32_t used;
        if (ocsd_dt_process_data(tree, OCSD_OP_DATA, index, length, bytes, &used) != OCSD_RESP_CONT)
            return fail("libopencsd stopped");
    }
    ocsd_dt_process_data(tree, OCSD_OP_EOT, 0, 0, NULL, NULL);
    ocsd_destroy_dcd_tree(tree);
    fclose(file);
    printf("%" PRIu64 "\n", count);
    return 0;
}
