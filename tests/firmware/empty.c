/* Firmware without a recorder. */
#include "board.h"

uint32_t boots;

int main(void)
{
    boots++;
    return 0;
}
