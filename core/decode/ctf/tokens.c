#include "decode/ctf/tokens.h"

#include <string.h>

#include "base/parse.h"

enum { LONGEST_QUOTED = 40 };

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* With the dot, a path such as "event.header" is one word. */
static bool is_word_character(char character)
{
    int lower = ascii_lower(character);
    return (lower >= 'a' && lower <= 'z') || is_digit(character) || character == '_' ||
           character == '.';
}

static bool comes_next(const struct tsdl_reader *reader, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(reader->end - reader->at) >= length && !memcmp(reader->at, text, length);
}

static void pass_to_after(struct tsdl_reader *reader, const char *closing)
{
    for (bool is_found = false; reader->at < reader->end && !is_found; reader->at++) {
        is_found = comes_next(reader, closing);
        reader->at += is_found ? strlen(closing) - 1 : 0;
        reader->line += *reader->at == '\n';
    }
}

static void pass_blanks(struct tsdl_reader *reader)
{
    /* Files that were joined into one may have a byte order mark in the middle. */
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    while (reader->at < reader->end) {
        if (comes_next(reader, "/*") || comes_next(reader, "//")) {
            reader->at += 2;
            pass_to_after(reader, reader->at[-1] == '*' ? "*/" : "\n");
        } else if (comes_next(reader, byte_order_mark)) {
            reader->at += strlen(byte_order_mark);
        } else if ((unsigned char)*reader->at <= ' ') {
            reader->line += *reader->at++ == '\n';
        } else {
            return;
        }
    }
}

/* As in C: hexadecimal, octal or decimal, perhaps with a suffix such as "U". */
static uint64_t number_of(const char *text, size_t length)
{
    bool is_hex = length > 2 && text[0] == '0' && ascii_lower(text[1]) == 'x';
    unsigned base = is_hex ? 16 : text[0] == '0' ? 8 : 10;
    uint64_t number = 0;
    for (size_t i = is_hex ? 2 : 0; i < length; i++) {
        unsigned digit = (unsigned)hex_digit_value(text[i]);
        if (digit >= base)
            return ascii_lower(text[i]) == 'u' || ascii_lower(text[i]) == 'l' ? number : UINT64_MAX;
        number = number >> 56 ? UINT64_MAX : number * base + digit;
    }
    return number;
}

static struct tsdl_token read_token(struct tsdl_reader *reader)
{
    pass_blanks(reader);
    struct tsdl_token token = {.text = reader->at, .line = reader->line};
    if (reader->at == reader->end || !job_ok(reader->job))
        return token;
    if (*reader->at == '"') {
        token.type = TSDL_STRING;
        token.text = ++reader->at;
        while (reader->at < reader->end && *reader->at != '"')
            reader->at += comes_next(reader, "\\\"") || comes_next(reader, "\\\\") ? 2 : 1;
        token.length = (size_t)(reader->at - token.text);
        reader->at += reader->at < reader->end;
        return token;
    }
    if (is_word_character(*reader->at)) {
        token.type = is_digit(*reader->at) ? TSDL_NUMBER : TSDL_WORD;
        while (reader->at < reader->end && is_word_character(*reader->at))
            reader->at++;
    } else {
        token.type = TSDL_MARK;
        reader->at += comes_next(reader, ":=") ? 2 : 1;
    }
    token.length = (size_t)(reader->at - token.text);
    token.number = token.type == TSDL_NUMBER ? number_of(token.text, token.length) : 0;
    return token;
}

void tsdl_open(struct tsdl_reader *reader, struct job *job, const char *path, const char *text,
               size_t length)
{
    *reader = (struct tsdl_reader){job, path, text, text + length, 1};
    reader->token = read_token(reader);
}

bool tsdl_token_is(struct tsdl_token token, const char *text)
{
    return token.type != TSDL_END && token.length == strlen(text) &&
           !memcmp(token.text, text, token.length);
}

struct tsdl_token tsdl_take(struct tsdl_reader *reader)
{
    struct tsdl_token token = reader->token;
    reader->token = read_token(reader);
    return token;
}

bool tsdl_accept(struct tsdl_reader *reader, const char *text)
{
    bool is_there = reader->token.type != TSDL_STRING && tsdl_token_is(reader->token, text);
    if (is_there)
        tsdl_take(reader);
    return is_there;
}

bool tsdl_expect(struct tsdl_reader *reader, const char *text)
{
    char quoted[] = {'\'', text[0], text[1] ? text[1] : '\'', text[1] ? '\'' : '\0', '\0'};
    return tsdl_accept(reader, text) || tsdl_fail(reader, quoted);
}

bool tsdl_in_block(struct tsdl_reader *reader)
{
    if (reader->token.type == TSDL_END)
        return tsdl_fail(reader, "'}'");
    return !tsdl_accept(reader, "}");
}

void tsdl_skip_block(struct tsdl_reader *reader)
{
    for (size_t depth = 1; depth && job_ok(reader->job);) {
        if (!tsdl_in_block(reader))
            depth--;
        else if (tsdl_accept(reader, "{"))
            depth++;
        else
            tsdl_take(reader);
    }
}

bool tsdl_fail(struct tsdl_reader *reader, const char *wanted)
{
    static const char advice[] = "Copy it again from subsys/tracing/ctf/tsdl in the Zephyr tree "
                                 "that the firmware was built from";
    struct tsdl_token token = reader->token;
    reader->token.type = TSDL_END;
    if (token.type == TSDL_END)
        return job_fail(reader->job, TRC_BAD_INPUT, "%s ends at line %u, where %s should be. %s",
                        reader->path, token.line, wanted, advice);
    return job_fail(reader->job, TRC_BAD_INPUT,
                    "%s, line %u: there is '%.*s' where %s should be. %s", reader->path, token.line,
                    (int)MIN(token.length, LONGEST_QUOTED), token.text, wanted, advice);
}
