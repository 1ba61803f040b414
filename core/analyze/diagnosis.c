#include "analyze/diagnosis.h"

#include <stdlib.h>

#include "analyze/allowance.h"
#include "analyze/causes.h"
#include "analyze/rules/rule.h"

static const struct rule_type *const rule_types[] = {
    &recorder_rule,    &clock_rule,       &deadlock_rule, &stuck_rule,      &storm_rule,
    &inversion_rule,   &inheritance_rule, &busy_rule,     &starvation_rule, &heap_rule,
    &heap_trend_rule,  &stack_rule,       &queue_rule,    &timeout_rule,    &failure_rule,
    &kernel_data_rule, &standstill_rule,  &drift_rule,    &shortage_rule,   &place_rule,
    &restart_rule,
};

static struct rule *add_rule(struct diagnosis *diagnosis, const struct rule_type *type)
{
    struct model *model = diagnosis->model;
    if (!ARRAY_RESERVE(model->job, &diagnosis->rules, diagnosis->rules.count + 1))
        return NULL;
    struct rule *rule = job_alloc(model->job, 1, type->size);
    if (!rule)
        return NULL;
    *rule = (struct rule){type->observer, type, model, &diagnosis->findings};
    diagnosis->rules.items[diagnosis->rules.count++] = rule;
    model_observe(model, &rule->observer);
    return rule;
}

void diagnosis_init(struct diagnosis *diagnosis, struct model *model)
{
    *diagnosis = (struct diagnosis){model};
    findings_init(&diagnosis->findings, model->trace, &model->restarts);
    model->defers_gaps = true;
    model->trace->needs |= NEED_HALT_STATE;
    for (size_t i = 0; i < COUNT_OF(rule_types); i++)
        add_rule(diagnosis, rule_types[i]);
}

void diagnosis_follow_tasks(struct diagnosis *diagnosis, const struct patterns *tasks)
{
    struct rule *rule = add_rule(diagnosis, &task_state_rule);
    if (rule)
        rule->subjects = tasks;
}

/* Events may know an object only by its address, where the kernel's state has found it a name. */
static void name_objects_of_proofs(struct finding *finding, const struct model *model)
{
    for (size_t i = 0; i < finding->proof_count; i++) {
        struct mark *proof = &finding->proofs[i];
        const struct resource *resource = model_find_resource(model, proof->object);
        if (resource && names_get(&model->trace->names, proof->object)->is_handle &&
            finding_names_have(&finding->objects, resource->id.name))
            proof->object = resource->id.name;
    }
}

void diagnosis_conclude(struct diagnosis *diagnosis)
{
    for (size_t i = 0; i < diagnosis->rules.count && job_ok(diagnosis->model->job); i++) {
        struct rule *rule = diagnosis->rules.items[i];
        if (rule->type->conclude)
            rule->type->conclude(rule);
    }
    for (size_t i = 0; i < diagnosis->findings.list.count; i++)
        name_objects_of_proofs(diagnosis->findings.list.items[i], diagnosis->model);
    findings_allow(&diagnosis->findings, &diagnosis->allowances);
    findings_sort_by_cause(&diagnosis->findings);
    reach_measure(&diagnosis->reach, diagnosis->model, &diagnosis->findings);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    for (size_t i = 0; i < diagnosis->rules.count; i++) {
        struct rule *rule = diagnosis->rules.items[i];
        if (rule->type->release)
            rule->type->release(rule);
        free(rule);
    }
    free(diagnosis->rules.items);
    reach_free(&diagnosis->reach);
    findings_free(&diagnosis->findings);
}
