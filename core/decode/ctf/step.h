/* Finding where records begin, in a format that has no mark to find them by. */
#ifndef TRC_DECODE_CTF_STEP_H
#define TRC_DECODE_CTF_STEP_H

#include "decode/ctf/schema.h"

/* The headers that Zephyr has had, in bytes. A build may leave the time out. */
struct ctf_header_size {
    uint16_t stamp, id;
};

enum { CTF_HEADER_COUNT = 5 };
extern const struct ctf_header_size ctf_header_sizes[CTF_HEADER_COUNT];

enum ctf_run_end {
    CTF_RUN_IS_LONG_ENOUGH,
    CTF_RUN_IS_CUT,      /* the bytes ran out first */
    CTF_RUN_MEETS_ZEROS, /* as at the end of the RAM backend's records */
    CTF_RUN_BREAKS
};

/* Records in a row. Noise has known ids too, but seldom a name or a time just after the last. */
struct ctf_run {
    enum ctf_run_end end;
    unsigned records;
    unsigned likely_records;
    bool begins_likely, has_name;
};

/* Follows up to `wanted` records from `bytes` on. */
struct ctf_run ctf_follow_run(const struct ctf_schema *schema, const uint8_t *bytes, size_t length,
                              unsigned wanted);

enum ctf_step { CTF_NO_STEP, CTF_STEP_NEEDS_MORE, CTF_STEP };

/* Whether enough sound records begin here to prove it, with nothing else to go by. */
enum ctf_step ctf_step_at(const struct ctf_schema *schema, const uint8_t *bytes, size_t length);

/* Whether that is so anywhere in the bytes. */
bool ctf_has_step(const struct ctf_schema *schema, const uint8_t *bytes, size_t length);

/* Finds which of Zephyr's other headers the records have, if any: `other` then has that one. */
bool ctf_fits_other_header(const struct ctf_schema *schema, const uint8_t *bytes, size_t length,
                           struct ctf_schema *other);

#endif
