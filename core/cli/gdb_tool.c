/* `trc gdb`: starts a GDB that suits the firmware, with trc's commands loaded. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/cursor.h"
#include "base/system.h"
#include "cli/process.h"
#include "cli/tool.h"

enum { ELF_DATA = 5, ELF_BIG_ENDIAN = 2, ELF_MACHINE = 18, ELF_HEAD_SIZE = 20, MAX_NAMES = 6 };

/* GDBs by the processor of an ELF file, as toolchains name them. */
static const struct processor {
    uint16_t machine;
    const char *architecture; /* as `set architecture` spells it */
    const char *programs[MAX_NAMES];
} processors[] = {
    {40,
     "arm",
     {"arm-none-eabi-gdb", "arm-none-eabi-gdb-py3", "arm-none-eabi-gdb-py",
      "arm-zephyr-eabi-gdb-py", "arm-zephyr-eabi-gdb"}},
    {183, "aarch64", {"aarch64-none-elf-gdb", "aarch64-none-elf-gdb-py", "aarch64-zephyr-elf-gdb"}},
    {243,
     "riscv",
     {"riscv-none-elf-gdb-py3", "riscv-none-elf-gdb", "riscv64-unknown-elf-gdb",
      "riscv32-unknown-elf-gdb", "riscv32-esp-elf-gdb", "riscv64-zephyr-elf-gdb"}},
    {94, "xtensa", {"xtensa-esp32-elf-gdb", "xtensa-esp32s3-elf-gdb", "xtensa-esp32s2-elf-gdb"}},
    {20, "powerpc:common", {"powerpc-eabi-gdb"}},
    {8, "mips", {"mips-elf-gdb"}},
    {3, "i386", {"gdb"}},
    {62, "i386:x86-64", {"gdb"}},
};

static const struct processor any_processor = {0, "auto", {NULL}};
static const char *const general_programs[] = {"gdb-multiarch", "gdb"};

enum fitness { UNFIT, FIT_WITHOUT_PYTHON, FIT };

struct choice {
    char *program;
    enum fitness fitness;
};

/* Null unless the file is an ELF file. */
static const struct processor *processor_of(const char *path)
{
    uint8_t head[ELF_HEAD_SIZE] = {0};
    size_t length = sizeof head;
    bool at_end = false;
    struct system_file *file = NULL;
    if (system_path_kind(path) != PATH_FILE || system_open(path, &file))
        return NULL;
    int error = system_read(file, head, &length, 0, &at_end);
    system_close(file);
    if (error || length < sizeof head || memcmp(head, "\177ELF", 4) != 0)
        return NULL;
    uint16_t machine = load_u16(head + ELF_MACHINE, head[ELF_DATA] == ELF_BIG_ENDIAN);
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (processors[i].machine == machine)
            return &processors[i];
    }
    return &any_processor;
}

/* Asks the program itself, since vendors build the same name with and without Python. */
static enum fitness fitness_of(const char *program, const struct processor *processor)
{
    static const char test_python[] = "python import ctypes, sys; "
                                      "print('python:%d' % (sys.version_info >= (3, 8)))";
    char select[64];
    char output[4096];
    snprintf(select, sizeof select, "set architecture %s", processor->architecture);
    /* In batch mode, GDB's exit status is that of its last command. */
    const char *const argv[] = {program, "-nx", "-batch", "-ex", test_python, "-ex", select, NULL};
    if (process_capture(argv, output, sizeof output) != 0)
        return UNFIT;
    return strstr(output, "python:1") ? FIT : FIT_WITHOUT_PYTHON;
}

static void consider(struct choice *best, const char *name, const struct processor *processor)
{
    char *program = name && best->fitness < FIT ? process_find(name) : NULL;
    enum fitness fitness = program ? fitness_of(program, processor) : UNFIT;
    if (fitness > best->fitness) {
        free(best->program);
        *best = (struct choice){program, fitness};
    } else {
        free(program);
    }
}

static struct choice choose(struct job *job, const char *wanted, const struct processor *processor)
{
    struct choice best = {0};
    if (wanted) {
        consider(&best, wanted, &any_processor);
        if (!best.program)
            job_fail(job, TRC_UNAVAILABLE, "cannot run %s as a GDB", wanted);
        return best;
    }
    for (size_t i = 0; i < MAX_NAMES; i++)
        consider(&best, processor->programs[i], processor);
    for (size_t i = 0; i < COUNT_OF(general_programs); i++)
        consider(&best, general_programs[i], processor);
    /* With no firmware to go by, the GDB of any toolchain is better than none. */
    for (size_t i = 0; processor == &any_processor && i < COUNT_OF(processors) * MAX_NAMES; i++)
        consider(&best, processors[i / MAX_NAMES].programs[i % MAX_NAMES], processor);
    if (!best.program)
        job_fail(job, TRC_UNAVAILABLE,
                 "found no GDB for %s on PATH; install gdb-multiarch, or name one with --gdb",
                 processor == &any_processor ? "this firmware" : processor->architecture);
    return best;
}

/* The command that tells the plain script where this program is: a shell word in a C string. */
static char *program_setting(struct job *job)
{
#ifdef _WIN32
    static const char quote[] = "\\\"";
    static const char apostrophe[] = "'";
#else
    static const char quote[] = "'";
    static const char apostrophe[] = "'\\\\''";
#endif
    char *path = system_own_path();
    struct bytes escaped = {0};
    for (const char *next = path ? path : "trc"; *next; next++) {
        if (*next == '"' || *next == '\\')
            bytes_append(job, &escaped, "\\", 1);
        if (*next == '\'')
            bytes_append(job, &escaped, apostrophe, strlen(apostrophe));
        else
            bytes_append(job, &escaped, next, 1);
    }
    char *setting = NULL;
    if (bytes_append(job, &escaped, "", 1))
        setting =
            job_format(job, "set $trc_program = \"%s%s%s\"", quote, (char *)escaped.items, quote);
    free(escaped.items);
    free(path);
    return setting;
}

static void start(struct job *job, const struct choice *choice, int argc, char **argv)
{
    enum { OWN_WORDS = 6 };
    bool is_plain = choice->fitness != FIT;
    char *script = tool_installed_path(is_plain ? "gdb-script" : "gdb");
    char *setting = program_setting(job);
    const char **words = job_alloc(job, (size_t)argc + OWN_WORDS, sizeof *words);
    if (script && setting && words) {
        size_t count = 0;
        words[count++] = choice->program;
        if (is_plain) {
            job_note(job, "%s has no Python 3.8 or later; see \"help trc\" for what works without",
                     choice->program);
            words[count++] = "-iex";
            words[count++] = setting;
        }
        words[count++] = "-ix";
        words[count++] = script;
        for (int i = 0; i < argc; i++)
            words[count++] = argv[i];
        process_replace(words);
        job_fail(job, TRC_IO_FAILED, "cannot run %s", choice->program);
    }
    free((void *)words);
    free(setting);
    free(script);
}

/* Takes --gdb out of the arguments, and returns its value or null. */
static const char *take_wanted_gdb(int *argc, char **argv)
{
    const char *wanted = NULL;
    int kept = 0;
    for (int i = 0; i < *argc; i++) {
        if (!strncmp(argv[i], "--gdb=", strlen("--gdb=")))
            wanted = argv[i] + strlen("--gdb=");
        else if (!strcmp(argv[i], "--gdb") && i + 1 < *argc)
            wanted = argv[++i];
        else
            argv[kept++] = argv[i];
    }
    *argc = kept;
    return wanted;
}

static int run(const struct trc_host *host, int argc, char **argv)
{
    struct job job;
    job_init(&job, host);
    const char *wanted = take_wanted_gdb(&argc, argv);
    const struct processor *processor = NULL;
    for (int i = 0; i < argc && !processor; i++)
        processor = processor_of(argv[i]);

    struct choice choice = {0};
    if (argc && argv[0][0] != '-' && system_path_kind(argv[0]) == PATH_MISSING)
        job_fail(&job, TRC_IO_FAILED, "%s does not exist", argv[0]);
    else
        choice = choose(&job, wanted, processor ? processor : &any_processor);
    if (choice.program)
        start(&job, &choice, argc, argv);
    free(choice.program);
    if (!job_ok(&job))
        fprintf(stderr, "trc: %s\n", job.error);
    return TRC_EXIT_ERROR;
}

const struct tool gdb_tool = {
    .name = "gdb",
    .summary = "Start a GDB that suits the firmware, with trc loaded",
    .help =
        "Usage: trc gdb [--gdb PROGRAM] [FIRMWARE.elf] [GDB ARGUMENT]...\n"
        "\n"
        "Picks a GDB on PATH that knows the firmware's processor, and prefers one with Python.\n"
        "One without gets a plain script, which has trc snapshot and the commands that read it.\n"
        "\n"
        "  --gdb PROGRAM  Use this GDB\n"
        "\n"
        "Example:\n"
        "  trc gdb firmware.elf -ex 'target extended-remote :3333'\n",
    .run = run,
};
