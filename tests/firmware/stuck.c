/* Gets stuck, or idles, in the way that the debugger chooses by setting `mistake` at choose().
 *
 * The tests find each line by the comment at its end.
 */
#include "board.h"

#define ICSR REGISTER(0xE000ED04)
#define CPACR REGISTER(0xE000ED88)
#define INLINED static inline __attribute__((always_inline))

enum { NMI_PENDING = 1U << 31, FPU_ON = 0xF << 20 };

void (*volatile mistake)(void);
void (*volatile in_handler)(void);
volatile int counter;
static uint64_t process_stack[128];

/* The name by which the kernel is known. */
#ifdef ZEPHYR
int z_main_thread;
#else
void *pxCurrentTCB;
#endif

BREAKABLE void choose(void)
{
}

BREAKABLE void count_for_ever(void)
{
    for (;;)
        counter++; /* counting */
}

INLINED void mask_interrupts(void)
{
    __asm__ volatile("mov r3, #0x40; msr basepri, r3; isb; dsb" : : : "r3");
}

BREAKABLE void vAssertCalled(void)
{
    mask_interrupts();
    count_for_ever(); /* in vAssertCalled */
    counter++;
}

INLINED void check(int value)
{
    if (value < 1)
        vAssertCalled(); /* in check */
}

BREAKABLE void assert_by_name(void)
{
    check(counter); /* assert_by_name */
    counter++;
}

BREAKABLE void assert_in_place(void)
{
    counter++;
    mask_interrupts();
    for (;;) /* assert_in_place */
        continue;
}

BREAKABLE void Error_Handler(void)
{
    __asm__ volatile("udf 0");
}

BREAKABLE void assert_and_trap(void)
{
    Error_Handler(); /* assert_and_trap */
    counter++;
}

BREAKABLE void idle(void)
{
    __asm__ volatile("mov r3, #0; msr basepri, r3" : : : "r3");
    for (;;) /* idle */
        continue;
}

BREAKABLE void sleep_masked(void)
{
    __asm__ volatile("cpsid i");
    for (;;)
        __asm__ volatile("wfi"); /* sleep_masked */
}

BREAKABLE void raise_stray_interrupt(void)
{
    ICSR = NMI_PENDING;
    count_for_ever();
}

BREAKABLE void vApplicationStackOverflowHook(void *task, const char *name)
{
    mask_interrupts();
    count_for_ever();
    counter += task == name;
}

BREAKABLE void switch_tasks(void)
{
    vApplicationStackOverflowHook(0, "Radio"); /* switch_tasks */
    counter++;
}

BREAKABLE void overflow(void)
{
    in_handler = switch_tasks;
    __asm__ volatile("svc 0");
    counter++; /* overflow */
}

BREAKABLE void trap_with_floats(void)
{
    CPACR |= FPU_ON;
    __asm__ volatile("isb; .inst.w 0xee000a10"); /* vmov s0, r0 */
    __asm__ volatile("udf 0");                   /* trap_with_floats */
}

BREAKABLE void z_fatal_error(unsigned reason)
{
    count_for_ever();
    counter += (int)reason;
}

BREAKABLE void give_up(void)
{
    z_fatal_error(4);
    counter++;
}

BREAKABLE void panic_in_kernel(void)
{
    in_handler = give_up;
    __asm__ volatile("svc 2");
    counter++; /* panic_in_kernel */
}

/* Kernels write their handlers in assembly, with no unwinding rules. */
__asm__(".text; .thumb_func; .global SVC_Handler; .type SVC_Handler, %function\n"
        "SVC_Handler: push {r0, lr}; ldr r3, =in_handler; ldr r3, [r3]; blx r3; pop {r0, pc}\n"
        ".ltorg; .size SVC_Handler, . - SVC_Handler");

void HardFault_Handler(void)
{
    count_for_ever();
    counter++;
}

BREAKABLE void work(void)
{
    volatile char buffer[24];
    buffer[counter] = 0;
    mistake(); /* work */
    counter += buffer[0];
}

/* As a kernel does, it gives the task a return address of 0. */
int main(void)
{
    choose();
    __asm__ volatile("msr psp, %0; msr control, %1; isb; mov lr, #0; bx %2"
                     :
                     : "r"(process_stack + 128), "r"(2), "r"(work)
                     : "lr", "memory");
    return 0;
}
