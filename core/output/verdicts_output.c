#include "output/verdicts_output.h"

#include "analyze/moment.h"
#include "base/escape.h"
#include "output/json.h"
#include "output/markup.h"

static const struct {
    const char *key, *mark, *junit_element;
    enum trc_style style;
} results[] = {
    [VERDICT_PASSED] = {"passed", "ok    ", NULL, TRC_STYLE_QUIET},
    [VERDICT_ALLOWED] = {"allowed", "allow ", NULL, TRC_STYLE_QUIET},
    [VERDICT_CANNOT_TELL] = {"cannot_tell", "?     ", "error", TRC_STYLE_NOTICE},
    [VERDICT_FAILED] = {"failed", "FAIL  ", "failure", TRC_STYLE_PROBLEM},
};

void write_verdicts_text(struct writer *out, const struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];
        bool is_limit = verdict->check[0] == '-';
        if (verdict->result == VERDICT_PASSED && !is_limit)
            continue;
        write_styled(out, results[verdict->result].style, results[verdict->result].mark);
        if (is_limit) {
            write_visible(out, verdict->check, strlen(verdict->check));
            write_string(out, ": ");
        }
        write_string(out, verdict->follows ? "  following that, " : "");
        write_visible(out, verdict->summary, strlen(verdict->summary));
        write_char(out, '\n');
        if (verdict->next_step && verdict->result == VERDICT_CANNOT_TELL && !verdict->follows)
            write_format(out, "      %s\n", verdict->next_step);
    }
}

void write_verdicts_total(struct writer *out, const struct verdicts *verdicts)
{
    size_t count = verdicts->count, failed = verdicts_count(verdicts, VERDICT_FAILED);
    size_t open = verdicts_count(verdicts, VERDICT_CANNOT_TELL);
    size_t allowed = verdicts_count(verdicts, VERDICT_ALLOWED);
    if (failed)
        write_format(out, "%zu of %zu check%s failed\n", failed, count, plural(count));
    else if (open)
        write_format(out, "%zu of %zu check%s could not tell\n", open, count, plural(count));
    else if (allowed)
        write_format(out, "%zu of %zu check%s passed, and the rest are allowed\n", count - allowed,
                     count, plural(count));
    else if (count == 1)
        write_string(out, "the only check passed\n");
    else
        write_format(out, "all %zu checks passed\n", count);
}

void write_verdicts_json(struct writer *out, const struct trc_names *names,
                         const struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        struct json json = json_begin(out, names);
        json_string(&json, "check", verdicts->items[i].check);
        json_bool(&json, "passed", verdicts->items[i].result <= VERDICT_ALLOWED);
        json_string(&json, "result", results[verdicts->items[i].result].key);
        json_string(&json, "summary", verdicts->items[i].summary);
        json_end(&json);
    }
}

static void write_attribute(struct writer *out, const char *name, const char *value)
{
    write_format(out, " %s=\"", name);
    write_markup_text(out, value);
    write_char(out, '"');
}

void write_verdicts_junit(struct writer *out, const char *suite, const struct verdicts *verdicts)
{
    write_string(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    write_attribute(out, "name", suite);
    write_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", verdicts->count,
                 verdicts_count(verdicts, VERDICT_FAILED),
                 verdicts_count(verdicts, VERDICT_CANNOT_TELL));
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];
        write_string(out, "    <testcase classname=\"trc\"");
        write_attribute(out, "name", verdict->check);
        if (!results[verdict->result].junit_element) {
            write_string(out, "/>\n");
            continue;
        }
        write_format(out, ">\n      <%s", results[verdict->result].junit_element);
        write_attribute(out, "message", verdict->summary);
        write_string(out, "/>\n    </testcase>\n");
    }
    write_string(out, "  </testsuite>\n</testsuites>\n");
}
