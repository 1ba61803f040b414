/* A stand-in for TraceRecorder's snapshot: real dumps, copied to where the recorder would be. */
#pragma once

#include "board.h"

void load_capture(const struct capture *capture);
