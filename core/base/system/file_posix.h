/* What the POSIX files of the system layer share. */
#ifndef TRC_BASE_SYSTEM_FILE_POSIX_H
#define TRC_BASE_SYSTEM_FILE_POSIX_H

#include "base/system.h"

/* Errors that errno has no number for. */
enum { ERROR_UNKNOWN_HOST = -1, ERROR_UNKNOWN_RATE = -2 };

/* Takes the descriptor over. A negative one gives the error in errno. */
int file_from_descriptor(int descriptor, struct system_file **file);

#endif
