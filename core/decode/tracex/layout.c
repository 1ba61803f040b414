#include "decode/tracex/layout.h"

/* The kernel's slots are structures, so a name of any size is padded to whole words. */
enum { SLOT_ALIGNMENT = 4 };

bool tracex_layout_read(const uint8_t *bytes, struct tracex_layout *layout)
{
    *layout = (struct tracex_layout){.big_endian = load_u32(bytes, true) == TRACEX_MAGIC};
    struct cursor cursor = cursor_over(bytes, TRACEX_HEADER_SIZE, layout->big_endian);
    if (cursor_u32(&cursor) != TRACEX_MAGIC)
        return false;
    layout->timer_mask = cursor_u32(&cursor);
    layout->address = cursor_u32(&cursor);
    uint32_t registry_at = cursor_u32(&cursor) - layout->address;
    cursor_u16(&cursor);
    size_t name_size = cursor_u16(&cursor);
    uint32_t registry_end = cursor_u32(&cursor) - layout->address;
    uint32_t records_at = cursor_u32(&cursor) - layout->address;
    uint32_t records_end = cursor_u32(&cursor) - layout->address;
    uint32_t current = cursor_u32(&cursor) - layout->address;

    layout->slot_size =
        TRACEX_SLOT_HEAD_SIZE + (name_size + SLOT_ALIGNMENT - 1) / SLOT_ALIGNMENT * SLOT_ALIGNMENT;
    if (registry_at != TRACEX_HEADER_SIZE || registry_end < registry_at ||
        (registry_end - registry_at) % layout->slot_size || records_at != registry_end ||
        records_end <= records_at || (records_end - records_at) % TRACEX_RECORD_SIZE)
        return false;
    layout->registry_at = registry_at;
    layout->slot_count = (registry_end - registry_at) / layout->slot_size;
    layout->records_at = records_at;
    layout->record_count = (records_end - records_at) / TRACEX_RECORD_SIZE;
    layout->size = records_end;

    bool is_sound = current >= records_at && current < records_end &&
                    (current - records_at) % TRACEX_RECORD_SIZE == 0;
    layout->current = is_sound ? (current - records_at) / TRACEX_RECORD_SIZE : layout->record_count;
    return true;
}
