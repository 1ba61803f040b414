/* The TSDL that is read, and the CTF that is refused. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode/classic/transcript.h"
#include "decode/ctf/ctf_encoder.h"

/* Decodes a switch, and a record with id 0x80 and these bytes, with `more` after the metadata. */
static void expect(const char *more, const char *fields, size_t size, const char *part)
{
    struct ctf_encoder encoder;
    ctf_encoder_init(&encoder, ctf_old_dialect, more);
    ctf_put(&encoder, "thread_switched_in", 8, "main");
    put_bytes(&encoder.bytes, "\2\0\0\0\x80", 5);
    put_bytes(&encoder.bytes, fields, size);
    char *text = ctf_transcribe(&encoder, encoder.bytes.count);
    assert_contains(text, part);
    free(text);
    ctf_encoder_free(&encoder);
}

static void expect_of_file(const char *metadata, size_t length, const char *part)
{
    struct ctf_encoder encoder;
    ctf_encoder_init(&encoder, ctf_old_dialect, "");
    ctf_set_metadata(&encoder, metadata, length ? length : strlen(metadata));
    char *text = ctf_transcribe(&encoder, 0);
    assert_contains(text, part);
    free(text);
    ctf_encoder_free(&encoder);
}

static void the_firmwares_own_events_are_read(void **state)
{
    (void)state;
    expect("\xEF\xBB\xBF// ours\r\ntypealias integer { size = 16; byte_order = be; } := unsigned "
           "short;\r\ntypedef b pair[2]; enum mode : b { OFF, ON = 1 ... 3, };\r\n"
           "event { name = \"motor\"; id = 128U; loglevel = -1; fields := struct {\r\n"
           "unsigned short rpm, amps; pair spare; enum mode mode; } align(8); };",
           "\1\0\0\2xx\3", 7, "2 main: motor rpm=256 amps=2 mode=3\n");
    expect("typealias floating_point { exp_dig = 8; mant_dig = 24; } := float;"
           "event { name = heat; id = 0200; fields := struct { float degrees; }; };",
           "\0\0\x80\x3F", 4, "heat degrees=4607182418800017408\n");
    expect("event { name = lost; id = 0x80; };", "", 0, "2 main: ctf_lost\n");
}

static void a_type_is_refused_only_when_a_record_needs_it(void **state)
{
    (void)state;
    static const char *const events[] = {
        "event { name = e; id = 0x80; fields := struct { b n; t odd[n]; }; };",
        "event { name = e; id = 0x80; fields := struct { string odd; }; };",
        "event { name = e; id = 0x80; fields := struct { integer { size = 3; } odd; }; };",
        "event { name = e; id = 0x80; fields := struct { undeclared odd; }; };",
        "event { name = e; id = 0x80; fields := struct { struct { u x; } odd; }; };",
        "event { name = e; id = 0x80; fields := struct { variant <n> { u x; } odd; }; };",
        "event { name = e; id = 0x80; fields := struct { t odd[1025]; }; };",
    };
    for (size_t i = 0; i < COUNT_OF(events); i++)
        expect(events[i], "", 0,
               "task_switch main\ndamage offset=29 'the field 'odd' of e is not supported");
}

static void a_mistake_is_named_with_its_line(void **state)
{
    (void)state;
    expect_of_file("/* one\n two */\nevent { name = a }", 0, "line 3: there is '}' where ';'");
    expect_of_file("event {\n", 0, "ends at line 2, where '}'");
    expect_of_file("<!DOCTYPE html>", 0, "line 1: there is '<' where a declaration");
    expect_of_file("event { name = a; id = 1; };", 0, "declares no event header");
    expect_of_file("\xFF\xFE/\0*\0", 6, "UTF-16");
    expect("event { name = twin; id = 0x10; };", "", 0, "to both thread_switched_out and twin");
    expect("event { name = big; id = 0x10000; };", "", 0, "an id of at most 65535");

    struct bytes deep = {0};
    for (int i = 0; i < 10000; i++)
        put_bytes(&deep, "struct {", 8);
    expect_of_file((const char *)deep.items, deep.count, "nested less deeply");
    free(deep.items);
}

static void other_ctf_is_refused_by_name(void **state)
{
    (void)state;
    expect("trace { packet.header := struct { u magic; }; }; env { tracer_name = \"lttng-ust\"; };",
           "", 0, "describes LTTng's CTF, in packets, which is not supported");
    expect("stream { event.context := struct { u pid; }; };", "", 0, "CTF with contexts");
    expect_of_file("\x57\x1D\xD1\x75 and more", 0, "as LTTng writes it");
    expect_of_file("\x1E{\"type\": \"preamble\"}", 0, "describes CTF 2");
    expect_of_file("stream { event.header := struct { integer { size = 8; } id; }; };"
                   "event { name = func_entry_with_context; id = 0; };",
                   0, "Zephyr's instrumentation subsystem");
}

static unsigned blind_spots_with(const char *events)
{
    struct ctf_encoder encoder;
    struct transcript *transcript = transcript_new(false);
    char text[512];
    snprintf(text, sizeof text,
             "stream { event.header := struct { integer { size = 8; } id; }; };%s", events);
    ctf_encoder_init(&encoder, ctf_old_dialect, "");
    ctf_set_metadata(&encoder, text, strlen(text));
    transcript->trace->options.metadata = encoder.path;
    struct decoder *decoder = format_named("ctf")->open(transcript->trace);
    decoder->destroy(decoder);
    unsigned blind_spots = transcript->trace->info.blind_spots;
    transcript_free(transcript);
    ctf_encoder_free(&encoder);
    return blind_spots & (BLIND_TO_RESULTS | BLIND_TO_WAKE_UPS);
}

static void the_events_that_are_declared_tell_what_a_release_cannot_show(void **state)
{
    (void)state;
    assert_int_equal(blind_spots_with("event { name = start_call; id = 1; };"), BLIND_TO_RESULTS);
    assert_int_equal(blind_spots_with("event { name = start_call; id = 1; };"
                                      "event { name = mutex_lock_exit; id = 2; };"
                                      "event { name = thread_ready; id = 3; };"),
                     BLIND_TO_WAKE_UPS);
    assert_int_equal(blind_spots_with("event { name = thread_sched_ready; id = 1; };"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_firmwares_own_events_are_read),
        cmocka_unit_test(a_type_is_refused_only_when_a_record_needs_it),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(the_events_that_are_declared_tell_what_a_release_cannot_show),
        cmocka_unit_test(other_ctf_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
