/* From whole records to events, with time that rises through restarts and resets. */
#include "decode/psf/recording.h"

#include "base/clock.h"

/* A live source waits 50 ms of the target's time for a core that is silent. */
enum { LIVE_WAITS_PER_SECOND = 20 };

bool psf_recording_init(struct psf_recording *recording, struct trace *trace)
{
    psf_merge_init(&recording->merge, &recording->translator);
    return psf_translator_init(&recording->translator, trace);
}

void psf_recording_free(struct psf_recording *recording)
{
    psf_merge_free(&recording->merge);
    psf_translator_free(&recording->translator);
}

void psf_recording_date(const struct psf_recording *recording, struct trc_event *event)
{
    if (recording->has_time)
        event_set_ticks(event, recording->merge.passed_ticks);
}

/* The recorder's own idea of the time goes on while it is stopped, and starts again at a reset. */
static bool shows_reset(const struct psf_recording *recording, const struct psf_header *header)
{
    const struct psf_timer *before = &recording->header.timer, *timer = &header->timer;
    if (header->version != recording->header.version || timer->type != before->type ||
        timer->period != before->period || timer->frequency != before->frequency)
        return true;
    if (header->version < 10)
        return !header->earlier_starts;
    const struct psf_clock *clock = &recording->clock;
    if (clock->counts_os_ticks)
        return timer->os_ticks < recording->newest.ticks / clock->period;
    uint64_t ticks = psf_time_at(clock, timer->wraps, timer->latest_stamp).ticks;
    bool is_untouched = !timer->wraps && !psf_position(clock, timer->latest_stamp);
    return is_untouched || ticks + clock->slack < recording->newest.ticks;
}

static void report_restart(struct psf_recording *recording)
{
    struct trace *trace = recording->translator.trace;
    const char *text = recording->was_reset ? "the target was reset; how long that took is unknown"
                                            : "recording was stopped, and started again";
    struct trc_event *event = trace_add_event(trace, TRC_FROM_RECORDER, TRC_RESTART);
    psf_recording_date(recording, event);
    event_add(trace, event, names_add_string(&trace->names, "reset"), TRC_ARG_BOOL,
              recording->was_reset);
    event_set_message(trace, event, text, strlen(text), 0, 0);
}

void psf_recording_begin(struct psf_recording *recording, const struct psf_header *header,
                         const uint8_t *bytes, size_t entry_count)
{
    struct trace *trace = recording->translator.trace;
    psf_merge_drain(&recording->merge);
    if (recording->has_header) {
        recording->was_reset = shows_reset(recording, header);
        report_restart(recording);
    }
    if (!recording->trace_frequency) {
        recording->trace_frequency = header->timer.frequency;
        trace_set_frequency(trace, header->timer.frequency);
    }
    recording->has_header = true;
    recording->awaits_first_record = true;
    recording->header = *header;
    recording->clock = psf_clock_of(&header->timer);
    if (trace->is_endless)
        recording->merge.patience = recording->trace_frequency / LIVE_WAITS_PER_SECOND;
    psf_translator_begin(&recording->translator, header, bytes, entry_count);
    psf_step_begin(&recording->step, &recording->translator.plans, header);
}

/* After a reset the target may run at another speed, while a trace has one frequency. */
static bool needs_scaling(const struct psf_recording *recording)
{
    uint64_t frequency = recording->header.timer.frequency;
    return frequency && frequency != recording->trace_frequency;
}

static uint64_t trace_ticks(const struct psf_recording *recording, uint64_t target_ticks)
{
    uint64_t elapsed = target_ticks - MIN(target_ticks, recording->target_origin);
    if (needs_scaling(recording))
        elapsed =
            scale_exactly(elapsed, recording->trace_frequency, recording->header.timer.frequency);
    return recording->trace_origin + MIN(elapsed, UINT64_MAX - recording->trace_origin);
}

static struct psf_time first_time(struct psf_recording *recording, uint32_t stamp)
{
    const struct psf_clock *clock = &recording->clock;
    struct psf_time time = psf_time_after_header(clock, &recording->header.timer, stamp);
    if (recording->has_time && !recording->was_reset)
        psf_time_catch_up(clock, &time, recording->newest.ticks + clock->lap - 1);
    if (recording->has_time && recording->was_reset) {
        recording->target_origin = time.ticks;
        recording->trace_origin = recording->merge.passed_ticks;
    }
    recording->newest = time;
    recording->first_ticks = time.ticks;
    recording->has_time = true;
    recording->awaits_first_record = false;
    return time;
}

/* All cores read one timer, so a core that was silent for laps learns of them from the others. */
static uint64_t target_ticks(struct psf_recording *recording, unsigned sequence, uint32_t stamp)
{
    const struct psf_clock *clock = &recording->clock;
    struct psf_time *time = &recording->times[sequence];
    if (recording->awaits_first_record) {
        *time = first_time(recording, stamp);
    } else if (recording->step.expected[sequence] == PSF_COUNTER_UNKNOWN) {
        *time = psf_time_at(clock, 0, stamp);
        if (recording->cores_are_apart)
            psf_time_catch_up(clock, time, recording->first_ticks + clock->lap - 1 - clock->slack);
    }

    uint64_t ticks = psf_time_advance(clock, time, stamp);
    if (!recording->cores_are_apart)
        psf_time_catch_up(clock, time, recording->newest.ticks + clock->lap - clock->lap / 4);
    if (time->ticks > recording->newest.ticks)
        recording->newest = *time;
    return MAX(ticks, time->ticks);
}

uint64_t psf_recording_take(struct psf_recording *recording, const uint8_t *record)
{
    struct psf_step *step = &recording->step;
    struct psf_words words = recording->translator.plans.words;
    unsigned counter = psf_record_counter(record, words);
    uint64_t ticks =
        target_ticks(recording, psf_sequence_of(step, counter), psf_record_stamp(record, words));
    struct timed_record timed = {record, trace_ticks(recording, ticks),
                                 (uint16_t)psf_core_of(step, counter),
                                 (uint16_t)psf_step_count(step, counter)};
    if (step->cores > 1) {
        psf_merge_add(&recording->merge, &timed);
    } else {
        timed.ticks = recording->merge.passed_ticks =
            MAX(timed.ticks, recording->merge.passed_ticks);
        psf_translate_timed(&recording->translator, &timed);
    }
    return timed.ticks;
}

void psf_recording_report_missing_cores(const struct psf_recording *recording, unsigned silent)
{
    struct trace *trace = recording->translator.trace;
    char list[PSF_MAX_CORES * sizeof "15, "] = "";
    unsigned count = 0;
    for (unsigned core = 0; core < recording->step.cores; core++) {
        size_t length = strlen(list);
        if (recording->step.expected[core] == PSF_COUNTER_UNKNOWN)
            snprintf(list + length, sizeof list - length, "%s%u", count++ ? ", " : "", core);
    }
    if (!recording->header.has_stream_per_core || recording->step.cores < 2 || count <= silent)
        return;
    trace->info.lacks_cores = true;
    trace_diagnose(trace,
                   "core%s %s %s missing: this recorder writes a file for each core, so name them "
                   "all, or their folder",
                   count > 1 ? "s" : "", list, count > 1 ? "are" : "is");
}

bool psf_recording_doubts_stamp(const struct psf_recording *recording, const uint8_t *record,
                                const uint8_t *next)
{
    const struct psf_step *step = &recording->step;
    struct psf_words words = recording->translator.plans.words;
    unsigned sequence = psf_sequence_of(step, psf_record_counter(record, words));
    return step->expected[sequence] != PSF_COUNTER_UNKNOWN &&
           sequence == psf_sequence_of(step, psf_record_counter(next, words)) &&
           psf_stamp_is_astray(&recording->clock, &recording->times[sequence],
                               psf_record_stamp(record, words), psf_record_stamp(next, words));
}

static ALWAYS_INLINE size_t take_run(struct psf_recording *recording, const uint8_t *bytes,
                                     size_t length, struct psf_words words, bool surely_runs_free)
{
    const struct psf_clock *clock = &recording->clock;
    struct psf_time *time = &recording->times[0];
    const uint64_t lap_start = recording->merge.passed_ticks - time->position;
    const uint8_t *record = bytes;
    const uint8_t *last = bytes + length - (PSF_MAX_RECORD_SIZE + PSF_RECORD_HEAD_SIZE);
    uint64_t position = time->position;
    uint64_t reached = psf_position(clock, psf_record_stamp(record, words));
    uint16_t counter = (uint16_t)recording->step.expected[0];
    if (reached - position > clock->plain_step)
        return 0;

    struct psf_batch_cursor cursor = psf_batch_cursor_load(&recording->translator, 0);

    while (record <= last) {
        const uint8_t *next = record + psf_record_size(record, words);
        uint32_t stamp = psf_record_stamp(next, words);
        uint64_t beyond = surely_runs_free ? stamp ^ clock->inversion : psf_position(clock, stamp);
        if (UNLIKELY(psf_record_counter(next, words) != (uint16_t)(counter + 1) ||
                     beyond - reached > clock->plain_step || psf_is_magic(record)))
            break;
        psf_translate(&recording->translator, &cursor, record, lap_start + reached, words);
        position = reached;
        reached = beyond;
        counter++;
        record = next;
    }
    psf_batch_cursor_store(&recording->translator, &cursor);
    time->ticks += position - time->position;
    time->position = position;
    recording->newest = *time;
    recording->merge.passed_ticks = lap_start + position;
    recording->step.expected[0] = counter;
    return (size_t)(record - bytes);
}

size_t psf_recording_take_run(struct psf_recording *recording, const uint8_t *bytes, size_t length)
{
    static const struct psf_words commonest = {4, false};
    struct psf_words words = recording->translator.plans.words;
    if (length < PSF_MAX_RECORD_SIZE + PSF_RECORD_HEAD_SIZE || recording->step.cores > 1 ||
        needs_scaling(recording) ||
        psf_record_counter(bytes, words) != recording->step.expected[0] ||
        trace_ticks(recording, recording->times[0].ticks) != recording->merge.passed_ticks)
        return 0;
    if (words.size != commonest.size || words.big_endian != commonest.big_endian ||
        !recording->clock.runs_free)
        return take_run(recording, bytes, length, words, false);
    /* With these as constants, the same loop has less to ask of each record. */
    return take_run(recording, bytes, length, commonest, true);
}
