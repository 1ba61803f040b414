/* Why an SWO stream gives no events, in words that say what to try next. */
#ifndef TRC_DECODE_ITM_DIAGNOSIS_H
#define TRC_DECODE_ITM_DIAGNOSIS_H

#include "decode/itm/framed.h"

enum { DIAGNOSIS_SIZE = 400 };

struct swo_diagnosis {
    char text[DIAGNOSIS_SIZE];
};

/* `subject` is what the noise makes up, such as "the input". */
struct swo_diagnosis diagnose_noise(const struct byte_census *noise, const char *subject);
struct swo_diagnosis diagnose_text(void);
struct swo_diagnosis diagnose_damage(void);

/* Whether the bytes have the sync with which PTM, ETMv3 or ETMv4 starts. */
bool has_instruction_sync(const uint8_t *bytes, size_t length);
struct swo_diagnosis diagnose_instructions(void);

/* For frames from which no ITM has come. */
struct swo_diagnosis diagnose_frames(const struct framed *framed);

/* The ids other than `except` that have held data, as "2, 5"; empty when there are none. */
struct swo_diagnosis list_trace_ids(const struct deframer *deframer, unsigned except);

#endif
