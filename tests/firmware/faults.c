/* Goes wrong in the way that the debugger chooses, by setting `mistake` at choose().
 *
 * The tests find each faulting line by the comment at its end.
 */
#include "recorder.h"

#define CCR REGISTER(0xE000ED14)
#define SHCSR REGISTER(0xE000ED24)

enum { DIVIDE_TRAP = 1 << 4, ALL_FAULTS_ENABLED = 7 << 16, NO_MEMORY = 0x70000000 };

/* What the fault report reads of FreeRTOS. */
struct task {
    char pcTaskName[16];
};

static struct task radio = {"Radio"};
struct task *volatile pxCurrentTCB;

void (*volatile mistake)(void);
volatile int on_process_stack, with_own_handlers;
volatile int zero, result;
static uint64_t process_stack[64];

BREAKABLE void choose(void)
{
}

BREAKABLE void vApplicationStackOverflowHook(struct task *task, const char *name)
{
    (void)task;
    (void)name;
}

BREAKABLE void vApplicationMallocFailedHook(void)
{
}

BREAKABLE void divide(void)
{
    result = 100 / zero; /* divide */
}

BREAKABLE void read_nowhere(void)
{
    result = (int)REGISTER(NO_MEMORY); /* read_nowhere */
}

BREAKABLE void undefined(void)
{
    __asm__ volatile("udf 0"); /* undefined */
}

BREAKABLE void call_null(void)
{
    ((void (*)(void))zero)(); /* call_null */
    result++;
}

BREAKABLE void lose_stack(void)
{
    __asm__ volatile("mov sp, %0; udf 0" : : "r"(NO_MEMORY));
}

BREAKABLE void divide_in_handler(void)
{
    __asm__ volatile("svc 0");
}

BREAKABLE void give_up(void)
{
    for (;;)
        continue;
}

void HardFault_Handler(void)
{
    give_up();
    result++;
}

void SVC_Handler(void)
{
    divide();
}

BREAKABLE void overflow_stack(void)
{
    vApplicationStackOverflowHook(&radio, radio.pcTaskName); /* overflow_stack */
    result++;
}

BREAKABLE void exhaust_heap(void)
{
    vApplicationMallocFailedHook(); /* exhaust_heap */
    result++;
}

/* As a kernel does to start its first task. */
static void run_on_process_stack(void (*function)(void))
{
    __asm__ volatile("msr psp, %0; msr control, %1; isb; blx %2"
                     :
                     : "r"(process_stack + 64), "r"(2), "r"(function)
                     : "lr", "memory");
}

int main(void)
{
    load_capture(&captures[0]);
    CCR |= DIVIDE_TRAP;
    choose();
    if (with_own_handlers)
        SHCSR |= ALL_FAULTS_ENABLED;
    if (on_process_stack) {
        pxCurrentTCB = &radio;
        run_on_process_stack(mistake);
    }
    mistake();
    return 0;
}
