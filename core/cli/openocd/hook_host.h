/* The library's host inside OpenOCD: the hook answers for the target, and shows the output. */
#ifndef TRC_CLI_OPENOCD_HOOK_HOST_H
#define TRC_CLI_OPENOCD_HOOK_HOST_H

#include "cli/openocd/hook_link.h"

struct hook_host {
    struct trc_host host;
    struct hook_link *link;
    bool big_endian;
};

void hook_host_init(struct hook_host *hook, struct hook_link *link, bool big_endian);

#endif
