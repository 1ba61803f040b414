#include "analyze/model/registry.h"

#include <stdlib.h>
#include <string.h>

static struct member *revive(struct registry *registry, trc_name name)
{
    const char *text = names_label(registry->names, name);
    uint64_t key = hash_text(text);
    uint32_t place = id_map_get(&registry->retired, key);
    if (!place)
        return NULL;
    struct member *member = registry->members.items[place - 1];
    if (strcmp(names_label(registry->names, member->name), text) != 0)
        return NULL;
    id_map_set(registry->names->job, &registry->retired, key, member->next_retired);
    member->retired = false;
    return member;
}

static struct member *add_member(struct registry *registry)
{
    struct job *job = registry->names->job;
    if (registry->members.count == REGISTRY_MAX_MEMBERS) {
        job_fail(job, TRC_BAD_INPUT,
                 "the trace has more than %d tasks or objects, which is too many to analyse; "
                 "`trc events` can still list it",
                 REGISTRY_MAX_MEMBERS);
        return NULL;
    }
    struct member *member = arena_take(job, &registry->memory, registry->member_size);
    struct member **place = member ? ARRAY_PUSH(job, &registry->members) : NULL;
    if (!place)
        return NULL;
    memset(member, 0, registry->member_size);
    member->index = (uint32_t)(registry->members.count - 1);
    *place = member;
    return member;
}

struct member *registry_admit(struct registry *registry, trc_name name, struct member **displaced)
{
    *displaced = NULL;
    trc_name identity = names_identity(registry->names, name);
    if (!ARRAY_RESERVE(registry->names->job, &registry->by_name, (size_t)MAX(name, identity) + 1))
        return NULL;

    /*
     * An object may be named some time after it is created. It then stays the member that it is,
     * unless one of that name is waiting to be revived. Any other change is another object.
     */
    struct member *member = registry->by_name.items[identity];
    if (member && (member->name != identity || registry_has_retired(registry, name))) {
        registry_retire(registry, member);
        *displaced = member;
        member = NULL;
    }
    if (!member)
        member = revive(registry, name);
    if (!member)
        member = add_member(registry);
    if (!member)
        return NULL;
    member->name = name;
    registry->by_name.items[name] = registry->by_name.items[identity] = member;
    return member;
}

void registry_rename(struct registry *registry, struct member *member, trc_name name)
{
    if (ARRAY_RESERVE(registry->names->job, &registry->by_name, (size_t)name + 1)) {
        member->name = name;
        registry->by_name.items[name] = member;
    }
}

void registry_retire(struct registry *registry, struct member *member)
{
    if (member->retired)
        return;
    registry->by_name.items[member->name] = NULL;
    registry->by_name.items[names_identity(registry->names, member->name)] = NULL;
    uint64_t key = hash_text(names_label(registry->names, member->name));
    member->retired = true;
    member->life++;
    member->next_retired = id_map_get(&registry->retired, key);
    id_map_set(registry->names->job, &registry->retired, key, member->index + 1);
}

bool registry_has_retired(const struct registry *registry, trc_name name)
{
    return id_map_get(&registry->retired, hash_text(names_label(registry->names, name))) != 0;
}

void registry_init(struct registry *registry, struct trc_names *names, size_t member_size)
{
    *registry = (struct registry){.names = names, .member_size = member_size};
}

void registry_free(struct registry *registry)
{
    free(registry->members.items);
    free(registry->by_name.items);
    id_map_free(&registry->retired);
    arena_free(&registry->memory);
}
