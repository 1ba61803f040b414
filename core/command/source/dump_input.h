/* An input that holds dumps of a recorder: one, or several that were appended or archived. */
#ifndef TRC_COMMAND_SOURCE_DUMP_INPUT_H
#define TRC_COMMAND_SOURCE_DUMP_INPUT_H

#include "command/source/piece_reader.h"
#include "decode/memory/search.h"

/* False if the input holds no recorder. `only` is the format to look for, or null for any. */
bool dump_input_decode(struct piece_reader *reader, struct trace *trace, const struct format *only);

/* The format of the first recorder in the input, or null. */
const struct format *dump_input_find(struct piece_reader *reader);

/* dump_input_decode() once a search has found one. `reader` has the rest of the input, or is null.
 */
void dump_input_decode_found(struct piece_reader *reader, struct recorder_search *search,
                             struct trace *trace);

#endif
