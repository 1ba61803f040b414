/* The registers in a core file's notes: GDB's, and trc's own for those that GDB's have no room for.
 */
#ifndef TRC_TARGET_CORE_NOTES_H
#define TRC_TARGET_CORE_NOTES_H

#include "base/writer.h"
#include "target/elf_file.h"
#include "target/target.h"

enum { CORE_MAX_SEGMENTS = 8192, CORE_MAX_REGISTERS = 64, REGISTER_NAME_ROOM = 16 };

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

/* Writes the notes of a Cortex-M's core file. Fails the job if the target is none. */
void core_notes_write(struct target *target, struct writer *out);

/* `size` is at most 8. */
void elf_write_number(struct writer *out, uint64_t value, size_t size, bool big_endian);

#endif
