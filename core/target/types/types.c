#include "target/types/types.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/pattern.h"
#include "target/provider.h"

/* Debug info may be damaged, so that a typedef names itself or a record never ends. */
enum { MAX_TYPEDEFS = 32, MAX_MEMBERS = 1 << 12, MAX_VARIABLES = 1 << 20 };

struct type_cache {
    struct type_provider *provider; /* null with no debug info */
    bool is_open, has_variables;
    struct arena memory;
    ARRAY_OF(struct program_type *) types;
    struct id_map type_numbers;   /* by id, counted from 1 */
    struct id_map record_numbers; /* the same by hash of the tag; NO_RECORD if there is none */
    ARRAY_OF(struct program_variable) variables;
};

#define NO_RECORD UINT32_MAX

static struct type_cache *cache_of(struct target *target)
{
    if (!target_has_symbols(target) || !job_ok(target->job))
        return NULL;
    if (!target->types)
        target->types = job_alloc(target->job, 1, sizeof *target->types);
    return target->types;
}

static struct type_provider *provider_of(struct target *target)
{
    struct type_cache *cache = cache_of(target);
    if (cache && !cache->is_open) {
        cache->is_open = true;
        cache->provider = target->program->open_types(target->program);
    }
    return cache ? cache->provider : NULL;
}

void target_free_types(struct target *target)
{
    struct type_cache *cache = target->types;
    if (!cache)
        return;
    if (cache->provider)
        cache->provider->close(cache->provider);
    for (size_t i = 0; i < cache->types.count; i++)
        free(cache->types.items[i]->members.items);
    free(cache->types.items);
    free(cache->variables.items);
    id_map_free(&cache->type_numbers);
    id_map_free(&cache->record_numbers);
    arena_free(&cache->memory);
    free(cache);
}

static const char *keep(struct target *target, const char *text, size_t length)
{
    const char *copy = arena_copy_text(target->job, &target->types->memory, text, length);
    return copy ? copy : "";
}

static const char *keep_string(struct target *target, const char *text)
{
    return text ? keep(target, text, strlen(text)) : "";
}

struct program_type *target_type(struct target *target, uint64_t id)
{
    struct type_provider *provider = id ? provider_of(target) : NULL;
    if (!provider)
        return NULL;
    struct type_cache *cache = target->types;
    uint32_t number = id_map_get(&cache->type_numbers, id);
    if (number)
        return cache->types.items[number - 1];

    struct trc_type given = {.size = sizeof given};
    if (!provider->type(provider, id, &given))
        return NULL;
    struct program_type *type = arena_take(target->job, &cache->memory, sizeof *type);
    struct program_type **kept = type ? ARRAY_PUSH(target->job, &cache->types) : NULL;
    if (!kept)
        return NULL;
    *type = (struct program_type){.kind = (enum trc_type_kind)given.kind,
                                  .name = keep_string(target, given.name),
                                  .length = given.length,
                                  .id = id,
                                  .inner_id = given.inner};
    *kept = type;
    id_map_set(target->job, &cache->type_numbers, id, (uint32_t)cache->types.count);
    return type;
}

struct program_type *target_record(struct target *target, const char *tag)
{
    struct type_provider *provider = provider_of(target);
    if (!provider)
        return NULL;
    struct type_cache *cache = target->types;
    uint64_t key = hash_text(tag), id = 0;
    uint32_t number = id_map_get(&cache->record_numbers, key);
    if (!number) {
        struct program_type *type =
            provider->record_named(provider, tag, &id) ? target_type(target, id) : NULL;
        number = type && type->length ? id_map_get(&cache->type_numbers, id) : 0;
        number = number ? number : NO_RECORD;
        id_map_set(target->job, &cache->record_numbers, key, number);
    }
    return number == NO_RECORD ? NULL : cache->types.items[number - 1];
}

struct program_type *type_inner(struct target *target, const struct program_type *type)
{
    return type ? target_type(target, type->inner_id) : NULL;
}

struct program_type *type_resolved(struct target *target, struct program_type *type)
{
    for (unsigned depth = 0; type && type->kind == TRC_TYPE_TYPEDEF; depth++)
        type = depth < MAX_TYPEDEFS ? type_inner(target, type) : NULL;
    if (type && type->kind == TRC_TYPE_RECORD && !type->length && *type->name)
        return target_record(target, type->name);
    return type;
}

uint64_t type_length(struct target *target, struct program_type *type)
{
    type = type_resolved(target, type);
    return type ? type->length : 0;
}

const struct type_member *type_member(struct target *target, struct program_type *type,
                                      size_t index)
{
    if (!type || type->kind != TRC_TYPE_RECORD)
        return NULL;
    struct type_provider *provider = type->has_members ? NULL : provider_of(target);
    type->has_members = true;
    while (provider && type->members.count < MAX_MEMBERS) {
        struct trc_member given = {.size = sizeof given};
        struct type_member *member =
            provider->member(provider, type->id, type->members.count, &given)
                ? ARRAY_PUSH(target->job, &type->members)
                : NULL;
        if (!member)
            break;
        *member = (struct type_member){keep_string(target, given.name), given.bit_offset,
                                       given.bit_count, given.type};
    }
    return index < type->members.count ? &type->members.items[index] : NULL;
}

static int compare_variables(const void *left, const void *right)
{
    const struct program_variable *a = left;
    const struct program_variable *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return strcmp(a->symbol, b->symbol);
}

/* GCC adds ".0" or ".lto_priv.0", and clang ".llvm.123". Its "function.variable" stays whole. */
static size_t source_name_length(const char *symbol)
{
    size_t length = strcspn(symbol, ".");
    const char *rest = symbol + length;
    bool is_added =
        !rest[strspn(rest, ".0123456789")] || pattern_list_matches(".lto_priv.*,.llvm.*", rest);
    return is_added ? length : strlen(symbol);
}

static void list_variables(struct target *target, struct type_cache *cache)
{
    cache->has_variables = true;
    while (cache->variables.count < MAX_VARIABLES && job_ok(target->job)) {
        struct trc_symbol symbol = {.size = sizeof symbol};
        if (!target->program->data_symbol(target->program, cache->variables.count, &symbol))
            break;
        const char *text = keep_string(target, symbol.name);
        struct program_variable *variable = ARRAY_PUSH(target->job, &cache->variables);
        if (variable)
            *variable =
                (struct program_variable){.symbol = text,
                                          .name = keep(target, text, source_name_length(text)),
                                          .address = symbol.address,
                                          .file = ""};
    }
    if (cache->variables.count)
        qsort(cache->variables.items, cache->variables.count, sizeof *cache->variables.items,
              compare_variables);
}

size_t target_variable_count(struct target *target)
{
    struct type_cache *cache = cache_of(target);
    if (cache && !cache->has_variables)
        list_variables(target, cache);
    return cache ? cache->variables.count : 0;
}

uint64_t target_variable_address(struct target *target, size_t index)
{
    return target->types->variables.items[index].address;
}

const struct program_variable *target_variable(struct target *target, size_t index)
{
    struct program_variable *variable = &target->types->variables.items[index];
    struct type_provider *provider = variable->is_described ? NULL : provider_of(target);
    struct trc_variable given = {.size = sizeof given};
    variable->is_described = true;
    if (provider && provider->variable(provider, variable->symbol, variable->address, &given)) {
        variable->name = keep_string(target, given.name);
        variable->file = keep_string(target, given.file);
        variable->type = target_type(target, given.type);
    }
    return variable;
}

const struct program_variable *target_variable_named(struct target *target, const char *name,
                                                     const char *files)
{
    const struct program_variable *found = NULL;
    size_t rivals = 0;
    for (size_t i = 0, count = target_variable_count(target); i < count; i++) {
        if (strcmp(target->types->variables.items[i].name, name) != 0)
            continue;
        found = target_variable(target, i);
        if (pattern_list_matches(files, path_base_name(found->file)))
            return found;
        rivals++;
    }
    return rivals == 1 ? found : NULL;
}

const struct program_variable *target_variable_at(struct target *target, uint64_t address)
{
    /* The linker's own marks have no type, and may lie at or within a variable. */
    enum { MARKS_TO_PASS = 16 };
    size_t low = 0;
    for (size_t high = target_variable_count(target); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (target_variable_address(target, middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct program_variable *untyped = NULL;
    for (size_t i = low; i-- && low - i <= MARKS_TO_PASS;) {
        const struct program_variable *variable = target_variable(target, i);
        if (address - variable->address < type_length(target, variable->type))
            return variable;
        if (variable->type && variable->address != address)
            break;
        if (variable->address == address && !untyped)
            untyped = variable;
    }
    return untyped;
}
