/* Streams that are cut, joined late or damaged, and .SVDat files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode/systemview/quick_packet.h"
#include "decode/systemview/systemview_encoder.h"

static struct bytes busy_stream(uint64_t seed, size_t rounds)
{
    struct systemview_encoder e = freertos_v11_started();
    systemview_encode_activity(&e, &seed, rounds);
    return e.bytes;
}

static struct bytes svdat_of(const struct bytes *cores, unsigned count, const char *line_end)
{
    struct bytes file = {0};
    char line[80];
    put_bytes(
        &file, line,
        (size_t)sprintf(line, ";%s; Version     SEGGER SystemViewer V3.60%s", line_end, line_end));
    for (size_t core = 0, offset = 0; core < count && count > 1; offset += cores[core++].count)
        put_bytes(&file, line,
                  (size_t)sprintf(line, "; Offset Core%zu %zu%s", core, offset, line_end));
    put_bytes(&file, line, (size_t)sprintf(line, ";%s", line_end));
    for (unsigned core = 0; core < count; core++)
        put_bytes(&file, cores[core].items, cores[core].count);
    return file;
}

/* Detection looks again at every piece, so the smallest are given with the format named. */
static void assert_same_in_pieces(const struct bytes *input)
{
    struct outcome whole = run_command("events - --json", input->items, input->count);
    assert_contains(whole.results, "mutex_take");
    for (size_t most = 1; most < 5000; most *= 5) {
        struct outcome pieces =
            run_in_pieces(most < 500 ? "events --json --format systemview" : "events --json",
                          input->items, input->count, most, most);
        assert_string_equal(pieces.results, whole.results);
        outcome_free(&pieces);
    }
    outcome_free(&whole);
}

static void cutting_the_input_anywhere_changes_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct bytes cores[] = {busy_stream(seed, 60), busy_stream(seed + 9, 40)};
        struct bytes file = svdat_of(cores, 2, "\r\n");
        assert_same_in_pieces(&file);
        assert_same_in_pieces(&cores[0]);
        size_t late = 200 + random_below(&(uint64_t){seed}, 200);
        assert_same_in_pieces(&(struct bytes){cores[0].items + late, cores[0].count - late});
        memset(cores[0].items + 1000 + late, 0xFF, 9);
        assert_same_in_pieces(&cores[0]);
        free(cores[0].items);
        free(cores[1].items);
        free(file.items);
    }
}

static void a_stream_that_ends_anywhere_keeps_its_whole_packets(void **state)
{
    (void)state;
    struct bytes stream = busy_stream(4, 5);
    char *whole = systemview_lines(stream.items, stream.count);
    size_t damaged = 0;
    for (size_t cut = 30; cut < stream.count; cut++) {
        char *lines = systemview_lines(stream.items, cut);
        char *damage = strstr(lines, " - damage ");
        damaged += damage != NULL;
        while (damage && damage > lines && damage[-1] != '\n')
            damage--;
        assert_memory_equal(lines, whole, damage ? (size_t)(damage - lines) : strlen(lines));
        free(lines);
    }
    assert_in_range(damaged, stream.count / 2, stream.count - 100);
    free(whole);
    free(stream.items);
}

/* Leaves out the time and the context of each line, which depend on where a stream begins. */
static char *without_beginnings(char *lines)
{
    char *to = lines;
    for (const char *line = lines; *line;) {
        const char *kind = strchr(strchr(line, ' ') + 1, ' ') + 1;
        line = strchr(kind, '\n') + 1;
        memmove(to, kind, (size_t)(line - kind));
        to += line - kind;
    }
    *to = '\0';
    return lines;
}

static void a_stream_joined_at_any_byte_is_described_by_its_next_start(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct systemview_encoder e = freertos_v11_started();
    size_t first = e.bytes.count;
    systemview_encode_activity(&e, &seed, 12);
    size_t last = e.bytes.count;
    systemview_encode_start(&e, "O=FreeRTOS", 1000);
    NAMING(&e, SYSTEMVIEW_NAME_RESOURCE, "Lock", LOCK);
    systemview_encode_tasks(&e);
    systemview_encode_activity(&e, &seed, 2);
    char *whole = without_beginnings(systemview_lines(e.bytes.items, e.bytes.count));
    for (size_t at = first; at < last; at++) {
        char *lines = systemview_lines(e.bytes.items + at, e.bytes.count - at);
        char *start = strstr(without_beginnings(lines), "trace_start -\n");
        if (start)
            memmove(start, strchr(start, '\n') + 1, strlen(strchr(start, '\n')));
        assert_string_equal(lines, whole + strlen(whole) - strlen(lines));
        /* No more than two rounds are lost, of 85 bytes or so. */
        assert_true(count_occurrences(lines, "isr_begin") >= (last - at) / 100);
        free(lines);
    }
    free(whole);
    free(e.bytes.items);
}

static void with_no_start_the_kernel_is_known_by_its_calls(void **state)
{
    (void)state;
    struct bytes stream = busy_stream(6, 30);
    struct outcome outcome = run_command("events -", stream.items + 301, stream.count - 301);
    assert_contains(outcome.results, "mutex_take");
    assert_contains(outcome.results, "id 0xc0");
    assert_contains(outcome.messages, "the start of the recording is missing");
    outcome_free(&outcome);
    free(stream.items);
}

static void the_quick_reader_agrees_with_the_other_on_any_bytes(void **state)
{
    (void)state;
    struct bytes bytes = busy_stream(9, 40);
    for (uint64_t seed = 9; bytes.count < 200000;)
        put_number(&bytes, random_below(&seed, bytes.count % 3 ? 32 : 256), 1, false);
    size_t agreed = 0;
    for (size_t at = 0; at + QUICK_PACKET_REACH <= bytes.count; at++) {
        struct systemview_packet quick, slow;
        if (!systemview_packet_read_quickly(bytes.items + at, &quick))
            continue;
        assert_int_equal(systemview_packet_read(bytes.items + at, QUICK_PACKET_REACH, &slow),
                         SYSTEMVIEW_WHOLE);
        assert_true(quick.id == slow.id && quick.delta == slow.delta && quick.size == slow.size &&
                    quick.count == slow.count && !slow.text && !slow.has_other_bytes);
        assert_memory_equal(quick.numbers, slow.numbers, slow.count * sizeof *slow.numbers);
        agreed++;
    }
    assert_true(agreed > 10000);
    free(bytes.items);
}

static void a_timer_that_never_ran_is_named(void **state)
{
    (void)state;
    struct systemview_encoder e = freertos_v11_started();
    for (unsigned i = 0; i < 200; i++) {
        PACKET(&e, SYSTEMVIEW_ISR_ENTER, SYSTICK);
        EMPTY(&e, SYSTEMVIEW_ISR_TO_SCHEDULER);
        PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, i % 2 ? LOW : HIGH);
    }
    struct outcome outcome = run_command("events -", e.bytes.items, e.bytes.count);
    assert_contains(outcome.messages, "DWT_CTRL.CYCCNTENA");
    outcome_free(&outcome);
    free(e.bytes.items);
}

static void decoding_goes_on_after_damage(void **state)
{
    (void)state;
    uint64_t seed = 7;
    struct systemview_encoder e = freertos_v11_started();
    systemview_encode_activity(&e, &seed, 10);
    char damage[40];
    sprintf(damage, "damage - offset=%zu:", e.bytes.count);
    put_bytes(&e.bytes, "\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 7);
    systemview_encode_activity(&e, &seed, 10);
    char *lines = systemview_lines(e.bytes.items, e.bytes.count);
    assert_contains(lines, damage);
    assert_int_equal(count_occurrences(lines, "damage"), 1);
    assert_in_range(count_occurrences(lines, "mutex_take Lock ok"), 19, 20);
    free(lines);
    free(e.bytes.items);
}

static void cores_are_merged_by_time_and_copies_count_once(void **state)
{
    (void)state;
    struct bytes cores[2];
    for (uint32_t core = 0; core < 2; core++) {
        struct systemview_encoder e = systemview_encoder_started("D=esp32,O=FreeRTOS");
        e.delta = 20 - 10 * core;
        PACKET(&e, SYSTEMVIEW_TASK_START_EXEC, core ? HIGH : LOW);
        e.delta = 30 - (uint32_t)e.ticks;
        PACKET(&e, SYSTEMVIEW_TASK_START_READY, LOW);
        PACKET(&e, SYSTEMVIEW_OVERFLOW, 6);
        cores[core] = e.bytes;
    }
    struct bytes file = svdat_of(cores, 2, "\n");
    char *lines = systemview_lines(file.items, file.count);
    assert_string_equal(lines, "0@0 - trace_start -\n"
                               "10@1 High task_switch High\n"
                               "20@0 Low task_switch Low\n"
                               "30@0 - task_ready Low\n"
                               "40@0 - lost - count=7\n");
    free(lines);
    lines = systemview_lines(file.items, file.count - cores[1].count - 3);
    assert_contains(lines, "the file ends before the stream of core 1");
    free(lines);
    assert_survives_failed_allocations("events -", file.items, file.count);
    free(cores[0].items);
    free(cores[1].items);
    free(file.items);
}

static void bad_input_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const struct {
        const char *input, *error;
    } cases[] = {
        {";\n; Version SEGGER SystemView\n; Auth", "has no end"},
        {";\n; Version SEGGER SystemView\n; Offset Core1 9\n;\n", "offsets of its cores in order"},
        {"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", "found no SystemView packets in 8 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome =
            run_command("events - --format systemview", cases[i].input, strlen(cases[i].input));
        assert_int_equal(outcome.exit, TRC_EXIT_ERROR);
        assert_contains(outcome.error, cases[i].error);
        outcome_free(&outcome);
    }
}

static void packets_are_listed_with_their_offsets_and_fields(void **state)
{
    (void)state;
    struct bytes stream = busy_stream(8, 1);
    struct outcome outcome = run_command("packets - --json", stream.items, stream.count);
    assert_int_equal(count_occurrences(outcome.results, "\"sync\""), 1);
    assert_contains(
        outcome.results,
        "{\"offset\":12,\"type\":\"init\",\"id\":24,\"delta\":0,\"frequency\":1000000,");
    assert_contains(outcome.results, "\"task\":128,\"priority\":3,\"text\":\"High\"}");
    outcome_free(&outcome);
    free(stream.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cutting_the_input_anywhere_changes_nothing),
        cmocka_unit_test(a_stream_that_ends_anywhere_keeps_its_whole_packets),
        cmocka_unit_test(a_stream_joined_at_any_byte_is_described_by_its_next_start),
        cmocka_unit_test(with_no_start_the_kernel_is_known_by_its_calls),
        cmocka_unit_test(the_quick_reader_agrees_with_the_other_on_any_bytes),
        cmocka_unit_test(a_timer_that_never_ran_is_named),
        cmocka_unit_test(decoding_goes_on_after_damage),
        cmocka_unit_test(cores_are_merged_by_time_and_copies_count_once),
        cmocka_unit_test(bad_input_is_refused_with_its_cause),
        cmocka_unit_test(packets_are_listed_with_their_offsets_and_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
