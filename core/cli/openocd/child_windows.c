/*
 * A child of OpenOCD on Windows. It cannot list the handles that it inherited, so it holds
 * OpenOCD's sockets until it ends, which it does when its input closes.
 */
#include "cli/openocd/child.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>
/* This needs windows.h first. */
#include <sddl.h>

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

int child_make_private_folder(char *path)
{
    /* Full access for the owner, here and in all that is inside, and nothing from the parent. */
    static const char owner_only[] = "D:P(A;OICI;FA;;;OW)";
    static wchar_t wide[LONGEST_PATH];
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    char *ending = path + strlen(path) - strlen("XXXXXX");
    int error = ERROR_ALREADY_EXISTS;

    if (!ConvertStringSecurityDescriptorToSecurityDescriptorA(owner_only, SDDL_REVISION_1,
                                                              &security.lpSecurityDescriptor, NULL))
        return (int)GetLastError();
    for (unsigned number = GetCurrentProcessId(); error == ERROR_ALREADY_EXISTS; number++) {
        snprintf(ending, sizeof "XXXXXX", "%06x", number & 0xFFFFFF);
        bool is_made = MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH) &&
                       CreateDirectoryW(wide, &security);
        error = is_made ? 0 : (int)GetLastError();
    }
    LocalFree(security.lpSecurityDescriptor);
    return error;
}
