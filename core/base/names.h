/*
 * The names of one trace: kinds, keys, tasks, objects. Each text is stored once, under a small id.
 *
 * A kernel object also has an identity, because two objects may share a name, and one may have none
 * or change it. An identity is itself a name, with the object's handle for its text.
 */
#ifndef TRC_BASE_NAMES_H
#define TRC_BASE_NAMES_H

#include "base/arena.h"
#include "base/array.h"
#include "trc/event.h"

enum { NAMES_MAX_COUNT = 1 << 24, NAMES_MAX_LENGTH = 1 << 16 };

/* What a decoder knows a name to stand for, so that no analysis need know the name itself. */
enum name_role {
    NAME_IS_ORDINARY,
    NAME_IS_IDLE_TASK,
    NAME_IS_STARTUP,        /* the code that runs before the scheduler, shown as a task */
    NAME_IS_RECORDERS_TASK, /* it is built to run only in spare time */
    NAME_IS_RECORDERS_LOG   /* the channel on which the recorder gives its own warnings */
};

struct name {
    const char *text; /* ends in NUL, and has ARENA_SLACK after it */
    uint32_t length;
    trc_name identity; /* for a text that names no object, its own id */
    bool is_handle;    /* the text only stands in for a name that the trace does not give */
    bool is_plain;     /* printable ASCII that no output format has to escape */
    uint8_t role;      /* an enum name_role */
};

struct trc_names {
    struct job *job;
    ARRAY_OF(struct name) entries;
    struct name_slot *slots;
    size_t slot_count;
    struct arena texts;
};

bool names_init(struct trc_names *names, struct job *job);
void names_free(struct trc_names *names);

/* These give TRC_NO_NAME for empty text, and when the job fails. Text ends at a NUL, if any. */
trc_name names_add(struct trc_names *names, const void *text, size_t length);
trc_name names_add_string(struct trc_names *names, const char *text);

/* The identity of the object with this handle, such as "0x20001a40" or "queue #3". */
PRINTF_LIKE(2) trc_name names_add_handle(struct trc_names *names, const char *format, ...);

/* The identity of the object at an address, on which a trace and the kernel's state agree. */
trc_name names_add_address(struct trc_names *names, uint64_t address);

/* That object under a name. Empty text gives the identity back. */
trc_name names_add_object(struct trc_names *names, trc_name identity, const void *text,
                          size_t length);

/* The entry moves when a name is added; its text does not. */
static inline const struct name *names_get(const struct trc_names *names, trc_name id)
{
    return &names->entries.items[id];
}

/* Text to show to a person: "" for no name, and the handle for an unnamed object. */
static inline const char *names_label(const struct trc_names *names, trc_name id)
{
    return names_get(names, id)->text;
}

static inline trc_name names_identity(const struct trc_names *names, trc_name id)
{
    return names_get(names, id)->identity;
}

/* A role that is given to an identity holds for the object under any name. Returns `id`. */
static inline trc_name names_give_role(struct trc_names *names, trc_name id, enum name_role role)
{
    if (id && role != NAME_IS_ORDINARY)
        names->entries.items[id].role = (uint8_t)role;
    return id;
}

static inline enum name_role names_role(const struct trc_names *names, trc_name id)
{
    const struct name *name = names_get(names, id);
    return (enum name_role)(name->role ? name->role : names_get(names, name->identity)->role);
}

#endif
