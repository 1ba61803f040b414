#include "input/hex_record.h"

#include <string.h>

#include "base/cursor.h"
#include "base/parse.h"

enum { INTEL_DATA = 0, INTEL_SEGMENT_BASE = 2, INTEL_LINEAR_BASE = 4, INTEL_LAST_TYPE = 5 };

/* An Intel record is a length, a 16-bit address, a type, the data and a checksum. */
enum { INTEL_HEAD = 4 };

/* An S-record is a length, an address of this size for each type, the data and a checksum. */
static const uint8_t motorola_address_sizes[10] = {2, 2, 3, 4, 0, 2, 3, 4, 3, 2};

/* Returns the sum of the bytes, or -1 if the digits make none. */
static int read_bytes(const char *digits, size_t length, struct hex_record *record)
{
    if (!length || length % 2 || length / 2 > HEX_RECORD_MAX_BYTES)
        return -1;
    int sum = 0;
    for (record->length = 0; record->length < length / 2; record->length++) {
        int high = hex_digit_value(digits[2 * record->length]);
        int low = hex_digit_value(digits[2 * record->length + 1]);
        if (high < 0 || low < 0)
            return -1;
        record->data[record->length] = (uint8_t)(high << 4 | low);
        sum += high << 4 | low;
    }
    return sum & 0xFF;
}

static void keep_data(struct hex_record *record, size_t head)
{
    record->length -= head + 1;
    memmove(record->data, record->data + head, record->length);
}

static enum hex_record_type parse_intel(const char *digits, size_t length,
                                        struct hex_record *record)
{
    int sum = read_bytes(digits, length, record);
    if (sum < 0 || record->length != (size_t)record->data[0] + INTEL_HEAD + 1 ||
        record->data[3] > INTEL_LAST_TYPE)
        return HEX_MALFORMED;
    if (sum)
        return HEX_BAD_CHECKSUM;
    unsigned type = record->data[3];
    record->address = load_u16(record->data + 1, true);
    keep_data(record, INTEL_HEAD);
    if (type != INTEL_SEGMENT_BASE && type != INTEL_LINEAR_BASE)
        return type == INTEL_DATA ? HEX_DATA : HEX_OTHER;
    if (record->length != 2)
        return HEX_MALFORMED;
    record->address = (uint32_t)load_u16(record->data, true)
                      << (type == INTEL_LINEAR_BASE ? 16 : 4);
    return HEX_BASE;
}

static enum hex_record_type parse_motorola(unsigned type, const char *digits, size_t length,
                                           struct hex_record *record)
{
    size_t address_size = motorola_address_sizes[type];
    int sum = read_bytes(digits, length, record);
    if (sum < 0 || !address_size || record->length != (size_t)record->data[0] + 1 ||
        record->length < address_size + 2)
        return HEX_MALFORMED;
    if (sum != 0xFF)
        return HEX_BAD_CHECKSUM;
    record->address = 0;
    for (size_t i = 1; i <= address_size; i++)
        record->address = record->address << 8 | record->data[i];
    keep_data(record, 1 + address_size);
    return type >= 1 && type <= 3 ? HEX_DATA : HEX_OTHER;
}

void hex_record_parse(const char *line, size_t length, struct hex_record *record)
{
    if (length && line[0] == ':')
        record->type = parse_intel(line + 1, length - 1, record);
    else if (length > 1 && (line[0] == 'S' || line[0] == 's') && line[1] >= '0' && line[1] <= '9')
        record->type = parse_motorola((unsigned)(line[1] - '0'), line + 2, length - 2, record);
    else
        record->type = HEX_NO_RECORD;
}

bool hex_record_has_begun(const char *line, size_t length)
{
    for (size_t i = 1; i < length; i++) {
        if (hex_digit_value(line[i]) < 0)
            return false;
    }
    return length && (line[0] == ':' || ascii_lower(line[0]) == 's');
}
