/* TCP connections and serial ports on POSIX. */
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include "base/system/file_posix.h"

static int connect_within(int descriptor, const struct addrinfo *address, unsigned timeout_ms)
{
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
    if (!connect(descriptor, address->ai_addr, address->ai_addrlen))
        return 0;
    if (errno != EINPROGRESS)
        return errno;
    struct pollfd waiting = {.fd = descriptor, .events = POLLOUT};
    if (poll(&waiting, 1, (int)timeout_ms) <= 0)
        return ETIMEDOUT;
    int error = 0;
    socklen_t size = sizeof error;
    return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size) ? errno : error;
}

int system_connect(const char *host, const char *port, unsigned timeout_ms,
                   struct system_file **file)
{
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses = NULL;
    *file = NULL;
    if (getaddrinfo(host, port, &wanted, &addresses))
        return ERROR_UNKNOWN_HOST;
    int error = ERROR_UNKNOWN_HOST;
    for (const struct addrinfo *address = addresses; address && error; address = address->ai_next) {
        int descriptor = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
        error = descriptor < 0 ? errno : connect_within(descriptor, address, timeout_ms);
        if (!error)
            error = file_from_descriptor(descriptor, file);
        else if (descriptor >= 0)
            close(descriptor);
    }
    freeaddrinfo(addresses);
    return error;
}

bool system_error_is_unknown_host(int error)
{
    return error == ERROR_UNKNOWN_HOST;
}

#if defined(__linux__) && !defined(__powerpc__) && !defined(__mips__) && !defined(__sparc__)
/*
 * SWO runs at divisors of the core clock, which are seldom standard rates. Linux takes any rate
 * through termios2, whose header cannot be included beside <termios.h>.
 */
struct termios2 {
    tcflag_t input_flags, output_flags, control_flags, local_flags;
    cc_t discipline, characters[19];
    speed_t input_rate, output_rate;
};

static int set_unusual_rate(int descriptor, uint64_t baud)
{
    struct termios2 settings;
    if (ioctl(descriptor, TCGETS2, &settings))
        return errno;
    settings.control_flags = (settings.control_flags & ~(tcflag_t)(CBAUD | CIBAUD)) | CBAUDEX;
    settings.input_rate = settings.output_rate = (speed_t)baud;
    return ioctl(descriptor, TCSETS2, &settings) ? ERROR_UNKNOWN_RATE : 0;
}
#else
static int set_unusual_rate(int descriptor, uint64_t baud)
{
    (void)descriptor;
    (void)baud;
    return ERROR_UNKNOWN_RATE;
}
#endif

static int make_raw(int descriptor, uint64_t baud)
{
    struct termios settings;
    if (baud > UINT32_MAX)
        return ERROR_UNKNOWN_RATE;
    if (tcgetattr(descriptor, &settings))
        return errno == ENOTTY && !baud ? 0 : errno;
    cfmakeraw(&settings);
    settings.c_iflag &= ~(tcflag_t)(IXON | IXOFF | IXANY);
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CRTSCTS | CSTOPB)) | CLOCAL | CREAD;
    /* Unlike its siblings, cfsetspeed() takes a standard rate as a plain number. */
    bool is_set = !baud || !cfsetspeed(&settings, (speed_t)baud);
    if (tcsetattr(descriptor, TCSANOW, &settings))
        return errno;
    return is_set ? 0 : set_unusual_rate(descriptor, baud);
}

int system_open_serial(const char *path, uint64_t baud, struct system_file **file)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    int error = descriptor < 0 ? 0 : make_raw(descriptor, baud);
    if (!error)
        return file_from_descriptor(descriptor, file);
    close(descriptor);
    *file = NULL;
    return error;
}
