#include "cli/process.h"

#include <string.h>

#include "base/system.h"

bool process_read_output(struct system_file *pipe, char *output, size_t room)
{
    size_t used = 0;
    for (bool at_end = false; !at_end;) {
        char piece[512];
        size_t length = sizeof piece;
        if (system_read(pipe, piece, &length, PROCESS_TIMEOUT_MS, &at_end) || !(length || at_end))
            return false;
        length = MIN(length, room - 1 - used);
        memcpy(output + used, piece, length);
        used += length;
        output[used] = '\0';
    }
    return true;
}
