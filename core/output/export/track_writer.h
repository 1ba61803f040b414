/* What a timeline is made of, and the two formats that can hold one. Times are nanoseconds. */
#ifndef TRC_OUTPUT_EXPORT_TRACK_WRITER_H
#define TRC_OUTPUT_EXPORT_TRACK_WRITER_H

#include "base/names.h"
#include "base/writer.h"

enum lane_type {
    LANE_THREAD, /* a row of its own */
    LANE_ASYNC,  /* shares a row with others of its name */
    LANE_COUNTER
};

/* A track of the timeline. To a viewer it is a thread, and its group is a process. */
struct export_lane {
    uint32_t id;       /* from 1 */
    uint32_t pid, tid; /* neither is 0; a viewer shows them, and sorts by them */
    enum lane_type type;
    trc_name name;
};

enum stroke_type { STROKE_BEGIN, STROKE_END, STROKE_INSTANT, STROKE_WHOLE };
enum { STROKE_MAX_FLOWS = 8 };

/* A point on an arrow. */
struct flow {
    uint64_t id;
    trc_name kind; /* TRC_FLOW_BEGIN, TRC_FLOW_STEP or TRC_FLOW_END */
};

/* A slice, either end of one, or an instant. */
struct stroke {
    enum stroke_type type;
    uint64_t ns, duration;
    trc_name name, category;
    const char *text; /* stands in for `name`, if it is too seldom the same to be worth interning */
    size_t text_length;
    const struct trc_arg *args;
    size_t arg_count;
    const struct flow *flows;
    size_t flow_count;
};

/* A group comes before its lanes, and a lane before what is on it. */
struct track_writer {
    void (*group)(struct track_writer *writer, uint32_t pid, trc_name name);
    void (*lane)(struct track_writer *writer, const struct export_lane *lane);
    void (*stroke)(struct track_writer *writer, const struct export_lane *lane,
                   const struct stroke *stroke);
    /* `value` is signed, unsigned or real. */
    void (*value)(struct track_writer *writer, const struct export_lane *lane, uint64_t ns,
                  struct trc_arg value);
    void (*destroy)(struct track_writer *writer);
};

/* Null when the job fails. */
struct track_writer *perfetto_writer_open(struct writer *out, const struct trc_names *names);
struct track_writer *fxt_writer_open(struct writer *out, const struct trc_names *names);

#endif
