/*
 * A child of OpenOCD on Windows. It cannot list the handles that it inherited, so it holds
 * OpenOCD's sockets until it ends, which it does when its input closes.
 */
#include "cli/openocd/child.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

enum { LONGEST_PATH = 32768 };

void child_settle(void)
{
    SetConsoleCtrlHandler(NULL, TRUE);
}

bool child_is_abandoned(void)
{
    return false;
}

int child_redirect_output(const char *path)
{
    static wchar_t wide[LONGEST_PATH];

    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH))
        return (int)GetLastError();
    HANDLE file = CreateFileW(wide, FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return (int)GetLastError();
    /* For a console program this sets the standard handle too. */
    return _dup2(_open_osfhandle((intptr_t)file, _O_BINARY), 1) == 0 ? 0 : ERROR_INVALID_HANDLE;
}
