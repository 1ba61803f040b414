#include "decode/systemview/ring.h"

#include <stdlib.h>

#include "decode/systemview/buffer_search.h"
#include "decode/systemview/ring_time.h"
#include "decode/systemview/stream.h"

/* With less room than an overflow packet may take, nothing more gets in. */
enum { LONGEST_OVERFLOW_PACKET = 11 };

/* Where an optimiser has left none of these, the search for the control block still works. */
static const char *const own_symbols[] = {"_SYSVIEW_Globals", "SEGGER_SYSVIEW_Init",
                                          "SEGGER_SYSVIEW_Conf"};

static bool is_named_sysview(struct target *target, uint32_t address)
{
    static const char name[] = "SysView";
    char text[sizeof name];
    bool is_read =
        target_read_constant(target, address, text, sizeof text) == sizeof text ||
        (target_is_writable(target, address) && target_read(target, address, text, sizeof text));
    return is_read && memcmp(text, name, sizeof name) == 0;
}

static bool is_own_channel(struct target *target, const struct rtt_channel *channel)
{
    struct trc_symbol buffer;
    return (target_find_symbol(target, "_UpBuffer", &buffer) &&
            buffer.address == channel->address) ||
           is_named_sysview(target, channel->name);
}

static enum clue_state find_channel(struct target *target, uint64_t address,
                                    struct rtt_channel *channel)
{
    uint8_t bytes[RTT_HEAD_SIZE + 2 * RTT_MAX_BUFFERS * RTT_BUFFER_SIZE];
    struct rtt_block block;
    if (!target_read(target, address, bytes, RTT_HEAD_SIZE))
        return CLUE_UNREADABLE;
    if (!rtt_block_read(bytes, &block))
        return CLUE_NULL;
    if (!target_read(target, address + RTT_HEAD_SIZE, bytes + RTT_HEAD_SIZE,
                     block.size - RTT_HEAD_SIZE))
        return CLUE_UNREADABLE;
    for (unsigned i = 0; i < block.up_count; i++) {
        if (rtt_channel_read(bytes, &block, i, channel) && is_own_channel(target, channel))
            return CLUE_SET;
    }
    return CLUE_NULL;
}

static struct recorder_clue locate(struct trace *trace)
{
    struct recorder_clue clue = {CLUE_NONE, "_SEGGER_RTT", "SEGGER_SYSVIEW_Conf()"};
    struct trc_symbol symbol;
    bool is_linked = false;
    for (size_t i = 0; i < COUNT_OF(own_symbols) && !is_linked; i++)
        is_linked = target_find_symbol(trace->target, own_symbols[i], &symbol);
    if (!is_linked || !target_find_symbol(trace->target, clue.symbol, &symbol))
        return clue;
    struct rtt_channel channel;
    clue.address = clue.symbol_address = symbol.address;
    clue.state = find_channel(trace->target, symbol.address, &channel);
    if (clue.state == CLUE_NULL)
        clue.symbol = "the SysView channel of _SEGGER_RTT";
    return clue;
}

static enum snapshot_outcome gather(struct trace *trace, const struct recorder_clue *clue,
                                    struct recorder_image *image)
{
    struct rtt_channel channel;
    if (find_channel(trace->target, clue->address, &channel) != CLUE_SET)
        return SNAPSHOT_UNREADABLE;
    if (channel.size > RECORDER_MAX_SIZE - RTT_IMAGE_HEAD_SIZE)
        return SNAPSHOT_BAD_SIZE;
    if (!target_is_writable(trace->target, channel.address) &&
        target_is_peripheral(trace->target, channel.address))
        return SNAPSHOT_NO_RECORDER;
    struct memory_copy copy = memory_copy_at(trace->target, channel.address);
    bool is_read = memory_copy_fetch(&copy, 0, channel.size) &&
                   rtt_make_image(trace->job, &channel, copy.bytes.items, image);
    job_clear_progress(trace->job);
    memory_copy_free(&copy);
    return is_read ? SNAPSHOT_READ : SNAPSHOT_UNREADABLE;
}

static enum measure measure(const uint8_t *bytes, size_t length, struct recorder_extent *extent)
{
    struct rtt_block block;
    struct rtt_channel channel;
    *extent = (struct recorder_extent){.size = RTT_IMAGE_HEAD_SIZE};
    if (length < RTT_IMAGE_HEAD_SIZE)
        return MEASURE_NEEDS_MORE;
    if (!rtt_image_read(bytes, &channel))
        return rtt_block_read(bytes, &block) && block.up_count > 1 ? MEASURE_IN_PIECES
                                                                   : MEASURE_NO_RECORDER;
    if (channel.size > RECORDER_MAX_SIZE - RTT_IMAGE_HEAD_SIZE)
        return MEASURE_TOO_LARGE;
    extent->size += channel.size;
    return MEASURE_DONE;
}

struct carried_stream {
    struct carried_state state;
    struct systemview_stream stream;
};

static void destroy_carried(struct carried_state *state)
{
    struct carried_stream *carried = CONTAINER_OF(state, struct carried_stream, state);
    systemview_stream_free(&carried->stream);
    free(carried);
}

/* A dump that overlaps the one before goes on with its stream: a call may outlast the ring. */
static struct systemview_stream *stream_for_dump(struct trace *trace)
{
    if (trace->carried && trace->old_records) {
        struct systemview_stream *stream =
            &CONTAINER_OF(trace->carried, struct carried_stream, state)->stream;
        systemview_objects_list_again(&stream->translator.objects);
        trace_expect_source(trace, TRC_FROM_RECORDER);
        return stream;
    }
    if (trace->carried)
        trace->carried->destroy(trace->carried);
    struct carried_stream *carried = job_alloc(trace->job, 1, sizeof *carried);
    trace->carried = carried ? &carried->state : NULL;
    if (!carried)
        return NULL;
    carried->state.destroy = destroy_carried;
    systemview_stream_init(&carried->stream, trace);
    return &carried->stream;
}

/* Each dump has a clock of its own, which the join then shifts. */
static void set_ticks(struct systemview_stream *stream, uint64_t ticks)
{
    uint64_t change = ticks - stream->translator.ticks;
    stream->translator.ticks += change;
    stream->translator.run.systime_ticks += change;
}

static void decode(struct trace *trace, const uint8_t *bytes, size_t length, uint64_t offset)
{
    struct rtt_channel channel;
    trace->info.title = "SEGGER SystemView buffer";
    if (length < RTT_IMAGE_HEAD_SIZE || !rtt_image_read(bytes, &channel))
        return;
    const uint8_t *packets = bytes + RTT_IMAGE_HEAD_SIZE;
    size_t used = MIN(channel.write_at, length - RTT_IMAGE_HEAD_SIZE);
    uint32_t room = channel.size - 1 - (channel.write_at - MIN(channel.read_at, channel.write_at));
    trace->info.buffer_size = channel.size;
    trace->info.buffer_used = channel.write_at;
    trace->info.stopped_when_full = channel.has_down_buffer && room < LONGEST_OVERFLOW_PACKET;
    trace->info.wrapped = used == channel.write_at && rtt_image_has_wrapped(&channel, packets);
    trace_set_fact(trace, "post_mortem", TRC_ARG_BOOL, !channel.has_down_buffer);
    if (!channel.write_at)
        trace_diagnose(trace, "nothing has been recorded; let the firmware run past "
                              "SEGGER_SYSVIEW_Start(), or start it with `trc rtt -start`");

    struct systemview_stream *stream = stream_for_dump(trace);
    if (!stream)
        return;
    size_t old = MIN(trace->old_records, used);
    old -= MIN(stream->cut_off, old);
    stream->cut_off = 0;
    stream->framer.offset = offset + RTT_IMAGE_HEAD_SIZE + old;
    set_ticks(stream, systemview_ring_ticks(packets, used, old));
    stream->way_to_a_start =
        channel.has_down_buffer
            ? "build with SEGGER_SYSVIEW_POST_MORTEM_MODE, which repeats it"
            : "raise SEGGER_SYSVIEW_RTT_BUFFER_SIZE, or lower SEGGER_SYSVIEW_SYNC_PERIOD_SHIFT";
    systemview_stream_feed(stream, packets + old, used - old);
    /* A halt may fall between the two halves of a packet that goes round the end. */
    stream->is_at_gap = true;
    systemview_stream_finish(stream);
}

const struct recorder systemview_recorder = {
    .starts = {{rtt_signature, RTT_SIGNATURE_SIZE}},
    .locate = locate,
    .gather = gather,
    .assemble = systemview_assemble,
    .measure = measure,
    .decode = decode,
    .continue_series = systemview_continue_series,
};
