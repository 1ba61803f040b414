#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/pattern.h"

static volatile sig_atomic_t last_signal, signals_caught;
static sig_atomic_t signals_reported;

static int keyboard = -1;
static struct termios cooked_mode;

static void restore_terminal(void)
{
    if (keyboard >= 0)
        tcsetattr(keyboard, TCSAFLUSH, &cooked_mode);
}

void console_exit_interrupted(void)
{
    restore_terminal();
    if (last_signal) {
        signal(last_signal, SIG_DFL);
        raise(last_signal);
    }
}

static void note_signal(int number)
{
    last_signal = number;
    signals_caught = signals_caught + 1;
    if (signals_caught >= CONSOLE_INSISTENT)
        console_exit_interrupted();
}

static void poll_signals(void *user, int *status)
{
    (void)user;
    if (signals_reported == signals_caught)
        *status = TRC_DONE;
    else
        signals_reported++;
}

static void write_stream(void *user, int channel, const char *text, size_t length, int *status)
{
    (void)user;
    struct pollfd stream = {.fd = channel == TRC_RESULTS ? STDOUT_FILENO : STDERR_FILENO,
                            .events = POLLOUT};
    while (length) {
        ssize_t count = write(stream.fd, text, length);
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            *status = errno == EPIPE ? TRC_CLOSED : TRC_IO_FAILED;
            return;
        }
        if (count > 0) {
            text += count;
            length -= (size_t)count;
        }
        /* A reader that has stalled must not keep the user from stopping. */
        while (length && poll(&stream, 1, 500) <= 0) {
            if (signals_caught)
                return;
        }
    }
    *status = TRC_DONE;
}

static void read_standard_input(void *user, void *bytes, size_t *length, int timeout_ms,
                                int *status)
{
    (void)user;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    size_t room = *length;
    *length = 0;
    *status = TRC_DONE;
    if (poll(&input, 1, timeout_ms) <= 0)
        return;
    ssize_t count = read(input.fd, bytes, room);
    if (count > 0)
        *length = (size_t)count;
    else if (!count)
        *status = TRC_CLOSED;
    else if (errno != EINTR && errno != EAGAIN)
        *status = TRC_IO_FAILED;
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static bool locale_is_utf8(void)
{
    const char *locale = *setting("LC_ALL")     ? setting("LC_ALL")
                         : *setting("LC_CTYPE") ? setting("LC_CTYPE")
                                                : setting("LANG");
    return pattern_list_matches("*utf-8*,*utf8*", locale);
}

static void describe_terminal(void *user, struct trc_display *display, int *status)
{
    (void)user;
    bool is_dumb = !strcmp(setting("TERM"), "dumb");
    struct winsize size = {0};
    display->results_on_terminal = isatty(STDOUT_FILENO);
    display->messages_on_terminal = isatty(STDERR_FILENO) && !is_dumb;
    display->colour = display->results_on_terminal && !is_dumb && !*setting("NO_COLOR");
    display->unicode = locale_is_utf8();
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_col)
        size.ws_col = (unsigned short)strtoul(setting("COLUMNS"), NULL, 10);
    display->columns = size.ws_col;
    display->rows = size.ws_row;
    *status = TRC_DONE;
}

/* Keys come from the terminal itself, because the standard input may be the trace. */
static void take_keyboard(void)
{
    keyboard = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (keyboard < 0 || tcgetattr(keyboard, &cooked_mode))
        return;
    struct termios keys = cooked_mode;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_cc[VSUSP] = keys.c_cc[VQUIT] = _POSIX_VDISABLE;
    tcsetattr(keyboard, TCSANOW, &keys);
}

static void switch_screen(void *user, int on, int *status)
{
    const char *codes = on ? CONSOLE_ENTER_SCREEN : CONSOLE_LEAVE_SCREEN;
    restore_terminal();
    if (keyboard >= 0)
        close(keyboard);
    keyboard = -1;
    if (on)
        take_keyboard();
    write_stream(user, TRC_RESULTS, codes, strlen(codes), status);
}

static void read_keyboard(void *user, int *key, int *status)
{
    (void)user;
    unsigned char byte = 0;
    *key = keyboard >= 0 && read(keyboard, &byte, 1) == 1 ? byte : 0;
    *status = TRC_DONE;
}

/*
 * The next file to be opened would take the place of a closed stream, and get its text. The
 * stand-in is open the wrong way round, so that using it still fails.
 */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream)
            _exit(2);
    }
}

struct trc_host console_open(void)
{
    fill_closed_streams();
    static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        /* nohup means what it says. */
        if (stop_signals[i] != SIGHUP || signal(SIGHUP, SIG_IGN) != SIG_IGN)
            sigaction(stop_signals[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return (struct trc_host){
        .size = sizeof(struct trc_host),
        .write = write_stream,
        .poll = poll_signals,
        .describe_display = describe_terminal,
        .read_input = read_standard_input,
        .full_screen = switch_screen,
        .read_key = read_keyboard,
    };
}

int main(int argc, char **argv)
{
    return program_main(argc, argv);
}
