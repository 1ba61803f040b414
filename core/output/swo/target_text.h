/* A target's console text, which comes a few bytes at a time and may hold anything. */
#ifndef TRC_OUTPUT_SWO_TARGET_TEXT_H
#define TRC_OUTPUT_SWO_TARGET_TEXT_H

#include "base/writer.h"
#include "trc/event.h"

enum text_mode {
    TEXT_EXACT,
    TEXT_IN_COLOUR, /* control codes other than line ends, tabs and colours are shown, not obeyed */
    TEXT_IN_BLACK   /* the same, with colours left out */
};

struct target_text {
    struct writer *out;
    enum text_mode mode;
    bool is_in_line, has_set_colour;
    /* The start of a character, a colour code or a line end. */
    size_t held;
    char sequence[48];
};

/* Exact in a pipe or a file, and made safe on a terminal. */
enum text_mode text_mode_for_results(const struct job *job);

void target_text_init(struct target_text *text, struct writer *out, enum text_mode mode);
void target_text_put_safely(struct target_text *text, char byte);

static inline void target_text_put(struct target_text *text, char byte)
{
    if (text->mode == TEXT_EXACT)
        write_char(text->out, byte);
    else
        target_text_put_safely(text, byte);
}

/* Shows a sequence that was left unfinished, and takes the target's colour off. */
void target_text_end(struct target_text *text);

/* As "[    1.250000] ": seconds, or ticks when `frequency` is 0, or "-" when there is no time. */
void write_line_time(struct writer *out, bool has_time, uint64_t ticks, uint64_t frequency);

/* The arguments of an `itm_write` event. */
struct port_write {
    unsigned port, size;
    uint32_t value;
};

static inline struct port_write port_write_of(const struct trc_event *event)
{
    const struct trc_arg *last = event->args + event->arg_count - 1;
    return (struct port_write){(unsigned)last[-2].value.number, (unsigned)last[-1].value.number,
                               (uint32_t)last->value.number};
}

#endif
