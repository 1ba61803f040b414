/* Stopping the library's clock, so that a busy machine cannot make input look like a trickle. */
#ifndef TRC_TESTS_CLOCK_H
#define TRC_TESTS_CLOCK_H

#include <stdbool.h>

void clock_freeze(bool on);

#endif
