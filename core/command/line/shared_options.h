/* Options that several commands take, and what they mean. */
#ifndef TRC_COMMAND_LINE_SHARED_OPTIONS_H
#define TRC_COMMAND_LINE_SHARED_OPTIONS_H

#include "analyze/filter.h"
#include "command/line/arguments.h"

extern const struct option source_options[]; /* how to read a SOURCE */
extern const struct option filter_options[]; /* --kind, --context, --object, --grep and --last */
extern const struct option window_options[]; /* --since and --until */
extern const struct option json_option[];
extern const struct option csv_option[];
extern const struct option force_option[];

bool trace_options_from(struct job *job, struct arguments *arguments,
                        struct trace_options *options);

/* From `filter_options` and `window_options`, whichever the command takes. */
/* For every option that takes names, so that all of them match alike. */
struct patterns patterns_from(struct job *job, struct arguments *arguments, const char *name);
struct filter_options filter_options_from(struct job *job, struct arguments *arguments);

#endif
