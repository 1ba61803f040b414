/* libdw reads the unwinding rules, and gives each as a short expression, which is worked out here.
 */
#include <stdlib.h>

#include "target/cortex_m/exception_frame.h"
#include "target/elf_scopes.h"
#include "target/unwinder.h"

enum {
    DW_AT_location = 0x02,
    DW_AT_frame_base = 0x40,
    DW_OP_plus_uconst = 0x23,
    DW_OP_reg0 = 0x50,
    DW_OP_breg0 = 0x70,
    DW_OP_regx = 0x90,
    DW_OP_fbreg = 0x91,
    DW_OP_bregx = 0x92,
    DW_OP_call_frame_cfa = 0x9C,
    DW_OP_stack_value = 0x9F
};

struct elf_unwinder {
    struct unwinder unwinder;
    struct target *target;
    struct elf_program *program;
    bool owns_program;
    struct elf_scopes scopes; /* of the address that was asked about last */
};

struct dwarf_expression {
    struct dwarf_operation *operations;
    size_t length;
};

/* What an expression may refer to. The last two are 0 when unknown. */
struct frame_context {
    const struct trc_frame *frame;
    uint64_t cfa, frame_base;
};

static struct elf_unwinder *self_of(struct unwinder *unwinder)
{
    return CONTAINER_OF(unwinder, struct elf_unwinder, unwinder);
}

static bool register_plus(const struct trc_frame *frame, uint64_t number, uint64_t offset,
                          uint64_t *value)
{
    if (number >= COUNT_OF(frame->registers) || !(frame->known >> number & 1))
        return false;
    *value = frame->registers[number] + offset;
    return true;
}

/* Compilers need only a register or a base, and an offset. `*is_address` if it is to be read. */
static bool evaluate(const struct frame_context *context, struct dwarf_expression expression,
                     uint64_t *value, bool *is_address)
{
    const struct trc_frame *frame = context->frame;
    bool is_known = false;
    *is_address = true;
    for (size_t i = 0; i < expression.length && (is_known || !i); i++) {
        const struct dwarf_operation *step = &expression.operations[i];
        unsigned atom = step->atom;
        if (i && atom == DW_OP_plus_uconst) {
            *value += step->number;
        } else if (i) {
            is_known = atom == DW_OP_stack_value;
            *is_address = false;
        } else if (atom == DW_OP_call_frame_cfa || atom == DW_OP_fbreg) {
            uint64_t base = atom == DW_OP_fbreg ? context->frame_base : context->cfa;
            *value = base + (atom == DW_OP_fbreg ? step->number : 0);
            is_known = base;
        } else if (atom == DW_OP_bregx) {
            is_known = register_plus(frame, step->number, step->number2, value);
        } else if (atom >= DW_OP_breg0 && atom < DW_OP_regx) {
            is_known = register_plus(frame, atom - DW_OP_breg0, step->number, value);
        } else if (atom >= DW_OP_reg0 && atom <= DW_OP_regx) {
            is_known = register_plus(frame, atom == DW_OP_regx ? step->number : atom - DW_OP_reg0,
                                     0, value);
            *is_address = false;
        }
    }
    *value &= UINT32_MAX;
    return is_known;
}

static bool read_location(struct elf_unwinder *self, const struct frame_context *context,
                          struct dwarf_expression expression, uint64_t *value)
{
    bool is_address;
    uint32_t word;
    if (!evaluate(context, expression, value, &is_address))
        return false;
    if (!is_address)
        return true;
    bool is_read = stack_read_words(self->target, *value, &word, 1);
    *value = is_read ? word : 0;
    return is_read;
}

/* The rules at the frame's address, to release with free(), or null. It also works out the CFA. */
static struct dwarf_frame *find_rules(struct elf_unwinder *self, struct frame_context *context)
{
    const struct libdw *libdw = &self->program->libdw;
    struct dwarf *dwarf = elf_program_dwarf(self->program);
    struct dwarf_cfi *cfi = dwarf ? libdw->dwarf_getcfi(dwarf) : NULL;
    struct dwarf_frame *rules = NULL;
    struct dwarf_expression cfa;
    bool is_address;
    if (!cfi || libdw->dwarf_cfi_addrframe(cfi, context->frame->address, &rules))
        return NULL;
    if (libdw->dwarf_frame_cfa(rules, &cfa.operations, &cfa.length) ||
        !evaluate(context, cfa, &context->cfa, &is_address))
        context->cfa = 0;
    return rules;
}

static enum unwind_result unwind(struct unwinder *unwinder, struct trc_frame *frame)
{
    struct elf_unwinder *self = self_of(unwinder);
    const struct trc_frame callee = *frame;
    struct frame_context context = {&callee};
    struct dwarf_frame *rules = find_rules(self, &context);
    if (!rules)
        return UNWIND_NO_RULES;
    for (int number = 0; number <= ARM_LR; number++) {
        struct dwarf_operation room[3];
        struct dwarf_expression rule = {0};
        uint32_t bit = UINT32_C(1) << number;
        /* With no rule, a register keeps its value. */
        if (number == ARM_SP ||
            self->program->libdw.dwarf_frame_register(rules, number, room, &rule.operations,
                                                      &rule.length) ||
            !rule.length)
            continue;
        bool is_known = read_location(self, &context, rule, &frame->registers[number]);
        frame->known = is_known ? frame->known | bit : frame->known & ~bit;
    }
    free(rules);
    frame->registers[ARM_SP] = context.cfa;
    return context.cfa ? UNWIND_DONE : UNWIND_LOST;
}

static struct elf_scopes *scopes_at(struct elf_unwinder *self, uint64_t address)
{
    if (!self->scopes.count || self->scopes.address != address)
        elf_scopes_find(self->program, address, &self->scopes);
    return &self->scopes;
}

static bool scope_at(struct unwinder *unwinder, uint64_t address, size_t depth,
                     struct trc_symbol *scope)
{
    struct elf_unwinder *self = self_of(unwinder);
    return elf_scopes_describe(self->program, scopes_at(self, address), depth, scope);
}

static struct dwarf_expression location_of(const struct libdw *libdw, struct dwarf_entry *entry,
                                           unsigned name, uint64_t address)
{
    struct dwarf_attribute attribute;
    struct dwarf_expression found = {0};
    if (!libdw->dwarf_attr_integrate(entry, name, &attribute) ||
        libdw->dwarf_getlocation_addr(&attribute, address, &found.operations, &found.length, 1) < 1)
        found.length = 0;
    return found;
}

static bool frame_argument(struct unwinder *unwinder, const struct trc_frame *frame, size_t index,
                           uint64_t *value)
{
    struct elf_unwinder *self = self_of(unwinder);
    const struct libdw *libdw = &self->program->libdw;
    struct elf_scopes *scopes = scopes_at(self, frame->address);
    struct frame_context context = {frame};
    struct dwarf_entry parameter;
    bool is_address;
    if (!elf_scopes_parameter(self->program, scopes, index, &parameter))
        return false;
    free(find_rules(self, &context));
    if (!evaluate(&context, location_of(libdw, scopes->functions, DW_AT_frame_base, frame->address),
                  &context.frame_base, &is_address))
        context.frame_base = 0;
    return read_location(self, &context,
                         location_of(libdw, &parameter, DW_AT_location, frame->address), value);
}

static void close_elf_unwinder(struct unwinder *unwinder)
{
    struct elf_unwinder *self = self_of(unwinder);
    if (self->owns_program)
        self->program->provider.close(&self->program->provider);
    free(self);
}

struct unwinder *elf_unwinder_open(struct target *target, const char *path)
{
    struct elf_unwinder *self = job_alloc(target->job, 1, sizeof *self);
    struct program_provider *program =
        self && path ? elf_program_open(target->job, path) : target->program;
    if (!self || !program) {
        free(self);
        return NULL;
    }
    *self = (struct elf_unwinder){{scope_at, unwind, frame_argument, close_elf_unwinder},
                                  target,
                                  elf_program_of(program),
                                  path};
    return &self->unwinder;
}

struct program_provider *elf_unwinder_program(struct unwinder *unwinder)
{
    return &self_of(unwinder)->program->provider;
}
