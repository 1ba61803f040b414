/* The program's standard streams, terminal and signals, as a host for the library. */
#ifndef TRC_CLI_CONSOLE_H
#define TRC_CLI_CONSOLE_H

#include "trc/host.h"

/* The alternate screen, with no cursor, and back. */
#define CONSOLE_ENTER_SCREEN "\033[?1049h\033[?25l"
#define CONSOLE_LEAVE_SCREEN "\033[?25h\033[?1049l"

/* A user who has asked this often is not made to wait for the command to notice. */
enum { CONSOLE_INSISTENT = 3 };

/* Takes over Ctrl-C, so that a command can end in good order. */
struct trc_host console_open(void);

/* Ends the program as its interruption would have, so that a calling script stops too. */
void console_exit_interrupted(void);

/* The program, once its words are in UTF-8. */
int program_main(int argc, char **argv);

#endif
