/* The debug annotations of a track event, as arguments. */
#ifndef TRC_DECODE_PERFETTO_ANNOTATIONS_H
#define TRC_DECODE_PERFETTO_ANNOTATIONS_H

#include "decode/perfetto/sequence.h"

enum { ANNOTATION_MAX_DEPTH = 16 };

/* Nested values get keys such as "frame.rects[2].x". A malformed one is left out. */
void add_annotations(struct importer *import, const struct sequence *sequence,
                     struct trc_event *event, struct wire track_event);

/*
 * Moves on to the track event's next annotation that has a plain value. `*value` is a number, of a
 * type that `*arg` gives along with its name, or else text.
 */
bool next_plain_annotation(struct importer *import, const struct sequence *sequence,
                           struct wire *track_event, struct trc_arg *arg,
                           struct proto_field *value);

#endif
