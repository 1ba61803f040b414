#include "decode/tracex/rules.h"

const struct tracex_rule tracex_rules[TRACEX_KERNEL_IDS] = {
    /* Ids 1 to 4 and 6 say what runs, which scheduler.c follows. */
    [5] = {"time_slice"},

    /* Block pools. */
    [10] = {"block_allocate", {"@", "address", "timeout", "available"}, TRACEX_ALLOCATES_BLOCK},
    [11] = {"block_pool_create", {"@", "buffer", "blocks", "block_size"}, TRACEX_CREATES},
    [12] = {"block_pool_delete", {"@"}, TRACEX_DELETES},
    [13] = {"block_pool_info", {"@"}},
    [14] = {"block_pool_performance", {"@"}},
    [15] = {"block_pool_performance", .flag = "system"},
    [16] = {"block_pool_prioritize", {"@"}},
    [17] = {"block_release", {"@", "address"}, TRACEX_RELEASES_BLOCK},

    /* Byte pools. */
    [20] = {"malloc", {"@", "address", "size", "timeout"}, TRACEX_ALLOCATES_BYTES},
    [21] = {"byte_pool_create", {"@", "buffer", "size"}, TRACEX_CREATES},
    [22] = {"byte_pool_delete", {"@"}, TRACEX_DELETES},
    [23] = {"byte_pool_info", {"@"}},
    [24] = {"byte_pool_performance", {"@"}},
    [25] = {"byte_pool_performance", .flag = "system"},
    [26] = {"byte_pool_prioritize", {"@"}},
    [27] = {"free", {"@", "address", NULL, "available"}, TRACEX_RELEASES_BYTES},

    /* Event flags. */
    [30] = {"event_group_create", {"@"}, TRACEX_CREATES, OBJECT_EVENT_GROUP},
    [31] = {"event_group_delete", {"@"}, TRACEX_DELETES},
    [32] = {"event_group_wait",
            {"@", "bits", NULL, "option"},
            TRACEX_GETS_FLAGS,
            OBJECT_EVENT_GROUP},
    [33] = {"event_group_info", {"@"}},
    [34] = {"event_group_performance", {"@"}},
    [35] = {"event_group_performance", .flag = "system"},
    [36] = {"event_group_set", {"@", "bits", "option"}, TRACEX_SETS_FLAGS, OBJECT_EVENT_GROUP},
    [37] = {"event_group_set_notify", {"@"}},

    [40] = {"interrupt_control", {"posture"}},

    /* Mutexes. `depth` is how many times the owner held it before the call. */
    [50] = {"mutex_create", {"@", "inherits"}, TRACEX_CREATES, OBJECT_MUTEX},
    [51] = {"mutex_delete", {"@"}, TRACEX_DELETES},
    [52] = {"mutex_take", {"@", "timeout"}, TRACEX_GETS_MUTEX, OBJECT_MUTEX},
    [53] = {"mutex_info", {"@"}},
    [54] = {"mutex_performance", {"@"}},
    [55] = {"mutex_performance", .flag = "system"},
    [56] = {"mutex_prioritize", {"@"}},
    [57] = {"mutex_give", {"@", NULL, "depth"}, TRACEX_PUTS_MUTEX, OBJECT_MUTEX},

    /* Queues. */
    [60] = {"queue_create", {"@", "item_words", "buffer", "size"}, TRACEX_CREATES, OBJECT_QUEUE},
    [61] = {"queue_delete", {"@"}, TRACEX_DELETES},
    [62] = {"queue_flush", {"@"}, TRACEX_FLUSHES, OBJECT_QUEUE},
    [63] = {"queue_send", {"@", NULL, "timeout"}, TRACEX_SENDS, OBJECT_QUEUE, "front"},
    [64] = {"queue_info", {"@"}},
    [65] = {"queue_performance", {"@"}},
    [66] = {"queue_performance", .flag = "system"},
    [67] = {"queue_prioritize", {"@"}},
    [68] = {"queue_receive", {"@", NULL, "timeout"}, TRACEX_RECEIVES, OBJECT_QUEUE},
    [69] = {"queue_send", {"@", NULL, "timeout"}, TRACEX_SENDS, OBJECT_QUEUE},
    [70] = {"queue_send_notify", {"@"}},

    /* Semaphores. */
    [80] = {"semaphore_give",
            {"@", NULL, NULL, "limit"},
            TRACEX_PUTS_BELOW_CEILING,
            OBJECT_SEMAPHORE},
    [81] = {"semaphore_create", {"@", "waiting"}, TRACEX_CREATES, OBJECT_SEMAPHORE},
    [82] = {"semaphore_delete", {"@"}, TRACEX_DELETES},
    [83] = {"semaphore_take", {"@", "timeout"}, TRACEX_GETS_SEMAPHORE, OBJECT_SEMAPHORE},
    [84] = {"semaphore_info", {"@"}},
    [85] = {"semaphore_performance", {"@"}},
    [86] = {"semaphore_performance", .flag = "system"},
    [87] = {"semaphore_prioritize", {"@"}},
    [88] = {"semaphore_give", {"@"}, TRACEX_PUTS_SEMAPHORE, OBJECT_SEMAPHORE},
    [89] = {"semaphore_give_notify", {"@"}},

    /* Threads. A suspension takes effect at the kernel's own record of it, which may come later. */
    [100] = {"task_create", {"@", "priority", NULL, "stack_size"}, TRACEX_CREATES, OBJECT_TASK},
    [101] = {"task_delete", {"@"}, TRACEX_DELETES},
    [102] = {"task_entry_exit_notify", {"@"}},
    [103] = {"task_identify"},
    [104] = {"task_info", {"@"}},
    [105] = {"task_performance", {"@"}},
    [106] = {"task_performance", .flag = "system"},
    [107] = {"task_preemption_change", {"@", "threshold"}},
    [108] = {"priority_set", {"@", "priority", "old_priority"}},
    [109] = {"task_yield"},
    [110] = {"task_reset", {"@"}},
    [111] = {"task_resume", {"@"}},
    [112] = {"task_delay", {"timeout"}},
    [113] = {"task_stack_error_notify"},
    [114] = {"task_suspend_enter", {"@"}},
    [115] = {"task_terminate", {"@"}},
    [116] = {"task_time_slice_change", {"@", "ticks"}},
    [117] = {"task_wait_abort", {"@"}},

    /* Time and timers. */
    [120] = {"time_get", {"ticks"}},
    [121] = {"time_set", {"ticks"}},
    [122] = {"timer_start", {"@"}},
    [123] = {"timer_change_period", {"@", "delay", "period"}},
    [124] = {"timer_create", {"@", "delay", "period", "active"}, TRACEX_CREATES, OBJECT_TIMER},
    [125] = {"timer_stop", {"@"}},
    [126] = {"timer_delete", {"@"}, TRACEX_DELETES},
    [127] = {"timer_info", {"@"}},
    [128] = {"timer_performance", {"@"}},
    [129] = {"timer_performance", .flag = "system"},
};

const char *tracex_kind_of_range(unsigned id)
{
    static const struct {
        unsigned first, last;
        const char *kind;
    } ranges[] = {{200, 299, "filex_event"},
                  {300, 599, "netx_event"},
                  {600, 999, "usbx_event"},
                  {4096, TRACEX_LAST_USER_ID, "user_event"}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (id >= ranges[i].first && id <= ranges[i].last)
            return ranges[i].kind;
    }
    return "unknown";
}

const char *tracex_state_text(unsigned state)
{
    static const char *const texts[] = {
        "ready",       "completed",  "terminated", "suspended", "sleep", "queue",  "semaphore",
        "event_flags", "block_pool", "byte_pool",  "io_driver", "file",  "tcp_ip", "mutex"};
    return state < COUNT_OF(texts) ? texts[state] : NULL;
}
