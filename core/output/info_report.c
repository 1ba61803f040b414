#include "output/info_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "decode/clock/verdict.h"
#include "kernel/looks.h"
#include "output/event_text.h"
#include "output/json.h"
#include "output/object_table.h"
#include "output/setup_hints.h"

enum { LABEL_WIDTH = 18 };

static uint64_t duration_of(const struct trace *trace)
{
    return trace->last_ticks - MIN(trace->first_ticks, trace->last_ticks);
}

static void write_format_line(struct writer *out, const struct trace *trace)
{
    const struct trace_info *info = &trace->info;
    write_styled(out, TRC_STYLE_TITLE,
                 info->title    ? info->title
                 : info->format ? info->format
                                : "Trace");
    if (info->version)
        write_format(out, " v%u", info->version);
    if (info->has_address) {
        write_string(out, " at ");
        write_arg_value(out, &trace->names,
                        &(struct trc_arg){.type = TRC_ARG_ADDRESS, .value.number = info->address});
    }
    if (info->kernel) {
        write_string(out, ", ");
        write_name(out, &trace->names, info->kernel);
    }
    if (info->cores > 1)
        write_format(out, ", %u cores", info->cores);
    if (info->frequency)
        write_format(out, ", %s", frequency_text(info->frequency).text);
    else if (trace->has_time)
        write_string(out, ", clock rate unknown (--frequency gives it)");
    write_char(out, '\n');
}

void info_write_summary(struct writer *out, const struct trace *trace)
{
    const struct trace_info *info = &trace->info;
    if (info->recorder_error) {
        write_styled(out, TRC_STYLE_PROBLEM, "The recorder reports an error:");
        write_char(out, ' ');
        write_name(out, &trace->names, info->recorder_error);
        write_char(out, '\n');
    }
    write_format_line(out, trace);
    write_format(out, "%" PRIu64 " event%s", trace->event_count, plural(trace->event_count));
    if (duration_of(trace))
        write_format(out, " over %s", duration_text(duration_of(trace), info->frequency).text);
    if (info->wrapped)
        write_string(out, "; older ones were overwritten");
    if (info->stopped_when_full)
        write_string(out, "; the buffer then filled, and later ones were not kept");
    write_char(out, '\n');
    if (info->clock.fault) {
        write_styled(out, TRC_STYLE_NOTICE, "The clock is in doubt:");
        write_format(out, " %s.\n%s\n", clock_account(trace).text, clock_advice(trace));
    }
    if (info->maybe_earlier_run) {
        write_styled(
            out, TRC_STYLE_NOTICE,
            "The firmware has not started this recorder, so it is possibly from an earlier run.");
        write_char(out, '\n');
    }
}

static void write_label(struct writer *out, const char *label)
{
    size_t length = 0;
    for (; label[length]; length++)
        write_char(out, label[length] == '_' ? ' ' : label[length]);
    write_repeated(out, ' ', LABEL_WIDTH - MIN(length, LABEL_WIDTH - 2));
}

static void write_memory(struct writer *out, const struct trace_info *info)
{
    if (info->buffer_size) {
        write_label(out, "buffer");
        write_format(out, "%" PRIu64 "%% full, %" PRIu64 " of %" PRIu64 " bytes\n",
                     scale_exactly(info->buffer_used, 100, info->buffer_size), info->buffer_used,
                     info->buffer_size);
    }
    if (info->has_heap) {
        write_label(out, "heap");
        write_format(out, "%" PRIu64 " bytes in use", info->heap_used);
        if (info->heap_size)
            write_format(out, " of %" PRIu64, info->heap_size);
        if (info->heap_peak)
            write_format(out, ", %" PRIu64 " at the peak", info->heap_peak);
        write_char(out, '\n');
    }
}

static void write_facts(struct writer *out, const struct trace *trace)
{
    const struct trace_info *info = &trace->info;
    if (info->has_byte_order) {
        write_label(out, "target");
        if (info->word_bits)
            write_format(out, "%u-bit, ", info->word_bits);
        write_string(out, info->big_endian ? "big-endian\n" : "little-endian\n");
    }
    write_memory(out, info);
    for (size_t i = 0; i < info->facts.count; i++) {
        write_label(out, names_label(&trace->names, info->facts.items[i].key));
        write_arg_value(out, &trace->names, &info->facts.items[i]);
        write_char(out, '\n');
    }
    if (trace->damage_count) {
        write_label(out, "damage");
        write_format(out, "in %" PRIu64 " place%s\n", trace->damage_count,
                     plural(trace->damage_count));
    }
    for (enum setup_fault fault = 0; fault < SETUP_FAULT_COUNT; fault++) {
        if (setup_hint(trace, fault)) {
            write_label(out, "setup");
            write_format(out, "%s\n", setup_hint(trace, fault));
        }
    }
    if (info->diagnosis) {
        write_label(out, "diagnosis");
        write_name(out, &trace->names, info->diagnosis);
        write_char(out, '\n');
    }
}

void info_write_text(struct writer *out, const struct trace *trace)
{
    const struct trace_info *info = &trace->info;
    if (trace->looks && !info->format) {
        write_name(out, &trace->names, info->kernel);
        write_string(out, ", with no recorder. `trc tasks` says where each task is.\n");
    } else {
        info_write_summary(out, trace);
    }
    if (info->has_byte_order || info->buffer_size || info->facts.count || info->diagnosis ||
        trace->damage_count)
        write_char(out, '\n');
    write_facts(out, trace);
    write_object_table(out, trace);
}

void info_write_json(struct writer *out, const struct trace *trace)
{
    const struct trace_info *info = &trace->info;
    struct json json = json_begin(out, &trace->names);
    json_string(&json, "format", info->format);
    json_if_known(&json, "version", info->version, info->version);
    json_string(&json, "endian",
                !info->has_byte_order ? NULL
                : info->big_endian    ? "big"
                                      : "little");
    json_if_known(&json, "word_bits", info->word_bits, info->word_bits);
    json_if_known(&json, "cores", info->cores, info->cores);
    json_if_known(&json, "frequency", info->frequency, info->frequency);
    json_bool(&json, "wrapped", info->wrapped);
    json_name(&json, "kernel", info->kernel);
    json_name(&json, "recorder_error", info->recorder_error);
    json_name(&json, "diagnosis", info->diagnosis);
    json_string(&json, "clock_fault", info->clock.fault ? clock_account(trace).text : NULL);
    json_open_array(&json, "setup");
    for (enum setup_fault fault = 0; fault < SETUP_FAULT_COUNT; fault++) {
        if (setup_hint(trace, fault))
            json_string(&json, NULL, setup_hint(trace, fault));
    }
    json_close_array(&json);
    json_unsigned(&json, "events", trace->event_count);
    json_unsigned(&json, "damage", trace->damage_count);
    json_if_known(&json, "duration_ticks", trace->has_time, duration_of(trace));
    if (info->is_snapshot) {
        json_if_known(&json, "address", info->has_address, info->address);
        json_unsigned(&json, "size", info->size);
        json_unsigned(&json, "buffer_size", info->buffer_size);
        json_unsigned(&json, "buffer_used", info->buffer_used);
        json_bool(&json, "stopped_when_full", info->stopped_when_full);
        json_bool(&json, "maybe_earlier_run", info->maybe_earlier_run);
    }
    if (info->has_heap) {
        json_unsigned(&json, "heap_used", info->heap_used);
        json_if_known(&json, "heap_peak", info->heap_peak, info->heap_peak);
        json_if_known(&json, "heap_size", info->heap_size, info->heap_size);
    }
    for (size_t i = 0; i < info->facts.count; i++)
        json_arg(&json, &info->facts.items[i]);
    write_objects_json(&json, trace);
    json_end(&json);
}
