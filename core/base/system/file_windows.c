/* Open files on Windows. */
#include "base/system/file_windows.h"

#include <stdio.h>
#include <stdlib.h>

enum { PIPE_POLL_MS = 5, MAX_TRANSFER = 1 << 30 };

static int file_from_handle(HANDLE handle, struct system_file **file)
{
    *file = NULL;
    if (handle == INVALID_HANDLE_VALUE)
        return last_error();
    *file = malloc(sizeof **file);
    if (!*file) {
        CloseHandle(handle);
        return ERROR_NOT_ENOUGH_MEMORY;
    }
    **file = (struct system_file){
        .type = GetFileType(handle) == FILE_TYPE_PIPE ? FILE_PIPE : FILE_ON_DISK, .handle = handle};
    return 0;
}

int open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags,
                struct system_file **file)
{
    const DWORD shared_as_on_posix = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return file_from_handle(CreateFileW(wide_from(path).text, access, shared_as_on_posix, NULL,
                                        disposition, flags, NULL),
                            file);
}

int system_open(const char *path, struct system_file **file)
{
    return open_handle(path, GENERIC_READ, OPEN_EXISTING, 0, file);
}

int system_create(const char *path, struct system_file **file)
{
    int error = open_handle(path, GENERIC_WRITE, CREATE_NEW, 0, file);
    if (error == ERROR_NOT_ENOUGH_MEMORY)
        system_remove(path);
    return error;
}

/* A new file takes its permissions from its folder. */
int system_create_like(const char *path, const char *model, struct system_file **file)
{
    (void)model;
    return system_create(path, file);
}

int system_open_scratch(struct system_file **file)
{
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH + 1];
    *file = NULL;
    if (!GetTempPathW(COUNT_OF(folder), folder) || !GetTempFileNameW(folder, L"trc", 0, path))
        return last_error();
    return file_from_handle(CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                        FILE_FLAG_DELETE_ON_CLOSE, NULL),
                            file);
}

int system_close(struct system_file *file)
{
    int error = 0;
    if (file && file->type == FILE_SOCKET) {
        closesocket(file->socket);
        WSACleanup();
    } else if (file && !CloseHandle(file->handle)) {
        error = last_error();
    }
    free(file);
    return error;
}

/* Whether a read would return at once, which it also does when the pipe is broken. */
static bool wait_for_pipe(HANDLE pipe, unsigned timeout_ms)
{
    DWORD waiting = 0;
    for (unsigned waited = 0; PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL) && !waiting;
         waited += PIPE_POLL_MS) {
        if (waited >= timeout_ms)
            return false;
        Sleep(PIPE_POLL_MS);
    }
    return true;
}

int system_read(struct system_file *file, void *bytes, size_t *length, unsigned timeout_ms,
                bool *at_end)
{
    *at_end = false;
    if (file->type == FILE_SOCKET)
        return read_socket(file, bytes, length, timeout_ms, at_end);
    DWORD room = (DWORD)MIN(*length, MAX_TRANSFER);
    DWORD count = 0;
    *length = 0;
    /* These values mean: give what has come, or else wait that long for the first byte. */
    COMMTIMEOUTS timeouts = {MAXDWORD, MAXDWORD, MAX(timeout_ms, 1)};
    if (file->type == FILE_SERIAL && !SetCommTimeouts(file->handle, &timeouts))
        return last_error();
    if (file->type == FILE_PIPE && !wait_for_pipe(file->handle, timeout_ms))
        return 0;
    if (!ReadFile(file->handle, bytes, room, &count, NULL) && GetLastError() != ERROR_BROKEN_PIPE)
        return last_error();
    *length = count;
    *at_end = !count && file->type != FILE_SERIAL;
    return 0;
}

int system_write(struct system_file *file, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        DWORD count = 0;
        if (!WriteFile(file->handle, (const char *)bytes + done,
                       (DWORD)MIN(length - done, MAX_TRANSFER), &count, NULL))
            return last_error();
        done += count;
    }
    return 0;
}

int system_append(const char *path, const void *bytes, size_t length)
{
    struct system_file *file = NULL;
    uint64_t size = 0;
    int error = open_handle(path, GENERIC_WRITE, OPEN_ALWAYS, 0, &file);
    if (!file)
        return error;
    error = system_file_size(file, &size);
    if (!error)
        error = system_seek(file, size);
    if (!error) {
        error = system_write(file, bytes, length);
        if (error && !system_seek(file, size))
            SetEndOfFile(file->handle);
    }
    int close_error = system_close(file);
    return error ? error : close_error;
}

int system_seek(struct system_file *file, uint64_t offset)
{
    LARGE_INTEGER place = {.QuadPart = (LONGLONG)offset};
    return SetFilePointerEx(file->handle, place, NULL, FILE_BEGIN) ? 0 : last_error();
}

int system_file_size(struct system_file *file, uint64_t *size)
{
    LARGE_INTEGER found = {.QuadPart = 0};
    int error = GetFileSizeEx(file->handle, &found) ? 0 : last_error();
    *size = (uint64_t)found.QuadPart;
    return error;
}

int system_sync(struct system_file *file)
{
    return FlushFileBuffers(file->handle) ? 0 : last_error();
}

/* A folder itself cannot be locked, so this is a file that nobody else may open while it lasts. */
int system_try_lock_folder(const char *path, struct system_file **lock, bool *is_busy)
{
    char name[LONGEST_WIDE_TEXT];
    snprintf(name, sizeof name, "%s/.trc-lock", path);
    int error = file_from_handle(CreateFileW(wide_from(name).text, GENERIC_WRITE, 0, NULL,
                                             OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL),
                                 lock);
    *is_busy = error == ERROR_SHARING_VIOLATION;
    return error;
}
