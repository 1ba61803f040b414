/* Preloaded, it makes loading any of trc's optional libraries fail as if it were not installed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *dlopen(const char *name, int mode)
{
    static const char *const refused[] = {"libz.", "libelf.", "libdw.", "libopencsd"};
    for (size_t i = 0; name && i < sizeof refused / sizeof *refused; i++) {
        if (!strncmp(name, refused[i], strlen(refused[i])))
            return NULL;
    }
    void *(*real_dlopen)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    return real_dlopen(name, mode);
}
