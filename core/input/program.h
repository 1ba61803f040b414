/* The firmware's symbols and image: from an ELF file if one is given, else from the host. */
#ifndef TRC_INPUT_PROGRAM_H
#define TRC_INPUT_PROGRAM_H

#include "base/names.h"

struct code_place {
    trc_name function, file; /* TRC_NO_NAME when unknown */
    uint32_t line;           /* 0 when unknown */
    uint64_t start;          /* of the function */
};

/* Null if there is neither an ELF file nor a host with symbols, and when the job fails. */
struct program *program_open(struct job *job, struct trc_names *names, const char *elf_path);
void program_close(struct program *program);

/* All of these accept a null program, and then find nothing. */

/* The function and line at an address. Answers are cached, so this may be asked for every event. */
struct code_place program_locate(struct program *program, uint64_t address);

bool program_find_symbol(struct program *program, const char *name, struct trc_symbol *symbol);

/* The sections that take up target memory, by index from 0; false after the last. */
bool program_section(struct program *program, size_t index, struct trc_section *section);

/*
 * Reads code or constants, and returns how many bytes there were: fewer than `length` at the end of
 * a section. Nothing outside the program's sections is read, so no peripheral is touched.
 */
size_t program_read(struct program *program, uint64_t address, void *bytes, size_t length);

#endif
