#include "base/message.h"

#include <stdio.h>

#include "base/cursor.h"
#include "base/digits.h"

/* Enough for the largest double with the longest precision. */
enum { FIELD_ROOM = 512 };

struct text {
    char *bytes;
    size_t length;
};

static void put(struct text *text, const char *more, size_t length)
{
    length = MIN(length, MESSAGE_MAX_LENGTH - text->length);
    memcpy(text->bytes + text->length, more, length);
    text->length += length;
}

static void put_repeated(struct text *text, char character, size_t count)
{
    count = MIN(count, MESSAGE_MAX_LENGTH - text->length);
    if (count)
        memset(text->bytes + text->length, character, count);
    text->length += count;
}

static bool take_flag(char character, struct directive *directive)
{
    bool *flag = character == '-'   ? &directive->left
                 : character == '+' ? &directive->plus
                 : character == ' ' ? &directive->space
                 : character == '0' ? &directive->zero
                 : character == '#' ? &directive->alternate
                                    : NULL;
    if (flag)
        *flag = true;
    return flag;
}

static unsigned take_number(const char *format, size_t length, size_t *at)
{
    unsigned number = 0;
    for (; *at < length && format[*at] >= '0' && format[*at] <= '9'; ++*at)
        number = MIN(number * 10 + (unsigned)(format[*at] - '0'), MESSAGE_MAX_WIDTH);
    return number;
}

static bool is_one_of(char character, const char *set)
{
    while (*set && *set != character)
        set++;
    return *set;
}

static bool parse_directive(const char *format, size_t length, size_t start,
                            struct directive *directive)
{
    *directive = (struct directive){.start = start, .precision = -1};
    size_t at = start + 1;
    while (at < length && take_flag(format[at], directive))
        at++;
    directive->width = take_number(format, length, &at);
    if (at < length && format[at] == '.') {
        at++;
        directive->precision = (int)take_number(format, length, &at);
    }
    for (size_t end = MIN(at + 2, length); at < end && is_one_of(format[at], "bhlzjt"); at++) {
        if (format[at] == 'b' || (format[at] == 'h' && directive->size == 'h'))
            directive->size = 'b';
        else
            directive->size = format[at] == 'h' ? 'h' : 'l';
    }
    if (at == length ||
        !is_one_of(format[at], at == start + 1 ? "duxsXiocpfFeEgG%" : "duxsXiocpfFeEgG"))
        return false;
    directive->conversion = format[at];
    directive->end = at + 1;
    return true;
}

bool message_next_directive(const char *format, size_t length, size_t from,
                            struct directive *directive)
{
    for (size_t at = from; at < length; at++) {
        if (format[at] == '%' && parse_directive(format, length, at, directive))
            return true;
    }
    return false;
}

/* Writes the prefix, `zeros` zeros and the body, padded with spaces to the directive's width. */
static void put_field(struct text *text, const struct directive *directive, const char *prefix,
                      size_t zeros, const char *body, size_t length)
{
    size_t prefix_length = *prefix ? strlen(prefix) : 0;
    size_t used = prefix_length + zeros + length;
    size_t padding = directive->width > used ? directive->width - used : 0;
    put_repeated(text, ' ', directive->left ? 0 : padding);
    if (prefix_length)
        put(text, prefix, prefix_length);
    put_repeated(text, '0', zeros);
    put(text, body, length);
    put_repeated(text, ' ', directive->left ? padding : 0);
}

static size_t zeros_to_fill(const struct directive *directive, const char *prefix, size_t length)
{
    if (!directive->zero || directive->left)
        return 0;
    size_t used = strlen(prefix) + length;
    return directive->width > used ? directive->width - used : 0;
}

static const char *sign_prefix(const struct directive *directive, bool negative)
{
    return negative ? "-" : directive->plus ? "+" : directive->space ? " " : "";
}

static void to_upper(char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] >= 'a' && text[i] <= 'z')
            text[i] = (char)(text[i] - 'a' + 'A');
    }
}

static char *digits_octal(char *to, uint64_t value)
{
    if (value >= 8)
        to = digits_octal(to, value / 8);
    *to = (char)('0' + value % 8);
    return to + 1;
}

static void put_integer(struct text *text, const struct directive *directive, uint64_t value,
                        unsigned bits)
{
    char digits[DIGITS_ROOM];
    const char *prefix = "";
    char *end;
    value &= UINT64_MAX >> (64 - bits);
    switch (directive->conversion) {
    case 'd':
    case 'i': {
        int64_t integer = sign_extend(value, bits);
        prefix = sign_prefix(directive, integer < 0);
        end = digits_unsigned(digits, integer < 0 ? 0 - (uint64_t)integer : value);
        break;
    }
    case 'u':
        end = digits_unsigned(digits, value);
        break;
    case 'o':
        prefix = directive->alternate && value ? "0" : "";
        end = digits_octal(digits, value);
        break;
    case 'X':
        prefix = directive->alternate && value ? "0X" : "";
        end = digits_hex(digits, value, 1);
        to_upper(digits, (size_t)(end - digits));
        break;
    default:
        prefix = directive->conversion != 'x' || (directive->alternate && value) ? "0x" : "";
        end = digits_hex(digits, value, directive->conversion == 'x' ? 1 : 8);
    }
    size_t length = (size_t)(end - digits);
    size_t zeros = directive->precision < 0
                       ? zeros_to_fill(directive, prefix, length)
                       : (size_t)directive->precision - MIN((size_t)directive->precision, length);
    put_field(text, directive, prefix, zeros, digits, length);
}

static void put_real(struct text *text, const struct directive *directive, double value)
{
    char digits[FIELD_ROOM];
    int precision = directive->precision < 0 ? 6 : directive->precision;
    if (is_one_of(directive->conversion, "eE"))
        snprintf(digits, sizeof digits, "%.*e", precision, value);
    else if (is_one_of(directive->conversion, "fF"))
        snprintf(digits, sizeof digits, "%.*f", precision, value);
    else
        snprintf(digits, sizeof digits, "%.*g", precision, value);
    digits_use_decimal_point(digits);

    char *body = digits + (digits[0] == '-');
    size_t length = strlen(body);
    if (is_one_of(directive->conversion, "EFG"))
        to_upper(body, length);
    const char *prefix = sign_prefix(directive, body != digits);
    bool is_finite = body[0] <= '9';
    put_field(text, directive, prefix, is_finite ? zeros_to_fill(directive, prefix, length) : 0,
              body, length);
}

/* The text that a value stands for under this directive, or null. */
static const char *text_of(const struct directive *directive, const struct trc_arg *value,
                           const struct trc_names *names)
{
    if (value->type == TRC_ARG_TEXT)
        return value->value.text;
    if (value->type == TRC_ARG_NAME)
        return names_label(names, (trc_name)value->value.number);
    return directive->conversion == 's' && value->key ? names_label(names, value->key) : NULL;
}

static void put_value(struct text *text, const struct directive *directive,
                      const struct trc_arg *value, unsigned word_bits,
                      const struct trc_names *names)
{
    const char *string = text_of(directive, value, names);
    unsigned bits = directive->size == 'b' ? 8 : directive->size == 'h' ? 16 : word_bits;
    if (string) {
        size_t length = strnlen(string, directive->precision < 0 ? MESSAGE_MAX_LENGTH
                                                                 : (size_t)directive->precision);
        put_field(text, directive, "", 0, string, length);
    } else if (value->type == TRC_ARG_REAL) {
        put_real(text, directive, value->value.real);
    } else if (is_one_of(directive->conversion, "fFeEgG")) {
        put_real(text, directive, (double)sign_extend(value->value.number, bits));
    } else if (directive->conversion == 'c') {
        char character = (char)(value->value.number & 0xFF);
        put_field(text, directive, "", 0, &character, character != '\0');
    } else {
        put_integer(text, directive, value->value.number, bits);
    }
}

size_t message_format(const struct trc_message *message, const struct trc_names *names,
                      char to[MESSAGE_MAX_LENGTH])
{
    struct text text = {0};
    text.bytes = to;
    unsigned word_bits = message->word_bits && message->word_bits < 64 ? message->word_bits : 64;
    size_t done = 0;
    size_t next_value = 0;
    struct directive directive;
    while (message->value_count &&
           message_next_directive(message->text, message->length, done, &directive)) {
        bool is_percent = directive.conversion == '%';
        const struct trc_arg *value = !is_percent && next_value < message->value_count
                                          ? &message->values[next_value++]
                                          : NULL;
        if (value && value->type != TRC_ARG_NULL) {
            put(&text, message->text + done, directive.start - done);
            put_value(&text, &directive, value, word_bits, names);
        } else {
            put(&text, message->text + done, directive.end - done - is_percent);
        }
        done = directive.end;
    }
    put(&text, message->text + done, message->length - done);
    while (text.length && (to[text.length - 1] == '\n' || to[text.length - 1] == '\r'))
        text.length--;
    return text.length;
}
