/* A way to the host, with the symbols of TraceRecorder's stream port: link_swo.c or link_rtt.c. */
#pragma once

#include <stdbool.h>

#include "board.h"

enum { COMMAND_SIZE = 8 };

void link_open(void);
void link_print(const char *text);

/* `size` is a multiple of 4, and `bytes` is aligned likewise. */
void link_send(const uint8_t *bytes, uint32_t size);

/* Takes the host's next command, if there is one. */
bool link_receive(uint8_t command[COMMAND_SIZE]);
