/* Naming a kernel object that a recorder knows only by its address. */
#ifndef TRC_DECODE_ADDRESS_NAME_H
#define TRC_DECODE_ADDRESS_NAME_H

#include "decode/trace.h"

/*
 * The object with this identity, named after the firmware's variable at `address`: "lock", or
 * "driver+0x14" for one inside it. Without such a variable it is the identity itself.
 */
trc_name name_after_variable(struct trace *trace, trc_name identity, uint64_t address);

#endif
