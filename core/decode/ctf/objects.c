#include "decode/ctf/objects.h"

#include <stdlib.h>

#include "decode/address_name.h"
#include "decode/idle_name.h"

struct ctf_object *ctf_object_add(struct ctf_objects *objects, uint64_t address)
{
    struct trace *trace = objects->trace;
    struct ctf_object *object = ARRAY_PUSH(trace->job, &objects->all);
    if (!object)
        return &objects->spare;
    trc_name identity = names_add_address(&trace->names, address);
    trc_name variable = name_after_variable(trace, identity, address);
    *object = (struct ctf_object){.name = variable, .variable = variable};
    id_map_set(trace->job, &objects->numbers, address, (uint32_t)objects->all.count);
    return object;
}

/* Only a kernel for several cores has a second idle thread. */
static void notice_other_core(struct ctf_objects *objects, const char *name)
{
    struct trace *trace = objects->trace;
    if (objects->knows_cores || strcmp(name, "idle 01") != 0)
        return;
    trace->info.blind_spots |= BLIND_TO_RESULTS | BLIND_TO_WAKE_UPS;
    trace_diagnose(trace, "the firmware runs on several cores, and its records do not say which "
                          "one wrote them: contexts and processor times are not to be trusted. "
                          "Trace it with CONFIG_MP_MAX_NUM_CPUS=1");
}

void ctf_object_rename(struct ctf_objects *objects, struct ctf_object *thread, const uint8_t *field,
                       size_t size)
{
    static const char unnamed[] = "unknown";
    struct trc_names *names = &objects->trace->names;
    size_t length = strnlen((const char *)field, size);
    memcpy(thread->field, field, MIN(size, sizeof thread->field));
    thread->name = thread->variable;
    if (!length || (length == strlen(unnamed) && !memcmp(field, unnamed, length)))
        return;
    trc_name identity = names_identity(names, thread->variable);
    thread->name = mark_if_named_idle(names, names_add_object(names, identity, field, length));
    notice_other_core(objects, names_label(names, thread->name));
}

void ctf_objects_free(struct ctf_objects *objects)
{
    id_map_free(&objects->numbers);
    free(objects->all.items);
}
