#include "output/swo/port_lines.h"

#include <stdlib.h>

#include "base/escape.h"
#include "trc/vocabulary.h"

/* A write has up to four bytes, so those of the undecided fit in a line. */
enum { MAX_UNDECIDED_WRITES = PORT_LINE_SIZE / 4, LEAST_CHARACTERS = 2 };

void port_lines_init(struct port_lines *lines, struct writer *out, port_line_taker *take_line,
                     port_number_taker *take_number)
{
    *lines = (struct port_lines){.out = out, .take_line = take_line, .take_number = take_number};
}

void port_lines_free(struct port_lines *lines)
{
    for (size_t i = 0; i < COUNT_OF(lines->ports); i++) {
        if (lines->ports[i])
            event_queue_free(&lines->ports[i]->undecided);
        free(lines->ports[i]);
    }
}

void port_line_write(struct port_line *line)
{
    for (size_t i = 0; i < line->length; i++)
        target_text_put(&line->text, line->bytes[i]);
}

static void pass_line(struct port_lines *lines, struct port_line *line, bool is_whole)
{
    lines->take_line(lines, line, is_whole);
    line->length = 0;
    line->has_waited = false;
    line->is_continued = !is_whole;
}

/* Characters fill a write from its low end, and zeros may pad it. */
static uint32_t bytes_of(const struct trc_event *write)
{
    return (uint32_t)event_number(write, TRC_KEY_VALUE, 0);
}

static void pass_write(struct port_lines *lines, struct port_line *line,
                       const struct trc_event *write)
{
    if (line->use != PORT_TEXT) {
        lines->take_number(lines, write);
        return;
    }
    for (uint32_t rest = bytes_of(write); rest; rest >>= 8) {
        char byte = (char)rest;
        if (!line->length) {
            line->has_time = write->flags & TRC_HAS_TICKS;
            line->ticks = write->ticks;
        }
        bool ends_line_twice = byte == '\r' && !line->length && !line->is_continued;
        if (byte && byte != '\n' && !ends_line_twice)
            line->bytes[line->length++] = byte;
        if (byte == '\n' || line->length == PORT_LINE_SIZE)
            pass_line(lines, line, byte == '\n');
    }
}

static void decide(struct port_lines *lines, struct port_line *line, enum port_use use)
{
    line->use = use;
    line->length = 0;
    line->has_waited = false;
    for (; line->undecided.count; event_queue_pop(&line->undecided))
        pass_write(lines, line, event_queue_front(&line->undecided));
}

/* Text in an 8-bit character set has a few bytes that are not UTF-8; numbers have many. */
static bool is_mostly_utf8(const struct port_line *line)
{
    size_t invalid = 0;
    for (size_t at = 0; at < line->length;) {
        uint32_t code_point;
        size_t size = utf8_decode(line->bytes + at, line->length - at, &code_point);
        invalid += !size;
        at += MAX(size, 1);
    }
    return invalid <= line->length / 4;
}

/* Gathers the characters of the first line, to judge them when it ends. */
static enum port_use judge(struct port_line *line, uint32_t bytes)
{
    if (!bytes || line->undecided.count == MAX_UNDECIDED_WRITES)
        return PORT_NUMBERS;
    enum port_use use = PORT_UNDECIDED;
    for (; bytes; bytes >>= 8) {
        uint8_t byte = (uint8_t)bytes;
        if (byte >= ' ' || byte == '\t' || byte == '\033')
            line->bytes[line->length++] = (char)byte;
        else if (byte != '\n' && byte != '\r')
            return PORT_NUMBERS;
        else if (byte == '\n' && line->length >= LEAST_CHARACTERS)
            use = is_mostly_utf8(line) ? PORT_TEXT : PORT_NUMBERS;
        else if (byte == '\n')
            line->length = 0;
    }
    return use;
}

void port_lines_add(struct port_lines *lines, const struct trc_event *write)
{
    struct writer *out = lines->out;
    unsigned number = (unsigned)(event_number(write, TRC_KEY_PORT, 0) % ITM_PORT_COUNT);
    struct port_line *line = lines->ports[number];
    if (!line) {
        line = lines->ports[number] = job_alloc(out->job, 1, sizeof *line);
        if (!line)
            return;
        line->number = number;
        line->use = number ? PORT_UNDECIDED : PORT_TEXT;
        target_text_init(&line->text, out, out->colour ? TEXT_IN_COLOUR : TEXT_IN_BLACK);
    }
    if (line->use == PORT_UNDECIDED) {
        enum port_use use = judge(line, bytes_of(write));
        if (use == PORT_UNDECIDED) {
            event_queue_push(out->job, &line->undecided, write);
            return;
        }
        decide(lines, line, use);
    }
    pass_write(lines, line, write);
}

void port_lines_release(struct port_lines *lines, struct port_line *line)
{
    if (line->use == PORT_UNDECIDED)
        decide(lines, line, PORT_UNDECIDED);
    else if (line->length)
        pass_line(lines, line, false);
}
