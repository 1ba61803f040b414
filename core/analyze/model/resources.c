/* The life of queues, locks and the other objects that tasks wait for. */
#include "analyze/model/calls.h"

static void forget_resource(struct model *model, struct resource *resource)
{
    if (resource->holder)
        set_holder(model, resource, NULL, NULL);
    resource->depth = 0;
    resource->depth_known = resource->given_back = resource->refuses = false;
    resource->awaits_late_give = false;
}

NEVER_INLINE struct resource *admit_resource(struct model *model, trc_name name,
                                             enum object_class type)
{
    struct member *displaced = NULL;
    struct member *member = registry_find(&model->resources, name);
    if (!member && name)
        member = registry_admit(&model->resources, name, &displaced);
    if (displaced)
        forget_resource(model, CONTAINER_OF(displaced, struct resource, id));
    if (!member)
        return NULL;

    struct resource *resource = CONTAINER_OF(member, struct resource, id);
    if (type != OBJECT_OTHER)
        resource->type = type;
    struct resource **place =
        resource->listed ? NULL : ARRAY_PUSH(model->job, &model->known_resources);
    if (place) {
        *place = resource;
        resource->listed = true;
    }
    return resource;
}

void apply_create(struct model *model, const struct trc_event *event)
{
    struct resource *resource = event->result == TRC_FAILED ? NULL : resource_of(model, event);
    if (!resource)
        return;
    forget_resource(model, resource);
    resource->type = kind_acts_on(event->kind);
    resource->depth_known = resource->type == OBJECT_QUEUE;
    claim_blocks(model, event, 1);
}

void apply_delete(struct model *model, const struct trc_event *event)
{
    struct resource *resource = event->result == TRC_FAILED ? NULL : resource_of(model, event);
    if (!resource)
        return;
    forget_resource(model, resource);
    registry_retire(&model->resources, &resource->id);
}

void forget_resources(struct model *model)
{
    for (size_t i = 0; i < model->known_resources.count; i++) {
        forget_resource(model, model->known_resources.items[i]);
        model->known_resources.items[i]->listed = false;
    }
    model->known_resources.count = 0;
}
