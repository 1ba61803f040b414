#include "target/unwinder.h"

#include <stdlib.h>
#include <string.h>

#include "base/optional_library.h"
#include "base/system.h"
#include "target/provider.h"

#define LARGEST_DROPPED_FUNCTION (16 * KIB)

enum { MAX_INLINED = 32 };

static struct call_stack_store *store_of(struct target *target)
{
    if (!target->call_stacks)
        target->call_stacks = job_alloc(target->job, 1, sizeof *target->call_stacks);
    return target->call_stacks;
}

void *call_stack_store_copy(struct target *target, const void *bytes, size_t length)
{
    struct call_stack_store *store = store_of(target);
    void *copy = store ? arena_take(target->job, &store->memory, length) : NULL;
    return copy ? memcpy(copy, bytes, length) : NULL;
}

void call_stack_store_free(struct call_stack_store *store)
{
    if (!store)
        return;
    if (store->of_host)
        store->of_host->close(store->of_host);
    if (store->of_elf)
        store->of_elf->close(store->of_elf);
    arena_free(&store->memory);
    id_map_free(&store->scope_numbers);
    free(store->scopes.items);
    free(store);
}

static struct unwinder *elf_unwinder_of(struct target *target, struct call_stack_store *store)
{
    if (!store->tried_elf) {
        store->tried_elf = true;
        const char *path = target->elf_path ? NULL : host_program_path(target->job);
        bool has_file = target->elf_path || (path && system_path_kind(path) == PATH_FILE);
        store->of_elf = has_file ? elf_unwinder_open(target, path) : NULL;
    }
    return store->of_elf;
}

struct unwinder *target_unwinder(struct target *target)
{
    struct call_stack_store *store = target_has_symbols(target) ? store_of(target) : NULL;
    if (!store)
        return NULL;
    /* The host's unwinder reads the host's target, so it is no use for a file. */
    if (target->elf_path || !target->is_live)
        return elf_unwinder_of(target, store);
    if (!store->of_host)
        store->of_host = host_unwinder_open(target);
    return store->of_host;
}

struct unwinder *target_debug_info_at(struct target *target, uint64_t address)
{
    struct unwinder *usual = target_unwinder(target);
    if (!usual || usual != target->call_stacks->of_host || address >= LARGEST_DROPPED_FUNCTION ||
        !library_is_installed(LIBRARY_DW))
        return usual;
    struct unwinder *of_elf = elf_unwinder_of(target, target->call_stacks);
    /* The file may have been built again since the host loaded it. */
    struct trc_symbol function = {.size = sizeof function};
    bool is_same = of_elf && of_elf->scope_at(of_elf, address, 0, &function) &&
                   function.address == target_locate(target, address).start;
    return is_same ? of_elf : usual;
}

bool target_symbol_in_file_at(struct target *target, uint64_t address, struct trc_symbol *symbol)
{
    struct call_stack_store *store = store_of(target);
    struct unwinder *of_elf = store ? elf_unwinder_of(target, store) : NULL;
    struct program_provider *program = of_elf ? elf_unwinder_program(of_elf) : NULL;
    return program && program->symbol_at(program, address, symbol);
}

static const struct code_scope *read_scopes(struct target *target, uint64_t address)
{
    struct unwinder *unwinder = target_debug_info_at(target, address);
    struct code_scope *innermost = NULL, *last = NULL;
    for (size_t depth = 0; unwinder && depth < MAX_INLINED; depth++) {
        struct trc_symbol symbol = {.size = sizeof symbol};
        if (!unwinder->scope_at(unwinder, address, depth, &symbol))
            break;
        struct code_scope scope = {names_add_string(target->names, symbol.name),
                                   names_add_string(target->names, symbol.file), symbol.line};
        struct code_scope *kept = call_stack_store_copy(target, &scope, sizeof scope);
        if (!kept)
            return NULL;
        if (last)
            last->outer = kept;
        else
            innermost = kept;
        last = kept;
    }
    if (innermost)
        return innermost;
    struct code_place place = target_locate(target, address);
    struct code_scope scope = {place.function, place.line ? place.file : TRC_NO_NAME, place.line};
    return call_stack_store_copy(target, &scope, sizeof scope);
}

const struct code_scope *target_scope_at(struct target *target, uint64_t address)
{
    struct call_stack_store *store = store_of(target);
    if (!store || !job_ok(target->job))
        return NULL;
    uint32_t number = id_map_get(&store->scope_numbers, address);
    if (number)
        return store->scopes.items[number - 1];
    const struct code_scope *scope = read_scopes(target, address);
    const struct code_scope **kept = scope ? ARRAY_PUSH(target->job, &store->scopes) : NULL;
    if (!kept)
        return NULL;
    id_map_set(target->job, &store->scope_numbers, address, (uint32_t)store->scopes.count);
    return *kept = scope;
}
