#include "decode/tpiu/formatter.h"

#include <stdlib.h>

enum { FRAME_SIZE = 16, NO_ID = 0xFF, FRAMES_FOR_AN_ID = 8 };

void formatter_add(struct formatter *formatter, unsigned id, const void *bytes, size_t length)
{
    size_t count = formatter->input.count + length;
    if (count > formatter->input.capacity) {
        formatter->input.capacity = 2 * count;
        struct tagged_byte *items = realloc(formatter->input.items, 2 * count * sizeof *items);
        assert_non_null(items);
        formatter->input.items = items;
    }
    for (size_t i = 0; i < length; i++) {
        formatter->input.items[formatter->input.count++] =
            (struct tagged_byte){(uint8_t)id, ((const uint8_t *)bytes)[i]};
    }
}

struct framing {
    struct formatter *formatter;
    struct bytes *out;
    size_t next;
    unsigned id, flags;
};

static unsigned id_at(const struct framing *framing, size_t ahead)
{
    size_t index = framing->next + ahead;
    return index < framing->formatter->input.count ? framing->formatter->input.items[index].id : 0;
}

/* `later` is how many bytes will be written before this one. */
static unsigned take_data(struct framing *framing, size_t later)
{
    if (framing->next >= framing->formatter->input.count)
        return 0;
    struct tagged_byte *byte = &framing->formatter->input.items[framing->next++];
    byte->offset = framing->out->count + later;
    return byte->value;
}

static void put_pair(struct framing *framing, unsigned pair)
{
    bool is_last = pair == FRAME_SIZE / 2 - 1;
    unsigned even;
    if (id_at(framing, 0) != framing->id) {
        framing->id = id_at(framing, 0);
        even = framing->id << 1 | 1;
    } else if (!is_last && id_at(framing, 1) != framing->id) {
        framing->id = id_at(framing, 1);
        framing->flags |= 1U << pair;
        even = framing->id << 1 | 1;
    } else {
        even = take_data(framing, 0);
        framing->flags |= (even & 1) << pair;
        even &= 0xFE;
    }
    unsigned odd = is_last ? framing->flags : take_data(framing, 1);
    put_number(framing->out, odd << 8 | even, 2, false);
}

void formatter_write(struct formatter *formatter, struct bytes *out)
{
    struct framing framing = {formatter, out};
    for (size_t frame = 0; framing.next < formatter->input.count; frame++) {
        if (random_below(&formatter->seed, 100) < formatter->full_sync_percent)
            put_number(out, 0x7FFFFFFF, 4, false);
        if (frame % FRAMES_FOR_AN_ID == 0)
            framing.id = NO_ID;
        framing.flags = 0;
        for (unsigned pair = 0; pair < FRAME_SIZE / 2; pair++) {
            if (random_below(&formatter->seed, 100) < formatter->half_sync_percent)
                put_number(out, 0x7FFF, 2, false);
            put_pair(&framing, pair);
        }
    }
}
