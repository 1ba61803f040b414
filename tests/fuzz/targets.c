#include "targets.h"

#include <stddef.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

#define LISTINGS "events --json", "events --since -1ms --grep a --last 9", "events --csv", "info"
#define ANSWERS "stats", "stats --json --slices", "why", "why --json", "timeline", "check --no-lost"
#define EXPORTS                                                                                    \
    "export --force -o out.pftrace", "export --force -o out.fxt", "export --force -o out.html"
#define STREAM_VIEWS "packets", "packets --json", "text", "text --timestamps", "console"

static const char *const on_events[] = {LISTINGS, ANSWERS, EXPORTS, NULL};
static const char *const on_streams[] = {LISTINGS, ANSWERS, EXPORTS, STREAM_VIEWS, NULL};
static const char *const on_instructions[] = {"packets --json", "stats", "events", "calls", NULL};
static const char *const on_dumps[] = {"events --json", "info --json", NULL};
static const char *const on_targets[] = {"snapshot", "events --all", "info", NULL};
static const char *const on_kernels[] = {"tasks --backtrace", "tasks --json", "why", "info", NULL};

static const char *const ptm_settings[] = {
    "--format ptm --etmcr 0",
    "--format ptm --etmcr 0x1000d000 --etmidr 0x411cf312 --etmccer 0x34c01ac2",
    "--format ptm --etmcr 0x30004000 --etmidr 0x411cf301 --etmccer 0",
    "--format ptm --etmcr 0x9000 --tpiu",
    NULL,
};

const struct fuzz_target fuzz_targets[] = {
    {"classic", AS_PIPE, on_events, LIST("--format classic")},
    {"ringbuffer", AS_PIPE, on_events, LIST("--format ringbuffer")},
    {"psf", AS_LIVE, on_streams, LIST("", "--format psf")},
    {"systemview", AS_LIVE, on_streams, LIST("", "--format systemview")},
    {"ctf", AS_LIVE, on_streams, LIST("--metadata " TEST_DATA "/ctf/ram_healthy/metadata")},
    {"ctf_metadata", AS_FOLDER, on_streams, LIST("")},
    {"tracex", AS_PIPE, on_streams, LIST("", "--frequency 25M")},
    {"itm", AS_LIVE, on_streams, LIST("", "--format itm --frequency 8M")},
    {"tpiu", AS_LIVE, on_streams, LIST("", "--format itm --tpiu", "--trace-id 1")},
    {"fxt", AS_LIVE, on_events, LIST("", "--format fxt")},
    {"perfetto", AS_LIVE, on_events, LIST("", "--format perfetto")},
    {"ptm", AS_LIVE, on_instructions, ptm_settings},
    {"packed", AS_PIPE, on_dumps, LIST("")},
    {"file", AS_FILE, on_dumps, LIST("")},
    {"series", AS_FOLDER, on_events, LIST("")},
    {"ini", AS_FOLDER, on_instructions, LIST("")},
    {"target", AS_TARGET, on_targets, LIST("--range 0x20000000,0x10000")},
    {"freertos", AS_TARGET, on_kernels, LIST("--elf firmware.elf")},
    {"threadx", AS_TARGET, on_kernels, LIST("--elf firmware.elf")},
    {"zephyr", AS_TARGET, on_kernels, LIST("--elf firmware.elf")},
    {NULL},
};
