/** @file The one event type that every decoder yields. */
#ifndef TRC_EVENT_H
#define TRC_EVENT_H

#include <stddef.h>
#include <stdint.h>

#include "trc/status.h"
#include "trc/vocabulary.h"

#ifdef __cplusplus
extern "C" {
#endif

/** An id for a text, valid throughout one trace. TRC_NO_NAME is none. */
typedef uint32_t trc_name;

enum trc_source {
    TRC_FROM_INPUT = 0, /**< The file or connection itself, as when it is cut short. */
    TRC_FROM_RECORDER = 1,
    TRC_FROM_ITM = 2,
    TRC_FROM_PERFETTO = 3,
    TRC_FROM_FXT = 4,
    TRC_FROM_PTM = 5,
    TRC_FROM_ETM = 6
};

/** How a kernel call ended. A blocked call is followed later by one that is ok or failed. */
enum trc_result { TRC_NO_RESULT = 0, TRC_OK = 1, TRC_BLOCKED = 2, TRC_FAILED = 3 };

enum trc_event_flag {
    TRC_HAS_TICKS = 1,
    TRC_HAS_NS = 2, /**< `ns` is set. Without it, trc_event_ns() works it out from `ticks`. */
    TRC_HAS_CORE = 4,
    TRC_FROM_ISR = 8 /**< The call was the kernel's variant for interrupts. */
};

enum trc_arg_type {
    TRC_ARG_NULL = 0,
    TRC_ARG_UNSIGNED = 1,
    TRC_ARG_SIGNED = 2,
    TRC_ARG_ADDRESS = 3, /**< Unsigned, and best read in hexadecimal. */
    TRC_ARG_BOOL = 4,    /**< 0 or 1, in `number`. */
    TRC_ARG_REAL = 5,
    TRC_ARG_NAME = 6, /**< A trc_name, in `number`. */
    TRC_ARG_TEXT = 7  /**< Ends in NUL. It comes from the trace, so it may not be valid UTF-8. */
};

struct trc_arg {
    trc_name key;
    uint32_t type; /**< An enum trc_arg_type. */
    union {
        uint64_t number;
        int64_t integer;
        double real;
        const char *text;
    } value;
};

/** A text that is formatted only when trc_event_message() asks for it. */
struct trc_message;

struct trc_event {
    uint64_t ticks; /**< The trace's own clock, widened to 64 bits. */
    uint64_t ns;
    const struct trc_arg *args;
    const struct trc_message *message; /**< Null when there is none. */
    trc_name kind;
    trc_name context; /**< The task, interrupt or thread that was running. */
    trc_name object;  /**< What was acted on, as it was called at that moment. */
    uint16_t arg_count;
    uint16_t core;
    uint16_t flags;  /**< Of enum trc_event_flag. */
    uint16_t source; /**< An enum trc_source. */
    uint16_t result; /**< An enum trc_result. */
    uint16_t reserved;
};

struct trc_names;

/** Events, oldest first. All that a batch points to is valid until its callback returns. */
struct trc_batch {
    size_t size;
    size_t count;
    size_t event_size; /**< The distance between events, which trc_batch_event() allows for. */
    const struct trc_event *events;
    const struct trc_names *names;
    uint64_t frequency; /**< Ticks a second, or 0 when unknown. */
};

/** Returns an event of the batch, or null when `index` is not below its count. */
TRC_API const struct trc_event *trc_batch_event(const struct trc_batch *batch, size_t index);

/** Returns the text of a name, or null for no name and for an object that the trace never named. */
TRC_API const char *trc_name_text(const struct trc_batch *batch, trc_name name);

/** Returns the event's argument with this key, or null. */
TRC_API const struct trc_arg *trc_event_arg(const struct trc_event *event, trc_name key);

/** Gives the event's time in nanoseconds, rounded down. Returns 0 when that is unknown, else 1. */
TRC_API int trc_event_ns(const struct trc_batch *batch, const struct trc_event *event,
                         uint64_t *ns);

/**
 * Formats the event's message into `text`, cut to fit `room` with its NUL. Returns its whole
 * length, as snprintf() does: 0 when there is no message.
 */
TRC_API size_t trc_event_message(const struct trc_batch *batch, const struct trc_event *event,
                                 char *text, size_t room);

#ifdef __cplusplus
}
#endif

#endif
