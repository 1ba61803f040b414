/* Debug info for functions that the linker has dropped. */
#ifndef TRC_TARGET_DROPPED_CODE_H
#define TRC_TARGET_DROPPED_CODE_H

#include "target/elf_program.h"

/*
 * The linker leaves their lines and unwinding rules at address 0, where they would cover the real
 * code of a chip whose flash starts there. This moves them away, in the file's copy in memory.
 */
void hide_dropped_code(struct elf_program *program);

#endif
