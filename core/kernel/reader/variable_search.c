#include "kernel/reader/variable_search.h"

#include <inttypes.h>
#include <string.h>

#include "base/pattern.h"

enum { MAX_DEPTH = 24, MAX_STEPS = 1 << 20 };
enum { HOLDS_NONE = 1, HOLDS_SOME = 2 };

struct descent {
    struct variable_search *search;
    struct target *target;
    struct id_map verdicts; /* by type */
    size_t steps;
    char path[READER_NAME_ROOM];
};

static unsigned sought_as(const struct descent *descent, const struct program_type *type)
{
    for (unsigned depth = 0; type && depth < MAX_DEPTH; depth++) {
        unsigned sought = *type->name ? descent->search->sought_as(type->name) : 0;
        if (sought || type->kind != TRC_TYPE_TYPEDEF)
            return sought;
        type = type_inner(descent->target, type);
    }
    return 0;
}

/* Most variables hold nothing that is sought, and their types alone say so. */
static bool holds_any(struct descent *descent, struct program_type *type, unsigned depth)
{
    struct target *target = descent->target;
    if (!type || depth == MAX_DEPTH)
        return false;
    uint32_t verdict = id_map_get(&descent->verdicts, type->id);
    if (verdict)
        return verdict == HOLDS_SOME;
    bool holds = sought_as(descent, type);
    struct program_type *resolved = holds ? NULL : type_resolved(target, type);
    if (resolved && resolved->kind == TRC_TYPE_ARRAY)
        holds = holds_any(descent, type_inner(target, resolved), depth + 1);
    const struct type_member *member = NULL;
    for (size_t i = 0; !holds && (member = type_member(target, resolved, i)); i++)
        holds = holds_any(descent, target_type(target, member->type_id), depth + 1);
    id_map_set(target->job, &descent->verdicts, type->id, holds ? HOLDS_SOME : HOLDS_NONE);
    return holds;
}

static void descend(struct descent *descent, struct value value, unsigned depth)
{
    if (++descent->steps > MAX_STEPS || !holds_any(descent, value.type, depth))
        return;
    unsigned sought = sought_as(descent, value.type);
    if (sought) {
        descent->search->found(descent->search, sought, value, descent->path);
        return;
    }
    size_t length = strlen(descent->path), room = sizeof descent->path - length;
    struct program_type *type = type_resolved(descent->target, value.type);
    uint64_t count = type && type->kind == TRC_TYPE_ARRAY ? value_count(value) : 0;
    for (uint64_t i = 0; i < MIN(count, READER_MAX_ITEMS) && descent->steps < MAX_STEPS; i++) {
        snprintf(descent->path + length, room, "[%" PRIu64 "]", i);
        descend(descent, value_element(value, i), depth + 1);
    }
    const struct type_member *member = NULL;
    for (size_t i = 0; (member = type_member(descent->target, type, i)); i++) {
        snprintf(descent->path + length, room, "%s%s", *member->name ? "." : "", member->name);
        descend(descent, value_nth_member(value, member), depth + 1);
    }
}

void variable_search_run(struct variable_search *search)
{
    struct target *target = search->reader->target;
    struct descent descent = {.search = search, .target = target};
    for (size_t i = 0; i < target_variable_count(target) && job_continue(target->job); i++) {
        if (is_wild_pointer(search->reader, target_variable_address(target, i)))
            continue;
        const struct program_variable *variable = target_variable(target, i);
        snprintf(descent.path, sizeof descent.path, "%s", variable->name);
        if (!pattern_list_matches(search->skipped, variable->name))
            descend(&descent, value_of_variable(target, variable), 0);
    }
    id_map_free(&descent.verdicts);
}
