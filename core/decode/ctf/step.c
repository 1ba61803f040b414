#include "decode/ctf/step.h"

enum { NEAR_NS = 1 << 24, PROVING_RECORDS = 8 };

const struct ctf_header_size ctf_header_sizes[] = {{4, 1}, {4, 2}, {8, 2}, {0, 1}, {0, 2}};

/* The firmware ends a name in zeros. */
static bool has_sound_name(const struct ctf_plan *plan, const uint8_t *fields)
{
    const uint8_t *name = fields + plan->name.at;
    size_t length = 0;
    while (length < plan->name.size && name[length] >= ' ')
        length++;
    return length && length < plan->name.size && !name[length];
}

/* The kernel's objects are aligned, and none lies at 0. */
static bool has_sound_address(const struct ctf_plan *plan, const uint8_t *fields)
{
    uint64_t address = plan->object.size ? ctf_number(fields, plan->object) : 0;
    return !plan->has_rule || !plan->object.size || (address && address % 4 == 0);
}

struct ctf_run ctf_follow_run(const struct ctf_schema *schema, const uint8_t *bytes, size_t length,
                              unsigned wanted)
{
    struct ctf_run run = {CTF_RUN_IS_CUT};
    uint64_t last_stamp = 0;
    for (size_t at = 0; run.records < wanted; run.records++) {
        if (length - at < schema->header_size)
            return run;
        const uint8_t *record = bytes + at;
        const struct ctf_plan *plan = ctf_plan_of(schema, record);
        if (!plan) {
            run.end = ctf_number(record, schema->id) ? CTF_RUN_BREAKS : CTF_RUN_MEETS_ZEROS;
            return run;
        }
        if (length - at < schema->header_size + plan->size)
            return run;
        at += schema->header_size + plan->size;

        bool is_named = has_sound_name(plan, record + schema->header_size);
        if ((plan->thread.size && plan->name.size && !is_named) ||
            !has_sound_address(plan, record + schema->header_size)) {
            run.end = CTF_RUN_BREAKS;
            return run;
        }
        uint64_t stamp = schema->stamp.size ? ctf_number(record, schema->stamp) : 0;
        bool is_near = run.records && stamp - last_stamp < NEAR_NS;
        /* Painted memory has equal stamps, but so have the records of a slow clock. */
        run.likely_records += is_named || (is_near && stamp != last_stamp);
        run.begins_likely |= run.records ? run.records == 1 && is_near : is_named;
        run.has_name |= is_named;
        last_stamp = stamp;
    }
    run.end = CTF_RUN_IS_LONG_ENOUGH;
    return run;
}

enum ctf_step ctf_step_at(const struct ctf_schema *schema, const uint8_t *bytes, size_t length)
{
    struct ctf_run run = ctf_follow_run(schema, bytes, length, PROVING_RECORDS);
    if (run.end == CTF_RUN_IS_CUT)
        return CTF_STEP_NEEDS_MORE;
    bool is_proved = run.end == CTF_RUN_IS_LONG_ENOUGH && run.begins_likely &&
                     run.likely_records >= (schema->stamp.size ? PROVING_RECORDS / 2 : 2);
    return is_proved ? CTF_STEP : CTF_NO_STEP;
}

bool ctf_has_step(const struct ctf_schema *schema, const uint8_t *bytes, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        if (ctf_step_at(schema, bytes + at, length - at) == CTF_STEP)
            return true;
    }
    return false;
}

bool ctf_fits_other_header(const struct ctf_schema *schema, const uint8_t *bytes, size_t length,
                           struct ctf_schema *other)
{
    const struct ctf_header_size *sizes = ctf_header_sizes;
    for (size_t i = 0; i < CTF_HEADER_COUNT && !schema->core.size; i++) {
        *other = *schema;
        other->stamp =
            (struct ctf_field){.size = sizes[i].stamp, .big_endian = schema->metadata.big_endian};
        other->id.at = sizes[i].stamp;
        other->id.size = sizes[i].id;
        other->header_size = (size_t)sizes[i].stamp + sizes[i].id;
        if (ctf_step_at(other, bytes, length) == CTF_STEP &&
            (other->stamp.size != schema->stamp.size || other->id.size != schema->id.size))
            return true;
    }
    return false;
}
