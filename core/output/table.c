#include "output/table.h"

#include <stdlib.h>

#include "base/escape.h"

/* One very long cell overflows its column, and does not widen it for all the others. */
enum { CELL_ROOM = 1024, MAX_COLUMN_WIDTH = 64, COLUMN_GAP = 2, NO_STYLE = -1 };

struct table table_new(struct job *job, unsigned indent, const char *alignment)
{
    return (struct table){.job = job, .indent = indent, .alignment = alignment};
}

static void add_cell(struct table *table, int style, const char *text)
{
    struct table_cell added = {table->text.count, strlen(text), style, false};
    /* The NUL keeps `text.items` from being null. */
    struct table_cell *cell = bytes_append(table->job, &table->text, text, added.length + 1)
                                  ? ARRAY_PUSH(table->job, &table->cells)
                                  : NULL;
    if (cell)
        *cell = added;
}

void table_add(struct table *table, const char *format, ...)
{
    char text[CELL_ROOM];
    FORMAT_ARGUMENTS(text, format);
    add_cell(table, NO_STYLE, text);
}

void table_add_styled(struct table *table, enum trc_style style, const char *format, ...)
{
    char text[CELL_ROOM];
    FORMAT_ARGUMENTS(text, format);
    add_cell(table, (int)style, text);
}

void table_end_row(struct table *table)
{
    if (table->cells.count)
        table->cells.items[table->cells.count - 1].ends_row = true;
}

void table_add_headings(struct table *table, const char *headings)
{
    do {
        size_t length = strcspn(headings, "|");
        table_add_styled(table, TRC_STYLE_TITLE, "%.*s", (int)length, headings);
        headings += length;
    } while (*headings++);
    table_end_row(table);
}

static const char *text_of(const struct table *table, const struct table_cell *cell)
{
    return (const char *)table->text.items + cell->start;
}

static void measure(const struct table *table, size_t widths[TABLE_MAX_COLUMNS])
{
    size_t column = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        const struct table_cell *cell = &table->cells.items[i];
        size_t width = visible_width(text_of(table, cell), cell->length);
        widths[column] = MAX(widths[column], MIN(width, MAX_COLUMN_WIDTH));
        column = cell->ends_row ? 0 : MIN(column + 1, TABLE_MAX_COLUMNS - 1);
    }
}

void table_write(struct table *table, struct writer *out)
{
    size_t widths[TABLE_MAX_COLUMNS] = {0};
    size_t aligned_columns = table->alignment ? strlen(table->alignment) : 0;
    table_end_row(table);
    measure(table, widths);

    /* Spaces are owed until there is text to follow them, so that no line ends in any. */
    size_t owed = table->indent;
    size_t column = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        const struct table_cell *cell = &table->cells.items[i];
        size_t width = visible_width(text_of(table, cell), cell->length);
        size_t padding = widths[column] - MIN(width, widths[column]);
        size_t before = column < aligned_columns && table->alignment[column] == 'r' ? padding : 0;
        owed += before;
        if (cell->length) {
            write_repeated(out, ' ', owed);
            owed = 0;
            if (cell->style != NO_STYLE)
                write_style(out, (enum trc_style)cell->style);
            write_visible(out, text_of(table, cell), cell->length);
            if (cell->style != NO_STYLE)
                write_style_end(out);
        }
        owed = cell->ends_row ? table->indent
                              : owed + padding - before + (widths[column] ? COLUMN_GAP : 0);
        column = cell->ends_row ? 0 : MIN(column + 1, TABLE_MAX_COLUMNS - 1);
        if (cell->ends_row)
            write_char(out, '\n');
    }
    free(table->cells.items);
    free(table->text.items);
    *table = table_new(table->job, table->indent, table->alignment);
}
