#include "cli/console.h"

#include <conio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/file_windows.h"

static volatile LONG interrupts_caught;
static LONG interrupts_reported;

/* A read of the standard input cannot time out, so a thread does it, a piece at a time. */
static struct {
    HANDLE filled, emptied;
    char bytes[64 * KIB];
    DWORD length, taken;
    bool failed;
} piece;

void console_exit_interrupted(void)
{
    if (interrupts_caught)
        ExitProcess(STATUS_CONTROL_C_EXIT);
}

static BOOL WINAPI note_interrupt(DWORD event)
{
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) &&
           InterlockedIncrement(&interrupts_caught) < CONSOLE_INSISTENT;
}

static void poll_interrupts(void *user, int *status)
{
    (void)user;
    if (interrupts_reported == interrupts_caught)
        *status = TRC_DONE;
    else
        interrupts_reported++;
}

static void write_stream(void *user, int channel, const char *text, size_t length, int *status)
{
    (void)user;
    struct system_file stream = {
        .handle = GetStdHandle(channel == TRC_RESULTS ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE)};
    int error = system_write(&stream, text, length);
    bool is_closed =
        error == ERROR_BROKEN_PIPE || error == ERROR_NO_DATA || error == ERROR_PIPE_NOT_CONNECTED;
    *status = !error ? TRC_DONE : is_closed ? TRC_CLOSED : TRC_IO_FAILED;
}

static DWORD WINAPI read_pieces(void *unused)
{
    (void)unused;
    do {
        piece.length = piece.taken = 0;
        piece.failed = !ReadFile(GetStdHandle(STD_INPUT_HANDLE), piece.bytes, sizeof piece.bytes,
                                 &piece.length, NULL) &&
                       GetLastError() != ERROR_BROKEN_PIPE;
        SetEvent(piece.filled);
    } while (WaitForSingleObject(piece.emptied, INFINITE) == WAIT_OBJECT_0);
    return 0;
}

static bool start_reading(void)
{
    piece.filled = CreateEventW(NULL, TRUE, FALSE, NULL);
    piece.emptied = CreateEventW(NULL, FALSE, FALSE, NULL);
    return piece.filled && piece.emptied && CreateThread(NULL, 0, read_pieces, NULL, 0, NULL);
}

static void read_standard_input(void *user, void *bytes, size_t *length, int timeout_ms,
                                int *status)
{
    (void)user;
    size_t room = *length;
    *length = 0;
    *status = piece.filled || start_reading() ? TRC_DONE : TRC_IO_FAILED;
    if (*status != TRC_DONE ||
        WaitForSingleObject(piece.filled, (DWORD)timeout_ms) != WAIT_OBJECT_0)
        return;
    if (!piece.length) {
        *status = piece.failed ? TRC_IO_FAILED : TRC_CLOSED;
        return;
    }
    *length = MIN(room, piece.length - piece.taken);
    memcpy(bytes, piece.bytes + piece.taken, *length);
    piece.taken += (DWORD)*length;
    if (piece.taken == piece.length) {
        ResetEvent(piece.filled);
        SetEvent(piece.emptied);
    }
}

/* Whether the stream is a console that obeys escape codes, as it is asked to here. */
static bool enable_escape_codes(DWORD stream)
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream), &mode) &&
           SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static void describe_console(void *user, struct trc_display *display, int *status)
{
    (void)user;
    const char *no_colour = getenv("NO_COLOR");
    CONSOLE_SCREEN_BUFFER_INFO screen;
    display->results_on_terminal =
        GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen) != 0;
    display->messages_on_terminal = enable_escape_codes(STD_ERROR_HANDLE);
    display->colour = enable_escape_codes(STD_OUTPUT_HANDLE) && !(no_colour && *no_colour);
    if (display->results_on_terminal) {
        display->unicode = true;
        display->columns = screen.srWindow.Right - screen.srWindow.Left + 1;
        display->rows = screen.srWindow.Bottom - screen.srWindow.Top + 1;
    }
    *status = TRC_DONE;
}

static void switch_screen(void *user, int on, int *status)
{
    const char *codes = on ? CONSOLE_ENTER_SCREEN : CONSOLE_LEAVE_SCREEN;
    write_stream(user, TRC_RESULTS, codes, strlen(codes), status);
}

static void read_keyboard(void *user, int *key, int *status)
{
    (void)user;
    *key = _kbhit() ? _getch() : 0;
    *status = TRC_DONE;
}

struct trc_host console_open(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
    return (struct trc_host){
        .size = sizeof(struct trc_host),
        .write = write_stream,
        .poll = poll_interrupts,
        .describe_display = describe_console,
        .read_input = read_standard_input,
        .full_screen = switch_screen,
        .read_key = read_keyboard,
    };
}

int wmain(int argc, wchar_t **wide_argv);

int wmain(int argc, wchar_t **wide_argv)
{
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    int converted = 0;
    while (argv && converted < argc && (argv[converted] = utf8_from(wide_argv[converted])))
        converted++;

    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    int exit = converted == argc ? program_main(argc, argv) : TRC_EXIT_ERROR;
    SetConsoleOutputCP(code_page);
    while (converted)
        free(argv[--converted]);
    free(argv);
    return exit;
}
