/* Saving a halted Cortex-M as an ELF core file that GDB opens. */
#ifndef TRC_TARGET_CORE_WRITER_H
#define TRC_TARGET_CORE_WRITER_H

#include "target/target.h"

struct core_image {
    struct bytes file;
    uint64_t ram_size;
    uint64_t unread_size; /* of the program's variables, that the target would not give */
};

/*
 * Reads the target's writable memory, its registers and its system registers, and samples of its
 * flash, by which the ELF file of another build is told. Free `image->file.items` either way.
 */
bool core_image_read(struct target *target, struct core_image *image);

#endif
