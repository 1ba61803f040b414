/* Scripts parse these lines, so their oddities are kept: a DWT value runs into the next word. */
#include "output/swo/itmdump_listing.h"

#include <stdlib.h>

#include "output/swo/target_text.h"

enum { TASK_PORT = 31 };

struct itmdump_listing {
    struct sink sink;
    struct trace *trace;
    struct writer *out;
};

static const struct trc_arg *field(const struct itmdump_listing *listing,
                                   const struct trc_event *packet, const char *key)
{
    return event_arg(packet, names_add_string(&listing->trace->names, key));
}

static unsigned number(const struct trc_event *packet, trc_name key)
{
    return (unsigned)event_number(packet, key, 0);
}

static void write_stimulus(struct writer *out, struct port_write write)
{
    static const char *const actions[] = {"run", "block", "create", "destroy"};
    write_format(out, "SWIT %u - %#08x", write.port, (unsigned)write.value);
    if (write.port != TASK_PORT)
        return;
    unsigned action = write.value >> 16;
    write_format(out, ", TASK %u, pri %u: ", (unsigned)write.value & 0xFF,
                 (unsigned)write.value >> 8 & 0xFF);
    if (action < COUNT_OF(actions))
        write_string(out, actions[action]);
    else
        write_format(out, "code %u", action);
}

static void write_timestamp(const struct itmdump_listing *listing, const struct trc_event *packet)
{
    static const char *const delays[2][2] = {
        {"", ", timestamp delayed"}, {", packet delayed", ", packet and timestamp delayed"}};
    write_format(listing->out, "TIMESTAMP - +%u%s",
                 (unsigned)field(listing, packet, "delta")->value.number,
                 delays[!!field(listing, packet, "packet_delayed")]
                       [!!field(listing, packet, "timestamp_delayed")]);
}

static void write_counters(struct writer *out, const struct trc_event *packet)
{
    static const char *const counters[] = {"cpi ", "exc ", "slp ", "lsu ", "fold ", "cyc "};
    const struct trc_arg *wraps = packet->args + packet->arg_count - COUNT_OF(counters);
    unsigned value = 0;
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        value |= (unsigned)wraps[i].value.number << i;
    write_format(out, "DWT - %#xoverflow ", value);
    for (size_t i = COUNT_OF(counters); i--;)
        write_string(out, value >> i & 1 ? counters[i] : "");
}

static void write_exception(struct writer *out, const struct trc_event *packet)
{
    static const char *const actions[] = {"entry to", "exit from", "return to"};
    unsigned action = packet->kind - TRC_EXCEPTION_ENTER,
             exception = number(packet, TRC_KEY_NUMBER);
    write_format(out, "DWT - %#x%s exception %u", (action + 1) << 12 | exception, actions[action],
                 exception);
}

static void write_data_trace(struct writer *out, const struct trc_event *packet)
{
    static const char *const sizes[] = {[1] = "byte", [2] = "halfword", [4] = "word"};
    unsigned value = number(packet, TRC_KEY_PC) | number(packet, TRC_KEY_ADDRESS) |
                     number(packet, TRC_KEY_VALUE) | (packet->kind == TRC_DATA_MATCH);
    unsigned size = number(packet, TRC_KEY_SIZE);
    write_format(out, "DWT - %#xData trace %u, ", value, number(packet, TRC_KEY_COMPARATOR));
    if (packet->kind == TRC_DATA_MATCH)
        write_string(out, "match");
    else if (packet->kind == TRC_DATA_PC)
        write_format(out, "PC %#08x", value);
    else if (packet->kind == TRC_DATA_ADDRESS)
        write_format(out, "address offset %#04x", value);
    else
        write_format(out, "%s %s, value %#0*x", sizes[size],
                     number(packet, TRC_KEY_WRITE) ? "write" : "read", 2 * (int)size, value);
}

/* `text` is the packet's bytes, as "94 e7 01". */
static void write_raw_packet(struct writer *out, const char *text)
{
    unsigned header = (unsigned)strtoul(text, NULL, 16);
    if (header & 3) {
        unsigned value = 0;
        for (size_t at = strlen(text) - 2; at; at -= 3)
            value = value << 8 | (unsigned)strtoul(text + at, NULL, 16);
        write_format(out, "DWT - %#xUNDEFINED, rawtype: %x", value, header >> 3);
        return;
    }
    write_string(out, (header & 0xF) == 0x8   ? "ITM EXT -"
                      : (header & 0xF) == 0xC ? "DWT EXT -"
                                              : "RESERVED -");
    for (size_t at = 0; at < strlen(text); at += 3)
        write_format(out, " %#02x", (unsigned)strtoul(text + at, NULL, 16));
}

static void write_other(const struct itmdump_listing *listing, const struct trc_event *packet)
{
    const char *type = names_label(&listing->trace->names, packet->kind);
    const struct trc_arg *bytes = field(listing, packet, "bytes");
    if (bytes)
        write_raw_packet(listing->out, bytes->value.text);
    else if (strcmp(type, "local_timestamp") == 0)
        write_timestamp(listing, packet);
    else if (strcmp(type, "sync") == 0)
        write_string(listing->out, "SYNC");
    else if (strcmp(type, "pc_prohibited") == 0)
        write_string(listing->out, "DWT - 0xffPC - prohibited");
    else if (strcmp(type, "pmu_overflow") == 0)
        write_format(listing->out, "DWT - %#xPMU overflow",
                     (unsigned)field(listing, packet, "counters")->value.number);
    else
        write_string(listing->out, "BAD SYNC");
}

static void write_packet(const struct itmdump_listing *listing, const struct trc_event *packet)
{
    struct writer *out = listing->out;
    unsigned pc = number(packet, TRC_KEY_PC);
    if (packet->kind == TRC_ITM_WRITE)
        write_stimulus(out, port_write_of(packet));
    else if (packet->kind == TRC_OVERFLOW)
        write_string(out, "OVERFLOW ...");
    else if (packet->kind == TRC_PC_SAMPLE)
        write_format(out, "DWT - %#xPC - %#08x", pc, pc);
    else if (packet->kind == TRC_SLEEP)
        write_string(out, "DWT - 0PC - sleep");
    else if (packet->kind == TRC_COUNTER_WRAP)
        write_counters(out, packet);
    else if (event_arg(packet, TRC_KEY_NUMBER))
        write_exception(out, packet);
    else if (event_arg(packet, TRC_KEY_COMPARATOR))
        write_data_trace(out, packet);
    else
        write_other(listing, packet);
    write_char(out, '\n');
}

/* That tool has a line for an undefined packet and for stray zeros. Other damage is only a warning.
 */
static bool has_line(const struct itmdump_listing *listing, const struct trc_event *packet)
{
    if (packet->kind != TRC_DAMAGE)
        return true;
    const struct trc_arg *cause = field(listing, packet, "cause");
    const char *text =
        names_label(&listing->trace->names, cause ? (trc_name)cause->value.number : 0);
    return strcmp(text, "undefined") == 0 || strcmp(text, "zeros") == 0;
}

static void consume(struct sink *sink, const struct trc_event *packets, size_t count)
{
    struct itmdump_listing *listing = CONTAINER_OF(sink, struct itmdump_listing, sink);
    for (size_t i = 0; i < count && job_ok(listing->trace->job); i++) {
        if (has_line(listing, &packets[i]))
            write_packet(listing, &packets[i]);
    }
}

struct sink *itmdump_listing_open(struct trace *trace, struct writer *out)
{
    struct itmdump_listing *listing = job_alloc(trace->job, 1, sizeof *listing);
    if (!listing)
        return NULL;
    *listing = (struct itmdump_listing){{.consume = consume, .destroy = sink_free}, trace, out};
    return &listing->sink;
}
