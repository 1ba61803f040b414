/* Names for a Cortex-M's exceptions: the handler's if the program has one, else Arm's. */
#ifndef TRC_DECODE_ITM_EXCEPTIONS_H
#define TRC_DECODE_ITM_EXCEPTIONS_H

#include "base/clock.h"
#include "decode/itm/fields.h"

/* As "HardFault", "SysTick" or "IRQ 37"; 0 is "Thread". */
struct short_text exception_text(unsigned number);

/* Zero it. */
struct exception_names {
    trc_name known[ITM_EXCEPTION_COUNT];
    bool has_read_vectors;
    size_t vector_count;
    uint8_t vectors[4 * ITM_EXCEPTION_COUNT];
};

trc_name exception_find_name(struct exception_names *names, struct trace *trace, unsigned number);

static inline trc_name exception_name(struct exception_names *names, struct trace *trace,
                                      unsigned number)
{
    trc_name known = names->known[number];
    return known ? known : exception_find_name(names, trace, number);
}

#endif
