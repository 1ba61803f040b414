/* What the Windows files of the system layer share. */
#ifndef TRC_BASE_SYSTEM_FILE_WINDOWS_H
#define TRC_BASE_SYSTEM_FILE_WINDOWS_H

#include <winsock2.h>

#include <windows.h>

#include "base/system.h"

enum file_type { FILE_ON_DISK, FILE_PIPE, FILE_SERIAL, FILE_SOCKET };

struct system_file {
    enum file_type type;
    HANDLE handle;
    SOCKET socket;
};

/* Never 0, so that a failure cannot pass for a success. */
int last_error(void);

/* Conversions between UTF-8 and UTF-16; free() the result. Null when out of memory. */
wchar_t *wide_from(const char *text);
char *utf8_from(const wchar_t *text);

/* Whether the path is "COM3" or "\\.\COM3". */
bool is_serial_path(const char *path);

int open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags,
                struct system_file **file);

int read_socket(struct system_file *file, void *bytes, size_t *length, unsigned timeout_ms,
                bool *at_end);

#endif
