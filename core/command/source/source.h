/*
 * The kinds of SOURCE. A file NAME_source.c defines `const struct source_kind NAME_source`, and the
 * build lists it in `source_kinds`. A folder_format is asked before them, and what none accepts is
 * read as the bytes of one input.
 */
#ifndef TRC_COMMAND_SOURCE_SOURCE_H
#define TRC_COMMAND_SOURCE_SOURCE_H

#include "command/command.h"
#include "decode/memory/search.h"

struct source_kind {
    /* Looks at the operands, and at no more than a file's first bytes. No two kinds overlap. */
    bool (*accepts)(struct invocation *invocation);
    /* Decodes into the invocation's trace. */
    void (*read)(struct invocation *invocation);
};

/* Ends in null. */
extern const struct source_kind *const source_kinds[];

/* Decodes the SOURCE that the operands name. */
void source_read(struct invocation *invocation);

/* Decodes one file, pipe, connection or device, whatever it holds and however it is packed. */
void source_read_input(struct invocation *invocation, const char *source);

/*
 * Finds the recorder in a dump, however it is packed; the caller frees `image->bytes.items`. False
 * if it holds none, which does not fail the job.
 */
bool source_load_recorder(struct trace *trace, const char *source, struct recorder_image *image);

#endif
