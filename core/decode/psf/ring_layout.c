/* Measuring a RingBuffer, and reading the control block of a core. */
#include "decode/psf/ring_layout.h"

#include "decode/psf/record.h"

enum { PADDING_SIZE = 4, MODE_OVERWRITE = 1 };

const uint8_t ring_start_marker[RECORDER_MARKER_SIZE] = {0x05, 0x06, 0x07, 0x08, 0x75, 0x76,
                                                         0x77, 0x78, 0xF5, 0xF6, 0xF7, 0xF8};
const uint8_t ring_end_marker[RECORDER_MARKER_SIZE] = {0x0A, 0x0B, 0x0C, 0x0D, 0x71, 0x72,
                                                       0x73, 0x74, 0xF1, 0xF2, 0xF3, 0xF4};

static size_t control_size(const struct psf_header *header)
{
    size_t fields = header->version >= 13 ? 10 : header->version >= 12 ? 9 : 7;
    return fields * sizeof(uint32_t) + header->word_size;
}

static enum measure divide_area(struct ring_layout *layout, size_t area_at, size_t area_size)
{
    const struct psf_header *header = &layout->header;
    size_t share = area_size / header->cores;
    if (header->version >= 13)
        share -= share % header->word_size;
    if (share < control_size(header) + PSF_RECORD_HEAD_SIZE)
        return MEASURE_NO_RECORDER;
    for (size_t core = 0; core < header->cores; core++) {
        size_t at = area_at + core * share;
        layout->shares[core] =
            (struct ring_share){at, at + control_size(header), share - control_size(header)};
    }
    size_t padding = header->version >= 13 ? PADDING_SIZE : 0;
    layout->extent =
        (struct recorder_extent){padding, area_at + area_size + RECORDER_MARKER_SIZE, padding};
    return MEASURE_DONE;
}

enum measure ring_layout_read(const uint8_t *bytes, size_t length, struct ring_layout *layout)
{
    struct psf_header *header = &layout->header;
    size_t header_at = MIN(length, RECORDER_MARKER_SIZE);
    *layout = (struct ring_layout){0};
    enum psf_reading reading = psf_header_read(bytes + header_at, length - header_at, header);
    if (reading < PSF_INCOMPLETE || (header->version && header->version < 10))
        return MEASURE_NO_RECORDER;

    size_t size_at = RECORDER_MARKER_SIZE + header->size;
    layout->extent.size = size_at;
    if (reading == PSF_INCOMPLETE)
        return MEASURE_NEEDS_MORE;
    layout->entries_at = RECORDER_MARKER_SIZE + header->entries_at;
    size_t area_at = layout->extent.size = size_at + header->word_size;
    if (length < area_at)
        return MEASURE_NEEDS_MORE;

    uint64_t area_size = load_number(bytes + size_at, header->word_size, header->big_endian);
    if (area_size > RECORDER_MAX_SIZE - area_at - RECORDER_MARKER_SIZE)
        return MEASURE_TOO_LARGE;
    return divide_area(layout, area_at, (size_t)area_size);
}

bool ring_control_read(const struct ring_layout *layout, unsigned core, const uint8_t *block,
                       struct ring_control *control)
{
    const struct psf_header *header = &layout->header;
    struct cursor cursor = cursor_over(block, control_size(header), header->big_endian);
    bool splits_records = header->version < 12;
    *control = (struct ring_control){0};
    uint32_t head = control->head = cursor_u32(&cursor);
    uint32_t tail = control->tail = cursor_u32(&cursor);
    uint32_t size = cursor_u32(&cursor);
    uint32_t mode = cursor_u32(&cursor);
    cursor_u32(&cursor);
    uint32_t free_bytes = cursor_u32(&cursor);
    uint32_t slack = splits_records ? 0 : cursor_u32(&cursor);
    control->next_head = splits_records ? head : cursor_u32(&cursor);
    control->timer_wraps = cursor_u32(&cursor);
    if (header->version >= 13)
        cursor_u32(&cursor);
    control->records_address = cursor_number(&cursor, header->word_size);
    control->overwrites = mode == MODE_OVERWRITE;
    if (size != layout->shares[core].capacity || mode > MODE_OVERWRITE || head > size ||
        tail > size || (tail > head && slack > size))
        return false;

    if (tail > head || (splits_records && tail == head && !free_bytes)) {
        control->spans[0] = (struct ring_span){tail, MAX(tail, size - slack)};
        control->spans[1] = (struct ring_span){0, head};
    } else {
        control->spans[0] = (struct ring_span){tail, head};
    }
    return true;
}
