/* Other programs, for the tools. Every `argv` ends in null, and no shell ever sees it. */
#ifndef TRC_CLI_PROCESS_H
#define TRC_CLI_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* A captured program that is silent for this long is ended. */
enum { PROCESS_TIMEOUT_MS = 30000 };

/* The path of a program on PATH, or of `name` itself if it has a folder; free() it. Or null. */
char *process_find(const char *name);

/*
 * Runs a program with no input, and keeps the start of what it prints on either stream, with a NUL.
 * Returns its exit status, or -1 if it could not be run.
 */
int process_capture(const char *const *argv, char *output, size_t room);

/* The part of that which every platform shares. False if the program did not close its output. */
struct system_file;
bool process_read_output(struct system_file *pipe, char *output, size_t room);

/* Lets a program take this one's place, signals included. Returns only if it could not be run. */
void process_replace(const char *const *argv);

#endif
