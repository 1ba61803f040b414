/* Keeping text from a trace as text, wherever it is written. */
#ifndef TRC_BASE_ESCAPE_H
#define TRC_BASE_ESCAPE_H

#include "base/writer.h"

/* The size of the UTF-8 character at `text` and its code point, or 0 if it is invalid or cut. */
size_t utf8_decode(const char *text, size_t length, uint32_t *code_point);

/* Whether a terminal would obey the character: C0 and C1 codes, and overrides of direction. */
bool is_control_code(uint32_t code_point);

/* For people: control codes and invalid bytes are shown as \n, \x1b and so on. */
void write_visible(struct writer *writer, const char *text, size_t length);
/* The same into `to`, cut to fit `room` with a NUL. */
void copy_visible(char *to, size_t room, const char *text, size_t length);
/* The columns that write_visible() takes on a terminal. */
size_t visible_width(const char *text, size_t length);

/* A JSON string with its quotes. An invalid byte becomes U+FFFD. */
void write_json_string(struct writer *writer, const char *text, size_t length);

/* A CSV field, quoted if need be, and never one that a spreadsheet would run as a formula. */
void write_csv_field(struct writer *writer, const char *text, size_t length);

#endif
