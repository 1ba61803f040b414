/**
 * @file Names whose ids are the same in every trace.
 *
 * The kind of an event and the key of an argument are names. The text of each one here is its
 * constant in lower case, less the prefix. A trace has many others, whose ids vary: compare those
 * by text.
 */
#ifndef TRC_VOCABULARY_H
#define TRC_VOCABULARY_H

enum trc_vocabulary {
    TRC_NO_NAME = 0,

    /* Kinds of event from any source. */
    TRC_TASK_SWITCH = 1,
    TRC_LOST = 2,
    TRC_DAMAGE = 3,
    TRC_RESTART = 4,
    TRC_LOG = 5,
    TRC_COUNTER = 6,

    /* Kinds from a recorder. */
    TRC_TASK_CREATE = 7,
    TRC_TASK_DELETE = 8,
    TRC_TASK_READY = 9,
    TRC_TASK_DELAY = 10,
    TRC_TASK_DELAY_UNTIL = 11,
    TRC_TASK_SUSPEND = 12,
    TRC_TASK_RESUME = 13,
    TRC_TASK_NOTIFY = 14,
    TRC_TASK_NOTIFY_TAKE = 15,
    TRC_TASK_NOTIFY_WAIT = 16,
    TRC_PRIORITY_SET = 17,
    TRC_PRIORITY_INHERIT = 18,
    TRC_PRIORITY_DISINHERIT = 19,
    TRC_ISR_BEGIN = 20,
    TRC_ISR_RESUME = 21,
    TRC_ISR_END = 22,
    TRC_QUEUE_CREATE = 23,
    TRC_QUEUE_DELETE = 24,
    TRC_QUEUE_SEND = 25,
    TRC_QUEUE_RECEIVE = 26,
    TRC_QUEUE_PEEK = 27,
    TRC_MUTEX_CREATE = 28,
    TRC_MUTEX_DELETE = 29,
    TRC_MUTEX_TAKE = 30,
    TRC_MUTEX_GIVE = 31,
    TRC_SEMAPHORE_CREATE = 32,
    TRC_SEMAPHORE_DELETE = 33,
    TRC_SEMAPHORE_TAKE = 34,
    TRC_SEMAPHORE_GIVE = 35,
    TRC_MALLOC = 36,
    TRC_FREE = 37,
    TRC_STATE_CHANGE = 38,
    TRC_INTERVAL_START = 39,
    TRC_INTERVAL_STOP = 40,
    TRC_UNUSED_STACK = 41,
    TRC_OS_TICK = 42,
    TRC_TRACE_START = 43,
    TRC_RECORDER_ERROR = 44,
    TRC_UNKNOWN = 45,

    /* Kinds from the ITM and the DWT. */
    TRC_ITM_WRITE = 46,
    TRC_PC_SAMPLE = 47,
    TRC_SLEEP = 48,
    TRC_EXCEPTION_ENTER = 49,
    TRC_EXCEPTION_EXIT = 50,
    TRC_EXCEPTION_RETURN = 51,
    TRC_DATA_PC = 52,
    TRC_DATA_ADDRESS = 53,
    TRC_DATA_VALUE = 54,
    TRC_DATA_MATCH = 55,
    TRC_COUNTER_WRAP = 56,
    TRC_OVERFLOW = 57,

    /* Kinds from Perfetto and FXT. */
    TRC_SLICE_BEGIN = 58,
    TRC_SLICE_END = 59,
    TRC_SLICE = 60,
    TRC_INSTANT = 61,
    TRC_FLOW_BEGIN = 62,
    TRC_FLOW_STEP = 63,
    TRC_FLOW_END = 64,

    /* Kinds from instruction trace. */
    TRC_INSTRUCTIONS = 65,
    TRC_CONTEXT_SWITCH = 66,

    /* Keys of arguments. */
    TRC_KEY_COUNT = 67,
    TRC_KEY_OFFSET = 68,
    TRC_KEY_ADDRESS = 69,
    TRC_KEY_SIZE = 70,
    TRC_KEY_VALUE = 71,
    TRC_KEY_STATE = 72,
    TRC_KEY_PRIORITY = 73,
    TRC_KEY_OLD_PRIORITY = 74,
    TRC_KEY_WAITING = 75,
    TRC_KEY_TIMEOUT = 76,
    TRC_KEY_UNUSED = 77,
    TRC_KEY_CODE = 78,
    TRC_KEY_PORT = 79,
    TRC_KEY_PC = 80,
    TRC_KEY_NUMBER = 81,
    TRC_KEY_COMPARATOR = 82,
    TRC_KEY_WRITE = 83,
    TRC_KEY_TRACK = 84,
    TRC_KEY_DUR_NS = 85,
    TRC_KEY_NEXT_PID = 86,
    TRC_KEY_TRACE_ID = 87,
    TRC_KEY_START = 88,
    TRC_KEY_END = 89,
    TRC_KEY_FUNCTION = 90,
    TRC_KEY_FILE = 91,
    TRC_KEY_LINE = 92,
    TRC_KEY_FLOW = 93,

    /* More kinds from a recorder. */
    TRC_QUEUE_FLUSH = 94,
};

#endif
