#include "base/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/id_map.h"
#include "base/vocabulary.h"

enum { FIRST_SLOT_COUNT = 1024, HANDLE_TEXT_SIZE = 96 };

/* One text may be a plain word, a handle, and the name of any number of objects. */
#define OWNER_NONE TRC_NO_NAME
#define OWNER_HANDLE UINT32_MAX

struct name_slot {
    uint32_t hash;
    trc_name id;
};

static uint32_t hash_of(uint32_t owner, const uint8_t *text, size_t length)
{
    return (uint32_t)hash_number(hash_bytes(text, length) ^ owner);
}

static uint32_t owner_of(const struct name *name, trc_name id)
{
    if (name->is_handle)
        return OWNER_HANDLE;
    return name->identity == id ? OWNER_NONE : name->identity;
}

static bool is_plain(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == ',')
            return false;
    }
    return !strchr("=+-@ ", text[0]);
}

static void place(struct name_slot *slots, size_t count, struct name_slot slot)
{
    size_t at = slot.hash & (count - 1);
    while (slots[at].id)
        at = (at + 1) & (count - 1);
    slots[at] = slot;
}

static bool grow_slots(struct trc_names *names)
{
    size_t count = MAX(names->slot_count * 2, FIRST_SLOT_COUNT);
    struct name_slot *slots = job_alloc(names->job, count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < names->slot_count; i++) {
        if (names->slots[i].id)
            place(slots, count, names->slots[i]);
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    return true;
}

static trc_name insert(struct trc_names *names, uint32_t owner, const char *text, size_t length,
                       uint32_t hash)
{
    trc_name id = (trc_name)names->entries.count;
    if (id >= NAMES_MAX_COUNT) {
        job_fail(names->job, TRC_BAD_INPUT,
                 "the trace has more than %d different names, which is the limit", NAMES_MAX_COUNT);
        return TRC_NO_NAME;
    }
    if (id >= names->slot_count / 2 && !grow_slots(names))
        return TRC_NO_NAME;
    const char *copy = arena_copy_text(names->job, &names->texts, text, length);
    struct name *name = copy ? ARRAY_PUSH(names->job, &names->entries) : NULL;
    if (!name)
        return TRC_NO_NAME;
    *name = (struct name){
        .text = copy,
        .length = (uint32_t)length,
        .identity = owner == OWNER_NONE || owner == OWNER_HANDLE ? id : owner,
        .is_handle = owner == OWNER_HANDLE,
        .is_plain = is_plain(copy, length),
    };
    place(names->slots, names->slot_count, (struct name_slot){hash, id});
    return id;
}

static trc_name intern(struct trc_names *names, uint32_t owner, const char *text, size_t length)
{
    length = length ? strnlen(text, MIN(length, NAMES_MAX_LENGTH)) : 0;
    if (!length)
        return TRC_NO_NAME;
    uint32_t hash = hash_of(owner, (const uint8_t *)text, length);
    for (size_t at = hash;; at++) {
        struct name_slot slot = names->slots[at & (names->slot_count - 1)];
        if (!slot.id)
            return insert(names, owner, text, length, hash);
        const struct name *name = names_get(names, slot.id);
        if (slot.hash == hash && name->length == length && owner_of(name, slot.id) == owner &&
            !memcmp(name->text, text, length))
            return slot.id;
    }
}

bool names_init(struct trc_names *names, struct job *job)
{
    *names = (struct trc_names){.job = job};
    const char *empty = arena_copy_text(job, &names->texts, "", 0);
    struct name *none = empty ? ARRAY_PUSH(job, &names->entries) : NULL;
    if (!none || !grow_slots(names))
        return false;
    *none = (struct name){.text = empty, .is_plain = true};
    for (size_t id = 1; id < VOCABULARY_SIZE; id++) {
        if (!names_add_string(names, vocabulary[id].text))
            return false;
    }
    return true;
}

void names_free(struct trc_names *names)
{
    free(names->entries.items);
    free(names->slots);
    arena_free(&names->texts);
}

trc_name names_add(struct trc_names *names, const void *text, size_t length)
{
    return intern(names, OWNER_NONE, text, length);
}

trc_name names_add_string(struct trc_names *names, const char *text)
{
    return text ? names_add(names, text, strlen(text)) : TRC_NO_NAME;
}

trc_name names_add_handle(struct trc_names *names, const char *format, ...)
{
    char text[HANDLE_TEXT_SIZE];
    FORMAT_ARGUMENTS(text, format);
    return intern(names, OWNER_HANDLE, text, strlen(text));
}

trc_name names_add_address(struct trc_names *names, uint64_t address)
{
    return names_add_handle(names, "0x%08" PRIx64, address);
}

trc_name names_add_object(struct trc_names *names, trc_name identity, const void *text,
                          size_t length)
{
    trc_name id = intern(names, identity, text, length);
    return id ? id : identity;
}
