/* Reading ini files as tools and editors write them. */
#include "decode/coresight/snapshot/ini.h"

#include <stdlib.h>
#include <string.h>

#include "base/cursor.h"
#include "base/files.h"
#include "base/parse.h"

enum { BYTE_ORDER_MARK = 0xFEFF, MAX_WARNINGS = 3 };

static bool append_utf8(struct job *job, struct bytes *text, uint32_t code)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4];
    for (size_t i = more; i > 0; i--, code >>= 6)
        bytes[i] = (uint8_t)(0x80 | (code & 0x3F));
    bytes[0] = (uint8_t)(leads[more] | code);
    return bytes_append(job, text, bytes, more + 1);
}

/* Notepad and PowerShell write UTF-16, or UTF-8 with a byte order mark. */
static bool decode_text(struct job *job, struct bytes *text, const uint8_t *bytes, size_t length)
{
    struct cursor cursor = cursor_over(bytes, length, length && bytes[0] == 0xFE);
    if (cursor_u16(&cursor) != BYTE_ORDER_MARK) {
        size_t mark = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        return length == mark || bytes_append(job, text, bytes + mark, length - mark);
    }
    while (cursor_left(&cursor) >= 2 && job_ok(job)) {
        uint32_t code = cursor_u16(&cursor);
        if (code >> 10 == 0xD800 >> 10)
            code = 0x10000 + ((code & 0x3FF) << 10 | (cursor_u16(&cursor) & 0x3FFU));
        append_utf8(job, text, code);
    }
    return job_ok(job);
}

/* The size of the blank at `text`: a space, a tab, or the no-break space of a copied web page. */
static size_t blank_size(const char *text)
{
    return *text == ' ' || *text == '\t' ? 1 : strncmp(text, "\xC2\xA0", 2) == 0 ? 2 : 0;
}

static char *trim(char *text)
{
    while (blank_size(text))
        text += blank_size(text);
    char *end = text;
    for (char *at = text; *at;) {
        size_t blank = blank_size(at);
        at += MAX(blank, 1);
        end = blank ? end : at;
    }
    *end = '\0';
    return text;
}

/* Less its quotes, or any comment after it. */
static char *bare_value(char *text)
{
    text = trim(text);
    char *quote = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    if (quote) {
        *quote = '\0';
        return text + 1;
    }
    text[strcspn(text, ";#")] = '\0';
    return trim(text);
}

static bool parse_line(struct ini *ini, char *text, unsigned line)
{
    text = trim(text);
    char *end = text + strcspn(text, *text == '[' ? "]" : "=;#");
    if (*text == '[' && *end) {
        *end = '\0';
        struct ini_section *section = ARRAY_PUSH(ini->job, &ini->sections);
        if (section)
            *section = (struct ini_section){trim(text + 1), ini->entries.count, 0, line};
    } else if (*end == '=' && ini->sections.count) {
        *end = '\0';
        struct ini_entry *entry = ARRAY_PUSH(ini->job, &ini->entries);
        if (entry) {
            *entry = (struct ini_entry){trim(text), bare_value(end + 1), line};
            ini->sections.items[ini->sections.count - 1].count++;
        }
    } else if (end != text || *end == '=') {
        return false;
    }
    return true;
}

bool ini_parse(struct ini *ini, struct job *job, const char *path, const uint8_t *bytes,
               size_t length)
{
    ini->job = job;
    ini->path = path;
    if (!decode_text(job, &ini->text, bytes, length) || !bytes_append(job, &ini->text, "", 1))
        return false;
    char *text = (char *)ini->text.items;
    if (strlen(text) + 1 < ini->text.count)
        return job_fail(job, TRC_BAD_INPUT, "%s is not text: save it as UTF-8", path);

    unsigned warnings = 0;
    for (unsigned line = 1; *text && job_ok(job); line++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        if (!parse_line(ini, text, line) && warnings++ < MAX_WARNINGS)
            job_warn(job, "%s:%u is ignored: it is neither a [section] nor a KEY=VALUE in one",
                     path, line);
        text = next;
    }
    return job_ok(job);
}

bool ini_load(struct ini *ini, struct job *job, const char *path)
{
    struct bytes bytes = {0};
    if (file_read_whole(job, path, INI_MAX_SIZE, &bytes))
        ini_parse(ini, job, path, bytes.items, bytes.count);
    free(bytes.items);
    return job_ok(job);
}

void ini_free(struct ini *ini)
{
    free(ini->text.items);
    free(ini->sections.items);
    free(ini->entries.items);
}

const struct ini_section *ini_section(const struct ini *ini, const char *name)
{
    static const struct ini_section empty = {""};
    for (size_t i = 0; i < ini->sections.count; i++) {
        if (equal_ignoring_case(ini->sections.items[i].name, name))
            return &ini->sections.items[i];
    }
    return &empty;
}

const struct ini_entry *ini_find(const struct ini *ini, const struct ini_section *section,
                                 const char *key)
{
    const struct ini_entry *found = NULL;
    for (size_t i = 0; i < section->count; i++) {
        const struct ini_entry *entry = ini_entry_at(ini, section, i);
        if (!equal_ignoring_case(entry->key, key))
            continue;
        if (found && strcmp(found->value, entry->value) != 0)
            job_fail(ini->job, TRC_BAD_INPUT, "%s:%u: %s has another value on line %u: remove one",
                     ini->path, entry->line, entry->key, found->line);
        found = entry;
    }
    return found;
}

const char *ini_text(const struct ini *ini, const struct ini_section *section, const char *key)
{
    const struct ini_entry *entry = ini_find(ini, section, key);
    return entry ? entry->value : "";
}

uint64_t ini_number(const struct ini *ini, const struct ini_entry *entry, uint64_t most,
                    uint64_t absent)
{
    uint64_t value = absent;
    if (!entry || (parse_number(entry->value, &value) && value <= most))
        return value;
    job_fail(ini->job, TRC_BAD_INPUT,
             "%s:%u: %s is '%s', which is not a %d-bit number such as 0x1F", ini->path, entry->line,
             entry->key, entry->value, most > UINT32_MAX ? 64 : 32);
    return absent;
}

const char *ini_next_item(struct job *job, struct arena *memory, const char **list)
{
    while (**list) {
        size_t length = strcspn(*list, ",");
        char *item = arena_copy_text(job, memory, *list, length);
        *list += length + ((*list)[length] == ',');
        if (!item)
            return NULL;
        item = trim(item);
        if (*item)
            return item;
    }
    return NULL;
}
