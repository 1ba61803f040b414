/* Where a source's packets go. */
#include "decode/coresight/source_decoder.h"

#include <stdlib.h>

static void lose_trust(struct source_decoder *source)
{
    if (source->follower && source->is_sound)
        follower_stop(source->follower);
    source->is_sound = false;
}

/* Only the first damage since an A-sync is reported, as the rest follows from it. */
static void report_damage(struct source_decoder *source, const struct coresight_packet *packet)
{
    struct trace *trace = source->events.trace;
    const struct protocol_description *protocol = &protocols[source->config.protocol];
    if (!source->is_sound)
        return;
    lose_trust(source);
    struct trc_event *event = trace_add_damage(trace, protocol->source, packet->offset, "%s: %s",
                                               protocol->title, packet->remark);
    source_mark_event(&source->events, event);
}

static void report_skipped(struct source_events *events, const struct coresight_packet *packet)
{
    struct trc_event *event = source_add_event(events, events->words[WORD_UNSYNCED]);
    event_add(events->trace, event, TRC_KEY_OFFSET, TRC_ARG_UNSIGNED, packet->offset);
    event_add(events->trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, packet->size);
}

static void interpret(struct source_decoder *source, const struct coresight_packet *packet)
{
    if (source->follower)
        follower_take(source->follower, packet);
    else
        source_tell_packet(&source->events, packet);
    if (packet->fields & FIELD_TIMESTAMP)
        source_set_time(&source->events, packet_time(packet, &source->config));
}

static void take_packet(struct packet_sink *sink, const struct coresight_packet *packet)
{
    struct source_decoder *source = CONTAINER_OF(sink, struct source_decoder, sink);
    if (packet->role == ROLE_ALIGNMENT) {
        source->is_sound = true;
        source->a_sync_count++;
    }

    if (source->mode == SOURCE_LISTS_PACKETS)
        source_list_packet(&source->events, packet);
    else if (source->mode == SOURCE_COUNTS_PACKETS)
        trace_add_event(source->events.trace, protocols[source->config.protocol].source,
                        packet->type);
    else if (packet->role == ROLE_SKIPPED)
        report_skipped(&source->events, packet);
    else if (packet->role != ROLE_DAMAGE && source->is_sound)
        interpret(source, packet);

    if (packet->role == ROLE_DAMAGE)
        report_damage(source, packet);
}

static enum source_mode choose_mode(struct trace *trace, const struct source_config *config,
                                    struct image *image)
{
    if (trace_needs(trace, NEED_PACKETS))
        return SOURCE_LISTS_PACKETS;
    bool has_data = config_traces_data(config);
    if (image->regions.count && !has_data)
        return SOURCE_FOLLOWS_FLOW;
    if (!trace_needs(trace, NEED_ALL_PORTS))
        return SOURCE_COUNTS_PACKETS;

    bool counts = !trace_needs(trace, NEED_DETAILS);
    const char *what = counts ? "only packets are counted" : "this is only what the packets tell";
    if (has_data)
        job_note(trace->job, "OpenCSD cannot follow an ETM that traces data, so %s", what);
    else if (!image->has_warned)
        job_note(trace->job,
                 "with no program image %s; pass --elf FILE for the instructions that ran", what);
    image->has_warned = true;
    return counts ? SOURCE_COUNTS_PACKETS : SOURCE_TELLS_PACKETS;
}

struct source_decoder *source_decoder_new(struct trace *trace, const struct source_config *config,
                                          struct image *image)
{
    trace_expect_source(trace, config->protocol == PROTOCOL_PTM ? TRC_FROM_PTM : TRC_FROM_ETM);
    struct source_decoder *source = job_alloc(trace->job, 1, sizeof *source);
    if (!source)
        return NULL;
    source->config = *config;
    source_events_init(&source->events, trace, &source->config);
    source->mode = choose_mode(trace, config, image);
    source->sink = (struct packet_sink){
        .take = take_packet,
        .only_counts = source->mode == SOURCE_COUNTS_PACKETS,
        .wants_remarks = source->mode == SOURCE_LISTS_PACKETS,
    };
    source->reader = reader_new(trace, &source->config, &source->sink);
    if (source->reader && source->mode == SOURCE_FOLLOWS_FLOW)
        source->follower = follower_new(&source->events, image);
    if (job_ok(trace->job))
        return source;
    source_decoder_free(source);
    return NULL;
}

void source_decoder_free(struct source_decoder *source)
{
    if (!source)
        return;
    reader_free(source->reader);
    follower_free(source->follower);
    free(source);
}

void source_decoder_feed(struct source_decoder *source, const struct piece *piece)
{
    reader_feed(source->reader, piece);
}

void source_decoder_stop(struct source_decoder *source, bool at_end)
{
    reader_stop(source->reader, at_end);
    lose_trust(source);
}
