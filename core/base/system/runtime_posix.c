/* Errors, time and shared libraries on POSIX. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/system/file_posix.h"

struct system_text system_error_text(int error)
{
    struct system_text result;
    const char *text = error == ERROR_UNKNOWN_HOST   ? "No such host"
                       : error == ERROR_UNKNOWN_RATE ? "The port cannot run at that rate"
                                                     : strerror(error);
    snprintf(result.text, sizeof result.text, "%s", text);
    return result;
}

bool system_error_is_no_memory(int error)
{
    return error == ENOMEM;
}

bool system_error_is_exists(int error)
{
    return error == EEXIST;
}

uint64_t system_monotonic_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void system_sleep_ms(unsigned ms)
{
    struct timespec span = {.tv_sec = (time_t)(ms / 1000), .tv_nsec = (long)(ms % 1000) * 1000000};
    nanosleep(&span, NULL);
}

struct system_text system_utc_text(void)
{
    struct system_text result = {""};
    struct tm parts;
    time_t now = time(NULL);
    if (gmtime_r(&now, &parts))
        strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return result;
}

unsigned system_process_id(void)
{
    return (unsigned)getpid();
}

void *system_load_library(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

bool system_find_function(void *library, const char *name, void *pointer)
{
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address;
}

char *system_own_path(void)
{
    static const char landmark = 0;
    Dl_info own;
    if (!dladdr(&landmark, &own) || !own.dli_fname)
        return realpath("/proc/self/exe", NULL);
    /* For the program itself, glibc gives only argv[0]. */
    bool is_library = strstr(own.dli_fname, "libtrc.");
    char *path = is_library ? NULL : realpath("/proc/self/exe", NULL);
    return path ? path : realpath(own.dli_fname, NULL);
}
