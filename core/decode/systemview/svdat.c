#include "decode/systemview/svdat.h"

#include <string.h>

#include "base/parse.h"
#include "base/scan.h"

enum { LONGEST_SETTING = 200 };

/* The size of a bare ";" line at the start, 0 if there is none, or more than `length` if cut. */
static size_t bare_line_size(const uint8_t *bytes, size_t length)
{
    if (memcmp(bytes, ";\n", MIN(length, 2)) == 0)
        return 2;
    return memcmp(bytes, ";\r\n", MIN(length, 3)) == 0 ? 3 : 0;
}

enum match svdat_recognise(const uint8_t *head, size_t length)
{
    static const uint8_t name[] = "SEGGER SystemView";
    size_t bare = length ? bare_line_size(head, length) : 0;
    if (!bare || (bare < length && head[bare] != ';'))
        return MATCH_NO;
    if (scan_for(head, length, name, sizeof name - 1) < length)
        return MATCH_MAGIC;
    return length < LONGEST_SETTING ? MATCH_TOO_SHORT : MATCH_NO;
}

/* "Offset Core1 12262" */
static void take_offset(struct job *job, char *setting, struct svdat_header *header)
{
    char *value = setting + strcspn(setting, " ");
    if (*value)
        *value++ = '\0';
    uint64_t core, offset;
    if (header->cores == SVDAT_MAX_CORES) {
        job_fail(job, TRC_BAD_INPUT, "the file has more than %d cores, which trc does not read",
                 SVDAT_MAX_CORES);
    } else if (!parse_number(setting, &core) || core != header->cores ||
               !parse_number(value + strspn(value, " "), &offset) || offset > INT64_MAX ||
               (core && offset < header->offsets[core - 1])) {
        job_fail(job, TRC_BAD_INPUT,
                 "the header does not give the offsets of its cores in order, so it is damaged; "
                 "save the recording again");
    } else {
        header->offsets[header->cores++] = offset;
    }
}

static void take_line(struct trace *trace, const uint8_t *bytes, size_t length,
                      struct svdat_header *header)
{
    static const char offset_key[] = "; Offset Core";
    static const struct {
        const char *key, *fact;
    } facts[] = {{"; Version ", "saved_by"}, {"; RecordTime ", "recorded"}};
    char line[LONGEST_SETTING + 1] = "";
    memcpy(line, bytes, MIN(length, LONGEST_SETTING));
    for (size_t end = strlen(line); end && strchr(" \r\n", line[end - 1]); end--)
        line[end - 1] = '\0';
    if (strncmp(line, offset_key, strlen(offset_key)) == 0)
        take_offset(trace->job, line + strlen(offset_key), header);
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const char *value = line + strlen(facts[i].key);
        if (strncmp(line, facts[i].key, strlen(facts[i].key)) == 0)
            trace_set_fact(trace, facts[i].fact, TRC_ARG_NAME,
                           names_add_string(&trace->names, value + strspn(value, " ")));
    }
}

bool svdat_read_header(struct trace *trace, const uint8_t *bytes, size_t length, bool at_end,
                       struct svdat_header *header)
{
    *header = (struct svdat_header){0};
    size_t at = length ? bare_line_size(bytes, length) : 1;
    if (!at || (at > length && at_end))
        return true;
    size_t seen = MIN(length, SVDAT_MAX_HEADER);
    while (at < seen && job_ok(trace->job)) {
        size_t bare = bare_line_size(bytes + at, seen - at);
        if (bare && at + bare <= seen) {
            header->size = at + bare;
            return true;
        }
        const uint8_t *end = memchr(bytes + at, '\n', seen - at);
        if (!end)
            break;
        take_line(trace, bytes + at, (size_t)(end - bytes) - at, header);
        at = (size_t)(end - bytes) + 1;
    }
    if (at_end || length >= SVDAT_MAX_HEADER)
        job_fail(trace->job, TRC_BAD_INPUT,
                 "the header of this .SVDat file has no end, so the file is cut short or damaged; "
                 "save the recording again");
    return false;
}
