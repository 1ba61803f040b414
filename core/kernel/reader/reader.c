#include "kernel/reader/reader.h"

#include <inttypes.h>
#include <string.h>

struct value reader_variable(struct kernel_reader *reader, const char *name, const char *files)
{
    return value_of_variable(reader->target, target_variable_named(reader->target, name, files));
}

PRINTF_LIKE(2) static void give_up(struct kernel_reader *reader, const char *format, ...)
{
    char text[JOB_MESSAGE_SIZE];
    FORMAT_ARGUMENTS(text, format);
    reader->state->unreadable =
        arena_copy_text(reader->job, &reader->state->memory, text, strlen(text));
}

bool reader_requires(struct kernel_reader *reader, struct value value, const char *what,
                     const char *const *members)
{
    const char *kernel = reader->state->traits->name;
    if (!value_length(value)) {
        give_up(reader,
                "%s is in the firmware, but the debug info has no type for %s; build the "
                "kernel's sources with -g (not -g1), and give an ELF file that is not "
                "stripped",
                kernel, what);
        return false;
    }
    for (; *members; members++) {
        if (!has_member(value, *members)) {
            give_up(reader, "this version of %s cannot be read: %s has no member %s", kernel, what,
                    *members);
            return false;
        }
    }
    return true;
}

bool reader_can_read(struct kernel_reader *reader, struct value value, const char *what)
{
    if (is_readable_record(reader, value))
        return true;
    give_up(reader,
            "%s's %s, at 0x%08" PRIx64 ", cannot be read from %s; is the ELF file that of this "
            "firmware?",
            reader->state->traits->name, what, value.address, reader->target->name);
    return false;
}

bool is_wild_pointer(struct kernel_reader *reader, uint64_t address)
{
    struct target *target = reader->target;
    if (!address || address % MIN(target->pointer_size, 4))
        return true;
    struct trc_section section;
    for (size_t i = 0; target_section(target, i, &section); i++) {
        if (address - section.address < section.length)
            return !section.writable;
    }
    return false;
}

bool is_readable_record(struct kernel_reader *reader, struct value record)
{
    uint8_t byte = 0;
    uint64_t length = value_length(record);
    return length && !is_wild_pointer(reader, record.address) &&
           target_peek(reader->target, record.address, &byte, 1) &&
           target_peek(reader->target, record.address + length - 1, &byte, 1);
}

static trc_name identity_of(struct kernel_reader *reader, uint64_t address)
{
    return names_add_address(reader->target->names, address);
}

struct kernel_task *reader_add_task(struct kernel_reader *reader, uint64_t address)
{
    struct kernel_state *state = reader->state;
    struct kernel_task *task = kernel_task_at(state, address);
    if (task || state->tasks.count == READER_MAX_ITEMS)
        return task;
    task = arena_take(reader->job, &state->memory, sizeof *task);
    struct kernel_task **kept = task ? ARRAY_PUSH(reader->job, &state->tasks) : NULL;
    if (!kept)
        return NULL;
    *task = (struct kernel_task){.address = address, .name = identity_of(reader, address)};
    *kept = task;
    id_map_set(reader->job, &state->task_numbers, address, (uint32_t)state->tasks.count);
    return task;
}

struct kernel_object *reader_add_object(struct kernel_reader *reader, uint64_t address,
                                        enum object_class type, const char *kind)
{
    struct kernel_state *state = reader->state;
    struct kernel_object *object = kernel_object_at(state, address);
    if (object || state->objects.count == READER_MAX_ITEMS)
        return object;
    object = arena_take(reader->job, &state->memory, sizeof *object);
    struct kernel_object **kept = object ? ARRAY_PUSH(reader->job, &state->objects) : NULL;
    if (!kept)
        return NULL;
    *object = (struct kernel_object){
        .address = address, .name = identity_of(reader, address), .type = type, .kind = kind};
    *kept = object;
    id_map_set(reader->job, &state->object_numbers, address, (uint32_t)state->objects.count);
    return object;
}

trc_name reader_name_in(struct kernel_reader *reader, uint64_t address, struct value text)
{
    char name[READER_NAME_ROOM];
    const struct program_type *type = type_resolved(reader->target, text.type);
    bool is_array = type && type->kind == TRC_TYPE_ARRAY;
    uint64_t start = is_array ? text.address : value_number(text);
    size_t room = is_array ? (size_t)MIN(type->length, sizeof name) : sizeof name;
    size_t length = start ? target_peek_text(reader->target, start, name, room) : 0;
    return length
               ? names_add_object(reader->target->names, identity_of(reader, address), name, length)
               : TRC_NO_NAME;
}

trc_name reader_variable_name(struct kernel_reader *reader, uint64_t address)
{
    struct trc_names *names = reader->target->names;
    const char *path = names_label(names, id_map_get(&reader->variable_names, address));
    return names_add_object(names, identity_of(reader, address), path, strlen(path));
}

void reader_name_task(struct kernel_reader *reader, struct kernel_task *task, struct value text)
{
    trc_name name = reader_name_in(reader, task->address, text);
    if (name) {
        task->name = name;
        task->name_origin = NAMED_BY_KERNEL;
    }
}

void reader_name_object(struct kernel_reader *reader, struct kernel_object *object,
                        struct value text)
{
    trc_name name = reader_name_in(reader, object->address, text);
    if (name) {
        object->name = name;
        object->name_origin = NAMED_BY_KERNEL;
    }
}

void reader_note_variable(struct kernel_reader *reader, uint64_t address, const char *path)
{
    struct trc_names *names = reader->target->names;
    trc_name before = id_map_get(&reader->variable_names, address);
    if (!before || (strpbrk(names_label(names, before), ".[") && !strpbrk(path, ".[")))
        id_map_set(reader->job, &reader->variable_names, address, names_add_string(names, path));
}

void reader_set_owner(struct kernel_reader *reader, struct kernel_object *mutex, uint64_t address,
                      bool has_ended, trc_name name)
{
    struct kernel_task *task = kernel_task_at(reader->state, address);
    if (task && task->state != TASK_DELETED && !has_ended) {
        mutex->owner_kind = OWNER_LIVE;
        mutex->owner = task;
    } else {
        mutex->owner_kind = has_ended || task ? OWNER_ENDED : OWNER_UNKNOWN;
        mutex->owner_name = name || !address ? name : identity_of(reader, address);
    }
}

void reader_add_damage(struct kernel_reader *reader, const char *what, uint64_t address,
                       const char *how, bool is_slight)
{
    struct kernel_state *state = reader->state;
    struct trc_names *names = reader->target->names;
    bool may_pass = state->scheduler.is_changing || (is_slight && !reader->has_exception);
    struct kernel_damage *damage = may_pass ? ARRAY_PUSH(reader->job, &state->passing_damage)
                                            : ARRAY_PUSH(reader->job, &state->damage);
    if (damage)
        *damage = (struct kernel_damage){names_add_string(names, what), address,
                                         names_add_string(names, how)};
}

bool reader_may_be_in_critical_section(const struct kernel_reader *reader, bool is_idle_running)
{
    if (reader->has_masks)
        return reader->is_masked;
    return reader->exception || (reader->is_in_kernel && !is_idle_running);
}
