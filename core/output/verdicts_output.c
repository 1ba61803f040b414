#include "output/verdicts_output.h"

#include "analyze/moment.h"
#include "base/escape.h"
#include "output/json.h"
#include "output/markup.h"

void write_verdicts_text(struct writer *out, const struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];
        bool is_limit = verdict->check[0] == '-';
        if (verdict->passed && !is_limit)
            continue;
        write_styled(out, verdict->passed ? TRC_STYLE_QUIET : TRC_STYLE_PROBLEM,
                     verdict->passed ? "ok    " : "FAIL  ");
        if (is_limit) {
            write_visible(out, verdict->check, strlen(verdict->check));
            write_string(out, ": ");
        }
        write_visible(out, verdict->summary, strlen(verdict->summary));
        write_char(out, '\n');
    }
    size_t failed = verdicts_failed(verdicts);
    if (failed)
        write_format(out, "%zu of %zu check%s failed\n", failed, verdicts->count,
                     plural(verdicts->count));
    else
        write_format(out, "all %zu checks passed\n", verdicts->count);
}

void write_verdicts_json(struct writer *out, const struct trc_names *names,
                         const struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        struct json json = json_begin(out, names);
        json_string(&json, "check", verdicts->items[i].check);
        json_bool(&json, "passed", verdicts->items[i].passed);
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
    write_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", verdicts->count,
                 verdicts_failed(verdicts));
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];
        write_string(out, "    <testcase classname=\"trc\"");
        write_attribute(out, "name", verdict->check);
        if (verdict->passed) {
            write_string(out, "/>\n");
            continue;
        }
        write_string(out, ">\n      <failure");
        write_attribute(out, "message", verdict->summary);
        write_string(out, "/>\n    </testcase>\n");
    }
    write_string(out, "  </testsuite>\n</testsuites>\n");
}
