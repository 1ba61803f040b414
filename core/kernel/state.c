#include "kernel/state.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/pattern.h"

void kernel_state_free(struct kernel_state *state)
{
    free(state->tasks.items);
    free(state->objects.items);
    free(state->damage.items);
    free(state->passing_damage.items);
    id_map_free(&state->task_numbers);
    id_map_free(&state->object_numbers);
    arena_free(&state->memory);
    *state = (struct kernel_state){0};
}

struct kernel_task *kernel_task_at(const struct kernel_state *state, uint64_t address)
{
    uint32_t number = id_map_get(&state->task_numbers, address);
    return number ? state->tasks.items[number - 1] : NULL;
}

struct kernel_object *kernel_object_at(const struct kernel_state *state, uint64_t address)
{
    uint32_t number = id_map_get(&state->object_numbers, address);
    return number ? state->objects.items[number - 1] : NULL;
}

struct kernel_task *kernel_running_task(const struct kernel_state *state, unsigned core)
{
    for (size_t i = 0; i < state->tasks.count; i++) {
        struct kernel_task *task = state->tasks.items[i];
        if (task->state == TASK_RUNNING && task->core == core)
            return task;
    }
    return NULL;
}

/* Applications copy a kernel's naming, of files and of functions, so both have to match. */
bool kernel_owns_code(const struct kernel_traits *traits, const char *function, const char *file)
{
    for (const struct kernel_code *code = traits->own_code; code->files; code++) {
        bool file_fits = *file ? pattern_list_matches(code->files, file) ||
                                     pattern_list_matches(code->files, path_base_name(file))
                               : strcmp(code->functions, "*") != 0;
        if (file_fits && pattern_list_matches(code->functions, function))
            return true;
    }
    return false;
}

const char *task_state_text(enum task_state state)
{
    static const char *const texts[] = {
        [TASK_UNKNOWN] = "unknown", [TASK_RUNNING] = "running",     [TASK_READY] = "ready",
        [TASK_BLOCKED] = "blocked", [TASK_SUSPENDED] = "suspended", [TASK_DELETED] = "deleted",
    };
    return texts[state];
}

const char *wait_kind_text(enum wait_kind kind)
{
    static const char *const texts[] = {
        [WAIT_OTHER] = "other",
        [WAIT_DELAY] = "delay",
        [WAIT_MUTEX] = "mutex",
        [WAIT_SEMAPHORE] = "semaphore",
        [WAIT_QUEUE_RECEIVE] = "queue_receive",
        [WAIT_QUEUE_SEND] = "queue_send",
        [WAIT_NOTIFICATION] = "notification",
        [WAIT_EVENT_GROUP] = "event_group",
        [WAIT_STREAM_BUFFER] = "stream_buffer",
        [WAIT_WORK_QUEUE] = "work_queue",
        [WAIT_MEMORY] = "memory",
        [WAIT_CONDITION] = "condition",
        [WAIT_TIMER] = "timer",
        [WAIT_POLL] = "poll",
        [WAIT_JOIN] = "join",
    };
    return texts[kind];
}
