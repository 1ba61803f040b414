/* The tables of event codes, and what is inferred for each kernel. */
#include "decode/psf/decoding.h"
#include "decode/psf/kernels/fields.h"
#include "decode/psf/plan.h"

enum { TASK = 0x100, OTHER_TASK = 0x200, LOCK = 0x300, ISR = 0x400, EXTENSION = 0x500 };

static struct psf_encoder started(unsigned platform, unsigned version)
{
    struct psf_encoder encoder = psf_encoder_new();
    encoder.platform = platform;
    encoder.version = version;
    encoder.entries[0] = (struct encoded_entry){TASK, "Main"};
    encoder.entries[1] = (struct encoded_entry){OTHER_TASK, "Other"};
    encoder.entries[2] = (struct encoded_entry){LOCK, "Lock"};
    encoder.entries[3] = (struct encoded_entry){ISR, "Uart"};
    psf_encode_start(&encoder);
    return encoder;
}

static void check_rules(const struct psf_kernel *kernel, const struct psf_rule *rules,
                        unsigned version)
{
    for (const struct psf_rule *rule = rules; rule && rule->kind; rule++) {
        bool is_reached = false, fits;
        for (unsigned words = 0; words <= PSF_MAX_WORDS; words++)
            is_reached |= kernel_rule(kernel, version, rule->code, words, &fits) == rule && fits;
        if (!is_reached)
            fail_msg("%s: a row for code %u is never used", kernel->name, rule->code);

        size_t args = 0, objects = 0;
        const char *fields = rule->fields;
        for (struct psf_field field; fields_next(&fields, &field);) {
            objects += field.type == FIELD_OBJECT || field.type == FIELD_HANDLE;
            args += field.type <= FIELD_NAME || field.type == FIELD_FLAG;
        }
        assert_in_range(args, 0, PLAN_MAX_ARGS);
        assert_in_range(objects, rule->effect >= RUNS && rule->effect <= PRIORITISES, 1);
    }
}

static void every_row_is_used_and_fits_a_plan(void **state)
{
    (void)state;
    for (const struct psf_kernel *const *kernel = psf_kernels; *kernel; kernel++) {
        check_rules(*kernel, (*kernel)->rules, PSF_NEWEST_VERSION);
        check_rules(*kernel, (*kernel)->rules_before_version_10, PSF_OLDEST_VERSION);
    }
}

static void every_code_of_any_length_is_one_event(void **state)
{
    (void)state;
    static const uint64_t words[] = {TASK, LOCK, 3, 4, 5, 6, 7};
    for (const struct psf_kernel *const *kernel = psf_kernels; *kernel; kernel++) {
        struct psf_encoder encoder = started((*kernel)->platform, 14);
        for (const struct psf_rule *rule = (*kernel)->rules; rule->kind; rule++) {
            for (size_t count = 0; count <= COUNT_OF(words); count++)
                psf_encode(&encoder, 1, rule->code, words, count, NULL);
        }
        struct decoding *decoding = decode_stream(encoder.bytes.items, encoder.bytes.count);
        assert_int_equal(count_occurrences(decoding_lines(decoding), "\n"), encoder.records.count);
        assert_lacks(decoding_lines(decoding), "unknown");
        decoding_free(decoding);
        psf_encoder_free(&encoder);
    }
}

static void freertos_variants_share_the_kind_of_the_plain_call(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_FREERTOS, 14);
    ENCODE(&encoder, 1, CODE_ISR_BEGIN, ISR);
    ENCODE(&encoder, 1, 0xC3, LOCK, 2);
    ENCODE(&encoder, 1, CODE_SWITCH, TASK);
    ENCODE(&encoder, 1, 0xF6, LOCK, 10);
    ENCODE(&encoder, 1, 0xEE, LOCK, OTHER_TASK);
    ENCODE(&encoder, 1, 0xEF, LOCK, 0);
    ENCODE(&encoder, 1, 0xF3, LOCK, 0, UINT64_MAX, 1);
    assert_stream_gives(&encoder,
                        "1 Uart isr_begin Uart\n"
                        "2 Uart queue_send Lock ok from_isr waiting=2 front=1\n"
                        "3 Main task_switch Main\n"
                        "4 Main mutex_take Lock blocked timeout=10 recursive=1\n"
                        "5 Main state_change Lock state=Other\n"
                        "6 Main interval_create Lock set=\n"
                        "7 Main counter_create Lock value=0 lower_limit=-1 upper_limit=1\n");
}

static void freertos_codes_that_moved_follow_their_release(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_FREERTOS, 9);
    ENCODE(&encoder, 1, 0xCD, TASK, 5);
    ENCODE(&encoder, 1, 0xEA, TASK, 60);
    assert_stream_gives(&encoder, "1 (startup) task_notify_wait Main ok timeout=5\n"
                                  "2 (startup) unused_stack Main unused=60\n");

    encoder = started(PLATFORM_FREERTOS, 10);
    ENCODE(&encoder, 1, 0xCD, TASK);
    ENCODE(&encoder, 1, 0xF0, LOCK, 1);
    ENCODE(&encoder, 1, 0xF0, LOCK, 0);
    ENCODE(&encoder, 1, 0xF0, LOCK, 3, 0);
    assert_stream_gives(&encoder, "1 (startup) task_notify Main from_isr\n"
                                  "2 (startup) interval_start Lock\n"
                                  "3 (startup) interval_stop Lock\n"
                                  "4 (startup) interval_start Lock instance=3 value=0\n");
}

static void an_unknown_kernel_or_code_is_shown_by_number(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(0x1234, 14);
    ENCODE(&encoder, 1, CODE_SWITCH, TASK);
    struct decoding *decoding = decode_stream(encoder.bytes.items, encoder.bytes.count);
    assert_string_equal(decoding_lines(decoding), "0 - unknown - code=1 word0=0x2\n"
                                                  "1 - unknown - code=55 word0=0x100\n");
    assert_int_equal(decoding->trace->info.facts.items[0].value.number, 0x1234);
    decoding_free(decoding);
    psf_encoder_free(&encoder);

    encoder = started(PLATFORM_BARE_METAL, 14);
    ENCODE(&encoder, 1, 0x3F, 7);
    ENCODE(&encoder, 1, 0, 7);
    ENCODE(&encoder, 1, 0x5D, 0, 0, 0, 0, 0, 0, 0);
    assert_stream_gives(&encoder, "1 (startup) unknown - code=63 word0=0x7\n"
                                  "2 (startup) unknown - code=0 word0=0x7\n"
                                  "3 (startup) unknown - code=93 word0=0x0 word1=0x0 word2=0x0 "
                                  "word3=0x0 word4=0x0 word5=0x0 word6=0x0\n");
}

static void zephyr_finds_the_status_wherever_its_release_puts_it(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_ZEPHYR, 14);
    ENCODE(&encoder, 1, 0x37, TASK, UINT64_MAX);
    ENCODE(&encoder, 1, 0x65, LOCK, 100, 0 - UINT64_C(11));
    ENCODE(&encoder, 1, 0x65, LOCK, 0 - UINT64_C(11));
    ENCODE(&encoder, 1, 0x10E, LOCK, 0);
    assert_stream_gives(&encoder, "1 Main task_switch Main priority=-1\n"
                                  "2 Main mutex_take Lock failed status=-11\n"
                                  "3 Main mutex_take Lock failed status=-11\n"
                                  "4 Main fifo_get_enter Lock timeout=0\n");
}

static void each_zephyr_allocation_is_one_malloc_at_the_address_that_is_freed(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_ZEPHYR, 14);
    ENCODE(&encoder, 1, 0x37, TASK);
    /* k_calloc() in a current release, k_malloc() in an older one, and k_heap_alloc() failing. */
    ENCODE(&encoder, 1, 0x73, LOCK, 4, 8);
    ENCODE(&encoder, 1, 0x5C, LOCK, 32);
    ENCODE(&encoder, 1, 0x59, LOCK, 0x9004);
    ENCODE(&encoder, 1, 0x69, LOCK, 0x9004);
    ENCODE(&encoder, 1, 0x5C, LOCK, 16);
    ENCODE(&encoder, 1, 0x84, LOCK, 20, 0x9100);
    ENCODE(&encoder, 1, 0x59, LOCK, 0x9104);
    ENCODE(&encoder, 1, 0xFA, LOCK, 64, 0);
    ENCODE(&encoder, 1, 0xFB, LOCK, 0);
    assert_stream_gives(&encoder, "1 Main task_switch Main\n"
                                  "2 Main heap_calloc_enter Lock items=4 item_size=8\n"
                                  "3 Main heap_malloc_enter Lock size=32\n"
                                  "4 Main malloc Lock ok address=0x9000 size=32\n"
                                  "5 Main heap_calloc Lock ok address=0x9004\n"
                                  "6 Main heap_malloc_enter Lock size=16\n"
                                  "7 Main malloc Lock ok size=20 address=0x9100\n"
                                  "8 Main heap_malloc Lock ok address=0x9104\n"
                                  "9 Main heap_alloc_enter Lock size=64 timeout=0\n"
                                  "10 Main malloc Lock failed address=0x0 size=64\n");
}

static void a_failed_allocation_is_known_in_every_release(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_FREERTOS, 14);
    ENCODE(&encoder, 1, 0xE9, 0, 0);
    ENCODE(&encoder, 1, 0xE9, 0, 24);
    assert_stream_gives(&encoder, "1 (startup) malloc - failed address=0x0\n"
                                  "2 (startup) malloc - failed address=0x0 size=24\n");
    encoder = started(PLATFORM_FREERTOS, 4);
    ENCODE(&encoder, 1, CODE_MALLOC, 0, 24);
    assert_stream_gives(&encoder, "1 (startup) malloc - failed address=0x0 size=24\n");
}

static void a_recursive_call_of_release_3_takes_the_mutex_once(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_FREERTOS, 2);
    ENCODE(&encoder, 1, 0xC7, LOCK, 5);
    ENCODE(&encoder, 1, CODE_MUTEX_TAKE, LOCK, 5);
    assert_stream_gives(&encoder, "1 (startup) mutex_take_enter Lock timeout=5 recursive=1\n"
                                  "2 (startup) mutex_take Lock ok timeout=5\n");
}

static void esp_idf_is_known_by_its_ram_or_its_tasks(void **state)
{
    (void)state;
    static const struct encoded_entry tasks[] = {
        {TASK, "main"}, {0x3FFB1000, "main"}, {0x40812000, "main"}, {TASK, "esp_timer"}};
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        struct psf_encoder encoder = psf_encoder_new();
        encoder.entries[0] = tasks[i];
        psf_encode_start(&encoder);
        struct decoding *decoding = decode_stream(encoder.bytes.items, encoder.bytes.count);
        assert_int_equal(decoding->trace->info.stack_in_words, i == 0);
        decoding_free(decoding);
        psf_encoder_free(&encoder);
    }
}

static void extensions_give_their_codes_a_meaning(void **state)
{
    (void)state;
    struct psf_encoder encoder = psf_encoder_new();
    encoder.platform = PLATFORM_ZEPHYR;
    encoder.entries[0] =
        (struct encoded_entry){1 << 8, "AutoISR", {0, 0x200, 20}, PSF_ENTRY_EXTENSION};
    encoder.entries[1] =
        (struct encoded_entry){2 << 8, "syscalls", {0, 0x220, 20}, PSF_ENTRY_EXTENSION};
    encoder.entries[2] = (struct encoded_entry){EXTENSION, "Radio"};
    psf_encode_start(&encoder);
    psf_encode(&encoder, 1, 0x223, NULL, 0, NULL);
    psf_encode(&encoder, 1, 0x22D, NULL, 0, NULL);
    psf_encode(&encoder, 1, 0x206, NULL, 0, NULL);
    psf_encode(&encoder, 1, 0x203, NULL, 0, NULL);
    ENCODE(&encoder, 1, 0x301, 9);
    ENCODE(&encoder, 1, 0x17E, EXTENSION, 0, 0x300, 2);
    ENCODE(&encoder, 1, 0x301, 9);
    assert_stream_gives(&encoder, "1 (startup) syscall_enter - number=3\n"
                                  "2 (startup) syscall - number=3\n"
                                  "3 IRQ 3 isr_begin IRQ 3\n"
                                  "4 IRQ 1 isr_resume IRQ 1\n"
                                  "5 IRQ 1 unknown - code=769 word0=0x9\n"
                                  "6 IRQ 1 extension_create Radio first_code=768 codes=2\n"
                                  "7 IRQ 1 extension_event Radio code=1 word0=0x9\n");
}

enum {
    TX_TIME_SLICE = 5,
    TX_BYTE_ALLOCATE = 20,
    TX_MUTEX_GET = 52,
    TX_SUCCESS = 2000,
    TX_ISR_BEGIN = 4010,
    TX_MAY_SWITCH = 4016,
    TX_SWITCHED = 4017
};

static void a_threadx_call_blocks_only_if_its_thread_suspends_in_it(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_THREADX, 14);
    ENCODE(&encoder, 1, TX_SWITCHED, TASK);
    ENCODE(&encoder, 1, TX_MUTEX_GET, LOCK, 50);
    ENCODE(&encoder, 1, TX_TIME_SLICE, TASK);
    psf_encode(&encoder, 1, TX_MAY_SWITCH, NULL, 0, NULL);
    ENCODE(&encoder, 1, TX_MUTEX_GET + TX_SUCCESS, LOCK, 50);
    psf_encode(&encoder, 1, TX_MAY_SWITCH, NULL, 0, NULL);
    ENCODE(&encoder, 10, TX_SWITCHED, OTHER_TASK);
    ENCODE(&encoder, 1, TX_MUTEX_GET, LOCK, 50);
    psf_encode(&encoder, 1, TX_MAY_SWITCH, NULL, 0, NULL);
    assert_stream_gives(&encoder, "1 Main task_switch Main\n"
                                  "2 Main mutex_take_enter Lock timeout=50\n"
                                  "3 Main time_slice - next_task=Main\n"
                                  "4 Main reschedule -\n"
                                  "5 Main mutex_take Lock ok timeout=50\n"
                                  "6 Main reschedule -\n"
                                  "6 Other task_switch Other\n"
                                  "17 Other mutex_take_enter Lock timeout=50\n"
                                  "18 Other mutex_take Lock blocked timeout=50\n");
}

static void a_threadx_interrupt_returns_to_the_thread_that_it_interrupted(void **state)
{
    (void)state;
    struct psf_encoder encoder = started(PLATFORM_THREADX, 14);
    ENCODE(&encoder, 1, TX_MAY_SWITCH, 2);
    ENCODE(&encoder, 1, TX_SWITCHED, TASK);
    ENCODE(&encoder, 1, TX_BYTE_ALLOCATE, LOCK, 0, 64, 0);
    ENCODE(&encoder, 1, TX_ISR_BEGIN, ISR);
    ENCODE(&encoder, 1, TX_MAY_SWITCH, 2);
    ENCODE(&encoder, 1, TX_BYTE_ALLOCATE + TX_SUCCESS, LOCK, 0, 0x9000);
    assert_stream_gives(&encoder, "1 - isr_end -\n"
                                  "1 Main task_switch Main\n"
                                  "3 Main malloc_enter Lock size=64 timeout=0\n"
                                  "4 Uart isr_begin Uart\n"
                                  "5 Main task_switch Main\n"
                                  "6 Main malloc Lock ok address=0x9000 size=64\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_is_used_and_fits_a_plan),
        cmocka_unit_test(every_code_of_any_length_is_one_event),
        cmocka_unit_test(freertos_variants_share_the_kind_of_the_plain_call),
        cmocka_unit_test(freertos_codes_that_moved_follow_their_release),
        cmocka_unit_test(an_unknown_kernel_or_code_is_shown_by_number),
        cmocka_unit_test(zephyr_finds_the_status_wherever_its_release_puts_it),
        cmocka_unit_test(each_zephyr_allocation_is_one_malloc_at_the_address_that_is_freed),
        cmocka_unit_test(a_failed_allocation_is_known_in_every_release),
        cmocka_unit_test(a_recursive_call_of_release_3_takes_the_mutex_once),
        cmocka_unit_test(esp_idf_is_known_by_its_ram_or_its_tasks),
        cmocka_unit_test(extensions_give_their_codes_a_meaning),
        cmocka_unit_test(a_threadx_call_blocks_only_if_its_thread_suspends_in_it),
        cmocka_unit_test(a_threadx_interrupt_returns_to_the_thread_that_it_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
