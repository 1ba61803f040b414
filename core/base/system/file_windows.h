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

enum { LONGEST_WIDE_TEXT = 8192 };

/* UTF-16, returned by value so that no use of a path can run out of memory. */
struct wide_text {
    wchar_t text[LONGEST_WIDE_TEXT];
};

/* Text that is too long becomes empty, which names no file. */
struct wide_text wide_from(const char *text);

/* free() the result. Null when out of memory. */
char *utf8_from(const wchar_t *text);

/* Whether the path is "COM3" or "\\.\COM3". */
bool is_serial_path(const char *path);

int open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags,
                struct system_file **file);

int read_socket(struct system_file *file, void *bytes, size_t *length, unsigned timeout_ms,
                bool *at_end);

#endif
