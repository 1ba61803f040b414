/* The table of headers. */
#include "decode/itm/packet.h"

#define ANY_BIT UINT32_MAX
#define PAYLOAD(bits) ((uint32_t)(bits) << 8)

enum shape {
    ALONE,
    SIZED,     /* the low two bits of the header give 1, 2 or 4 bytes of payload */
    CONTINUED, /* up to `most` bytes of payload, of which all but the last have their top bit set */
};

/* The first row that matches a header holds for it. "x" stands for either bit. */
static const struct row {
    const char *header;
    enum itm_type type;
    enum shape shape;
    uint8_t most;
    bool is_common;
    uint32_t reserved, required;
} rows[] = {
    {"00000000", ITM_MARK, ALONE},
    {"01110000", ITM_OVERFLOW, ALONE},
    {"0xxx0000", ITM_LOCAL_TIME, ALONE},
    {"11xx0000", ITM_LOCAL_TIME, CONTINUED, 4},
    {"10010100", ITM_GLOBAL_TIME_LOW, CONTINUED, 4},
    {"10110100", ITM_GLOBAL_TIME_HIGH, CONTINUED, 6},
    {"0xxx1000", ITM_PAGE, ALONE},
    {"0xxx1100", ITM_EXTENSION, ALONE},
    {"1xxx1x00", ITM_EXTENSION, CONTINUED, 4},
    {"xxxxxx00", ITM_UNDEFINED, ALONE},

    {"000000xx", ITM_WRITE, SIZED, .is_common = true},
    {"xxxxx0xx", ITM_WRITE, SIZED},

    {"00000101", ITM_COUNTER_WRAP, SIZED, .reserved = PAYLOAD(0xC0)},
    {"00001110", ITM_EXCEPTION, SIZED, .is_common = true, .reserved = PAYLOAD(0x0E00),
     .required = PAYLOAD(0x3000)},
    {"00010101", ITM_SLEEP, SIZED, .is_common = true, .reserved = PAYLOAD(0xFF)},
    {"00010111", ITM_PC_SAMPLE, SIZED, .is_common = true},
    {"00011101", ITM_PMU_OVERFLOW, SIZED},
    {"01xx01xx", ITM_DATA_PC, SIZED},
    {"01xx11xx", ITM_DATA_ADDRESS, SIZED},
    {"10xxx1xx", ITM_DATA_VALUE, SIZED},
    {"xxxxx1xx", ITM_UNDEFINED, SIZED},
};

static bool matches(const char *pattern, unsigned header)
{
    for (unsigned bit = 0x80; bit; bit >>= 1, pattern++) {
        if (*pattern != 'x' && (*pattern == '1') != !!(header & bit))
            return false;
    }
    return true;
}

static struct itm_rule rule_from(const struct row *row, unsigned header)
{
    struct itm_rule rule = {.type = (uint8_t)row->type,
                            .longest = 1,
                            .is_common = row->is_common,
                            .reserved = row->reserved,
                            .required = row->required ? row->required : ANY_BIT};
    if (row->shape == SIZED)
        rule.longest = itm_measure((uint8_t[ITM_REACH]){(uint8_t)header}, 0);
    if (row->shape == CONTINUED) {
        rule.longest = (uint8_t)(1 + row->most);
        rule.reserved = UINT64_C(0x80) << 8 * row->most;
    }
    if (row->type == ITM_UNDEFINED || row->type == ITM_MARK)
        rule.required = 0;
    return rule;
}

void itm_rules_init(struct itm_rules *rules)
{
    for (unsigned header = 0; header < COUNT_OF(rules->of); header++) {
        const struct row *row = rows;
        while (!matches(row->header, header))
            row++;
        rules->of[header] = rule_from(row, header);
    }
}

struct itm_parsed itm_parse(const struct itm_rules *rules, const uint8_t *bytes, size_t length)
{
    const struct itm_rule *rule = &rules->of[bytes[0]];
    uint8_t padded[ITM_REACH] = {0};
    if (length < sizeof padded)
        bytes = memcpy(padded, bytes, length);
    struct itm_parsed parsed = {.type = rule->type, .length = rule->longest};
    if (!(bytes[0] & 3))
        parsed.length = itm_measure(bytes, rule->longest - 1U);
    parsed.packet = itm_cut(bytes, parsed.length);
    if (parsed.length > length)
        return (struct itm_parsed){0};

    /* The last byte of the longest extension is all payload. */
    if (!itm_obeys(rule, parsed.packet) && rule->type != ITM_EXTENSION &&
        itm_bytes(parsed.packet) != ITM_PC_PROHIBITED)
        parsed.type = ITM_UNDEFINED;
    return parsed;
}
