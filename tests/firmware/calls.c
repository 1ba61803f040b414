/* A program with one of each way to reach a function. Its path is the answer for instruction trace.
 */
#include "board.h"

#define NO_TAIL_CALL() __asm__ volatile("")

static volatile int total;

BREAKABLE static int square(int value)
{
    return value * value;
}

BREAKABLE static void add(int value)
{
    total += value;
}

BREAKABLE static int factorial(int value)
{
    if (value < 2)
        return 1;
    return value * factorial(value - 1);
}

BREAKABLE static void apply(void (*action)(int), int value)
{
    action(value);
    NO_TAIL_CALL();
}

BREAKABLE __attribute__((naked)) static void add_seven(void)
{
    __asm__ volatile("movs r0, #7\n b add");
}

void SVC_Handler(void)
{
    add(100);
    NO_TAIL_CALL();
}

BREAKABLE static void call_supervisor(void)
{
    __asm__ volatile("svc 0");
    add(1);
    NO_TAIL_CALL();
}

int main(void)
{
    for (int i = 0; i < 40; i++)
        total += square(i);
    apply(add, factorial(3));
    add_seven();
    call_supervisor();
    return 0;
}
