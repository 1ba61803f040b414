/* Each record as the metadata describes it, for `trc packets`. */
#ifndef TRC_DECODE_CTF_PACKETS_H
#define TRC_DECODE_CTF_PACKETS_H

#include "decode/ctf/schema.h"

void ctf_list_record(struct trace *trace, const struct ctf_schema *schema,
                     const struct ctf_plan *plan, const uint8_t *record, uint64_t offset);

#endif
