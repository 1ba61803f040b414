/* A sentence for each way in which a capture goes wrong. */
#include "decode/itm/diagnosis.h"

#include <stdio.h>

#include "base/scan.h"

PRINTF_LIKE(1) static struct swo_diagnosis say(const char *format, ...)
{
    struct swo_diagnosis diagnosis;
    FORMAT_ARGUMENTS(diagnosis.text, format);
    return diagnosis;
}

struct swo_diagnosis diagnose_text(void)
{
    return say("the input is plain text, not ITM packets; `trc console` and `trc text` show it");
}

bool has_instruction_sync(const uint8_t *bytes, size_t length)
{
    static const uint8_t ptm[] = {[5] = 0x80, 0x08}, etm4[] = {[11] = 0x80, 0x01};
    return scan_for(bytes, length, ptm, sizeof ptm) < length ||
           scan_for(bytes, length, etm4, sizeof etm4) < length;
}

struct swo_diagnosis diagnose_instructions(void)
{
    return say("the input is not ITM, but may be instruction trace: give --format ptm or etm3 with "
               "--etmcr, or --format etm4. If it is SWO, check the baud rate");
}

struct swo_diagnosis diagnose_damage(void)
{
    return say("the stream is damaged throughout, so its events may be false: the baud rate is a "
               "little off, or bytes are being lost. Check the trace clock, and try a lower rate");
}

struct swo_diagnosis diagnose_noise(const struct byte_census *noise, const char *subject)
{
    if (!noise->size)
        return say(
            "nothing was received; check that the target runs and writes, and for SWO that its pin "
            "is wired and switched to trace, and that the ITM and its ports are enabled");
    if (noise->zeros == noise->size)
        return say("%s is nothing but zeros; if it is SWO, the pin is held low or the baud rate is "
                   "far too high: check the wiring, the pin's mode and the trace clock",
                   subject);
    if (noise->ones == noise->size)
        return say("%s is nothing but 0xff; if it is SWO, the pin has only glitches or the baud "
                   "rate is far too low: check the wiring and the trace clock",
                   subject);
    if (census_is_stretched(noise))
        return say("%s is noise in which each bit comes twice or more: the target sends SWO at a "
                   "lower baud rate than the receiver's. Its trace clock is slower than was "
                   "stated; give the clock that it runs at now",
                   subject);
    return say(
        "%s is noise, not ITM; if it is SWO, the baud rate or the trace clock is wrong: give "
        "the clock that the target runs at now, and use UART (NRZ) encoding",
        subject);
}

struct swo_diagnosis list_trace_ids(const struct deframer *deframer, unsigned except)
{
    enum { MOST_LISTED_SIZE = 60 };
    struct swo_diagnosis list = {""};
    for (unsigned id = 1; id <= TPIU_ID_LAST_SOURCE; id++) {
        bool is_real = deframer_size_of(deframer, id) > 0;
        if (id != except && is_real && strlen(list.text) < MOST_LISTED_SIZE)
            list = say("%s%s%u", list.text, list.text[0] ? ", " : "", id);
    }
    return list;
}

struct swo_diagnosis diagnose_frames(const struct framed *framed)
{
    struct swo_diagnosis ids = list_trace_ids(framed->deframer, 0);
    const char *ending = strchr(ids.text, ',') ? "s" : "";
    if (!ids.text[0])
        return say("no TPIU frame with data was found; check that the ITM is enabled and has a "
                   "trace id other than 0, and the baud rate. If the formatter is off, leave out "
                   "--tpiu");
    if (framed->id && !deframer_size_of(framed->deframer, framed->id))
        return say(
            "the TPIU frames have nothing for trace id %u, only for id%s %s; choose one with "
            "--trace-id",
            framed->id, ending, ids.text);
    if (framed->id)
        return say("trace id %u holds no ITM; the TPIU frames have id%s %s. If it is ETM, decode "
                   "it with --format ptm, etm3 or etm4",
                   framed->id, ending, ids.text);
    return say("the TPIU frames hold no ITM, only trace id%s %s, probably ETM instruction trace; "
               "enable the ITM, or decode that with --format ptm, etm3 or etm4",
               ending, ids.text);
}
