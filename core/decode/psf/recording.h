/* The records of a stream from one header to the next: counted, timed, merged and translated. */
#ifndef TRC_DECODE_PSF_RECORDING_H
#define TRC_DECODE_PSF_RECORDING_H

#include "decode/psf/merge.h"
#include "decode/psf/step.h"
#include "decode/psf/timeline.h"

struct psf_recording {
    struct psf_translator translator;
    struct psf_step step;
    struct psf_merge merge;

    bool has_header, awaits_first_record;
    struct psf_header header;
    struct psf_clock clock;
    struct psf_time times[PSF_MAX_CORES]; /* by psf_sequence_of() */

    /* The target's time starts again at a reset, and the trace's must not. */
    bool has_time;
    bool was_reset;
    struct psf_time newest; /* of any core, on the target's clock */
    uint64_t target_origin, trace_origin;
    bool cores_are_apart;     /* one core's records may come long after another's of that time */
    uint64_t first_ticks;     /* of this recording, on the target's clock */
    uint64_t trace_frequency; /* that of the first header */
};

bool psf_recording_init(struct psf_recording *recording, struct trace *trace);
void psf_recording_free(struct psf_recording *recording);

/* `bytes` begin at the header, and hold `entry_count` of its entries. */
void psf_recording_begin(struct psf_recording *recording, const struct psf_header *header,
                         const uint8_t *bytes, size_t entry_count);

/* Takes one whole record, and returns its ticks. */
uint64_t psf_recording_take(struct psf_recording *recording, const uint8_t *record);

/*
 * Takes records for as long as the next one's counter bears each out, and all is usual. The first
 * is known to start at `bytes`. Returns how many bytes it took; a record starts after them too.
 */
size_t psf_recording_take_run(struct psf_recording *recording, const uint8_t *bytes, size_t length);

/* Whether the record's stamp must be wrong, given the record after it. */
bool psf_recording_doubts_stamp(const struct psf_recording *recording, const uint8_t *record,
                                const uint8_t *next);

void psf_recording_report_missing_cores(const struct psf_recording *recording, unsigned silent);

/* Gives an event that is no record the time of the latest that was. */
void psf_recording_date(const struct psf_recording *recording, struct trc_event *event);

#endif
