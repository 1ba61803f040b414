/* Where a FreeRTOS firmware keeps its handles: in the registry, and in variables of its own. */
#include <string.h>

#include "kernel/freertos/freertos.h"
#include "kernel/reader/variable_search.h"

static const struct handle_type {
    const char *name;
    struct kernel_object *(*add)(struct freertos *self, uint64_t address); /* null for a task */
    bool is_storage; /* it is the object itself, and not a pointer */
} handle_types[] = {
    {"TaskHandle_t", NULL, false},
    {"QueueHandle_t", freertos_add_queue, false}, /* SemaphoreHandle_t is one too */
    {"QueueSetHandle_t", freertos_add_queue, false},
    {"EventGroupHandle_t", freertos_add_event_group, false},
    {"StreamBufferHandle_t", freertos_add_stream_buffer, false},
    {"MessageBufferHandle_t", freertos_add_stream_buffer, false},
    {"TimerHandle_t", freertos_add_timer, false},
    /* CMSIS-RTOS 2. The handles of version 1 are typedefs of those above. */
    {"osThreadId_t", NULL, false},
    {"osMutexId_t", freertos_add_queue, false},
    {"osSemaphoreId_t", freertos_add_queue, false},
    {"osMessageQueueId_t", freertos_add_queue, false},
    {"osEventFlagsId_t", freertos_add_event_group, false},
    {"osTimerId_t", freertos_add_timer, false},
    {"StaticQueue_t", freertos_add_queue, true},
    {"StaticEventGroup_t", freertos_add_event_group, true},
    {"StaticStreamBuffer_t", freertos_add_stream_buffer, true},
    {"StaticTimer_t", freertos_add_timer, true},
};

struct handle_search {
    struct variable_search search;
    struct freertos *kernel;
    struct value pool;
    bool takes_storage;
};

static unsigned handle_type_named(const char *name)
{
    for (unsigned i = 0; i < COUNT_OF(handle_types); i++) {
        if (!strcmp(handle_types[i].name, name))
            return i + 1;
    }
    return 0;
}

static uint64_t address_of(const struct handle_search *handles, struct value handle)
{
    uint64_t number = value_number(handle);
    /* The MPU wrappers hand out places in a pool, counted from 1. */
    struct value entry = value_element(handles->pool, number - 1);
    /* CMSIS-RTOS 2 marks a recursive mutex in the lowest bit. */
    return entry.type ? member_number(entry, "xInternalObjectHandle") : number & ~(uint64_t)1;
}

static void take_handle(struct variable_search *search, unsigned sought, struct value value,
                        const char *path)
{
    struct handle_search *handles = CONTAINER_OF(search, struct handle_search, search);
    struct freertos *self = handles->kernel;
    const struct handle_type *type = &handle_types[sought - 1];
    if (type->is_storage != handles->takes_storage)
        return;
    uint64_t address = type->is_storage ? value.address : address_of(handles, value);
    if (!type->add) {
        struct value item = value_member(freertos_task(self, address), "xStateListItem");
        if (self->state->may_lack_tasks && member_number(item, CONTAINER))
            freertos_add_task(self, address);
    } else if (freertos_is_freed(self, address) || !type->add(self, address)) {
        return;
    }
    if (!type->is_storage || !id_map_get(&self->reader->variable_names, address))
        reader_note_variable(self->reader, address, path);
}

static void read_registry(struct freertos *self)
{
    struct value registry = reader_variable(self->reader, "xQueueRegistry", "queue.c");
    for (uint64_t i = 0; i < MIN(value_count(registry), READER_MAX_ITEMS); i++) {
        struct value entry = value_element(registry, i);
        struct value name = value_member(entry, "pcQueueName");
        struct kernel_object *object =
            value_number(name) ? freertos_add_queue(self, member_number(entry, "xHandle")) : NULL;
        if (object)
            reader_name_object(self->reader, object, name);
    }
}

static void read_timers(struct freertos *self)
{
    static const char *const lists[] = {"xActiveTimerList1", "xActiveTimerList2"};
    struct kernel_object *commands = freertos_add_queue(
        self, value_number(reader_variable(self->reader, "xTimerQueue", "timers.c")));
    if (!commands)
        return;
    commands->is_kernels_own = true;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        freertos_walk(self, reader_variable(self->reader, lists[i], "timers.c"), lists[i], true);
        for (size_t n = 0; n < self->nodes.count; n++)
            freertos_add_timer(self, member_number(self->nodes.items[n], "pvOwner"));
    }
}

void freertos_find_objects(struct freertos *self)
{
    struct handle_search handles = {
        .search = {self->reader, handle_type_named, take_handle, "xQueueRegistry"},
        .kernel = self,
        .pool = reader_variable(self->reader, "xKernelObjectPool", "mpu_wrappers_v2.c"),
    };
    read_registry(self);
    read_timers(self);
    /* The code speaks of an object by its handle, so that name is the better one. */
    variable_search_run(&handles.search);
    handles.takes_storage = true;
    variable_search_run(&handles.search);
}

/* A handle may be in a plain pointer, or in a function's own static, whose type is not known. */
void freertos_name_remaining_objects(struct freertos *self)
{
    struct kernel_reader *reader = self->reader;
    struct target *target = reader->target;
    size_t unnamed = 0;
    for (size_t i = 0; i < self->state->objects.count; i++) {
        const struct kernel_object *object = self->state->objects.items[i];
        unnamed += !object->name_origin && !id_map_get(&reader->variable_names, object->address);
    }
    for (size_t i = 0; unnamed && i < target_variable_count(target); i++) {
        if (is_wild_pointer(reader, target_variable_address(target, i)))
            continue;
        const struct program_variable *variable = target_variable(target, i);
        const struct program_type *type = type_resolved(target, variable->type);
        bool is_functions_own = !type && strchr(variable->symbol, '.');
        uint64_t address = 0;
        if (is_functions_own || (type && type->kind == TRC_TYPE_POINTER))
            target_peek_number(target, variable->address, target->pointer_size, &address);
        const struct kernel_object *object = kernel_object_at(self->state, address & ~(uint64_t)1);
        if (object && !object->name_origin &&
            !id_map_get(&reader->variable_names, object->address)) {
            /* An optimiser may split one variable into several, which only their symbols tell
             * apart. */
            bool is_unique = target_variable_named(target, variable->name, "") == variable;
            reader_note_variable(reader, object->address,
                                 is_unique ? variable->name : variable->symbol);
            unnamed--;
        }
    }
}
