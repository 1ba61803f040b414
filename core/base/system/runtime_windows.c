/* Errors, text, time and shared libraries on Windows. */
#include "base/system/file_windows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int last_error(void)
{
    return GetLastError() ? (int)GetLastError() : ERROR_GEN_FAILURE;
}

struct wide_text wide_from(const char *text)
{
    struct wide_text wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, COUNT_OF(wide.text)))
        wide.text[0] = 0;
    return wide;
}

char *utf8_from(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = calloc((size_t)size + 1, 1);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

struct system_text system_error_text(int error)
{
    const DWORD as_one_line =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    struct system_text result = {""};
    wchar_t wide[sizeof result.text];
    DWORD length = FormatMessageW(as_one_line, NULL, (DWORD)error, 0, wide, COUNT_OF(wide), NULL);
    while (length && (wide[length - 1] <= L' ' || wide[length - 1] == L'.'))
        length--;
    if (!length || !WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, result.text,
                                        sizeof result.text - 1, NULL, NULL))
        snprintf(result.text, sizeof result.text, "Windows error %d", error);
    return result;
}

bool system_error_is_no_memory(int error)
{
    return error == ERROR_NOT_ENOUGH_MEMORY;
}

bool system_error_is_exists(int error)
{
    return error == ERROR_FILE_EXISTS || error == ERROR_ALREADY_EXISTS;
}

uint64_t system_monotonic_ms(void)
{
    return GetTickCount64();
}

void system_sleep_ms(unsigned ms)
{
    Sleep(ms);
}

struct system_text system_utc_text(void)
{
    struct system_text result;
    SYSTEMTIME now;
    GetSystemTime(&now);
    snprintf(result.text, sizeof result.text, "%04d-%02d-%02dT%02d:%02d:%02dZ", now.wYear,
             now.wMonth, now.wDay, now.wHour, now.wMinute, now.wSecond);
    return result;
}

unsigned system_process_id(void)
{
    return GetCurrentProcessId();
}

static struct wide_text own_file(void)
{
    static const wchar_t landmark = 0;
    const DWORD by_address =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    struct wide_text path = {L""};
    HMODULE own = NULL;
    if (GetModuleHandleExW(by_address, &landmark, &own))
        GetModuleFileNameW(own, path.text, COUNT_OF(path.text) - MAX_PATH);
    return path;
}

/* Beside our own file, or in the system's folder: never in the current one, with the user's data.
 */
void *system_load_library(const char *name)
{
    struct wide_text beside = own_file();
    wchar_t *separator = wcsrchr(beside.text, L'\\');
    HMODULE library = NULL;
    if (separator && MultiByteToWideChar(CP_UTF8, 0, name, -1, separator + 1, MAX_PATH))
        library = LoadLibraryW(beside.text);
    return library ? library : LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

bool system_find_function(void *library, const char *name, void *pointer)
{
    FARPROC address = GetProcAddress(library, name);
    memcpy(pointer, &address, sizeof address);
    return address;
}

char *system_own_path(void)
{
    struct wide_text own = own_file();
    char *path = own.text[0] ? utf8_from(own.text) : NULL;
    for (char *at = path; at && (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}
