/* The GDBs on this machine, and which of them suits a firmware. */
#ifndef TRC_CLI_GDB_SEARCH_H
#define TRC_CLI_GDB_SEARCH_H

#include "base/job.h"

/* From worst to best. A Python counts only if the plugin can run in it. */
enum gdb_fitness { GDB_UNFIT, GDB_WITHOUT_PYTHON, GDB_WITH_PYTHON };

/* The names that GDBs go by, from index 0; null after the last. */
const char *gdb_known_name(size_t index);

/* Runs the program to find out. */
enum gdb_fitness gdb_examine(const char *program);

struct gdb_choice {
    char *program; /* to release with free(); null when the job fails */
    enum gdb_fitness fitness;
};

/* The GDB that is `wanted`, or for null the best one for the first ELF file among the arguments. */
struct gdb_choice gdb_choose(struct job *job, const char *wanted, int argc, char *const *argv);

#endif
