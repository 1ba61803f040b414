#include "cli/process.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/system/file_windows.h"

char *process_find(const char *name)
{
    /* PATH alone is searched, and not the current folder. */
    wchar_t path[4 * MAX_PATH];
    const wchar_t *folders = strpbrk(name, SYSTEM_PATH_SEPARATORS) ? L"." : _wgetenv(L"PATH");
    DWORD length =
        folders ? SearchPathW(folders, wide_from(name).text, L".exe", COUNT_OF(path), path, NULL)
                : 0;
    return length && length < COUNT_OF(path) ? utf8_from(path) : NULL;
}

/* As the C runtime splits words: a backslash is special only in a run that ends at a quote. */
static void append_quoted(struct job *job, struct bytes *line, const char *word)
{
    bytes_append(job, line, "\"", 1);
    for (size_t backslashes = 0;; word++) {
        if (*word == '"' || !*word) {
            for (size_t i = 0; i < backslashes + (*word == '"'); i++)
                bytes_append(job, line, "\\", 1);
        }
        if (!*word)
            break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        bytes_append(job, line, word, 1);
    }
    bytes_append(job, line, "\" ", 2);
}

/* The process, or null. */
static HANDLE start(const char *const *argv, STARTUPINFOW *startup)
{
    struct job job = {0};
    struct bytes line = {0};
    for (; *argv; argv++)
        append_quoted(&job, &line, *argv);
    bytes_append(&job, &line, "", 1);
    struct wide_text wide = wide_from(job_ok(&job) ? (const char *)line.items : "");
    PROCESS_INFORMATION child = {0};
    startup->cb = sizeof *startup;
    if (CreateProcessW(NULL, wide.text, NULL, NULL, TRUE, 0, NULL, NULL, startup, &child))
        CloseHandle(child.hThread);
    free(line.items);
    return child.hProcess;
}

static int wait_for(HANDLE process)
{
    DWORD status = 0;
    bool known = WaitForSingleObject(process, INFINITE) == WAIT_OBJECT_0 &&
                 GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return known ? (int)status : -1;
}

int process_capture(const char *const *argv, char *output, size_t room)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    struct system_file pipe = {.type = FILE_PIPE};
    HANDLE writing_end = NULL;
    output[0] = '\0';
    if (!CreatePipe(&pipe.handle, &writing_end, &inherited, 0))
        return -1;
    STARTUPINFOW startup = {
        .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = writing_end, .hStdError = writing_end};
    HANDLE process = start(argv, &startup);
    CloseHandle(writing_end);
    if (process && !process_read_output(&pipe, output, room))
        TerminateProcess(process, 1);
    CloseHandle(pipe.handle);
    return process ? wait_for(process) : -1;
}

static BOOL WINAPI leave_to_child(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* Windows cannot replace a process, so this one waits, and ends as the other does. */
void process_replace(const char *const *argv)
{
    STARTUPINFOW startup = {0};
    HANDLE process = start(argv, &startup);
    if (!process)
        return;
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    exit(wait_for(process));
}
