/* Compiling the rule for a record id. */
#include "decode/psf/plan.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/vocabulary.h"
#include "decode/psf/kernels/fields.h"

enum { ID_COUNT = 1 << 16, KIND_ROOM = 64 };

bool plans_init(struct plans *plans, struct trace *trace)
{
    *plans = (struct plans){.trace = trace, .kernel = kernel_of_platform(0)};
    plans->by_id = job_alloc(trace->job, ID_COUNT, sizeof(struct plan *));
    return plans->by_id != NULL;
}

void plans_free(struct plans *plans)
{
    arena_free(&plans->memory);
    free(plans->by_id);
}

static void drop_compiled(struct plans *plans)
{
    for (; plans->newest; plans->newest = plans->newest->older)
        plans->by_id[plans->newest->id] = NULL;
    arena_reset(&plans->memory);
}

void plans_follow_header(struct plans *plans, const struct psf_header *header)
{
    const struct psf_kernel *kernel = kernel_of_platform(header->platform);
    if (kernel != plans->kernel || header->version != plans->version ||
        header->word_size != plans->words.size || plans->extension_count)
        drop_compiled(plans);
    plans->kernel = kernel;
    plans->version = header->version;
    plans->words = (struct psf_words){(uint8_t)header->word_size, header->big_endian};
    plans->extension_count = 0;
}

void plans_add_extension(struct plans *plans, trc_name name, uint64_t first_code, uint64_t codes)
{
    if (first_code >= PSF_CODE_COUNT || codes > PSF_CODE_COUNT ||
        plans->extension_count == PSF_MAX_EXTENSIONS)
        return;
    plans->extensions[plans->extension_count++] =
        (struct psf_extension){name, (unsigned)first_code, (unsigned)codes};
    drop_compiled(plans);
}

static void add_constant(struct plan *plan, trc_name key, enum trc_arg_type type, uint64_t value)
{
    plan->args[plan->event.arg_count++] =
        (struct plan_arg){.key = key, .type = type, .bias = value};
}

static void add_word(struct plans *plans, struct plan *plan, const struct psf_field *field,
                     size_t word)
{
    static const enum trc_arg_type types[] = {
        [FIELD_UNSIGNED] = TRC_ARG_UNSIGNED, [FIELD_SIGNED] = TRC_ARG_SIGNED,
        [FIELD_NEGATED] = TRC_ARG_UNSIGNED,  [FIELD_ADDRESS] = TRC_ARG_ADDRESS,
        [FIELD_BOOL] = TRC_ARG_BOOL,         [FIELD_NAME] = TRC_ARG_NAME,
    };
    trc_name key = names_add(&plans->trace->names, field->key, field->key_length);
    if (!trace_needs(plans->trace, NEED_DETAILS) && key >= VOCABULARY_SIZE && plan->effect <= RUNS)
        return;

    uint64_t sign = UINT64_C(1) << (plans->words.size * 8 - 1);
    uint64_t flip = field->type == FIELD_SIGNED    ? sign
                    : field->type == FIELD_NEGATED ? sign - 1
                                                   : 0;
    plan->args[plan->event.arg_count++] = (struct plan_arg){
        .key = key,
        .type = types[field->type],
        .mask = field->type == FIELD_BOOL ? 1 : UINT64_MAX,
        .flip = flip,
        .bias = 0 - flip,
        .offset = psf_word_offset(word, plans->words),
    };
    plan->needs_more |= field->type == FIELD_NAME;
}

static void add_fields(struct plans *plans, struct plan *plan, const char *fields)
{
    size_t words = psf_id_words(plan->id), word = 0;
    size_t named_words = fields_count(fields).most;
    for (struct psf_field field;
         fields_next(&fields, &field) && plan->event.arg_count < PLAN_MAX_ARGS;) {
        if (field.type == FIELD_FLAG) {
            trc_name key = names_add(&plans->trace->names, field.key, field.key_length);
            add_constant(plan, key, TRC_ARG_BOOL, 1);
            continue;
        }
        if (field.type == FIELD_GAP) {
            plan->first_free_word = word;
            word += words - MIN(words, named_words);
            continue;
        }
        if (word < words && (field.type == FIELD_OBJECT || field.type == FIELD_HANDLE)) {
            plan->object_mask = UINT64_MAX;
            plan->object_offset = psf_word_offset(word, plans->words);
            plan->roles = field.type == FIELD_OBJECT ? 1U << field.object_class : 0;
        } else if (word < words && field.type != FIELD_SKIPPED) {
            add_word(plans, plan, &field, word);
        }
        word++;
    }
}

static void follow_rule(struct plans *plans, struct plan *plan, const struct psf_rule *rule)
{
    char kind[KIND_ROOM];
    snprintf(kind, sizeof kind, "%s%s", rule->kind, rule->outcome & ENTERED ? "_enter" : "");
    plan->event.kind = names_add_string(&plans->trace->names, kind);
    plan->event.result = rule->outcome & RESULT_MASK;
    plan->event.flags |= rule->outcome & IN_ISR ? TRC_FROM_ISR : 0;
    plan->effect = rule->effect;
    add_fields(plans, plan, rule->fields);
    if (rule->effect == LOGS_TEXT)
        plan->first_free_word = psf_id_code(plan->id) - plans->kernel->first_log_code;
}

/* Zephyr's port has two extensions of its own, which give each interrupt and system call two codes.
 */
static void follow_extension(struct plans *plans, struct plan *plan,
                             const struct psf_extension *extension)
{
    struct trc_names *names = &plans->trace->names;
    const char *name = names_label(names, extension->name);
    unsigned index = psf_id_code(plan->id) - extension->first_code;
    unsigned half = extension->codes / 2;
    plan->fits = !psf_id_words(plan->id);
    if (strcmp(name, "AutoISR") == 0) {
        char text[KIND_ROOM];
        snprintf(text, sizeof text, "IRQ %u", index / 2);
        plan->event.kind = index % 2 ? TRC_ISR_RESUME : TRC_ISR_BEGIN;
        plan->event.object = names_add_string(names, text);
        plan->effect = RUNS_NUMBERED_ISR;
    } else if (strcmp(name, "syscalls") == 0) {
        plan->event.kind = names_add_string(names, index < half ? "syscall_enter" : "syscall");
        add_constant(plan, TRC_KEY_NUMBER, TRC_ARG_UNSIGNED, index < half ? index : index - half);
    } else {
        plan->event.kind = names_add_string(names, "extension_event");
        plan->event.object = extension->name;
        plan->effect = LISTS_WORDS;
        add_constant(plan, TRC_KEY_CODE, TRC_ARG_UNSIGNED, index);
    }
}

static const struct psf_extension *extension_of(const struct plans *plans, unsigned code)
{
    for (size_t i = 0; i < plans->extension_count; i++) {
        if (code - plans->extensions[i].first_code < plans->extensions[i].codes)
            return &plans->extensions[i];
    }
    return NULL;
}

struct plan *plans_compile(struct plans *plans, unsigned id)
{
    struct plan *plan = arena_take(plans->trace->job, &plans->memory, sizeof *plan);
    if (!plan)
        return &plans->stand_in;
    *plan = (struct plan){
        .event = {.source = TRC_FROM_RECORDER, .flags = TRC_HAS_TICKS | TRC_HAS_CORE},
        .id = (uint16_t)id,
        .older = plans->newest,
    };
    plans->newest = plans->by_id[id] = plan;

    unsigned code = psf_id_code(id);
    const struct psf_extension *extension = extension_of(plans, code);
    const struct psf_rule *rule =
        kernel_rule(plans->kernel, plans->version, code, psf_id_words(id), &plan->fits);
    if (rule) {
        follow_rule(plans, plan, rule);
    } else if (extension) {
        follow_extension(plans, plan, extension);
    } else {
        plan->event.kind = TRC_UNKNOWN;
        plan->effect = LISTS_WORDS;
        add_constant(plan, TRC_KEY_CODE, TRC_ARG_UNSIGNED, code);
    }
    plan->context_mask = plan->effect == RUNS || plan->effect == HAS_SWITCHED ? UINT32_MAX : 0;
    plan->needs_more |= plan->effect > RUNS || plan->event.arg_count > PLAN_USUAL_ARGS;
    return plan;
}
