/*
 * One line cannot tell an address from a time or a value, but its neighbours can: an address grows
 * by the length of its line.
 */
#include "input/listing/layout.h"

#include <string.h>

#include "base/cursor.h"

enum { LEAST_BARE_LENGTH = 8, NEIGHBOURS = 4 };

/* The kind of line that gives the most bytes. */
struct listing_style {
    bool has_addresses;
    struct listing_line model;
};

struct listing_layout {
    struct unpacker *unpacker;
    const struct listed_lines *listed;
    struct hex_memory *memory;
    struct listing_style style;
    bool swaps;
    uint64_t next_address;
};

static bool follows(const struct listing_line *first, const struct listing_line *second)
{
    uint64_t step = second->address - first->address;
    if (!first->has_address || !second->has_address || !first->length)
        return false;
    return first->repeats ? second->address > first->address && step % first->length == 0
                          : step == first->length;
}

static bool have_one_shape(const struct listing_line *first, const struct listing_line *second)
{
    return first->width == second->width && first->length == second->length;
}

bool listing_lines_agree(const struct listing_line *first, const struct listing_line *second)
{
    return follows(first, second) ||
           (have_one_shape(first, second) && first->length >= LEAST_BARE_LENGTH);
}

/* The next line of this one's listing by its address, or null. A few others may come between. */
static const struct listing_line *successor(const struct listed_lines *listed, size_t index)
{
    for (size_t i = index + 1; i < listed->lines.count && i <= index + NEIGHBOURS; i++) {
        if (follows(&listed->lines.items[index], &listed->lines.items[i]))
            return &listed->lines.items[i];
    }
    return NULL;
}

static struct listing_line with_first_value_as_address(const struct listed_lines *listed,
                                                       struct listing_line line)
{
    line.has_address = line.width > 1 && line.length > line.width;
    if (!line.has_address)
        return line;
    struct cursor cursor = cursor_over(listed->bytes.items + line.start, line.width, true);
    line.address = line.width == 2 ? cursor_u16(&cursor) : cursor_number(&cursor, line.width);
    line.start += line.width;
    line.length -= line.width;
    return line;
}

/* "20000000 04030201 74737271" has nothing to set its address apart. */
static void split_off_addresses(struct listed_lines *listed)
{
    struct listing_line *lines = listed->lines.items;
    size_t steps = 0, bare = 0;
    for (size_t i = 1; i < listed->lines.count; i++) {
        struct listing_line first = with_first_value_as_address(listed, lines[i - 1]);
        struct listing_line second = with_first_value_as_address(listed, lines[i]);
        if (first.has_address && !follows(&lines[i - 1], &lines[i])) {
            steps += follows(&first, &second);
            bare++;
        }
    }
    for (size_t i = 0; steps > bare / 2 && steps >= NEIGHBOURS && i < listed->lines.count; i++)
        lines[i] = with_first_value_as_address(listed, lines[i]);
}

/* A log may also list a stack or the registers, in another style. This is a majority vote. */
static struct listing_style find_style(const struct listed_lines *listed)
{
    struct listing_style style = {0};
    uint64_t lead = 0;
    for (size_t i = 0; i < listed->lines.count; i++) {
        const struct listing_line *line = &listed->lines.items[i];
        bool has_address = successor(listed, i);
        if (!has_address && line->length < LEAST_BARE_LENGTH)
            continue;
        bool is_same = has_address == style.has_addresses &&
                       (has_address || have_one_shape(line, &style.model));
        if (is_same) {
            lead += line->length;
            style.model = line->length > style.model.length ? *line : style.model;
        } else if (lead >= line->length) {
            lead -= line->length;
        } else {
            style = (struct listing_style){has_address, *line};
            lead = line->length;
        }
    }
    return style;
}

static void add_line(struct listing_layout *layout, const struct listing_line *line,
                     uint64_t address, size_t width)
{
    struct bytes *data = &layout->memory->data;
    size_t start = data->count;
    hex_memory_add(layout->unpacker->input.job, layout->memory, address,
                   layout->listed->bytes.items + line->start, line->length);
    for (size_t at = start; layout->swaps && at + width <= data->count; at += width) {
        for (size_t i = 0; i < width / 2; i++) {
            uint8_t byte = data->items[at + i];
            data->items[at + i] = data->items[at + width - 1 - i];
            data->items[at + width - 1 - i] = byte;
        }
    }
    layout->next_address = address + line->length;
}

/* A line that has lost a value would put the rest of its values in the wrong places. */
static bool belongs(const struct listing_layout *layout, size_t index)
{
    const struct listing_line *line = &layout->listed->lines.items[index];
    const struct listing_line *model = &layout->style.model;
    if (!line->has_address || successor(layout->listed, index))
        return line->has_address;
    uint64_t gap = line->address - layout->next_address;
    bool is_cut = index + 1 < layout->listed->lines.count && line[1].has_address &&
                  line[1].address == line->address + model->length;
    return layout->memory->data.count && !is_cut &&
           (gap ? have_one_shape(line, model) && gap < 4 * KIB : line->length <= model->length);
}

/* As when a command lists a little of what the one before did. */
static bool is_listed_again(const struct listing_layout *layout, const struct listing_line *line)
{
    const struct hex_memory *memory = layout->memory;
    const struct hex_run *run =
        memory->runs.count ? &memory->runs.items[memory->runs.count - 1] : NULL;
    return run && line->address > run->address && line->address < layout->next_address &&
           layout->next_address - line->address >= line->length &&
           layout->next_address - line->address < run->length / 2;
}

static void lay_out_by_address(struct listing_layout *layout)
{
    struct job *job = layout->unpacker->input.job;
    for (size_t i = 0; i < layout->listed->lines.count && job_ok(job); i++) {
        const struct listing_line *line = &layout->listed->lines.items[i];
        if (!belongs(layout, i) || is_listed_again(layout, line))
            continue;
        const struct listing_line *next = line->repeats ? successor(layout->listed, i) : NULL;
        uint64_t span = next ? next->address - line->address : line->length;
        bool is_bytes = line->is_one_value && layout->style.model.is_one_value;
        hex_size_is_allowed(job, span);
        for (uint64_t at = 0; at < span && job_ok(job); at += line->length)
            add_line(layout, line, line->address + at,
                     is_bytes ? layout->style.model.width : line->width);
    }
}

static void lay_out_in_order(struct listing_layout *layout)
{
    const struct listing_line *model = &layout->style.model, *previous = NULL;
    const struct listing_line *end = layout->listed->lines.items + layout->listed->lines.count;
    for (const struct listing_line *line = layout->listed->lines.items; line < end; line++) {
        bool is_alike = line->width == model->width || (line->is_one_value && model->is_one_value);
        bool goes_on =
            previous && previous->number + 1 == line->number && (previous->prefix == line->prefix);
        bool is_inside = previous && previous->number + 1 == line->number && line + 1 < end &&
                         line[1].number == line->number + 1 && have_one_shape(line + 1, model) &&
                         (goes_on || line->length >= model->length / 2);
        bool is_whole = is_alike && line->length && line->length % model->length == 0;
        if (is_whole || (goes_on && is_alike && !is_inside))
            add_line(layout, line, layout->next_address, model->width);
        else if (is_inside)
            layout->next_address += model->length; /* a hole in place of a garbled line */
        previous = is_whole ? line : NULL;
    }
}

/* Returns whether the bytes then hold a marker. */
static bool lay_out(struct listing_layout *layout, bool swaps)
{
    const struct input *input = &layout->unpacker->input;
    const struct bytes *data = &layout->memory->data;
    hex_memory_free(layout->memory);
    layout->swaps = swaps;
    layout->next_address = 0;
    if (layout->style.has_addresses)
        lay_out_by_address(layout);
    else if (layout->style.model.length)
        lay_out_in_order(layout);
    return input->holds_marker && data->count && input->holds_marker(data->items, data->count);
}

/* xxd's pairs are bytes in order, as its characters show. A debugger's are numbers. */
static bool shows_bytes_in_order(const struct listed_lines *listed)
{
    bool shows = false;
    for (size_t i = 0; i < listed->lines.count; i++) {
        const struct listing_line *line = &listed->lines.items[i];
        if (line->width == 2 && line->length >= LEAST_BARE_LENGTH && line->has_address) {
            if (!line->has_characters)
                return false;
            shows = true;
        }
    }
    return shows;
}

void listing_lay_out(struct unpacker *unpacker, struct listed_lines *listed,
                     struct hex_memory *memory)
{
    split_off_addresses(listed);
    struct listing_layout layout = {unpacker, listed, memory, find_style(listed)};
    size_t width = layout.style.model.width;
    if (width <= 1 || (width == 2 && shows_bytes_in_order(listed))) {
        lay_out(&layout, width <= 1);
        return;
    }
    bool may_be_big = lay_out(&layout, false);
    bool may_be_little = lay_out(&layout, true);
    if (may_be_big && !may_be_little)
        lay_out(&layout, false);
    unpacker->input.guesses_order = may_be_big == may_be_little;
}
