/* The ini files of a snapshot. Names of sections and keys match in any letter case. */
#ifndef TRC_DECODE_CORESIGHT_SNAPSHOT_INI_H
#define TRC_DECODE_CORESIGHT_SNAPSHOT_INI_H

#include "base/arena.h"
#include "base/array.h"

#define INI_MAX_SIZE (256 * KIB)

struct ini_entry {
    const char *key, *value;
    unsigned line;
};

struct ini_section {
    const char *name;
    size_t first, count; /* of its entries */
    unsigned line;
};

struct ini {
    struct job *job;
    const char *path;
    struct bytes text;
    ARRAY_OF(struct ini_section) sections;
    ARRAY_OF(struct ini_entry) entries;
};

/* `ini` starts empty, and is to be freed whether or not these succeed. */
bool ini_load(struct ini *ini, struct job *job, const char *path);
bool ini_parse(struct ini *ini, struct job *job, const char *path, const uint8_t *bytes,
               size_t length);
void ini_free(struct ini *ini);

/* The first with this name, or an empty one. */
const struct ini_section *ini_section(const struct ini *ini, const char *name);

static inline const struct ini_entry *ini_entry_at(const struct ini *ini,
                                                   const struct ini_section *section, size_t index)
{
    return &ini->entries.items[section->first + index];
}

/* Null if there is none. A key that has two different values fails the job. */
const struct ini_entry *ini_find(const struct ini *ini, const struct ini_section *section,
                                 const char *key);
/* The same, but only the value, and "" if there is none. */
const char *ini_text(const struct ini *ini, const struct ini_section *section, const char *key);

/* Fails the job if the value is no number, or above `most`. A null entry gives `absent`. */
uint64_t ini_number(const struct ini *ini, const struct ini_entry *entry, uint64_t most,
                    uint64_t absent);

/* The next item of a list with commas, in `memory`. Null at the end, and when the job fails. */
const char *ini_next_item(struct job *job, struct arena *memory, const char **list);

#endif
