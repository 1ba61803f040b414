/* `trc doctor`: what this machine has, and the lines that connect trc to it. */
#include <stdio.h>
#include <stdlib.h>

#include "base/optional_library.h"
#include "cli/gdb_search.h"
#include "cli/process.h"
#include "cli/tool.h"
#include "command/installed_files.h"
#include "output/table.h"

enum { VERSION_ROOM = 256 };

static void add_row(struct table *table, const char *part, bool is_well, const char *finding,
                    const char *detail)
{
    table_add(table, "%s", part);
    table_add_styled(table, is_well ? TRC_STYLE_FILE : TRC_STYLE_NOTICE, "%s", finding);
    table_add(table, "%s", detail);
    table_end_row(table);
}

/* Gives the first line of the program's --version. */
static bool ask_version(const char *program, char version[VERSION_ROOM])
{
    int status =
        process_capture((const char *[]){program, "--version", NULL}, version, VERSION_ROOM);
    version[strcspn(version, "\r\n")] = '\0';
    return status >= 0;
}

static void add_gdbs(struct table *table)
{
    static const char *const abilities[] = {
        [GDB_UNFIT] = "does not run",
        [GDB_WITHOUT_PYTHON] = "without Python 3.8 or later, so it gets the plain script",
        [GDB_WITH_PYTHON] = "with Python",
    };
    bool found = false;
    for (size_t i = 0; gdb_known_name(i); i++) {
        char *program = process_find(gdb_known_name(i));
        if (!program)
            continue;
        char version[VERSION_ROOM];
        enum gdb_fitness fitness = ask_version(program, version) ? gdb_examine(program) : GDB_UNFIT;
        char *detail =
            job_format(table->job, "%s%s%s", version, *version ? ", " : "", abilities[fitness]);
        add_row(table, "GDB", fitness == GDB_WITH_PYTHON, program, detail ? detail : "");
        found = true;
        free(detail);
        free(program);
    }
    if (!found)
        add_row(table, "GDB", false, "none on PATH",
                "install gdb-multiarch, or your toolchain's GDB");
}

static void add_openocd(struct table *table)
{
    char version[VERSION_ROOM];
    char *program = process_find("openocd");
    bool runs = program && ask_version(program, version);
    add_row(table, "OpenOCD", runs, program ? program : "none on PATH",
            runs ? version : "install openocd 0.12 or later, for `trc swo` and `trc rtt`");
    free(program);
}

static void add_libraries(struct table *table)
{
    for (enum optional_library library = 0; library < LIBRARY_COUNT; library++) {
        const struct library_description *about = &optional_libraries[library];
        bool found = library_is_installed(library);
        char *detail = job_format(table->job, "for %s%s%s", about->purpose,
                                  found ? "" : "; install ", found ? "" : about->package);
        add_row(table, about->name, found, found ? "found" : "missing", detail ? detail : "");
        free(detail);
    }
}

/* GDB takes the rest of the line for the name. Tcl would split it and expand it, but not in braces.
 */
static void write_source_line(struct writer *out, const char *advice, const char *part)
{
    char *path = installed_file_path(out->job, part);
    if (!path)
        return;
    bool needs_braces = !strcmp(part, "openocd") && strpbrk(path, " \t\"$[];\\");
    write_format(out, "\n%s\n    source %s%s%s\n", advice, needs_braces ? "{" : "", path,
                 needs_braces ? "}" : "");
    free(path);
}

static void write_report(struct writer *out)
{
    struct table table = table_new(out->job, 0, NULL);
    char *library = installed_file_path(out->job, "lib");
    if (library)
        add_row(&table, "trc", true, trc_version(), library);
    free(library);
    add_gdbs(&table);
    add_openocd(&table);
    add_libraries(&table);
    table_write(&table, out);
    writer_flush(out);

    write_source_line(out, "Add to ~/.gdbinit, or start GDB as `trc gdb firmware.elf`:", "gdb");
    write_source_line(out, "For a GDB without Python, add this instead:", "gdb-script");
    write_source_line(
        out,
        "Add to your OpenOCD config after the target's file, with your own core clock:", "openocd");
    write_string(out, "    trc swo -clock 168000000\n");
}

static int run_doctor(const struct trc_host *host, int argc, char **argv)
{
    struct job job;
    struct writer out = {0};
    job_init(&job, host);
    if (argc)
        job_fail(&job, TRC_BAD_USAGE, "doctor takes no arguments, so leave out '%s'", argv[0]);
    else if (writer_open_results(&out, &job))
        write_report(&out);
    writer_close(&out);
    if (job_ok(&job) || job.status == TRC_CLOSED)
        return TRC_EXIT_DONE;
    fprintf(stderr, "trc: %s\n", job.error);
    return TRC_EXIT_ERROR;
}

const struct tool doctor_tool = {
    .name = "doctor",
    .summary = "Say what this machine has, and print the lines to add to GDB and OpenOCD",
    .help =
        "Usage: trc doctor\n\n"
        "Lists the GDBs on PATH, with Python or not, OpenOCD, and the optional libraries, then\n"
        "prints the lines that load trc into GDB and OpenOCD. It changes nothing.\n",
    .run = run_doctor,
};
