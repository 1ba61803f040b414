/*
 * Kernel objects, found by the names that events give them.
 *
 * A handle is used again after its object is deleted, so a deleted member loses its handle. A later
 * object of the same name takes its place: a worker that is started a million times is one member.
 */
#ifndef TRC_ANALYZE_MODEL_REGISTRY_H
#define TRC_ANALYZE_MODEL_REGISTRY_H

#include "base/id_map.h"
#include "base/names.h"

enum { REGISTRY_MAX_MEMBERS = 1 << 19 };

/* The start of whatever a registry holds. */
struct member {
    trc_name name;
    uint32_t index;
    uint32_t life; /* how often it has been deleted */
    bool retired;
    uint32_t next_retired; /* one more than the index of another of the same name, or 0 */
};

struct registry {
    struct trc_names *names;
    size_t member_size;
    ARRAY_OF(struct member *) members;
    ARRAY_OF(struct member *) by_name; /* each is under its identity too */
    struct id_map retired;             /* by a hash of the name's text */
    struct arena memory;
};

/* `member_size` is that of the structure which starts with a struct member. */
void registry_init(struct registry *registry, struct trc_names *names, size_t member_size);

static inline struct member *registry_find(const struct registry *registry, trc_name name)
{
    return name < registry->by_name.capacity ? registry->by_name.items[name] : NULL;
}

/*
 * For a name that registry_find() does not know. A member that is new is zeroed beyond its start.
 * `*displaced` is the one that had this handle under another name, or null. Null when the job
 * fails.
 */
struct member *registry_admit(struct registry *registry, trc_name name, struct member **displaced);

/* It is still found by its old name too. */
void registry_rename(struct registry *registry, struct member *member, trc_name name);

void registry_retire(struct registry *registry, struct member *member);
bool registry_has_retired(const struct registry *registry, trc_name name);
void registry_free(struct registry *registry);

#endif
