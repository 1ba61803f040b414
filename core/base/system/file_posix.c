/* Open files on POSIX. */
#include "base/system/file_posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct system_file {
    int descriptor;
    bool may_wait;
};

int file_from_descriptor(int descriptor, struct system_file **file)
{
    *file = NULL;
    if (descriptor < 0)
        return errno;
    struct stat status;
    int error = fstat(descriptor, &status) ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
    if (!error)
        *file = malloc(sizeof **file);
    if (!*file) {
        close(descriptor);
        return error ? error : ENOMEM;
    }
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    **file = (struct system_file){descriptor, !S_ISREG(status.st_mode)};
    return 0;
}

int system_open(const char *path, struct system_file **file)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer, deaf to the user. */
    return file_from_descriptor(open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY), file);
}

static int create(const char *path, mode_t mode, struct system_file **file)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, mode);
    int error = file_from_descriptor(descriptor, file);
    if (error && descriptor >= 0)
        unlink(path);
    return error;
}

int system_create(const char *path, struct system_file **file)
{
    return create(path, 0666, file);
}

int system_create_like(const char *path, const char *model, struct system_file **file)
{
    struct stat status;
    if (stat(model, &status))
        return system_create(path, file);
    int error = create(path, S_IRUSR | S_IWUSR, file);
    if (!*file)
        return error;
    /* Only root can keep the owner. Another group must not gain what this one was allowed. */
    int descriptor = (*file)->descriptor;
    bool has_group = !fchown(descriptor, status.st_uid, status.st_gid) ||
                     !fchown(descriptor, (uid_t)-1, status.st_gid);
    fchmod(descriptor, status.st_mode & (S_IRWXU | (has_group ? S_IRWXG : 0) | S_IRWXO));
    return 0;
}

int system_open_scratch(struct system_file **file)
{
    /* /tmp is often in memory, which is what a scratch file is there to spare. */
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = access("/var/tmp", W_OK) ? "/tmp" : "/var/tmp";
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/trc-XXXXXX", folder) >= (int)sizeof path)
        return ENAMETOOLONG;
    int descriptor = mkstemp(path);
    if (descriptor >= 0)
        unlink(path);
    return file_from_descriptor(descriptor, file);
}

int system_close(struct system_file *file)
{
    int error = file && close(file->descriptor) && errno != EINTR ? errno : 0;
    free(file);
    return error;
}

int system_read(struct system_file *file, void *bytes, size_t *length, unsigned timeout_ms,
                bool *at_end)
{
    size_t room = *length;
    *length = 0;
    *at_end = false;
    struct pollfd waiting = {.fd = file->descriptor, .events = POLLIN};
    if (file->may_wait && poll(&waiting, 1, (int)timeout_ms) <= 0)
        return 0;
    ssize_t count = read(file->descriptor, bytes, room);
    if (count < 0 && errno == EAGAIN) /* macOS cannot poll a device, and says that it is ready */
        system_sleep_ms(timeout_ms);
    else if (count < 0)
        return errno == EINTR ? 0 : errno;
    *length = (size_t)MAX(count, 0);
    *at_end = count == 0;
    return 0;
}

int system_write(struct system_file *file, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = write(file->descriptor, (const char *)bytes + done, length - done);
        if (count < 0 && errno != EINTR)
            return errno;
        done += (size_t)MAX(count, 0);
    }
    return 0;
}

int system_append(const char *path, const void *bytes, size_t length)
{
    struct system_file *file = NULL;
    uint64_t size = 0;
    int error = file_from_descriptor(open(path, O_WRONLY | O_CREAT | O_APPEND, 0666), &file);
    if (!file)
        return error;
    error = system_file_size(file, &size);
    if (!error) {
        error = system_write(file, bytes, length);
        if (error && ftruncate(file->descriptor, (off_t)size))
            error = errno;
    }
    int close_error = system_close(file);
    return error ? error : close_error;
}

int system_seek(struct system_file *file, uint64_t offset)
{
    return lseek(file->descriptor, (off_t)offset, SEEK_SET) < 0 ? errno : 0;
}

int system_file_size(struct system_file *file, uint64_t *size)
{
    struct stat status;
    *size = 0;
    if (fstat(file->descriptor, &status))
        return errno;
    *size = (uint64_t)status.st_size;
    return 0;
}

bool system_file_is_at(struct system_file *file, const char *path)
{
    struct stat opened;
    struct stat named;
    return !fstat(file->descriptor, &opened) && !stat(path, &named) &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

int system_sync(struct system_file *file)
{
    return fsync(file->descriptor) && errno != EINVAL && errno != ENOTSUP ? errno : 0;
}

int system_try_lock_folder(const char *path, struct system_file **lock, bool *is_busy)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int error = descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) ? errno : 0;
    *lock = error ? NULL : malloc(sizeof **lock);
    if (*lock)
        **lock = (struct system_file){descriptor, false};
    else if (descriptor >= 0)
        close(descriptor);
    *is_busy = error == EWOULDBLOCK;
    return error || *lock ? error : ENOMEM;
}
