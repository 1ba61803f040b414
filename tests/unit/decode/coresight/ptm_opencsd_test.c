/* Generated PTM streams go to our decoder and to libopencsd, and every field must agree. */
#include <stdlib.h>
#include <string.h>

#include <opencsd/c_api/opencsd_c_api.h>

#include "decode/coresight/opencsd.h"
#include "decode/coresight/ptm_encoder.h"
#include "support/testing.h"

struct comparison {
    struct opencsd opencsd;
    struct read_packets ours;
    size_t count;
    unsigned seen_types;
};

static unsigned fields_of(const ocsd_ptm_pkt *packet, const struct coresight_packet *ours)
{
    bool is_i_sync = packet->type == PTM_PKT_I_SYNC;
    bool has_address = is_i_sync || packet->type == PTM_PKT_BRANCH_ADDRESS ||
                       packet->type == PTM_PKT_WPOINT_UPDATE;
    bool has_state = is_i_sync || packet->exception.bits.present;
    /* OpenCSD has no flag for Hyp alone, and gives a context id of no bytes as 0. */
    bool has_hyp = has_state && ours->fields & FIELD_HYP;
    bool has_context_id = packet->context.updated_c && ours->size > 1;
    return (has_address ? FIELD_ADDRESS | FIELD_ISA : 0U) | (is_i_sync ? FIELD_REASON : 0U) |
           (has_state ? FIELD_SECURITY : 0U) | (has_hyp ? FIELD_HYP : 0U) |
           (packet->type == PTM_PKT_ATOM ? FIELD_ATOMS : 0U) |
           (packet->exception.bits.present ? FIELD_EXCEPTION : 0U) |
           (has_context_id ? FIELD_CONTEXT_ID : 0U) |
           (packet->context.updated_v ? FIELD_VMID : 0U) |
           (packet->ts_update_bits ? FIELD_TIMESTAMP : 0U) | (packet->cc_valid ? FIELD_CYCLES : 0U);
}

static void compare(const void *user, int operation, uint32_t index, const void *from,
                    uint32_t size, const uint8_t *bytes)
{
    (void)bytes;
    struct comparison *comparison = (struct comparison *)user;
    const ocsd_ptm_pkt *packet = from;
    if (operation != OCSD_OP_DATA)
        return;
    assert_true(comparison->count < comparison->ours.count);
    const struct read_packet *ours = &comparison->ours.items[comparison->count++];
    comparison->seen_types |= 1U << packet->type;

    char text[256];
    comparison->opencsd.call.ocsd_pkt_str(OCSD_PROTOCOL_PTM, packet, text, sizeof text);
    text[strcspn(text, " ")] = '\0';
    assert_string_equal(ours->type, text);

    struct coresight_packet theirs = {
        .offset = index,
        .size = size,
        .fields = fields_of(packet, &ours->packet),
        .address = packet->addr.val,
        .address_bits = packet->addr.pkt_bits,
        .isa = (enum isa)packet->curr_isa,
        .non_secure = packet->context.curr_NS,
        .hyp = packet->context.curr_Hyp,
        .reason = (enum sync_reason)packet->i_sync_reason,
        .atoms = packet->atom.En_bits,
        .atom_count = packet->atom.num,
        .exception = packet->exception.number,
        .context_id = packet->context.ctxtID,
        .vmid = packet->context.VMID,
        .cycles = packet->cycle_count,
        .timestamp = packet->timestamp,
        .timestamp_bits = packet->ts_update_bits,
    };
    assert_same_packet(&ours->packet, &theirs);
    if (theirs.fields & FIELD_SECURITY)
        assert_int_equal(ours->packet.hyp, theirs.hyp);
}

static void compare_stream(struct source_config config, uint64_t seed)
{
    struct ptm_encoder encoder = {config};
    for (int period = 0; period < 8; period++)
        ptm_write_random(&encoder, &seed, 400);
    struct comparison comparison = {
        .ours = read_ptm(&config, encoder.bytes.items, encoder.bytes.count, seed, 64)};

    struct job job;
    job_init(&job, &(struct trc_host){sizeof(struct trc_host)});
    struct opencsd *opencsd = &comparison.opencsd;
    assert_true(opencsd_open_packets(&job, opencsd, &config, compare, &comparison));
    assert_true(opencsd_feed(opencsd, encoder.bytes.items, encoder.bytes.count));
    opencsd_drain(opencsd);
    opencsd_close(opencsd);

    assert_int_equal(comparison.count, encoder.count);
    assert_int_equal(comparison.ours.count, encoder.count);
    assert_int_equal(comparison.seen_types,
                     (2U << PTM_PKT_EXCEPTION_RET) - (1U << PTM_PKT_BRANCH_ADDRESS));
    free(comparison.ours.items);
    ptm_encoder_free(&encoder);
}

static void every_field_agrees_in_every_mode(void **state)
{
    (void)state;
    for (unsigned mode = 0; mode < PTM_MODE_COUNT; mode++)
        compare_stream(ptm_mode(mode), 1000 + mode);
}

static void every_field_agrees_for_a_cortex_a9(void **state)
{
    (void)state;
    struct source_config config = ptm_mode(7);
    config_set(&config, ETMIDR, 0x411CF301);
    compare_stream(config, 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_agrees_in_every_mode),
        cmocka_unit_test(every_field_agrees_for_a_cortex_a9),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
