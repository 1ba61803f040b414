/* A program for the host that holds a recorder, for GDBs that can debug nothing else. */
#include <stdio.h>

static char memory[1 << 18];
void *RecorderDataPtr;

void loaded(void)
{
}

int main(int argc, char **argv)
{
    FILE *capture = argc == 2 ? fopen(argv[1], "rb") : NULL;

    if (!capture || !fread(memory, 1, sizeof memory, capture))
        return 1;
    RecorderDataPtr = memory;
    loaded();
    return 0;
}
