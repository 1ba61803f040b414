/* A nested message is given one byte for its length, and is moved along if it needs more. */
#include "output/export/proto_builder.h"

#include "base/wire/protobuf.h"
#include "output/export/valid_text.h"

static ALWAYS_INLINE uint8_t *put_varint(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

/* Writes a tag, and returns room for a number and `more` bytes after it; null if there is none. */
static ALWAYS_INLINE uint8_t *start_field(struct proto_builder *builder, uint32_t id,
                                          enum wire_type type, size_t more)
{
    struct bytes *bytes = &builder->bytes;
    if (!ARRAY_RESERVE(builder->job, bytes, bytes->count + (size_t)2 * WIRE_MAX_VARINT + more))
        return NULL;
    return put_varint(bytes->items + bytes->count, (uint64_t)id << 3 | type);
}

static ALWAYS_INLINE void end_field(struct proto_builder *builder, const uint8_t *end)
{
    builder->bytes.count = (size_t)(end - builder->bytes.items);
}

void proto_number(struct proto_builder *builder, uint32_t id, uint64_t number)
{
    uint8_t *to = start_field(builder, id, WIRE_VARINT, 0);
    if (to)
        end_field(builder, put_varint(to, number));
}

void proto_fixed64(struct proto_builder *builder, uint32_t id, uint64_t bits)
{
    uint8_t *to = start_field(builder, id, WIRE_FIXED64, 0);
    if (!to)
        return;
    for (unsigned i = 0; i < 8; i++)
        *to++ = (uint8_t)(bits >> 8 * i);
    end_field(builder, to);
}

void proto_bytes(struct proto_builder *builder, uint32_t id, const void *bytes, size_t length)
{
    uint8_t *to = start_field(builder, id, WIRE_BYTES, length);
    if (!to)
        return;
    to = put_varint(to, length);
    memcpy(to, bytes, length);
    end_field(builder, to + length);
}

void proto_text(struct proto_builder *builder, uint32_t id, const char *text, size_t length)
{
    uint8_t *to = start_field(builder, id, WIRE_BYTES, length);
    if (!to)
        return;
    to = put_varint(to, length);
    copy_valid_text(to, text, length);
    end_field(builder, to + length);
}

size_t proto_open(struct proto_builder *builder, uint32_t id)
{
    uint8_t *to = start_field(builder, id, WIRE_BYTES, 0);
    if (to)
        end_field(builder, to + 1);
    return builder->bytes.count;
}

void proto_close(struct proto_builder *builder, size_t start)
{
    struct bytes *bytes = &builder->bytes;
    size_t length = bytes->count - start;
    if (!job_ok(builder->job))
        return;
    if (LIKELY(length < 0x80)) {
        bytes->items[start - 1] = (uint8_t)length;
        return;
    }
    uint8_t prefix[WIRE_MAX_VARINT];
    size_t extra = (size_t)(put_varint(prefix, length) - prefix) - 1;
    if (!ARRAY_RESERVE(builder->job, bytes, bytes->count + extra))
        return;
    memmove(bytes->items + start + extra, bytes->items + start, length);
    memcpy(bytes->items + start - 1, prefix, extra + 1);
    bytes->count += extra;
}
