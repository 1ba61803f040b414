#include "decode/ctf/schema.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

/* Zephyr's own fields that hold an address. */
static const char *const address_fields[] = {"stack_base", "data",   "head",       "tail",
                                             "fn",         "events", "events_mask"};

static bool is_number(const struct ctf_field *field)
{
    return field && (field->type == CTF_UNSIGNED || field->type == CTF_SIGNED);
}

static bool is_among(const char *text, const char *const *texts, size_t count)
{
    while (count && strcmp(text, texts[count - 1]) != 0)
        count--;
    return count;
}

static bool is_core_field(const char *name)
{
    return !strcmp(name, "cpu_id") || !strcmp(name, "core_id");
}

static bool declares(const struct ctf_schema *schema, struct trc_names *names, const char *record)
{
    return id_map_get(&schema->declared, names_add_string(names, record));
}

static const struct ctf_rule *rule_of(const struct ctf_schema *schema, struct trc_names *names,
                                      const char *record)
{
    const struct ctf_rule *rule = ctf_rules;
    while (rule->record && strcmp(rule->record, record) != 0)
        rule++;
    bool is_superseded = rule->superseded_by && declares(schema, names, rule->superseded_by);
    return rule->record && !is_superseded ? rule : NULL;
}

/* A record of the firmware's own must not pass for one that means something to trc. */
static trc_name set_apart(struct trc_names *names, trc_name name)
{
    char text[CTF_MAX_NAME + sizeof "ctf_"];
    snprintf(text, sizeof text, "ctf_%s", names_label(names, name));
    return names_add_string(names, text);
}

/* The member of the plan that this field fills, or null for a mere argument. */
static struct ctf_field *role_of(struct ctf_plan *plan, const struct ctf_field *field,
                                 const char *name, bool is_first)
{
    static const char *const handles[] = {"id",       "queue_id", "work_q_id", "work_id",
                                          "dwork_id", "event_id", "signal_id", "mbox_id"};
    if (field->type == CTF_TEXT && !strcmp(name, "name"))
        return plan->thread.size || plan->effect == CTF_LOGS ? &plan->name : NULL;
    if (!is_number(field))
        return NULL;
    if (is_first && !strcmp(name, "thread_id"))
        return &plan->thread;
    if (is_first && is_among(name, handles, COUNT_OF(handles)))
        return &plan->object;
    if (is_core_field(name))
        return &plan->core;
    if (!strcmp(name, "timeout") && field->type == CTF_UNSIGNED)
        return &plan->timeout;
    if (!strcmp(name, "prio"))
        return &plan->priority;
    bool has_result = plan->outcome >= CTF_OK_IF_ZERO || plan->effect == CTF_HAS_UNLOCKED;
    return has_result && !strcmp(name, "ret") ? &plan->result : NULL;
}

static void plan_fields(struct ctf_schema *schema, struct trace *trace, struct ctf_plan *plan)
{
    struct ctf_layout layout = plan->type->layout;
    /* The `id` of these is a file descriptor, or the number of a call, and no address. */
    const char *record = names_label(&trace->names, plan->type->name);
    bool has_handle =
        strncmp(record, "socket_", strlen("socket_")) != 0 && !strstr(record, "_call");
    plan->first_argument = (uint32_t)schema->arguments.count;
    for (size_t i = 0; i < layout.count; i++) {
        const struct ctf_field *field = &schema->metadata.fields.items[layout.first + i];
        const char *name = names_label(&trace->names, field->name);
        struct ctf_field *role = role_of(plan, field, name, !i && has_handle);
        struct ctf_argument *argument = role ? NULL : ARRAY_PUSH(trace->job, &schema->arguments);
        if (role)
            *role = *field;
        if (!argument)
            continue;
        bool is_address = is_among(name, address_fields, COUNT_OF(address_fields));
        *argument = (struct ctf_argument){*field, is_address ? TRC_ARG_ADDRESS : TRC_ARG_UNSIGNED};
        if (!strcmp(name, "result"))
            argument->field.name = names_add_string(&trace->names, "ret");
        plan->argument_count++;
    }
}

static void make_plan(struct ctf_schema *schema, struct trace *trace, struct ctf_plan *plan,
                      const struct ctf_event_type *type)
{
    struct trc_names *names = &trace->names;
    const struct ctf_rule *rule = rule_of(schema, names, names_label(names, type->name));
    *plan = (struct ctf_plan){.size = type->layout.size, .kind = type->name, .type = type};
    if (rule) {
        plan->kind = names_add_string(names, rule->kind);
        plan->flag = names_add_string(names, rule->flag);
        plan->has_rule = true;
        plan->outcome = rule->outcome;
        plan->effect = rule->effect;
    } else if (type->name < VOCABULARY_SIZE) {
        plan->kind = set_apart(names, type->name);
    }
    plan_fields(schema, trace, plan);
    if (plan->outcome >= CTF_OK_IF_ZERO && !plan->result.size)
        plan->outcome = CTF_NO_RESULT;
}

static bool is_plain_word(const struct trc_names *names, trc_name name)
{
    const struct name *word = names_get(names, name);
    return name && word->is_plain && !strchr(word->text, ' ');
}

static bool make_plans(struct ctf_schema *schema, struct trace *trace, const char *path)
{
    const struct ctf_metadata *metadata = &schema->metadata;
    size_t id_limit = schema->id.size == 1 ? UINT8_MAX : CTF_MAX_ID;
    for (size_t i = 0; i < metadata->events.count; i++) {
        const struct ctf_event_type *type = &metadata->events.items[i];
        if (type->id > CTF_MAX_ID || !is_plain_word(&trace->names, type->name))
            return job_fail(trace->job, TRC_BAD_INPUT,
                            "%s: the event '%s' needs a name of one word, and an id of at most %d",
                            path, names_label(&trace->names, type->name), CTF_MAX_ID);
        schema->id_count = MAX(schema->id_count, MIN(type->id, id_limit) + 1);
    }
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
    schema->by_id = job_alloc(trace->job, schema->id_count, sizeof *schema->by_id);
    schema->plans = job_alloc(trace->job, metadata->events.count, sizeof *schema->plans);
    for (size_t i = 0; i < metadata->events.count && job_continue(trace->job); i++) {
        const struct ctf_event_type *type = &metadata->events.items[i];
        /* Id 0 is where the RAM backend's records end. */
        if (!type->id || type->id > id_limit || type->layout.unreadable)
            continue;
        const struct ctf_plan *earlier = schema->by_id[type->id];
        if (earlier && (earlier->type->name != type->name || earlier->size != type->layout.size))
            return job_fail(trace->job, TRC_BAD_INPUT,
                            "%s gives the id 0x%" PRIx32 " to both %s and %s; remove the one that "
                            "the firmware does not write",
                            path, type->id, names_label(&trace->names, earlier->type->name),
                            names_label(&trace->names, type->name));
        if (!earlier) {
            make_plan(schema, trace, &schema->plans[i], type);
            schema->by_id[type->id] = &schema->plans[i];
        }
    }
    return job_ok(trace->job);
}

static void read_header(struct ctf_schema *schema, const struct trc_names *names)
{
    const struct ctf_metadata *metadata = &schema->metadata;
    schema->header_size = metadata->header.size;
    schema->id = *ctf_field_named(metadata, names, metadata->header, "id");
    for (size_t i = 0; i < metadata->header.count; i++) {
        const struct ctf_field *field = &metadata->fields.items[metadata->header.first + i];
        const char *name = names_label(names, field->name);
        if (is_number(field) && !strcmp(name, "timestamp"))
            schema->stamp = *field;
        else if (is_number(field) && is_core_field(name))
            schema->core = *field;
    }
}

static void describe(const struct ctf_schema *schema, struct trace *trace)
{
    static const char never_ran[] =
        "Zephyr stamps each record with k_cycle_get_32(); check that the "
        "board's system timer runs.";
    static const struct clock_advice advice = {{[CLOCK_NEVER_RAN] = never_ran}};
    struct trace_info *info = &trace->info;
    info->format = "ctf";
    info->title = "CTF";
    info->kernel = names_add_string(&trace->names, "Zephyr");
    info->has_byte_order = info->low_priority_number_wins = true;
    info->big_endian = schema->metadata.big_endian;
    info->cores = MAX(info->cores, 1);
    /* No record gives the priority that a thread starts with, and the tick may have none at all. */
    info->blind_spots = BLIND_TO_PRIORITIES | BLIND_TO_ISR_CALLS;
    /* From 2.6 on, `thread_ready` is declared and never written. Before, no call has a result. */
    if (declares(schema, &trace->names, "start_call") &&
        !declares(schema, &trace->names, "mutex_lock_exit"))
        info->blind_spots |= BLIND_TO_RESULTS;
    else if (!declares(schema, &trace->names, "thread_sched_ready"))
        info->blind_spots |= BLIND_TO_WAKE_UPS;
    trace_expect_source(trace, TRC_FROM_RECORDER);
    trace_set_frequency(trace,
                        schema->metadata.frequency ? schema->metadata.frequency : NS_PER_SECOND);
    /* The rate of the kernel's tick is not recorded, and timeouts are not in ticks. */
    trace_state_clock(trace, &(struct clock_facts){.advice = &advice});
}

bool ctf_schema_load(struct ctf_schema *schema, struct trace *trace, const char *path)
{
    *schema = (struct ctf_schema){0};
    if (!ctf_metadata_load(&schema->metadata, &trace->names, path))
        return false;
    for (size_t i = 0; i < schema->metadata.events.count; i++)
        id_map_set(trace->job, &schema->declared, schema->metadata.events.items[i].name, true);
    read_header(schema, &trace->names);
    describe(schema, trace);
    return make_plans(schema, trace, path);
}

void ctf_schema_free(struct ctf_schema *schema)
{
    ctf_metadata_free(&schema->metadata);
    free((void *)schema->by_id);
    free(schema->plans);
    id_map_free(&schema->declared);
    free(schema->arguments.items);
}

static double real_of(uint64_t bits, size_t size)
{
    union {
        uint32_t bits;
        float real;
    } single = {(uint32_t)bits};
    struct trc_arg whole = {.value.number = bits};
    return size == sizeof single ? (double)single.real : whole.value.real;
}

void ctf_add_field(struct trace *trace, struct trc_event *event, const uint8_t *structure,
                   struct ctf_field field, enum trc_arg_type type)
{
    const char *text = (const char *)structure + field.at;
    if (field.type == CTF_UNSIGNED)
        event_add(trace, event, field.name, type, ctf_number(structure, field));
    else if (field.type == CTF_SIGNED)
        event_add(trace, event, field.name, TRC_ARG_SIGNED,
                  (uint64_t)sign_extend(ctf_number(structure, field), 8U * field.size));
    else if (field.type == CTF_TEXT)
        event_add_text(trace, event, field.name, text, strnlen(text, field.size));
    else if (field.type == CTF_REAL)
        event_add_arg(
            trace, event,
            (struct trc_arg){field.name,
                             TRC_ARG_REAL,
                             {.real = real_of(ctf_number(structure, field), field.size)}});
}
