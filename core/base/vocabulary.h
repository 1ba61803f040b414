/* The names in trc/vocabulary.h: the text of each, and what sort of event each kind is. */
#ifndef TRC_BASE_VOCABULARY_H
#define TRC_BASE_VOCABULARY_H

#include "base/common.h"
#include "trc/event.h"

/* A new name takes the next id, whether it is a kind or a key. */
enum { VOCABULARY_SIZE = TRC_QUEUE_FLUSH + 1 };

enum object_class {
    OBJECT_OTHER,
    OBJECT_TASK,
    OBJECT_ISR,
    OBJECT_QUEUE,
    OBJECT_SEMAPHORE,
    OBJECT_MUTEX,
    OBJECT_TIMER,
    OBJECT_EVENT_GROUP,
    OBJECT_STREAM_BUFFER,
    OBJECT_MESSAGE_BUFFER,
    OBJECT_CLASS_COUNT
};

enum word_trait {
    WORD_IS_KEY = 1,    /* of an argument; any other word is a kind */
    KIND_IS_GAP = 2,    /* events may be missing here */
    KIND_SCHEDULES = 4, /* it says only what runs, or could */
    KIND_SETS_PRIORITY = 8,
    KIND_IS_SLICE = 16
};

struct vocabulary_word {
    const char *text;
    unsigned traits;
    enum object_class acts_on;
};

extern const struct vocabulary_word vocabulary[VOCABULARY_SIZE];

static inline bool kind_has(trc_name kind, enum word_trait trait)
{
    return kind < VOCABULARY_SIZE && (vocabulary[kind].traits & trait);
}

static inline enum object_class kind_acts_on(trc_name kind)
{
    return kind < VOCABULARY_SIZE ? vocabulary[kind].acts_on : OBJECT_OTHER;
}

#endif
