/* Paths and folders on POSIX. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"

enum path_kind system_path_kind(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return PATH_MISSING;
    if (S_ISDIR(status.st_mode))
        return PATH_FOLDER;
    if (S_ISCHR(status.st_mode))
        return PATH_DEVICE;
    return S_ISREG(status.st_mode) ? PATH_FILE : PATH_PIPE;
}

bool system_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *system_link_target(const char *path)
{
    enum { MOST_LINKS = 40 };
    char found[PATH_MAX];
    char link[PATH_MAX];
    if (snprintf(found, sizeof found, "%s", path) >= (int)sizeof found)
        return NULL;
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t length = readlink(found, link, sizeof link);
        if (length <= 0)
            return strdup(found);
        const char *slash = strrchr(found, '/');
        size_t kept = link[0] == '/' || !slash ? 0 : (size_t)(slash + 1 - found);
        if (kept + (size_t)length >= sizeof found)
            break;
        memcpy(found + kept, link, (size_t)length);
        found[kept + (size_t)length] = '\0';
    }
    return NULL;
}

int system_rename(const char *from, const char *to, bool replace)
{
    if (!replace) {
        /* Unlike rename(), link() refuses a name that is taken. Not every file system has it. */
        struct stat status;
        if (!link(from, to))
            return system_remove(from);
        if (errno == EEXIST || !lstat(to, &status))
            return EEXIST;
    }
    return rename(from, to) ? errno : 0;
}

int system_remove(const char *path)
{
    return remove(path) ? errno : 0;
}

int system_make_folder(const char *path)
{
    return mkdir(path, 0777) ? errno : 0;
}

int system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !visit(user, entry->d_name))
            break;
    }
    closedir(folder);
    return 0;
}
