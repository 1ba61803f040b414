#include "cli/gdb_search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/process.h"
#include "target/elf_file.h"

enum { MAX_NAMES = 6 };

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
    {3, "i386", {NULL}},
    {62, "i386:x86-64", {NULL}},
};

static const struct processor any_processor = {0, "auto", {NULL}};
static const char *const general_programs[] = {"gdb-multiarch", "gdb"};

/* Null unless the file is an ELF file. */
static const struct processor *processor_of(struct job *job, const char *path)
{
    struct elf_file elf;
    bool is_elf = elf_file_open(job, &elf, path);
    elf_file_close(&elf);
    if (!is_elf)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (processors[i].machine == elf.machine)
            return &processors[i];
    }
    return &any_processor;
}

/* Asks the program itself, since vendors build the same name with and without Python. */
static enum gdb_fitness fitness_of(const char *program, const struct processor *processor)
{
    static const char test_python[] = "python import ctypes, sys; "
                                      "print('python:%d' % (sys.version_info >= (3, 8)))";
    char select[64];
    char output[4096];
    snprintf(select, sizeof select, "set architecture %s", processor->architecture);
    /* In batch mode, GDB's exit status is that of its last command. */
    const char *const argv[] = {program, "-nx", "-batch", "-ex", test_python, "-ex", select, NULL};
    if (process_capture(argv, output, sizeof output) != 0)
        return GDB_UNFIT;
    return strstr(output, "python:1") ? GDB_WITH_PYTHON : GDB_WITHOUT_PYTHON;
}

const char *gdb_known_name(size_t index)
{
    if (index < COUNT_OF(general_programs))
        return general_programs[index];
    index -= COUNT_OF(general_programs);
    for (size_t i = 0; i < COUNT_OF(processors) * MAX_NAMES; i++) {
        const char *name = processors[i / MAX_NAMES].programs[i % MAX_NAMES];
        if (name && index-- == 0)
            return name;
    }
    return NULL;
}

enum gdb_fitness gdb_examine(const char *program)
{
    return fitness_of(program, &any_processor);
}

static void consider(struct gdb_choice *best, const char *name, const struct processor *processor)
{
    char *program = name && best->fitness < GDB_WITH_PYTHON ? process_find(name) : NULL;
    enum gdb_fitness fitness = program ? fitness_of(program, processor) : GDB_UNFIT;
    if (fitness > best->fitness) {
        free(best->program);
        *best = (struct gdb_choice){program, fitness};
    } else {
        free(program);
    }
}

struct gdb_choice gdb_choose(struct job *job, const char *wanted, int argc, char *const *argv)
{
    const struct processor *processor = NULL;
    for (int i = 0; i < argc && !processor; i++)
        processor = processor_of(job, argv[i]);
    processor = processor ? processor : &any_processor;

    struct gdb_choice best = {0};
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
    for (size_t i = COUNT_OF(general_programs); processor == &any_processor && gdb_known_name(i);
         i++)
        consider(&best, gdb_known_name(i), processor);
    if (!best.program)
        job_fail(job, TRC_UNAVAILABLE,
                 "found no GDB for %s on PATH; install gdb-multiarch, or name one with --gdb",
                 processor == &any_processor ? "this firmware" : processor->architecture);
    return best;
}
