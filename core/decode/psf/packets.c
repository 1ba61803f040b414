/* Lists what is on the wire, and keeps only as much of the recording as staying in step takes. */
#include "decode/psf/packets.h"

static const char *const word_keys[PSF_MAX_WORDS] = {
    "word0", "word1", "word2",  "word3",  "word4",  "word5",  "word6", "word7",
    "word8", "word9", "word10", "word11", "word12", "word13", "word14"};

static struct trc_event *add_packet(struct trace *trace, const char *type, uint64_t offset)
{
    struct trc_event *packet =
        trace_add_event(trace, TRC_FROM_RECORDER, names_add_string(&trace->names, type));
    packet->ticks = offset;
    return packet;
}

static void add_field(struct trace *trace, struct trc_event *packet, const char *key,
                      enum trc_arg_type type, uint64_t number)
{
    event_add(trace, packet, names_add_string(&trace->names, key), type, number);
}

void psf_list_header(struct psf_recording *recording, const struct psf_header *header,
                     uint64_t offset)
{
    struct trace *trace = recording->translator.trace;
    recording->has_header = true;
    recording->header = *header;
    plans_follow_header(&recording->translator.plans, header);
    psf_step_begin(&recording->step, &recording->translator.plans, header);

    struct trc_event *packet = add_packet(trace, "header", offset);
    add_field(trace, packet, "size", TRC_ARG_UNSIGNED, header->size);
    add_field(trace, packet, "version", TRC_ARG_UNSIGNED, header->version);
    add_field(trace, packet, "platform", TRC_ARG_ADDRESS, header->platform);
    add_field(trace, packet, "cores", TRC_ARG_UNSIGNED, header->cores);
    add_field(trace, packet, "timer", TRC_ARG_UNSIGNED, header->timer.type);
    add_field(trace, packet, "frequency", TRC_ARG_UNSIGNED, header->timer.frequency);
    add_field(trace, packet, "entries", TRC_ARG_UNSIGNED, header->entry_count);
}

void psf_list_record(struct psf_recording *recording, const uint8_t *record, uint64_t offset)
{
    struct trace *trace = recording->translator.trace;
    struct psf_step *step = &recording->step;
    struct psf_words words = step->plans->words;
    unsigned id = psf_record_id(record, words), counter = psf_record_counter(record, words);
    unsigned lost = psf_step_count(step, counter);
    plan_of(step->plans, id)->was_used = true;

    struct trc_event *packet = add_packet(trace, "record", offset);
    add_field(trace, packet, "code", TRC_ARG_ADDRESS, psf_id_code(id));
    if (step->cores > 1)
        add_field(trace, packet, "core", TRC_ARG_UNSIGNED, psf_core_of(step, counter));
    add_field(trace, packet, "counter", TRC_ARG_UNSIGNED, counter & step->count_mask);
    if (lost)
        add_field(trace, packet, "lost_before", TRC_ARG_UNSIGNED, lost);
    add_field(trace, packet, "stamp", TRC_ARG_UNSIGNED, psf_record_stamp(record, words));
    for (size_t i = 0; i < psf_id_words(id); i++)
        add_field(trace, packet, word_keys[i], TRC_ARG_ADDRESS, psf_record_word(record, i, words));
}
