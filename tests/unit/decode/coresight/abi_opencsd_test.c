/* Our declarations of OpenCSD's interface against its own headers. */
#include <string.h>

#include <opencsd/c_api/opencsd_c_api.h>

#include "decode/coresight/opencsd_abi.h"
#include "decode/coresight/packet.h"
#include "support/testing.h"

#define SAME_MEMBER(ours, our_member, theirs, their_member)                                        \
    do {                                                                                           \
        assert_int_equal(offsetof(struct ours, our_member), offsetof(theirs, their_member));       \
        assert_int_equal(sizeof(((struct ours *)0)->our_member),                                   \
                         sizeof(((theirs *)0)->their_member));                                     \
    } while (0)

/* A bit field has no offset: sets its lowest bit on their side, and reads it on ours. */
#define SAME_BITS(ours, our_member, theirs, their_member)                                          \
    do {                                                                                           \
        union {                                                                                    \
            struct ours mine;                                                                      \
            theirs real;                                                                           \
        } both;                                                                                    \
        memset(&both, 0, sizeof both);                                                             \
        both.real.their_member = 1;                                                                \
        assert_int_equal(both.mine.our_member, 1);                                                 \
    } while (0)

static const int constants[][2] = {
    {CSD_MAJOR_VERSION, OCSD_VER_MAJOR},
    {CSD_UNFRAMED_SOURCE, OCSD_TRC_SRC_SINGLE},
    {CSD_PACKETS_ONLY, OCSD_CREATE_FLG_PACKET_PROC},
    {CSD_FULL_DECODER, OCSD_CREATE_FLG_FULL_DECODER},
    {CSD_PACKET_MONITOR, OCSD_C_API_CB_PKT_MON},
    {CSD_OP_DATA, OCSD_OP_DATA},
    {CSD_OP_END, OCSD_OP_EOT},
    {CSD_OP_RESET, OCSD_OP_RESET},
    {CSD_CONTINUE, OCSD_RESP_CONT},
    {CSD_FIRST_FATAL, OCSD_RESP_FATAL_NOT_INIT},
    {CSD_PROTOCOL_ETM3, OCSD_PROTOCOL_ETMV3},
    {CSD_PROTOCOL_ETM4, OCSD_PROTOCOL_ETMV4I},
    {CSD_ARCH_V7, ARCH_V7},
    {CSD_ARCH_V8, ARCH_V8},
    {CSD_ARCH_LATEST, ARCH_AA64},
    {PROFILE_M, profile_CortexM},
    {PROFILE_R, profile_CortexR},
    {PROFILE_A, profile_CortexA},
    {ISA_ARM, ocsd_isa_arm},
    {ISA_THUMB, ocsd_isa_thumb2},
    {ISA_THUMB_EE, ocsd_isa_tee},
    {ISA_JAZELLE, ocsd_isa_jazelle},
    {ISA_UNKNOWN, ocsd_isa_unknown},
    {SYNC_TRACE_ON, iSync_TraceEnable},
    {SYNC_OVERFLOW, iSync_TraceRestartAfterOverflow},
    {SYNC_DEBUG_EXIT, iSync_DebugExit},
    {CSD_TRACE_ON, OCSD_GEN_TRC_ELEM_TRACE_ON},
    {CSD_CONTEXT, OCSD_GEN_TRC_ELEM_PE_CONTEXT},
    {CSD_RANGE, OCSD_GEN_TRC_ELEM_INSTR_RANGE},
    {CSD_RANGE_WITHOUT_PATH, OCSD_GEN_TRC_ELEM_I_RANGE_NOPATH},
    {CSD_NO_MEMORY, OCSD_GEN_TRC_ELEM_ADDR_NACC},
    {CSD_EXCEPTION, OCSD_GEN_TRC_ELEM_EXCEPTION},
    {CSD_EXCEPTION_RETURN, OCSD_GEN_TRC_ELEM_EXCEPTION_RET},
    {CSD_CYCLE_COUNT, OCSD_GEN_TRC_ELEM_CYCLE_COUNT},
    {CSD_EVENT, OCSD_GEN_TRC_ELEM_EVENT},
    {CSD_DIRECT_BRANCH, OCSD_INSTR_BR},
    {CSD_INDIRECT_BRANCH, OCSD_INSTR_BR_INDIRECT},
    {CSD_LINK, OCSD_S_INSTR_BR_LINK},
    {CSD_A64_RETURN, OCSD_S_INSTR_V8_RET},
    {CSD_A64_EXCEPTION_RETURN, OCSD_S_INSTR_V8_ERET},
    {CSD_IMPLIED_RETURN, OCSD_S_INSTR_V7_IMPLIED_RET},
    {CSD_ON_AFTER_OVERFLOW, TRACE_ON_OVERFLOW},
    {CSD_ON_AFTER_DEBUG, TRACE_ON_EX_DEBUG},
    {CSD_NON_SECURE, ocsd_sec_nonsecure},
    {CSD_ETM3_BRANCH, ETM3_PKT_BRANCH_ADDRESS},
    {CSD_ETM3_A_SYNC, ETM3_PKT_A_SYNC},
    {CSD_ETM3_CYCLE_COUNT, ETM3_PKT_CYCLE_COUNT},
    {CSD_ETM3_I_SYNC, ETM3_PKT_I_SYNC},
    {CSD_ETM3_I_SYNC_CYCLE, ETM3_PKT_I_SYNC_CYCLE},
    {CSD_ETM3_TRIGGER, ETM3_PKT_TRIGGER},
    {CSD_ETM3_FIRST_DATA, ETM3_PKT_STORE_FAIL},
    {CSD_ETM3_LAST_DATA, ETM3_PKT_VAL_NOT_TRACED},
    {CSD_ETM3_EXCEPTION_EXIT, ETM3_PKT_EXCEPTION_EXIT},
    {CSD_ETM3_TIMESTAMP, ETM3_PKT_TIMESTAMP},
    {CSD_ETM3_FIRST_BAD, ETM3_PKT_BAD_SEQUENCE},
    {CSD_ETM4_TRACE_INFO, ETM4_PKT_I_TRACE_INFO},
    {CSD_ETM4_TIMESTAMP, ETM4_PKT_I_TIMESTAMP},
    {CSD_ETM4_TRACE_ON, ETM4_PKT_I_TRACE_ON},
    {CSD_ETM4_EXCEPTION, ETM4_PKT_I_EXCEPT},
    {CSD_ETM4_EXCEPTION_RETURN, ETM4_PKT_I_EXCEPT_RTN},
    {CSD_ETM4_FIRST_CYCLE_COUNT, ETM4_PKT_I_CCNT_F2},
    {CSD_ETM4_LAST_CYCLE_COUNT, ETM4_PKT_I_CCNT_F3},
    {CSD_ETM4_COMMIT, ETM4_PKT_I_COMMIT},
    {CSD_ETM4_CANCEL, ETM4_PKT_I_CANCEL_F1},
    {CSD_ETM4_FIRST_MISPREDICT, ETM4_PKT_I_CANCEL_F1_MISPRED},
    {CSD_ETM4_LAST_MISPREDICT, ETM4_PKT_I_CANCEL_F3},
    {CSD_ETM4_EVENT, ETM4_PKT_I_EVENT},
    {CSD_ETM4_FIRST_ADDRESS, ETM4_PKT_I_ADDR_CTXT_L_32IS0},
    {CSD_ETM4_TIMESTAMP_MARKER, ETE_PKT_I_TS_MARKER},
    {CSD_ETM4_LAST_ADDRESS, ETM4_PKT_I_ADDR_L_64IS1},
    {CSD_ETM4_A_SYNC, ETM4_PKT_I_ASYNC},
    {CSD_ETM4_OVERFLOW, ETM4_PKT_I_OVERFLOW},
    {CSD_ETM4_FIRST_BAD, ETM4_PKT_I_NOTSYNC},
    {CSD_ETM4_LAST_BAD, ETM4_PKT_I_RESERVED_CFG},
};

static void constants_agree(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        assert_int_equal(constants[i][0], constants[i][1]);
    assert_int_equal(sizeof(ocsd_trc_index_t), sizeof(uint32_t));
    assert_true(sizeof(ocsd_etmv3_pkt) < CSD_PACKET_ROOM &&
                sizeof(ocsd_etmv4_i_pkt) < CSD_PACKET_ROOM);
}

static void configurations_agree(void **state)
{
    (void)state;
    assert_int_equal(sizeof(struct csd_etm3_config), sizeof(ocsd_ptm_cfg));
    assert_int_equal(sizeof(struct csd_etm3_config), sizeof(ocsd_etmv3_cfg));
    assert_int_equal(sizeof(struct csd_etm4_config), sizeof(ocsd_etmv4_cfg));
    assert_int_equal(sizeof(struct csd_ete_config), sizeof(ocsd_ete_cfg));
    SAME_MEMBER(csd_etm3_config, idr, ocsd_ptm_cfg, reg_idr);
    SAME_MEMBER(csd_etm3_config, cr, ocsd_ptm_cfg, reg_ctrl);
    SAME_MEMBER(csd_etm3_config, ccer, ocsd_ptm_cfg, reg_ccer);
    SAME_MEMBER(csd_etm3_config, architecture, ocsd_ptm_cfg, arch_ver);
    SAME_MEMBER(csd_etm3_config, profile, ocsd_ptm_cfg, core_prof);
    SAME_MEMBER(csd_etm3_config, idr, ocsd_etmv3_cfg, reg_idr);
    SAME_MEMBER(csd_etm3_config, cr, ocsd_etmv3_cfg, reg_ctrl);
    SAME_MEMBER(csd_etm3_config, ccer, ocsd_etmv3_cfg, reg_ccer);
    SAME_MEMBER(csd_etm3_config, architecture, ocsd_etmv3_cfg, arch_ver);
    SAME_MEMBER(csd_etm3_config, profile, ocsd_etmv3_cfg, core_prof);
    SAME_MEMBER(csd_etm4_config, idr0, ocsd_etmv4_cfg, reg_idr0);
    SAME_MEMBER(csd_etm4_config, idr1, ocsd_etmv4_cfg, reg_idr1);
    SAME_MEMBER(csd_etm4_config, idr2, ocsd_etmv4_cfg, reg_idr2);
    SAME_MEMBER(csd_etm4_config, idr8, ocsd_etmv4_cfg, reg_idr8);
    SAME_MEMBER(csd_etm4_config, idr9, ocsd_etmv4_cfg, reg_idr9);
    SAME_MEMBER(csd_etm4_config, idr10, ocsd_etmv4_cfg, reg_idr10);
    SAME_MEMBER(csd_etm4_config, idr11, ocsd_etmv4_cfg, reg_idr11);
    SAME_MEMBER(csd_etm4_config, idr12, ocsd_etmv4_cfg, reg_idr12);
    SAME_MEMBER(csd_etm4_config, idr13, ocsd_etmv4_cfg, reg_idr13);
    SAME_MEMBER(csd_etm4_config, configr, ocsd_etmv4_cfg, reg_configr);
    SAME_MEMBER(csd_etm4_config, architecture, ocsd_etmv4_cfg, arch_ver);
    SAME_MEMBER(csd_etm4_config, profile, ocsd_etmv4_cfg, core_prof);
    SAME_MEMBER(csd_ete_config, idr0, ocsd_ete_cfg, reg_idr0);
    SAME_MEMBER(csd_ete_config, idr1, ocsd_ete_cfg, reg_idr1);
    SAME_MEMBER(csd_ete_config, idr2, ocsd_ete_cfg, reg_idr2);
    SAME_MEMBER(csd_ete_config, idr8, ocsd_ete_cfg, reg_idr8);
    SAME_MEMBER(csd_ete_config, devarch, ocsd_ete_cfg, reg_devarch);
    SAME_MEMBER(csd_ete_config, configr, ocsd_ete_cfg, reg_configr);
    SAME_MEMBER(csd_ete_config, architecture, ocsd_ete_cfg, arch_ver);
    SAME_MEMBER(csd_ete_config, profile, ocsd_ete_cfg, core_prof);
}

static void elements_agree(void **state)
{
    (void)state;
    SAME_MEMBER(csd_element, type, ocsd_generic_trace_elem, elem_type);
    SAME_MEMBER(csd_element, start, ocsd_generic_trace_elem, st_addr);
    SAME_MEMBER(csd_element, end, ocsd_generic_trace_elem, en_addr);
    SAME_MEMBER(csd_element, context.security, ocsd_generic_trace_elem, context.security_level);
    SAME_MEMBER(csd_element, context.level, ocsd_generic_trace_elem, context.exception_level);
    SAME_MEMBER(csd_element, context.context_id, ocsd_generic_trace_elem, context.context_id);
    SAME_MEMBER(csd_element, context.vmid, ocsd_generic_trace_elem, context.vmid);
    SAME_MEMBER(csd_element, cycles, ocsd_generic_trace_elem, cycle_count);
    SAME_MEMBER(csd_element, last_type, ocsd_generic_trace_elem, last_i_type);
    SAME_MEMBER(csd_element, last_subtype, ocsd_generic_trace_elem, last_i_subtype);
    SAME_MEMBER(csd_element, number, ocsd_generic_trace_elem, num_instr_range);
    SAME_MEMBER(csd_element, number, ocsd_generic_trace_elem, exception_number);
    SAME_MEMBER(csd_element, number, ocsd_generic_trace_elem, trace_on_reason);
    SAME_BITS(csd_element, context.has_context_id, ocsd_generic_trace_elem, context.ctxt_id_valid);
    SAME_BITS(csd_element, context.has_vmid, ocsd_generic_trace_elem, context.vmid_valid);
    SAME_BITS(csd_element, context.has_level, ocsd_generic_trace_elem, context.el_valid);
    SAME_BITS(csd_element, last_was_executed, ocsd_generic_trace_elem, last_instr_exec);
    SAME_BITS(csd_element, has_cycles, ocsd_generic_trace_elem, has_cc);
    SAME_BITS(csd_element, has_return_address, ocsd_generic_trace_elem, excep_ret_addr);
    SAME_BITS(csd_element, is_data_marker, ocsd_generic_trace_elem, excep_data_marker);
}

static void etm3_packets_agree(void **state)
{
    (void)state;
    SAME_MEMBER(csd_etm3_packet, type, ocsd_etmv3_pkt, type);
    SAME_MEMBER(csd_etm3_packet, isa, ocsd_etmv3_pkt, curr_isa);
    SAME_MEMBER(csd_etm3_packet, context.context_id, ocsd_etmv3_pkt, context.ctxtID);
    SAME_MEMBER(csd_etm3_packet, context.vmid, ocsd_etmv3_pkt, context.VMID);
    SAME_MEMBER(csd_etm3_packet, address.value, ocsd_etmv3_pkt, addr.val);
    SAME_MEMBER(csd_etm3_packet, address.packet_bits, ocsd_etmv3_pkt, addr.pkt_bits);
    SAME_MEMBER(csd_etm3_packet, address.known_bits, ocsd_etmv3_pkt, addr.valid_bits);
    SAME_MEMBER(csd_etm3_packet, i_sync.reason, ocsd_etmv3_pkt, isync_info.reason);
    SAME_MEMBER(csd_etm3_packet, exception.number, ocsd_etmv3_pkt, exception.number);
    SAME_MEMBER(csd_etm3_packet, atoms.bits, ocsd_etmv3_pkt, atom.En_bits);
    SAME_MEMBER(csd_etm3_packet, atoms.count, ocsd_etmv3_pkt, atom.num);
    SAME_MEMBER(csd_etm3_packet, cycles, ocsd_etmv3_pkt, cycle_count);
    SAME_MEMBER(csd_etm3_packet, timestamp, ocsd_etmv3_pkt, timestamp);
    SAME_MEMBER(csd_etm3_packet, timestamp_bits, ocsd_etmv3_pkt, ts_update_bits);
    SAME_BITS(csd_etm3_packet, context.non_secure, ocsd_etmv3_pkt, context.curr_NS);
    SAME_BITS(csd_etm3_packet, context.hyp, ocsd_etmv3_pkt, context.curr_Hyp);
    SAME_BITS(csd_etm3_packet, context.has_state, ocsd_etmv3_pkt, context.updated);
    SAME_BITS(csd_etm3_packet, context.has_context_id, ocsd_etmv3_pkt, context.updated_c);
    SAME_BITS(csd_etm3_packet, context.has_vmid, ocsd_etmv3_pkt, context.updated_v);
    SAME_BITS(csd_etm3_packet, i_sync.has_cycles, ocsd_etmv3_pkt, isync_info.has_cycle_count);
    SAME_BITS(csd_etm3_packet, i_sync.lacks_address, ocsd_etmv3_pkt, isync_info.no_address);
    SAME_BITS(csd_etm3_packet, exception.flags.is_present, ocsd_etmv3_pkt, exception.bits.present);
}

static void etm4_packets_agree(void **state)
{
    (void)state;
    SAME_MEMBER(csd_etm4_packet, type, ocsd_etmv4_i_pkt, type);
    SAME_MEMBER(csd_etm4_packet, address, ocsd_etmv4_i_pkt, v_addr);
    SAME_MEMBER(csd_etm4_packet, is_thumb, ocsd_etmv4_i_pkt, v_addr_ISA);
    SAME_MEMBER(csd_etm4_packet, context.context_id, ocsd_etmv4_i_pkt, context.ctxtID);
    SAME_MEMBER(csd_etm4_packet, context.vmid, ocsd_etmv4_i_pkt, context.VMID);
    SAME_MEMBER(csd_etm4_packet, timestamp.value, ocsd_etmv4_i_pkt, ts.timestamp);
    SAME_MEMBER(csd_etm4_packet, timestamp.bits, ocsd_etmv4_i_pkt, ts.bits_changed);
    SAME_MEMBER(csd_etm4_packet, atoms, ocsd_etmv4_i_pkt, atom);
    SAME_MEMBER(csd_etm4_packet, cycles, ocsd_etmv4_i_pkt, cycle_count);
    SAME_MEMBER(csd_etm4_packet, speculation_depth, ocsd_etmv4_i_pkt, curr_spec_depth);
    SAME_BITS(csd_etm4_packet, context.level, ocsd_etmv4_i_pkt, context.EL);
    SAME_BITS(csd_etm4_packet, context.non_secure, ocsd_etmv4_i_pkt, context.NS);
    SAME_BITS(csd_etm4_packet, context.has_state, ocsd_etmv4_i_pkt, context.updated);
    SAME_BITS(csd_etm4_packet, context.has_context_id, ocsd_etmv4_i_pkt, context.updated_c);
    SAME_BITS(csd_etm4_packet, context.has_vmid, ocsd_etmv4_i_pkt, context.updated_v);
    SAME_BITS(csd_etm4_packet, exception, ocsd_etmv4_i_pkt, exception_info.exceptionType);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_agree),    cmocka_unit_test(configurations_agree),
        cmocka_unit_test(elements_agree),     cmocka_unit_test(etm3_packets_agree),
        cmocka_unit_test(etm4_packets_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
