/* trc core */
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/saved_file.h"
#include "command/halt/core_dump.h"

static const struct option core_options[] = {
    {"range", OPTION_TEXT, "ADDRESS,SIZE", "More memory to save; may be repeated"},
    {"elf", OPTION_PATH, "FILE", "The firmware, if the debugger has not loaded it"},
    {0},
};

static void run(struct invocation *invocation)
{
    struct job *job = &invocation->job;
    const struct arguments *arguments = &invocation->arguments;
    struct writer *out = &invocation->out;
    struct saved_file saved = {0};
    struct core_image image = {0};
    const char *path = arguments->operands.count == 1 ? arguments->operands.items[0] : "";
    if (!*path)
        job_fail(job, TRC_BAD_USAGE, "name one file to save, as in `trc core hang.core`");
    else if (saved_file_open(&saved, job, path, arguments_have(arguments, "force")) &&
             core_dump_read(invocation, &image))
        write_bytes(&saved.writer, image.file.items, image.file.count);
    if (job_ok(job) && saved_file_commit(&saved)) {
        write_format(out, "Saved the registers and %" PRIu64 " bytes of RAM to ", image.ram_size);
        write_style(out, TRC_STYLE_FILE);
        write_visible(out, path, strlen(path));
        write_style_end(out);
        write_char(out, '\n');
    }
    saved_file_close(&saved);
    free(image.file.items);
}

const struct command core_command = {
    .name = "core",
    .operands = "FILE",
    .summary = "Save the halted target as a core file, to ask it later with no board",
    .help =
        "Saves the RAM, the registers and the fault registers of a Cortex-M. Keep the firmware's\n"
        "ELF file with it: `trc why FILE --elf firmware.elf` reads it, and so does GDB.\n",
    .place = COMMAND_NEEDS_TARGET,
    .options = {core_options, force_option},
    .run = run,
};
