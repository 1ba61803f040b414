/* The registers in a core file's notes: GDB's, and trc's own for those that GDB's have no room for.
 */
#ifndef TRC_TARGET_CORE_NOTES_H
#define TRC_TARGET_CORE_NOTES_H

#include "target/elf_file.h"

enum { CORE_MAX_REGISTERS = 64, REGISTER_NAME_ROOM = 16 };

struct core_registers {
    struct {
        char name[REGISTER_NAME_ROOM];
        uint64_t value;
    } items[CORE_MAX_REGISTERS];
    size_t count;
};

/* Adds those of a note segment. Of several threads, the first is the one that was running. */
void core_notes_read(const struct elf_file *elf, const struct elf_segment *segment,
                     struct core_registers *registers);

bool core_registers_find(const struct core_registers *registers, const char *name, uint64_t *value);

#endif
