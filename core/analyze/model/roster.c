#include "analyze/model/roster.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash * 257 + (uint8_t)*text;
    return hash;
}

static struct member *revive(struct roster *roster, trc_name name)
{
    const char *text = names_label(roster->names, name);
    uint64_t key = hash_text(text);
    uint32_t place = id_map_get(&roster->retired, key);
    if (!place)
        return NULL;
    struct member *member = roster->members.items[place - 1];
    if (strcmp(names_label(roster->names, member->name), text) != 0)
        return NULL;
    id_map_set(roster->names->job, &roster->retired, key, member->next_retired);
    member->retired = false;
    return member;
}

static struct member *add_member(struct roster *roster)
{
    struct job *job = roster->names->job;
    if (roster->members.count == ROSTER_MAX_MEMBERS) {
        job_fail(job, TRC_BAD_INPUT,
                 "the trace has more than %d tasks or objects, which is too many to analyse; "
                 "`trc events` can still list it",
                 ROSTER_MAX_MEMBERS);
        return NULL;
    }
    struct member *member = arena_take(job, &roster->memory, roster->member_size);
    struct member **place = member ? ARRAY_PUSH(job, &roster->members) : NULL;
    if (!place)
        return NULL;
    memset(member, 0, roster->member_size);
    member->index = (uint32_t)(roster->members.count - 1);
    *place = member;
    return member;
}

struct member *roster_admit(struct roster *roster, trc_name name, struct member **displaced)
{
    *displaced = NULL;
    trc_name identity = names_identity(roster->names, name);
    if (!ARRAY_RESERVE(roster->names->job, &roster->by_name, (size_t)MAX(name, identity) + 1))
        return NULL;

    /*
     * An object may be named some time after it is created. It then stays the member that it is,
     * unless one of that name is waiting to be revived. Any other change is another object.
     */
    struct member *member = roster->by_name.items[identity];
    if (member && (member->name != identity || roster_has_retired(roster, name))) {
        roster_retire(roster, member);
        *displaced = member;
        member = NULL;
    }
    if (!member)
        member = revive(roster, name);
    if (!member)
        member = add_member(roster);
    if (!member)
        return NULL;
    member->name = name;
    roster->by_name.items[name] = roster->by_name.items[identity] = member;
    return member;
}

void roster_retire(struct roster *roster, struct member *member)
{
    if (member->retired)
        return;
    roster->by_name.items[member->name] = NULL;
    roster->by_name.items[names_identity(roster->names, member->name)] = NULL;
    uint64_t key = hash_text(names_label(roster->names, member->name));
    member->retired = true;
    member->life++;
    member->next_retired = id_map_get(&roster->retired, key);
    id_map_set(roster->names->job, &roster->retired, key, member->index + 1);
}

bool roster_has_retired(const struct roster *roster, trc_name name)
{
    return id_map_get(&roster->retired, hash_text(names_label(roster->names, name))) != 0;
}

void roster_free(struct roster *roster)
{
    free(roster->members.items);
    free(roster->by_name.items);
    id_map_free(&roster->retired);
    arena_free(&roster->memory);
}
