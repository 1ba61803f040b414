/* The less common packets, and the words for damage. */
#include "decode/itm/fields.h"

#include <inttypes.h>

_Static_assert(TRC_EXCEPTION_ENTER + 1 == TRC_EXCEPTION_EXIT &&
                   TRC_EXCEPTION_ENTER + 2 == TRC_EXCEPTION_RETURN,
               "the kinds are in the order of their codes on the wire");

static struct itm_form form_for(unsigned header, const struct itm_rule *rule)
{
    switch (rule->type) {
    case ITM_WRITE:
        return (struct itm_form){{.kind = TRC_ITM_WRITE, .arg_count = 3},
                                 {{TRC_KEY_PORT, TRC_ARG_UNSIGNED, {itm_port(header)}},
                                  {TRC_KEY_SIZE, TRC_ARG_UNSIGNED, {rule->longest - 1U}},
                                  {TRC_KEY_VALUE, TRC_ARG_ADDRESS}},
                                 .other_bits = UINT64_MAX << ITM_PAGE_SHIFT,
                                 .value_mask = UINT32_MAX,
                                 .value_index = 2};
    case ITM_PC_SAMPLE:
        return (struct itm_form){{.kind = TRC_PC_SAMPLE, .arg_count = 1},
                                 {{TRC_KEY_PC, TRC_ARG_ADDRESS}},
                                 .value_mask = UINT32_MAX};
    case ITM_SLEEP:
        return (struct itm_form){{.kind = TRC_SLEEP}, .other_bits = rule->reserved};
    case ITM_EXCEPTION:
        return (struct itm_form){{.kind = TRC_EXCEPTION_ENTER, .arg_count = 1},
                                 {{TRC_KEY_NUMBER, TRC_ARG_UNSIGNED}},
                                 .value_mask = EXCEPTION_COUNT - 1};
    default:
        return (struct itm_form){.other_bits = UINT64_MAX};
    }
}

void itm_forms_init(struct itm_forms *forms, const struct itm_rules *rules)
{
    for (unsigned header = 0; header < COUNT_OF(forms->of); header++) {
        forms->of[header] = form_for(header, &rules->of[header]);
        forms->of[header].event.source = TRC_FROM_ITM;
    }
}

static void describe_counters(struct trace *trace, struct trc_event *event, uint32_t wrapped)
{
    static const char *const counters[] = {"cpi", "exc", "sleep", "lsu", "fold", "cyc"};
    event->kind = TRC_COUNTER_WRAP;
    for (size_t i = 0; i < COUNT_OF(counters) && trace_needs(trace, NEED_DETAILS); i++) {
        event_add(trace, event, names_add_string(&trace->names, counters[i]), TRC_ARG_BOOL,
                  wrapped >> i & 1);
    }
}

static void describe_data_trace(struct trace *trace, struct trc_event *event, enum itm_type type,
                                itm_packet packet)
{
    unsigned size = itm_length(packet) - 1;
    uint32_t value = itm_value(packet);
    event_add(trace, event, TRC_KEY_COMPARATOR, TRC_ARG_UNSIGNED, itm_header(packet) >> 4 & 3);
    if (type == ITM_DATA_VALUE) {
        event->kind = TRC_DATA_VALUE;
        event_add(trace, event, TRC_KEY_WRITE, TRC_ARG_BOOL, itm_header(packet) >> 3 & 1);
        event_add(trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, size);
        event_add(trace, event, TRC_KEY_VALUE, TRC_ARG_ADDRESS, value);
    } else if (type == ITM_DATA_PC && size == 1 && (value & 1)) {
        event->kind = TRC_DATA_MATCH;
    } else {
        bool is_pc = type == ITM_DATA_PC;
        event->kind = is_pc ? TRC_DATA_PC : TRC_DATA_ADDRESS;
        event_add(trace, event, is_pc ? TRC_KEY_PC : TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, value);
        /* The other bits are those of the comparator, which the trace does not give. */
        if (size < 4 && trace_needs(trace, NEED_DETAILS))
            event_add(trace, event, names_add_string(&trace->names, "low_bits"), TRC_ARG_UNSIGNED,
                      8 * (uint64_t)size);
    }
}

void itm_describe_rare(struct trace *trace, struct trc_event *event, enum itm_type type,
                       itm_packet packet)
{
    switch (type) {
    case ITM_OVERFLOW:
        event->kind = TRC_OVERFLOW;
        break;
    case ITM_COUNTER_WRAP:
        describe_counters(trace, event, itm_value(packet));
        break;
    case ITM_SLEEP:
        event->kind = names_add_string(&trace->names, "pc_prohibited");
        break;
    case ITM_PMU_OVERFLOW:
        event->kind = names_add_string(&trace->names, "pmu_overflow");
        event_add(trace, event, names_add_string(&trace->names, "counters"), TRC_ARG_ADDRESS,
                  itm_value(packet));
        break;
    default:
        describe_data_trace(trace, event, type, packet);
    }
}

struct trc_event *itm_add_damage(struct trace *trace, itm_packet mark, uint64_t offset)
{
    static const char *const causes[] = {
        [MARK_UNDEFINED] = "an undefined ITM packet",
        [MARK_STRAY] = "an ITM packet unlike the others, probably the rest of a damaged one",
        [MARK_CUT_BY_SYNC] = "an ITM packet that a sync cuts short",
        [MARK_CUT_BY_END] = "the input ends inside an ITM packet",
        [MARK_ZEROS] = "zeros that end in no sync",
        [MARK_NOISE] = "noise that is not ITM",
        [MARK_STRETCHED_NOISE] = "noise in which each bit comes twice or more",
    };
    uint64_t size = itm_mark_size(mark);
    trace->skipped_bytes += size;
    struct trc_event *event =
        trace_add_damage(trace, TRC_FROM_ITM, offset, "%s (%" PRIu64 " byte%s skipped)",
                         causes[itm_mark_cause(mark)], size, plural(size));
    event_add(trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, size);
    return event;
}
