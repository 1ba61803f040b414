/* Paths and folders on Windows. */
#include "base/system/file_windows.h"

#include <stdlib.h>
#include <string.h>

#define PIPE_PREFIX "\\\\.\\pipe\\"

enum path_kind system_path_kind(const char *path)
{
    if (is_serial_path(path))
        return PATH_DEVICE;
    if (!strncmp(path, PIPE_PREFIX, strlen(PIPE_PREFIX)))
        return PATH_PIPE;
    wchar_t *wide = wide_from(path);
    DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    free(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return PATH_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *about)
{
    struct system_file *file = NULL;
    open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, &file);
    bool known = file && GetFileInformationByHandle(file->handle, about);
    system_close(file);
    return known;
}

bool system_same_file(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    return identify(a, &first) && identify(b, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

int system_rename(const char *from, const char *to, bool replace)
{
    wchar_t *wide_old = wide_from(from);
    wchar_t *wide_new = wide_from(to);
    int error = ERROR_NOT_ENOUGH_MEMORY;
    if (wide_old && wide_new)
        error = MoveFileExW(wide_old, wide_new, replace ? MOVEFILE_REPLACE_EXISTING : 0)
                    ? 0
                    : last_error();
    free(wide_old);
    free(wide_new);
    return error;
}

int system_remove(const char *path)
{
    wchar_t *wide = wide_from(path);
    int error = !wide                                         ? ERROR_NOT_ENOUGH_MEMORY
                : RemoveDirectoryW(wide) || DeleteFileW(wide) ? 0
                                                              : last_error();
    free(wide);
    return error;
}

int system_make_folder(const char *path)
{
    wchar_t *wide = wide_from(path);
    int error = !wide ? ERROR_NOT_ENOUGH_MEMORY : CreateDirectoryW(wide, NULL) ? 0 : last_error();
    free(wide);
    return error;
}

static int visit_all(HANDLE search, WIN32_FIND_DATAW *entry,
                     bool (*visit)(void *user, const char *name), void *user)
{
    bool goes_on = true;
    do {
        char *name = utf8_from(entry->cFileName);
        if (!name)
            return ERROR_NOT_ENOUGH_MEMORY;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            goes_on = visit(user, name);
        free(name);
    } while (goes_on && FindNextFileW(search, entry));
    return 0;
}

int system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    static const wchar_t everything[] = L"/*";
    wchar_t *folder = wide_from(path);
    size_t length = folder ? wcslen(folder) : 0;
    wchar_t *pattern = folder ? realloc(folder, length * sizeof *folder + sizeof everything) : NULL;
    if (!pattern) {
        free(folder);
        return ERROR_NOT_ENOUGH_MEMORY;
    }
    memcpy(pattern + length, everything, sizeof everything);

    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    int error =
        search == INVALID_HANDLE_VALUE ? last_error() : visit_all(search, &entry, visit, user);
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    free(pattern);
    return error;
}
