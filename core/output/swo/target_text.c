/* Holds back the few bytes of a sequence until it is known whether a terminal may have it. */
#include "output/swo/target_text.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"

enum { ESCAPE = 0x1B };

enum fit { FIT_PARTLY, FIT_WHOLLY, FIT_NOT };

enum text_mode text_mode_for_results(const struct job *job)
{
    return job->display.results_on_terminal ? TEXT_IN_COLOUR : TEXT_EXACT;
}

void target_text_init(struct target_text *text, struct writer *out, enum text_mode mode)
{
    *text = (struct target_text){.out = out, .mode = mode};
}

static enum fit fit_of_colour(const struct target_text *text, char byte)
{
    if (text->held == 1)
        return byte == '[' ? FIT_PARTLY : FIT_NOT;
    if (byte == 'm')
        return FIT_WHOLLY;
    bool is_parameter = (byte >= '0' && byte <= '9') || byte == ';' || byte == ':';
    return is_parameter && text->held + 1 < sizeof text->sequence ? FIT_PARTLY : FIT_NOT;
}

static enum fit fit_of_character(const struct target_text *text, char byte)
{
    unsigned lead = (uint8_t)text->sequence[0];
    size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if ((byte & 0xC0) != 0x80)
        return FIT_NOT;
    return text->held + 1 == size ? FIT_WHOLLY : FIT_PARTLY;
}

static void show_held(struct target_text *text)
{
    write_visible(text->out, text->sequence, text->held);
    text->is_in_line |= text->held > 0;
    text->held = 0;
}

/* Returns whether the byte is part of the sequence. */
static bool continue_sequence(struct target_text *text, char byte)
{
    /* A carriage return on its own would write over the line. */
    if (text->sequence[0] == '\r') {
        if (byte == '\r')
            return true;
        if (byte != '\n')
            show_held(text);
        write_bytes(text->out, text->sequence, text->held);
        text->held = 0;
        return false;
    }
    bool is_colour = text->sequence[0] == ESCAPE;
    enum fit fit = is_colour ? fit_of_colour(text, byte) : fit_of_character(text, byte);
    if (fit != FIT_NOT)
        text->sequence[text->held++] = byte;
    if (fit == FIT_WHOLLY && is_colour) {
        text->has_set_colour = text->mode == TEXT_IN_COLOUR;
        write_bytes(text->out, text->sequence, text->has_set_colour ? text->held : 0);
        text->held = 0;
    } else if (fit != FIT_PARTLY) {
        show_held(text);
    }
    return fit != FIT_NOT;
}

void target_text_put_safely(struct target_text *text, char byte)
{
    if (text->held && continue_sequence(text, byte))
        return;
    if (byte == '\n' || (byte == '\r' && !text->is_in_line)) {
        write_char(text->out, byte);
        text->is_in_line = false;
    } else if (byte == '\t' || (byte >= ' ' && byte <= '~')) {
        write_char(text->out, byte);
        text->is_in_line = true;
    } else {
        text->sequence[text->held++] = byte;
        if (byte != '\r' && byte != ESCAPE && (uint8_t)byte < 0xC0)
            show_held(text);
    }
}

void target_text_end(struct target_text *text)
{
    if (text->held && text->sequence[0] != '\r')
        show_held(text);
    if (text->has_set_colour)
        write_string(text->out, "\033[0m");
    text->held = 0;
    text->has_set_colour = false;
}

void write_line_time(struct writer *out, bool has_time, uint64_t ticks, uint64_t frequency)
{
    write_style(out, TRC_STYLE_QUIET);
    if (!has_time) {
        write_format(out, "[%12s]", "-");
    } else if (frequency) {
        write_format(out, "[%5" PRIu64 ".%06" PRIu64 "]", ticks / frequency,
                     scale_exactly(ticks % frequency, US_PER_SECOND, frequency));
    } else {
        write_format(out, "[%12" PRIu64 "]", ticks);
    }
    write_style_end(out);
    write_char(out, ' ');
}
