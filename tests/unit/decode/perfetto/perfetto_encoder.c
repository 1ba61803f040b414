#include "decode/perfetto/perfetto_encoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each message, with NAME=NUMBER for its fields. :TYPE follows for all but varints and strings. */
static const char *const schema[] = {
    "Packet ftrace_events=1:Bundle process_tree=2:Tree clock_snapshot=6:Snapshot timestamp=8"
    " sequence=10 track_event=11:Event interned_data=12:Interned flags=13 android_log=39:Logcat"
    " cleared=41 dropped=42 process_descriptor=43:Process thread_descriptor=44:Thread clock=58"
    " defaults=59:Packet track_descriptor=60:Track first=87 zstd=133 ",
    "Event delta_us=1 category_iids=3 annotation=4:Annotation legacy=6:Legacy type=9 name_iid=10"
    " track=11 extra_values=12 absolute_us=16 log_message=21:LogMessage categories=22 name=23"
    " value=30 extra_tracks=31 old_flow_ids=36 old_ending_flow_ids=42 real_value=44:double"
    " extra_real_tracks=45 extra_real_values=46:double flow_ids=47:fixed ending_flow_ids=48:fixed ",
    "Legacy name_iid=1 phase=2 duration_us=3 id=6 scope=7 bind_id=8 local_id=10 global_id=11"
    " flow_direction=13 pid=18 tid=19 ",
    "Annotation name_iid=1 bool=2 uint=3 int=4 real=5:double string=6 pointer=7 nested=8:Nested"
    " json=9 name=10 entry=11:Annotation element=12:Annotation string_iid=17 ",
    "Nested key=2 value=3:Nested element=4:Nested int=5 real=6:double bool=7 string=8 ",
    "LogMessage body_iid=2 ",
    "Interned category=1:Entry name=2:Entry annotation_name=3:Entry log_body=20:Entry"
    " annotation_string=29:Entry ",
    "Entry iid=1 text=2 ",
    "Track uuid=1 name=2 process=3:Process thread=4:Thread parent=5 counter=8:Counter"
    " static_name=10 atrace_name=13 ",
    "Thread pid=1 tid=2 name=5 reference_us=6 ",
    "Process pid=1 cmdline=2 name=6 ",
    "Counter type=1 multiplier=4 incremental=5 ",
    "Tree process=1:TreeProcess thread=2:TreeThread ",
    "TreeProcess pid=1 cmdline=3 ",
    "TreeThread tid=1 name=2 pid=3 ",
    "Snapshot clock=1:Clock primary=2 ",
    "Clock id=1 time=2 incremental=3 unit=4 ",
    "Bundle cpu=1 event=2:Ftrace lost=3 compact=4:Compact clock=5 ftrace_time=6 boot_time=7 ",
    "Compact switch_time=1 prev_state=2 next_pid=3 next_prio=4 name=5 next_name=6 waking_time=7"
    " waking_pid=8 waking_prio=10 waking_name=11 ",
    "Ftrace time=1 pid=2 print=3:Print switch=4:Switch wakeup=17:Waking waking=20:Waking"
    " wakeup_new=114:Waking newtask=235:NewTask rename=236:Rename ",
    "Print text=2 ",
    "Switch prev_comm=1 prev_pid=2 prev_state=4 next_comm=5 next_pid=6 next_prio=7 ",
    "Waking comm=1 pid=2 prio=3 ",
    "NewTask pid=1 comm=2 ",
    "Rename pid=1 old=2 new=3 ",
    "Logcat event=1:LogEvent ",
    "LogEvent pid=2 tid=3 time=5 tag=6 text=8 ",
};

struct field_rule {
    uint64_t id;
    char type[16];
};

static struct field_rule look_up(const char *message, const char *name, size_t length)
{
    struct field_rule rule = {strtoul(name, NULL, 10)};
    char wanted[40];
    snprintf(wanted, sizeof wanted, " %.*s=", (int)length, name);
    for (size_t i = 0; i < COUNT_OF(schema) && !rule.id; i++) {
        const char *found = strstr(schema[i], wanted);
        if (!found || strcspn(schema[i], " ") != strlen(message) ||
            strncmp(schema[i], message, strlen(message)) != 0)
            continue;
        char *end;
        rule.id = strtoul(found + strlen(wanted), &end, 10);
        if (*end == ':')
            memcpy(rule.type, end + 1, strcspn(end + 1, " "));
    }
    if (!rule.id)
        fail_msg("%s has no field%s", message, wanted);
    return rule;
}

static void put_varint(struct bytes *bytes, uint64_t value)
{
    for (; value > 127; value >>= 7)
        put_number(bytes, 128 | (value & 127), 1, false);
    put_number(bytes, value, 1, false);
}

/* Frees the body. */
static void put_delimited(struct bytes *bytes, uint64_t id, struct bytes body)
{
    put_varint(bytes, id << 3 | 2);
    put_varint(bytes, body.count);
    put_bytes(bytes, body.items, body.count);
    free(body.items);
}

/* A capital or a small letter stands for its code, as in "phase:B". */
static const char *put_value(struct bytes *bytes, const char *type, const char *text)
{
    char *end;
    uint64_t bits = strtoull(text, &end, 0);
    if (strcmp(type, "double") == 0) {
        double real = strtod(text, &end);
        memcpy(&bits, &real, sizeof bits);
    }
    if (*type)
        put_number(bytes, bits, 8, false);
    else
        put_varint(bytes, end == text ? (uint64_t)*end++ : bits);
    return end;
}

static const char *put_message(struct bytes *bytes, const char *message, const char *text)
{
    for (text += strspn(text, " "); *text && *text != '}'; text += strspn(text, " ")) {
        size_t length = strcspn(text, ":{");
        struct field_rule rule = look_up(message, text, length);
        struct bytes body = {0};
        text += length + (text[length] == ':');
        if (*text == '{') {
            text = put_message(&body, rule.type, text + 1) + 1;
        } else if (*text == '\'') {
            put_bytes(&body, text + 1, strcspn(text + 1, "'"));
            text += body.count + 2;
        } else if (*text == '[') {
            while (*text++ != ']')
                text = put_value(&body, rule.type, text);
        } else {
            put_varint(bytes, rule.id << 3 | (rule.type[0] != '\0'));
            text = put_value(bytes, rule.type, text);
            continue;
        }
        put_delimited(bytes, rule.id, body);
    }
    return text;
}

void put_packet(struct bytes *bytes, const char *format, ...)
{
    char text[4096];
    va_list values;
    va_start(values, format);
    assert_in_range(vsnprintf(text, sizeof text, format, values), 0, sizeof text - 1);
    va_end(values);
    struct bytes packet = {0};
    assert_int_equal(*put_message(&packet, "Packet", text), '\0');
    put_delimited(bytes, 1, packet);
}

struct bytes packets_of(const char *lines)
{
    struct bytes bytes = {0};
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        put_packet(&bytes, "%.*s", (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
    return bytes;
}

/* In stored blocks, which need no compressor. */
void put_compressed(struct bytes *bytes, const struct bytes *packets)
{
    enum { BLOCK = 0xffff, ADLER_MODULUS = 65521 };
    struct bytes stream = {0}, packet = {0};
    put_bytes(&stream, "\x78\x01", 2);
    for (size_t at = 0; at < packets->count; at += BLOCK) {
        size_t size = MIN(BLOCK, packets->count - at);
        put_number(&stream, at + size == packets->count, 1, false);
        put_number(&stream, size | (size ^ 0xffff) << 16, 4, false);
        put_bytes(&stream, packets->items + at, size);
    }
    uint32_t sum = 1, sum_of_sums = 0;
    for (size_t i = 0; i < packets->count; i++) {
        sum = (sum + packets->items[i]) % ADLER_MODULUS;
        sum_of_sums = (sum_of_sums + sum) % ADLER_MODULUS;
    }
    put_number(&stream, sum_of_sums << 16 | sum, 4, true);
    put_delimited(&packet, 50, stream);
    put_delimited(bytes, 1, packet);
}
