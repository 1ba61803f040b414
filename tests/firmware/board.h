/* What startup.c gives to each firmware. */
#pragma once

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

/* A function that stays a function, so that a breakpoint on it is hit. */
#define BREAKABLE __attribute__((noipa))

/* A file of tests/data, in flash. */
struct capture {
    const uint8_t *bytes;
    uint32_t size;
};

extern const struct capture captures[];
extern const uint32_t capture_count;

/* Sleeps, woken by SysTick every 10 ms. */
void sleep_ms(uint32_t duration);

/* Runs after main() has returned, before the core sleeps for good. */
void finished(void);
