/* Paths and folders on Windows. */
#include "base/system/file_windows.h"

#include <stdio.h>
#include <string.h>

#define PIPE_PREFIX "\\\\.\\pipe\\"

enum path_kind system_path_kind(const char *path)
{
    if (is_serial_path(path))
        return PATH_DEVICE;
    if (!strncmp(path, PIPE_PREFIX, strlen(PIPE_PREFIX)))
        return PATH_PIPE;
    DWORD attributes = GetFileAttributesW(wide_from(path).text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return PATH_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

static struct system_file *open_to_ask(const char *path)
{
    struct system_file *file = NULL;
    open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, &file);
    return file;
}

bool system_file_is_at(struct system_file *file, const char *path)
{
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    struct system_file *named = open_to_ask(path);
    bool is_same = named && GetFileInformationByHandle(file->handle, &first) &&
                   GetFileInformationByHandle(named->handle, &second) &&
                   first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
                   first.nFileIndexHigh == second.nFileIndexHigh &&
                   first.nFileIndexLow == second.nFileIndexLow;
    system_close(named);
    return is_same;
}

bool system_same_file(const char *a, const char *b)
{
    struct system_file *file = open_to_ask(a);
    bool is_same = file && system_file_is_at(file, b);
    system_close(file);
    return is_same;
}

char *system_link_target(const char *path)
{
    struct wide_text wide = wide_from(path);
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return _strdup(path);
    struct system_file *file = open_to_ask(path);
    DWORD length =
        file ? GetFinalPathNameByHandleW(file->handle, wide.text, COUNT_OF(wide.text), 0) : 0;
    system_close(file);
    return length && length < COUNT_OF(wide.text) ? utf8_from(wide.text) : NULL;
}

int system_rename(const char *from, const char *to, bool replace)
{
    return MoveFileExW(wide_from(from).text, wide_from(to).text,
                       replace ? MOVEFILE_REPLACE_EXISTING : 0)
               ? 0
               : last_error();
}

int system_remove(const char *path)
{
    struct wide_text wide = wide_from(path);
    return RemoveDirectoryW(wide.text) || DeleteFileW(wide.text) ? 0 : last_error();
}

int system_make_folder(const char *path)
{
    return CreateDirectoryW(wide_from(path).text, NULL) ? 0 : last_error();
}

int system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    char text[LONGEST_WIDE_TEXT];
    WIN32_FIND_DATAW entry;
    if (snprintf(text, sizeof text, "%s/*", path) >= (int)sizeof text)
        return ERROR_FILENAME_EXCED_RANGE;
    HANDLE search = FindFirstFileW(wide_from(text).text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return last_error();
    bool goes_on = true;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, sizeof text, NULL, NULL) &&
            strcmp(text, ".") != 0 && strcmp(text, "..") != 0)
            goes_on = visit(user, text);
    } while (goes_on && FindNextFileW(search, &entry));
    FindClose(search);
    return 0;
}
