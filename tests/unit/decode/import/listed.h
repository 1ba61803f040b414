/* Decodes Perfetto or FXT into lines that are short enough to compare whole. */
#ifndef TRC_TESTS_DECODE_IMPORT_LISTED_H
#define TRC_TESTS_DECODE_IMPORT_LISTED_H

#include "support/testing.h"

struct listing_plan {
    const char *format;
    bool any_order, skip_details;
    bool with_places; /* also `async`, `track_name`, `process`, `pid` and `tid` */
    uint64_t frequency;
    size_t gap_at, gap_length; /* bytes to leave out, and to report as a gap */
};

/*
 * A line an event: "NS KIND OBJECT @CONTEXT #TRACK key=value 'message'", less what it lacks. Tracks
 * are numbered as they appear. A failure is a last line that starts with "failed: ". free() it.
 */
char *list_events(struct listing_plan plan, const struct bytes *input);

/* Frees the input. */
#define assert_listed(plan, input, expected) check_listed(plan, input, expected, __FILE__, __LINE__)
void check_listed(struct listing_plan plan, struct bytes input, const char *expected,
                  const char *file, int line);

/* A trace that holds one timed event in each of its pieces, after a head that holds none. */
struct pieced_trace {
    const char *format;
    struct bytes bytes;
    size_t head_size, count;
    size_t ends[256];
};

/* The properties that every format must have. The first two hold for any trace. */
void assert_pieces_change_nothing(const struct bytes *input);
void assert_details_change_no_count(const char *format, const struct bytes *input);
void assert_any_cut_keeps_whole_events(const struct pieced_trace *trace);
void assert_damage_stays_local(const struct pieced_trace *trace);

#endif
