#include "decode/foreign.h"

#include "base/escape.h"
#include "base/scan.h"

#define MAGIC(text) text, sizeof(text) - 1
#define SAVE_AGAIN                                                                                 \
    "That cannot be undone, so save it again as binary: let the tool write the file itself, and "  \
    "not through PowerShell's > or an editor"

static const char no_trace[] = "it is not a trace";
static const char use_perfetto[] = "trc does not read that; https://ui.perfetto.dev does";
static const char use_wireshark[] = "trc reads the stream itself; save that with Wireshark's "
                                    "Follow TCP Stream, as raw bytes";
static const char use_babeltrace[] = "of CTF, trc reads only Zephyr's; try babeltrace2";

static const struct foreign_kind {
    const char *magic;
    size_t size;
    const char *name, *advice;
} foreign_kinds[] = {
    {MAGIC("PK\3\4"), "a zip archive", "unpack it with `unzip FILE`"},
    {MAGIC("\xfd"
           "7zXZ\0"),
     "compressed with xz", "unpack it with `xz -dk FILE`"},
    {MAGIC("BZh?1AY&SY"), "compressed with bzip2", "unpack it with `bzip2 -dk FILE`"},
    {MAGIC("\x28\xb5\x2f\xfd"), "compressed with zstd", "unpack it with `zstd -d FILE`"},
    {MAGIC("\x04\x22\x4d\x18"), "compressed with lz4", "unpack it with `lz4 -d FILE`"},
    {MAGIC("7z\xbc\xaf\x27\x1c"), "a 7z archive", "unpack it with `7z x FILE`"},
    {MAGIC("Rar!\x1a\x07"), "a RAR archive", "unpack it with `unrar x FILE`"},
    {MAGIC("\x7f"
           "ELF"),
     "an ELF file with no recorded trace",
     "give firmware with --elf, beside a dump, a stream or a core file"},
    {MAGIC("\x89PNG\r\n"), "a PNG image", no_trace},
    {MAGIC("\xff\xd8\xff???JFIF"), "a JPEG image", no_trace},
    {MAGIC("\xff\xd8\xff???Exif"), "a JPEG image", no_trace},
    {MAGIC("GIF8?a"), "a GIF image", no_trace},
    {MAGIC("%PDF-"), "a PDF document", no_trace},
    {MAGIC("SQLite format 3"), "an SQLite database", no_trace},
    {MAGIC("\xd4\xc3\xb2\xa1"), "a pcap capture", use_wireshark},
    {MAGIC("\xa1\xb2\xc3\xd4"), "a pcap capture", use_wireshark},
    {MAGIC("\x4d\x3c\xb2\xa1"), "a pcap capture", use_wireshark},
    {MAGIC("\xa1\xb2\x3c\x4d"), "a pcap capture", use_wireshark},
    {MAGIC("\n\r\r\n????\x4d\x3c\x2b\x1a"), "a pcapng capture", use_wireshark},
    {MAGIC("\n\r\r\n????\x1a\x2b\x3c\x4d"), "a pcapng capture", use_wireshark},
    {MAGIC("\xc1\x1f\xfc\xc1"), "CTF in packets, as LTTng and barectf write", use_babeltrace},
    {MAGIC("\xc1\xfc\x1f\xc1"), "CTF in packets, as LTTng and barectf write", use_babeltrace},
    {MAGIC("\x57\x1d\xd1\x75"), "LTTng's CTF metadata", use_babeltrace},
    {MAGIC("PERFILE2"), "a recording of Linux's perf", "try `perf report`"},
    {MAGIC("\x17\x08\x44tracing"), "a recording of trace-cmd", "try `trace-cmd report`"},
    {MAGIC("<SALEAE>"), "a capture of Saleae Logic",
     "decode the pin as a serial line there, and export the bytes"},
};

/* Text may be shown as it is, so these are kept apart. */
static const struct foreign_kind text_kinds[] = {
    {MAGIC("\"traceEvents\""), "a JSON trace, as Chrome writes", use_perfetto},
    {MAGIC("\"ph\":"), "a JSON trace, as Chrome writes", use_perfetto},
    {MAGIC("# tracer: "), "the text of Linux's ftrace", use_perfetto},
    {MAGIC("$timescale"), "a VCD waveform", "try GTKWave"},
    {MAGIC("/* CTF 1."), "CTF metadata", "give it with --metadata, beside the stream"},
    {MAGIC("version https://git-lfs"), "a pointer of Git LFS",
     "fetch the file with `git lfs pull`"},
};

/* A '?' in a magic number stands for any byte. */
static bool begins_as(const struct foreign_kind *kind, const uint8_t *head, size_t length)
{
    size_t at = 0;
    while (at < MIN(length, kind->size) &&
           (kind->magic[at] == '?' || (uint8_t)kind->magic[at] == head[at]))
        at++;
    return at == kind->size;
}

/* Each byte has become two, of which the high one is mostly 0. */
static bool is_utf16(const uint8_t *head, size_t length)
{
    enum { LEAST_SIZE = 32 };
    bool is_little = length >= LEAST_SIZE && head[0] == 0xFF && head[1] == 0xFE;
    bool is_big = length >= LEAST_SIZE && head[0] == 0xFE && head[1] == 0xFF;
    size_t narrow = 0;
    for (size_t at = is_little ? 3 : 2; (is_little || is_big) && at < length; at += 2)
        narrow += !head[at];
    return narrow > length / 5;
}

/* Control codes of many kinds show a binary, and no binary is by chance all valid UTF-8. */
static bool is_binary_as_utf8(const uint8_t *head, size_t length)
{
    enum { LONGEST_CHARACTER = 4, TELLING_WIDE = 16, TELLING_CODES = 12 };
    bool seen[' '] = {false};
    size_t wide = 0, codes = 0;
    for (size_t at = 0, size; at + LONGEST_CHARACTER <= length; at += size) {
        uint32_t code_point;
        size = utf8_decode((const char *)head + at, length - at, &code_point);
        if (!size)
            return false;
        wide += size > 1;
        if (code_point < ' ' && !seen[code_point]) {
            seen[code_point] = true;
            codes++;
        }
    }
    return wide >= TELLING_WIDE && codes >= TELLING_CODES;
}

static void refuse_kind(struct job *job, const struct foreign_kind *kind)
{
    job_fail(job, TRC_BAD_INPUT, "the input is %s; %s", kind->name, kind->advice);
}

void foreign_refuse(struct job *job, const uint8_t *head, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(foreign_kinds); i++) {
        if (begins_as(&foreign_kinds[i], head, length))
            refuse_kind(job, &foreign_kinds[i]);
    }
    if (is_utf16(head, length))
        job_fail(
            job, TRC_BAD_INPUT,
            "the input is UTF-16 text. If it was a trace, its bytes were changed. " SAVE_AGAIN);
    if (is_binary_as_utf8(head, length))
        job_fail(job, TRC_BAD_INPUT,
                 "the input is a binary that was saved as UTF-8 text, which changed its "
                 "bytes. " SAVE_AGAIN);
}

void foreign_refuse_text(struct job *job, const uint8_t *head, size_t length)
{
    enum { TEXT_HEAD_SIZE = 512 };
    size_t size = 0;
    while (size < MIN(length, TEXT_HEAD_SIZE) &&
           (head[size] >= ' ' || head[size] == '\n' || head[size] == '\r' || head[size] == '\t'))
        size++;
    for (size_t i = 0; i < COUNT_OF(text_kinds) && size == MIN(length, TEXT_HEAD_SIZE); i++) {
        if (scan_for(head, size, (const uint8_t *)text_kinds[i].magic, text_kinds[i].size) < size)
            refuse_kind(job, &text_kinds[i]);
    }
}

bool was_saved_in_text_mode(const uint8_t *bytes, size_t length)
{
    size_t line_ends = 0;
    for (size_t at = 1; at < length; at++) {
        if (bytes[at] == '\n' && bytes[at - 1] != '\r')
            return false;
        line_ends += bytes[at] == '\n';
    }
    return line_ends > 1;
}

bool refuse_text_mode(struct job *job)
{
    return job_fail(job, TRC_BAD_INPUT,
                    "this dump was saved or copied in text mode, which put a byte 0D before each "
                    "0A; save it again as binary");
}
