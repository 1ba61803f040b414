/* A table for people, with each column as wide as its widest cell. */
#ifndef TRC_OUTPUT_TABLE_H
#define TRC_OUTPUT_TABLE_H

#include "base/writer.h"

enum { TABLE_MAX_COLUMNS = 16 };

struct table_cell {
    size_t start, length; /* in the table's text */
    int style;            /* an enum trc_style, or -1 */
    bool ends_row;
};

struct table {
    struct job *job;
    unsigned indent;
    const char
        *alignment; /* 'l' or 'r' for each column; those beyond it, and all if null, are 'l' */
    ARRAY_OF(struct table_cell) cells;
    struct bytes text;
};

struct table table_new(struct job *job, unsigned indent, const char *alignment);

/* A cell may hold text from a trace. */
PRINTF_LIKE(2) void table_add(struct table *table, const char *format, ...);
PRINTF_LIKE(3)
void table_add_styled(struct table *table, enum trc_style style, const char *format, ...);
void table_end_row(struct table *table);

/* A whole row of headings, given with "|" between them. */
void table_add_headings(struct table *table, const char *headings);

/* Writes the table and frees it. */
void table_write(struct table *table, struct writer *out);

#endif
