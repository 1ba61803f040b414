/* A child of OpenOCD on POSIX systems. */
#include "cli/openocd/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* Descriptors are handed out from 0 up, and OpenOCD's select() loop cannot use higher ones. */
enum { DESCRIPTOR_LIMIT = 1024 };
enum { GRACE_SECONDS = 2 };

static pid_t openocd;
static volatile sig_atomic_t abandoned;

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};

    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/* The signal interrupts a blocked write, and its retry succeeds. A second one is fatal. */
static void on_grace_over(int number)
{
    if (getppid() == openocd) {
        handle(SIGTERM, SIG_DFL);
        raise(SIGTERM);
    }
    int saved = errno;
    int nowhere = open("/dev/null", O_WRONLY);

    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    abandoned = 1;
    handle(number, SIG_DFL);
    alarm(GRACE_SECONDS);
    errno = saved;
}

/* `timeout` and service managers signal OpenOCD too, which then ends the capture in good order. */
static void on_terminate(int number)
{
    (void)number;
    alarm(GRACE_SECONDS);
}

static void on_continue(int number)
{
    (void)number;
    if (getppid() != openocd)
        alarm(GRACE_SECONDS);
}

void child_settle(void)
{
    for (int descriptor = STDERR_FILENO + 1; descriptor < DESCRIPTOR_LIMIT; descriptor++)
        close(descriptor);
    handle(SIGINT, SIG_IGN);
    handle(SIGHUP, SIG_IGN);

    openocd = getppid();
    handle(SIGALRM, on_grace_over);
    handle(SIGTERM, on_terminate);
    handle(SIGCONT, on_continue);
#ifdef __linux__
    /* Input ends when OpenOCD does, but a child that is stopped or blocked would not see that. */
    prctl(PR_SET_PDEATHSIG, SIGCONT);
#endif
}

bool child_is_abandoned(void)
{
    return abandoned;
}

int child_redirect_output(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);

    if (file < 0)
        return errno;
    int error = dup2(file, STDOUT_FILENO) < 0 ? errno : 0;
    close(file);
    return error;
}

int child_make_private_folder(char *path)
{
    return mkdtemp(path) ? 0 : errno;
}
