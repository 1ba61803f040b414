/* TCP connections and serial ports on Windows. */
#include "base/system/file_windows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ws2tcpip.h>

#include "base/pattern.h"

#define DEVICE_PREFIX "\\\\.\\"

enum { SERIAL_QUEUE_SIZE = 1 << 20 };

/* Whether the socket became ready to read, or to write, or failed. */
static bool wait_for_socket(SOCKET socket, bool to_write, unsigned timeout_ms)
{
    fd_set ready = {1, {socket}};
    fd_set failed = ready;
    struct timeval timeout = {(long)(timeout_ms / 1000), (long)(timeout_ms % 1000 * 1000)};
    return select(0, to_write ? NULL : &ready, to_write ? &ready : NULL, &failed, &timeout) > 0;
}

static int connect_within(SOCKET socket, const struct addrinfo *address, unsigned timeout_ms)
{
    u_long without_waiting = 1;
    ioctlsocket(socket, (long)FIONBIO, &without_waiting);
    if (connect(socket, address->ai_addr, (int)address->ai_addrlen) &&
        WSAGetLastError() != WSAEWOULDBLOCK)
        return WSAGetLastError();
    if (!wait_for_socket(socket, true, timeout_ms))
        return WSAETIMEDOUT;
    int error = 0;
    int size = sizeof error;
    return getsockopt(socket, SOL_SOCKET, SO_ERROR, (char *)&error, &size) ? WSAGetLastError()
                                                                           : error;
}

static int connect_to_any(const struct addrinfo *address, unsigned timeout_ms,
                          struct system_file *file)
{
    int error = WSAHOST_NOT_FOUND;
    for (; address && error; address = address->ai_next) {
        file->socket = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
        error = file->socket == INVALID_SOCKET ? WSAGetLastError()
                                               : connect_within(file->socket, address, timeout_ms);
        if (error && file->socket != INVALID_SOCKET)
            closesocket(file->socket);
    }
    return error;
}

int system_connect(const char *host, const char *port, unsigned timeout_ms,
                   struct system_file **file)
{
    WSADATA about;
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *addresses = NULL;
    struct system_file connection = {.type = FILE_SOCKET};
    *file = NULL;
    int error = WSAStartup(MAKEWORD(2, 2), &about);
    if (error)
        return error;
    error = getaddrinfo(host, port, &wanted, &addresses)
                ? WSAHOST_NOT_FOUND
                : connect_to_any(addresses, timeout_ms, &connection);
    if (addresses)
        freeaddrinfo(addresses);
    *file = error ? NULL : malloc(sizeof **file);
    if (*file) {
        **file = connection;
        return 0;
    }
    if (!error)
        closesocket(connection.socket);
    WSACleanup();
    return error ? error : ERROR_NOT_ENOUGH_MEMORY;
}

bool system_error_is_unknown_host(int error)
{
    return error == WSAHOST_NOT_FOUND;
}

int read_socket(struct system_file *file, void *bytes, size_t *length, unsigned timeout_ms,
                bool *at_end)
{
    int room = (int)MIN(*length, INT_MAX);
    *length = 0;
    if (!wait_for_socket(file->socket, false, timeout_ms))
        return 0;
    int count = recv(file->socket, bytes, room, 0);
    if (count < 0)
        return WSAGetLastError() == WSAEWOULDBLOCK ? 0 : WSAGetLastError();
    *length = (size_t)count;
    *at_end = !count;
    return 0;
}

static const char *without_device_prefix(const char *path)
{
    return strncmp(path, DEVICE_PREFIX, strlen(DEVICE_PREFIX)) != 0 ? path
                                                                    : path + strlen(DEVICE_PREFIX);
}

bool is_serial_path(const char *path)
{
    const char *name = without_device_prefix(path);
    return pattern_list_matches("COM?*", name) && !name[3 + strspn(name + 3, "0123456789")];
}

static int make_raw(HANDLE port, uint64_t baud)
{
    DCB current = {.DCBlength = sizeof current};
    if (baud > MAXDWORD)
        return ERROR_INVALID_PARAMETER;
    if (!GetCommState(port, &current))
        return last_error();
    /* All that is left zero is off: parity, flow control and the replacing of bytes. */
    DCB raw = {
        .DCBlength = sizeof raw,
        .BaudRate = baud ? (DWORD)baud : current.BaudRate,
        .fBinary = TRUE,
        .fDtrControl = DTR_CONTROL_ENABLE,
        .fRtsControl = RTS_CONTROL_ENABLE,
        .ByteSize = 8,
        .XonChar = 0x11,
        .XoffChar = 0x13,
    };
    SetupComm(port, SERIAL_QUEUE_SIZE, SERIAL_QUEUE_SIZE);
    return SetCommState(port, &raw) ? 0 : last_error();
}

int system_open_serial(const char *path, uint64_t baud, struct system_file **file)
{
    /* Ports above COM9 open only under their full name. */
    char device[MAX_PATH];
    snprintf(device, sizeof device, "%s%s", DEVICE_PREFIX, without_device_prefix(path));
    int error = open_handle(device, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0, file);
    if (!*file)
        return error;
    (*file)->type = FILE_SERIAL;
    error = make_raw((*file)->handle, baud);
    if (error) {
        system_close(*file);
        *file = NULL;
    }
    return error;
}
