/* Finding the rule for a record. */
#include "decode/psf/kernels/kernel.h"

#include "decode/psf/kernels/fields.h"

/* A log's code counts its words before the text; with this bit, its arguments after two handles. */
enum { LOG_CODES = 16, LOG_BY_HANDLE = 8, LOG_HANDLES = 2 };

const struct psf_kernel *const psf_kernels[] = {&psf_freertos, &psf_zephyr, &psf_threadx,
                                                &psf_bare_metal, NULL};

static const struct psf_kernel unknown_kernel = {0};

/* Every kernel port of the recorder starts a trace alike. */
static const struct psf_rule shared_rules[] = {
    {0x00, "null_event"},
    {0x01, "trace_start", 0, "...", STARTS_TRACE},
    {0x02, "timer_config", 0, "frequency tick_rate type threshold? period?"},
    {0x03, "object_name", 0, "handle ...", NAMES},
    {0},
};

static const struct psf_rule log_of_text = {0, "log", 0, "...", LOGS_TEXT};
static const struct psf_rule log_of_handle = {0, "log", 0, "...", LOGS_HANDLE};

const struct psf_kernel *kernel_of_platform(unsigned platform)
{
    for (const struct psf_kernel *const *kernel = psf_kernels; *kernel; kernel++) {
        if ((*kernel)->platform == platform)
            return *kernel;
    }
    return &unknown_kernel;
}

static bool rule_fits(const struct psf_rule *rule, unsigned words)
{
    struct field_counts counts = fields_count(rule->fields);
    /* Release 4.6.0 adds a word of options to every create. */
    if (rule->effect == CREATES || rule->effect == CREATES_EXTENSION)
        counts.most++;
    return words >= counts.least && (words <= counts.most || counts.is_open);
}

static const struct psf_rule *search(const struct psf_rule *rules, unsigned code, unsigned words,
                                     bool *fits)
{
    const struct psf_rule *first = NULL;
    for (const struct psf_rule *rule = rules; rule && rule->kind; rule++) {
        if (rule->code != code)
            continue;
        *fits = rule_fits(rule, words);
        if (*fits)
            return rule;
        first = first ? first : rule;
    }
    return first;
}

static const struct psf_rule *log_rule(unsigned index, unsigned words)
{
    if (index >= LOG_CODES)
        return NULL;
    unsigned values = index - LOG_BY_HANDLE;
    if (values <= LOG_BY_HANDLE_MAX_VALUES && words == values + LOG_HANDLES)
        return &log_of_handle;
    return words > index ? &log_of_text : NULL;
}

const struct psf_rule *kernel_rule(const struct psf_kernel *kernel, unsigned version, unsigned code,
                                   unsigned words, bool *fits)
{
    const struct psf_rule *rule = NULL;
    *fits = false;
    if (!kernel->name)
        return NULL;
    if (version < 10)
        rule = search(kernel->rules_before_version_10, code, words, fits);
    if (!rule)
        rule = search(kernel->rules, code, words, fits);
    if (!rule)
        rule = search(shared_rules, code, words, fits);
    if (!rule) {
        rule = log_rule(code - kernel->first_log_code, words);
        *fits = rule != NULL;
    }
    /* Ports give code 0 to whatever they do not trace; and zeroed memory is no sign of a record. */
    if (code == 0) {
        *fits = false;
        return words ? NULL : rule;
    }
    return rule;
}
