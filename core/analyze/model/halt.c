/* The model takes on the kernel's state at the halt. Where they differ the state wins, and the
 * events add since when. */
#include <inttypes.h>
#include <string.h>

#include "analyze/model/parts.h"
#include "kernel/kernel.h"

/* Each costs reads of the target. Beyond this many tasks, only those at a lock or a full queue get
 * one. */
enum { MOST_TASKS_TO_LOCATE = 32 };

/* A sleep with more than this left is as good as for ever. */
enum { LONGEST_SLEEP_S = 60, USUAL_TICK_HZ = 1000 };

static const trc_name wait_calls[] = {
    [WAIT_DELAY] = TRC_TASK_DELAY,         [WAIT_MUTEX] = TRC_MUTEX_TAKE,
    [WAIT_SEMAPHORE] = TRC_SEMAPHORE_TAKE, [WAIT_QUEUE_RECEIVE] = TRC_QUEUE_RECEIVE,
    [WAIT_QUEUE_SEND] = TRC_QUEUE_SEND,    [WAIT_NOTIFICATION] = TRC_TASK_NOTIFY_WAIT,
};

struct adoption {
    struct model *model;
    const struct look *look;
    struct id_map actors_by_text, resources_by_text; /* one more than the index */
    struct id_map resources;                         /* by address, likewise */
};

static bool is_handle(const struct model *model, trc_name name)
{
    return names_get(&model->trace->names, name)->is_handle;
}

static trc_name text_of(const struct model *model, trc_name name)
{
    return names_add_string(&model->trace->names, names_label(&model->trace->names, name));
}

/* Some recorders number their objects, so only a name that is unique shows which is which. */
static void index_by_text(struct model *model, const struct registry *registry, struct id_map *map)
{
    for (size_t i = 0; i < registry->members.count; i++) {
        const struct member *member = registry->members.items[i];
        trc_name text = text_of(model, member->name);
        if (!member->retired)
            id_map_set(model->job, map, text,
                       id_map_get(map, text) ? UINT32_MAX : member->index + 1);
    }
}

static struct member *find_member(struct model *model, const struct registry *registry,
                                  struct id_map *by_text, trc_name name)
{
    struct member *member = registry_find(registry, names_identity(&model->trace->names, name));
    uint32_t place = id_map_get(by_text, text_of(model, name));
    if (!member && place && place != UINT32_MAX)
        member = registry->members.items[place - 1];
    /* It is one object, so no namesake can be it too. */
    if (member)
        id_map_set(model->job, by_text, text_of(model, member->name), UINT32_MAX);
    return member;
}

/* It keeps the identity that the events gave it, by which earlier findings know it. */
static void name_if_nameless(struct model *model, struct registry *registry, struct member *member,
                             trc_name name)
{
    struct trc_names *names = &model->trace->names;
    if (!is_handle(model, member->name))
        return;
    const char *text = names_label(names, name);
    if (!is_handle(model, name))
        name = names_add_object(names, member->name, text, strlen(text));
    registry_rename(registry, member, name);
}

static struct actor *adopt_actor(struct adoption *adoption, const struct kernel_task *task)
{
    struct model *model = adoption->model;
    struct member *known =
        find_member(model, &model->actors, &adoption->actors_by_text, task->name);
    struct actor *actor =
        known ? CONTAINER_OF(known, struct actor, id) : admit_actor(model, task->name, false);
    if (!actor || actor->is_isr)
        return NULL;
    name_if_nameless(model, &model->actors, &actor->id, task->name);
    id_map_set(model->job, &model->actors_at_halt, task->address, actor->id.index + 1);
    return actor;
}

struct actor *model_actor_at_halt(const struct model *model, const struct kernel_task *task)
{
    uint32_t place = id_map_get(&model->actors_at_halt, task->address);
    return place ? model_actor(model, place - 1) : NULL;
}

/* What a waiter was seen to block on is the object that it waits for, whatever each is called. */
static struct member *find_by_waiters(const struct model *model, const struct kernel_object *object)
{
    for (size_t i = 0; i < object->waiter_count; i++) {
        const struct actor *waiter = model_actor_at_halt(model, object->waiters[i]);
        if (waiter && task_is_waiting(waiter) && waiter->wait.resource &&
            waiter->wait.resource->type == object->type)
            return &waiter->wait.resource->id;
    }
    return NULL;
}

static struct resource *adopt_resource(struct adoption *adoption,
                                       const struct kernel_object *object)
{
    struct model *model = adoption->model;
    uint32_t place = id_map_get(&adoption->resources, object->address);
    if (place)
        return model_resource(model, place - 1);
    struct member *known =
        find_member(model, &model->resources, &adoption->resources_by_text, object->name);
    known = known ? known : find_by_waiters(model, object);
    if (known)
        name_if_nameless(model, &model->resources, known, object->name);
    struct resource *resource =
        admit_resource(model, known ? known->name : object->name, object->type);
    if (resource)
        id_map_set(model->job, &adoption->resources, object->address, resource->id.index + 1);
    return resource;
}

static void adopt_wait(struct adoption *adoption, const struct kernel_task *task,
                       struct actor *actor)
{
    struct model *model = adoption->model;
    struct resource *resource = task->waits_for ? adopt_resource(adoption, task->waits_for) : NULL;
    if (!task_is_waiting(actor) || actor->wait.resource != resource) {
        trc_name call = task->wait < COUNT_OF(wait_calls) ? wait_calls[task->wait] : TRC_NO_NAME;
        uint64_t since = actor->state == TASK_UNKNOWN   ? model->known_since
                         : actor->state == TASK_RUNNING ? model->now
                                                        : actor->changed.ticks;
        if (actor->wait.active)
            end_wait(model, actor, TRC_NO_RESULT);
        actor->wait = (struct wait){
            .began = {since,
                      call ? call
                           : names_add_string(&model->trace->names, wait_kind_text(task->wait)),
                      actor->id.name, resource ? resource->id.name : TRC_NO_NAME, TRC_BLOCKED,
                      .is_inferred = true},
            .resource = resource,
            .active = true,
            .pending = true};
    }
    actor->wait.timed = task->can_time_out;
    actor->wait.forever = !task->can_time_out;
    struct persistence halts =
        persistence_of(model->trace->looks, task_stands_still, task->address);
    bool is_older_than_events =
        actor->wait.began.is_inferred && actor->wait.began.ticks <= model->known_since;
    if (halts.all_looks > 1 || is_older_than_events)
        actor->wait.halts = halts;
    uint64_t rate = adoption->look->kernel.scheduler.tick_hz;
    actor->wait.is_one_sleep = task->wait == WAIT_DELAY && halts.looks == halts.all_looks &&
                               task->has_ticks_left &&
                               task->ticks_left <= LONGEST_SLEEP_S * (rate ? rate : USUAL_TICK_HZ);
}

static void adopt_task(struct adoption *adoption, const struct kernel_task *task,
                       struct actor *actor)
{
    struct model *model = adoption->model;
    actor->is_idle = task->role == TASK_ROLE_IDLE;
    if (task->role == TASK_ROLE_RECORDER)
        names_give_role(&model->trace->names, actor->id.name, NAME_IS_RECORDERS_TASK);
    actor->has_priority = true;
    actor->priority = task->priority;
    actor->base_priority = task->base_priority;
    actor->boosted = task->priority != task->base_priority;
    if (task->state == TASK_BLOCKED)
        adopt_wait(adoption, task, actor);
    else
        actor->wait.pending = false;
    if (actor->state != task->state) {
        uint64_t since = actor->state == TASK_UNKNOWN ? model->known_since : model->now;
        set_task_state(model, actor, task->state);
        actor->changed = (struct mark){since, .is_inferred = true};
    }
}

/* A new task may have its address by now, so it gets an identity of its own. */
static struct actor *ended_owner(struct model *model, const struct kernel_object *object)
{
    struct trc_names *names = &model->trace->names;
    const char *text = object->owner_name ? names_label(names, object->owner_name) : "a task";
    trc_name identity = names_add_handle(names, "the owner of 0x%08" PRIx64, object->address);
    struct actor *owner =
        admit_actor(model, names_add_object(names, identity, text, strlen(text)), false);
    if (owner)
        owner->is_nameless = !object->owner_name;
    return owner;
}

static void adopt_owner(struct adoption *adoption, const struct kernel_object *object)
{
    struct model *model = adoption->model;
    struct resource *lock = adopt_resource(adoption, object);
    if (!lock || object->owner_kind == OWNER_UNKNOWN)
        return;
    lock->given_back = object->owner_kind == OWNER_NONE;
    if (object->owner_kind != OWNER_ENDED) {
        struct actor *owner = object->owner ? model_actor_at_halt(model, object->owner) : NULL;
        if (lock->holder != owner || resource_is_abandoned(lock))
            set_holder(model, lock, owner, NULL);
    } else if (!resource_is_abandoned(lock)) {
        struct actor *owner = ended_owner(model, object);
        set_holder(model, lock, owner, NULL);
        if (owner) {
            forget_task(model, owner, TASK_DELETED);
            registry_retire(&model->actors, &owner->id);
        }
    }
}

static void locate(struct adoption *adoption, const struct kernel_task *task)
{
    const struct look *look = adoption->look;
    struct trace *trace = adoption->model->trace;
    struct actor *actor = task ? model_actor_at_halt(adoption->model, task) : NULL;
    if (!actor || actor->call_stack.count || actor->is_idle)
        return;
    struct backtrace backtrace =
        kernel_task_backtrace(trace->target, &look->kernel, &look->processor, task);
    actor->call_stack = application_frames(&trace->names, look->kernel.traits, backtrace);
}

static void adopt_kernel_state(struct model *model, const struct look *look)
{
    const struct kernel_state *kernel = &look->kernel;
    struct adoption adoption = {model, look};
    model->trace->info.low_priority_number_wins = kernel->scheduler.low_priority_number_wins;
    index_by_text(model, &model->actors, &adoption.actors_by_text);
    index_by_text(model, &model->resources, &adoption.resources_by_text);
    for (size_t i = 0; i < kernel->tasks.count; i++) {
        if (kernel->tasks.items[i]->state != TASK_DELETED)
            adopt_actor(&adoption, kernel->tasks.items[i]);
    }
    for (size_t i = 0; i < kernel->objects.count; i++) {
        const struct kernel_object *object = kernel->objects.items[i];
        if (object->type == OBJECT_MUTEX)
            adopt_owner(&adoption, object);
        else if (model_find_resource(model, names_identity(&model->trace->names, object->name)))
            adopt_resource(&adoption, object);
    }
    for (size_t i = 0; i < kernel->tasks.count && job_continue(model->job); i++) {
        const struct kernel_task *task = kernel->tasks.items[i];
        struct actor *actor = model_actor_at_halt(model, task);
        if (actor)
            adopt_task(&adoption, task, actor);
        if (kernel->tasks.count <= MOST_TASKS_TO_LOCATE || task->state == TASK_RUNNING ||
            task->wait == WAIT_MUTEX || task->wait == WAIT_QUEUE_SEND)
            locate(&adoption, task);
        if (task->waits_for)
            locate(&adoption, task->waits_for->owner);
    }
    id_map_free(&adoption.actors_by_text);
    id_map_free(&adoption.resources_by_text);
    id_map_free(&adoption.resources);
}

static unsigned evidence_of(const struct model *model, const struct look *look)
{
    const struct processor_state *processor = &look->processor;
    const struct looks *looks = model->trace->looks;
    unsigned evidence = looks->count - looks->first_of_run > 1 ? EVIDENCE_LOOKS : 0;
    evidence |= processor->is_known ? EVIDENCE_PROCESSOR_STATE : 0;
    evidence |= processor->has_masks || processor->has_system_registers ? EVIDENCE_MASKS : 0;
    evidence |= look_has_kernel(look) ? EVIDENCE_KERNEL_STATE : 0;
    evidence |= look->kernel.heap.has_free ? EVIDENCE_FREE_HEAP : 0;
    for (size_t i = 0; i < look->kernel.tasks.count; i++)
        evidence |= look->kernel.tasks.items[i]->stack.has_least_free ? EVIDENCE_PAINTED_STACKS : 0;
    return evidence;
}

bool has_outrun_trace(const struct model *model, const struct look *look)
{
    /* A recorder may keep only the low bits of the count. */
    enum { LEAST_UNSEEN_TICKS = 64 };
    const struct clock_info *clock = &model->trace->info.clock;
    const struct kernel_scheduler *scheduler = &look->kernel.scheduler;
    uint16_t unseen = (uint16_t)(scheduler->ticks - clock->last_os_tick + LEAST_UNSEEN_TICKS);
    return clock->has_last_os_tick && clock->last_os_tick && scheduler->has_ticks &&
           unseen > 2 * LEAST_UNSEEN_TICKS;
}

void adopt_look(struct model *model, struct look *look)
{
    const struct trace *trace = model->trace;
    model->evidence |= evidence_of(model, look);
    if (!look_has_kernel(look))
        return;
    kernel_take_names(&look->kernel, trace);
    if (trace->info.clock.facts.os_tick_rate)
        look->kernel.scheduler.tick_hz = trace->info.clock.facts.os_tick_rate;
    adopt_kernel_state(model, look);
}
