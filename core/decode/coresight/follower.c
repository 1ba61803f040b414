/* OpenCSD's trace elements as events, and the memory that it asks for. */
#include "decode/coresight/follower.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "decode/coresight/etm4_guard.h"
#include "decode/coresight/loop_branch.h"
#include "decode/coresight/opencsd.h"
#include "decode/coresight/ptm_packet.h"
#include "decode/coresight/reader.h"

/* No code goes on so far without a branch. Zeroed memory does, and would be walked for ever. */
enum { MAX_STRAIGHT_RUN = 64 * 1024, READS_PER_POLL = 1 << 16 };

struct follower {
    struct opencsd opencsd;
    struct source_events *events;
    struct image *image;

    uint64_t run_start, run_end; /* of the reads that have followed each other with no element */
    unsigned reads;
    uint64_t idle_cycles; /* that ETMv3 reports before the instruction that waited for them */
    struct etm4_guard guard;
    bool is_aligned, in_gap, is_muted;
    /* OpenCSD's position, or its copy of the return stack, is not to be trusted. */
    bool needs_position;
    bool has_atoms, has_flow;
    const char *first_obstacle;
};

static uint32_t read_memory(const void *user, uint64_t address, int spaces, uint32_t size,
                            uint8_t *bytes)
{
    struct follower *follower = (struct follower *)user;
    if (address < follower->run_start || address > follower->run_end)
        follower->run_start = address;
    if (address - follower->run_start > MAX_STRAIGHT_RUN ||
        (++follower->reads % READS_PER_POLL == 0 && !job_continue(follower->image->trace->job)))
        return 0;
    /* Given one instruction at a time, OpenCSD begins each read where an instruction does. */
    const struct source_config *config = follower->events->config;
    bool may_have_loops = config->profile == PROFILE_M && config->protocol == PROTOCOL_ETM4;
    size_t count = image_read(follower->image, config->core, (unsigned)spaces, address, bytes,
                              may_have_loops ? MIN(size, LONGEST_THUMB_INSTRUCTION) : size);
    follower->run_end = address + count;
    if (may_have_loops && count == LONGEST_THUMB_INSTRUCTION)
        loop_branch_make_plain(bytes);

    /* OpenCSD wants four bytes even of a two-byte Thumb instruction at the end of the image. */
    if (count >= 2 && count < 4 && size >= 4 && bytes[1] < 0xE8) {
        memset(bytes + count, 0, 4 - count);
        count = 4;
    }
    return (uint32_t)count;
}

/* The word for the taken branch that ends the range, or WORD_COUNT. */
static enum word branch_of(const struct csd_element *range)
{
    bool is_direct = range->last_type == CSD_DIRECT_BRANCH;
    if (!range->last_was_executed || (!is_direct && range->last_type != CSD_INDIRECT_BRANCH))
        return WORD_COUNT;
    switch (range->last_subtype) {
    case CSD_LINK:
        return WORD_CALL;
    case CSD_A64_RETURN:
    case CSD_IMPLIED_RETURN:
        return WORD_RETURN;
    case CSD_A64_EXCEPTION_RETURN:
        return WORD_EXCEPTION_RETURN;
    default:
        return is_direct ? WORD_DIRECT : WORD_INDIRECT;
    }
}

static void add_range(struct follower *follower, const struct csd_element *range)
{
    struct source_events *events = follower->events;
    struct trace *trace = events->trace;
    struct trc_event *event = source_add_event(events, TRC_INSTRUCTIONS);
    event_add(trace, event, TRC_KEY_START, TRC_ARG_ADDRESS, range->start);
    event_add(trace, event, TRC_KEY_END, TRC_ARG_ADDRESS, range->end);
    event_add(trace, event, TRC_KEY_COUNT, TRC_ARG_UNSIGNED, range->number);
    enum word branch = branch_of(range);
    if (branch != WORD_COUNT)
        event_add(trace, event, events->words[WORD_BRANCH], TRC_ARG_NAME, events->words[branch]);
    if (range->has_cycles)
        event_add(trace, event, events->words[WORD_CYCLES], TRC_ARG_UNSIGNED,
                  range->cycles + follower->idle_cycles);
    source_add_place(events, event, range->start);
    follower->idle_cycles = 0;
    follower->in_gap = false;
    follower->has_flow = true;
}

static void add_gap(struct follower *follower, uint64_t address)
{
    struct source_events *events = follower->events;
    const struct source_config *config = events->config;
    /* The core pushes and pops its return stack in code that OpenCSD does not see. */
    if (config->protocol == PROTOCOL_PTM && config->registers[ETMCR] & ETMCR_RETURN_STACK)
        follower->needs_position = true;
    follower->idle_cycles = 0;
    if (follower->in_gap || !job_ok(events->trace->job))
        return;
    follower->in_gap = follower->has_flow = true;
    event_add(events->trace, source_add_event(events, events->words[WORD_IMAGE_GAP]),
              TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, address);
    if (!follower->image->has_warned)
        job_warn(events->trace->job,
                 "code ran at 0x%08" PRIx64 ", outside the program image; such gaps are marked",
                 address);
    follower->image->has_warned = true;
}

static void add_exception(struct follower *follower, const struct csd_element *element)
{
    struct source_events *events = follower->events;
    if (element->is_data_marker)
        return;
    struct trc_event *event = source_add_exception(events, element->number);
    if (!event)
        source_add_loss(events, "OpenCSD skips the instructions before a change of state");
    else if (element->has_return_address)
        event_add(events->trace, event, events->words[WORD_RETURN_ADDRESS], TRC_ARG_ADDRESS,
                  element->end);
}

static void add_cycles(struct follower *follower, uint32_t cycles)
{
    struct source_events *events = follower->events;
    if (events->config->protocol == PROTOCOL_ETM3)
        follower->idle_cycles += cycles;
    else
        event_add(events->trace, source_add_event(events, events->words[WORD_CYCLES]),
                  TRC_KEY_COUNT, TRC_ARG_UNSIGNED, cycles);
}

static void set_state(struct follower *follower, const struct csd_element *element)
{
    struct core_state state = {
        .fields = FIELD_SECURITY | (element->context.has_context_id ? FIELD_CONTEXT_ID : 0U) |
                  (element->context.has_vmid ? FIELD_VMID : 0U) |
                  (element->context.has_level && element->context.level >= 0 ? FIELD_LEVEL : 0U),
        .context_id = element->context.context_id,
        .vmid = element->context.vmid,
        .non_secure = element->context.security == CSD_NON_SECURE,
        .level = (unsigned)element->context.level,
    };
    source_set_state(follower->events, &state);
}

static int take_element(const void *user, uint32_t index, uint8_t trace_id,
                        const struct csd_element *element)
{
    (void)index;
    (void)trace_id;
    struct follower *follower = (struct follower *)user;
    struct source_events *events = follower->events;
    follower->run_start = follower->run_end = UINT64_MAX;
    if (follower->is_muted)
        return CSD_CONTINUE;

    switch (element->type) {
    case CSD_RANGE:
        add_range(follower, element);
        break;
    case CSD_RANGE_WITHOUT_PATH:
        source_add_loss(events, "the source counted some instructions, but did not trace them");
        break;
    case CSD_NO_MEMORY:
        add_gap(follower, element->start);
        break;
    case CSD_TRACE_ON:
        follower->idle_cycles = 0;
        source_add_start(events, element->number == CSD_ON_AFTER_OVERFLOW ? SYNC_OVERFLOW
                                 : element->number == CSD_ON_AFTER_DEBUG  ? SYNC_DEBUG_EXIT
                                                                          : SYNC_TRACE_ON);
        break;
    case CSD_CONTEXT:
        set_state(follower, element);
        break;
    case CSD_EXCEPTION:
        add_exception(follower, element);
        break;
    case CSD_EXCEPTION_RETURN:
        source_add_event(events, events->words[WORD_EXCEPTION_END]);
        break;
    case CSD_CYCLE_COUNT:
        if (element->has_cycles)
            add_cycles(follower, element->cycles);
        break;
    case CSD_EVENT:
        source_add_event(events, events->words[WORD_TRIGGER]);
        break;
    default:
        break;
    }
    return CSD_CONTINUE;
}

static void feed_a_sync(struct follower *follower)
{
    struct piece a_sync = a_sync_of(follower->events->config->protocol);
    opencsd_feed(&follower->opencsd, a_sync.bytes, a_sync.length);
    follower->is_aligned = true;
}

/* An I-sync gives OpenCSD its position and empties its return stack; a PTM branch can stand in. */
static void restore_position(struct follower *follower, const struct coresight_packet *branch)
{
    struct ptm_settings settings = ptm_settings_for(follower->events->config);
    uint8_t i_sync[PTM_MAX_PACKET];
    follower->is_muted = true;
    opencsd_feed(&follower->opencsd, i_sync, ptm_write_i_sync(&settings, branch, i_sync));
    follower->is_muted = follower->needs_position = false;
}

static void give_up(struct follower *follower, const char *reason)
{
    follower_stop(follower);
    source_add_loss(follower->events, reason);
    if (!follower->first_obstacle)
        follower->first_obstacle = reason;
    /* PTM need not wait for an A-sync, since our own decoder keeps its addresses. */
    if (follower->events->config->protocol == PROTOCOL_PTM) {
        feed_a_sync(follower);
        follower->needs_position = true;
    }
}

static void feed_packet(struct follower *follower, const struct coresight_packet *packet)
{
    const struct source_config *config = follower->events->config;
    const char *problem = NULL;
    follower->has_atoms |= (packet->fields & FIELD_ATOMS) != 0;
    if (protocol_has_register(config->protocol, TRCIDR8)) {
        /* Times are taken from the packets, and OpenCSD would collect them while a core sleeps. */
        if (packet->fields & FIELD_TIMESTAMP)
            return;
        problem = etm4_guard_check(&follower->guard, packet, config, follower->opencsd.version);
    }
    if (!problem && !opencsd_feed(&follower->opencsd, packet->bytes, (size_t)packet->size)) {
        opencsd_reset(&follower->opencsd);
        problem = "the trace cannot be followed through the program image here";
    }
    if (problem)
        give_up(follower, problem);
}

void follower_take(struct follower *follower, const struct coresight_packet *packet)
{
    if (packet->role == ROLE_ALIGNMENT)
        feed_a_sync(follower);
    else if (follower->is_aligned)
        feed_packet(follower, packet);

    if (packet->role == ROLE_OVERFLOW)
        source_add_loss(follower->events, OVERFLOW_REASON);
    else if (packet->fields & FIELD_ISA && packet->isa >= ISA_THUMB_EE)
        source_add_loss(follower->events, "OpenCSD cannot follow ThumbEE or Jazelle code");
    else if (packet->role == ROLE_POSITION)
        follower->needs_position = false;
    else if (follower->needs_position && packet->role == ROLE_BRANCH &&
             packet->fields & FIELD_ADDRESS)
        restore_position(follower, packet);
}

void follower_stop(struct follower *follower)
{
    opencsd_drain(&follower->opencsd);
    opencsd_reset(&follower->opencsd);
    follower->guard = (struct etm4_guard){0};
    follower->is_aligned = follower->needs_position = follower->in_gap = false;
}

const char *follower_why_no_flow(const struct follower *follower)
{
    const struct source_config *config = follower->events->config;
    if (follower->has_flow || follower->first_obstacle)
        return follower->has_flow ? NULL : follower->first_obstacle;
    bool speculates =
        protocol_has_register(config->protocol, TRCIDR8) && config->registers[TRCIDR8];
    return speculates && follower->has_atoms
               ? "the trace is speculative, and no branch with a known address is committed in it; "
                 "check TRCIDR8, or capture more"
               : NULL;
}

struct follower *follower_new(struct source_events *events, struct image *image)
{
    struct job *job = events->trace->job;
    struct follower *follower = job_alloc(job, 1, sizeof *follower);
    if (!follower)
        return NULL;
    follower->events = events;
    follower->image = image;
    if (opencsd_open_flow(job, &follower->opencsd, events->config, take_element, read_memory,
                          follower))
        return follower;
    follower_free(follower);
    return NULL;
}

void follower_free(struct follower *follower)
{
    if (follower)
        opencsd_close(&follower->opencsd);
    free(follower);
}
