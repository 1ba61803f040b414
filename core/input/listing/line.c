#include "input/listing/line.h"

#include <string.h>

#include "base/parse.h"

#define GAPS " \t,"
/* These end a prefix, which the first value may follow with no space. */
#define MARKS ":=]>)|"

enum { LEAST_ADDRESS_DIGITS = 3, MOST_VALUE_DIGITS = 16, LONGEST_LABEL = 512 };

struct listing_word {
    const char *start, *digits, *end;
    size_t digit_count; /* 0 unless it is a hexadecimal number */
    bool is_marked;     /* one of MARKS or a label follows, so it is no value */
};

struct value_run {
    const char *start, *end;
    size_t digits_each, digit_count;
    struct listing_word before;
    bool has_characters;
};

/* GDB's label, which may hold anything: <Ring<int, 4>::items+16>: */
static const char *skip_label(const char *text)
{
    for (size_t at = 1; *text == '<' && text[at] && at < LONGEST_LABEL; at++) {
        if (text[at] == '>' && text[at + 1] == ':' && text[at + 2] != ':')
            return text + at + 2 + strspn(text + at + 2, GAPS);
    }
    return text;
}

static struct listing_word next_word(const char *text, bool may_be_label)
{
    text += strspn(text, GAPS MARKS "[");
    struct listing_word word = {.start = may_be_label ? skip_label(text) : text};
    word.end = word.start + strcspn(word.start, GAPS MARKS);
    const char *after = word.end + (*word.end == ' ');
    word.is_marked = *word.end && strchr(MARKS, *word.end);
    word.is_marked |= !strncmp(word.end, " = ", 3) || skip_label(after) != after;
    word.digits = word.start + (word.start[0] == '0' && ascii_lower(word.start[1]) == 'x' ? 2 : 0);
    const char *digit = word.digits;
    while (digit < word.end && hex_digit_value(*digit) >= 0)
        digit++;
    word.digit_count = digit == word.end ? (size_t)(digit - word.digits) : 0;
    return word;
}

static uint8_t byte_at(const char *digits)
{
    return (uint8_t)(hex_digit_value(digits[0]) * 16 + hex_digit_value(digits[1]));
}

static bool is_value(const struct listing_word *word, const struct listing_word *before)
{
    bool is_seconds = before->digit_count == 2 && before->end[0] == ':' &&
                      before->end + 1 == word->start && word->digit_count == 2;
    return word->digit_count && word->digit_count % 2 == 0 && !word->is_marked && !is_seconds;
}

/* Whether the rest of the line shows the run's bytes as characters. Tools differ in its spaces. */
static bool characters_follow(const struct value_run *run)
{
    const char *shown = run->end;
    if (strspn(shown, " \t") < 2 && !strchr(shown, '|'))
        return false;
    for (struct listing_word word = next_word(run->start, false); word.start < run->end;
         word = next_word(word.end, false)) {
        for (const char *digits = word.digits; digits < word.end; digits += 2) {
            uint8_t byte = byte_at(digits);
            shown += strspn(shown, " \t|");
            if (byte != ' ' && byte != '|' && *shown++ != (byte > ' ' && byte < 0x7F ? byte : '.'))
                return false;
        }
    }
    return !shown[strspn(shown, " \t|")];
}

static bool extend(struct value_run *run, const struct listing_word *word)
{
    size_t gap = (size_t)(word->start - run->end);
    if (!run->start || strspn(run->end, GAPS) != gap || word->digit_count > run->digits_each)
        return false;
    struct value_run longer = *run;
    longer.end = word->end;
    longer.digit_count += word->digit_count;
    /* xxd may end in half a group. */
    if (word->digit_count < run->digits_each && !characters_follow(&longer))
        return false;
    *run = longer;
    return true;
}

static struct value_run longest_run(const char *text)
{
    enum { WIDEST_WITH_CHARACTERS = 256 };
    struct value_run best = {0}, run = {0};
    struct listing_word before = {0};
    for (struct listing_word word = next_word(text, false); *word.start && !best.has_characters;
         before = word, word = next_word(word.end, word.digit_count >= LEAST_ADDRESS_DIGITS)) {
        if (!is_value(&word, &before)) {
            run = (struct value_run){0};
            continue;
        }
        if (!extend(&run, &word))
            run = (struct value_run){word.start, word.end, word.digit_count, word.digit_count,
                                     before};
        run.has_characters = run.digit_count <= WIDEST_WITH_CHARACTERS && characters_follow(&run);
        /* A short last line has fewer digits than its address. */
        bool best_is_address = best.start && best.start == run.before.start;
        if (run.start == best.start || run.digit_count > best.digit_count || best_is_address)
            best = run;
    }
    return best;
}

bool listing_line_parse(struct job *job, const char *text, struct listing_line *line,
                        struct bytes *bytes)
{
    struct value_run run = longest_run(text);
    size_t width = run.digits_each / 2;
    if (!run.start || !ARRAY_RESERVE(job, bytes, bytes->count + run.digit_count / 2))
        return false;
    *line = (struct listing_line){
        .start = (uint32_t)bytes->count,
        .length = (uint32_t)(run.digit_count / 2),
        .width = width == 2 || width == 4 || width == 8 ? (uint8_t)width : 1,
        .has_address = run.before.digit_count >= LEAST_ADDRESS_DIGITS &&
                       run.before.digit_count <= MOST_VALUE_DIGITS,
        .is_one_value = run.digit_count == run.digits_each,
        .has_characters = run.has_characters,
    };
    for (size_t i = 0; line->has_address && i < run.before.digit_count; i++)
        line->address = line->address << 4 | (uint64_t)hex_digit_value(run.before.digits[i]);
    for (const char *letter = text; letter < run.start; letter++) {
        if (ascii_lower(*letter) > 'f' && ascii_lower(*letter) <= 'z' && *letter != 'x')
            line->prefix = (uint16_t)(line->prefix * 31 + *letter);
    }
    for (struct listing_word word = next_word(run.start, false); word.start < run.end;
         word = next_word(word.end, false)) {
        for (const char *digits = word.digits; digits < word.end; digits += 2)
            bytes->items[bytes->count++] = byte_at(digits);
    }
    return true;
}
