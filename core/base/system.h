/*
 * Every system call that the library makes, implemented once for POSIX and once for Windows.
 * Paths are UTF-8. A function that returns `int` gives 0, or an error for system_error_text().
 */
#ifndef TRC_BASE_SYSTEM_H
#define TRC_BASE_SYSTEM_H

#include "base/common.h"

#ifdef _WIN32
#define SYSTEM_PATH_SEPARATORS "/\\"
#else
#define SYSTEM_PATH_SEPARATORS "/"
#endif

struct system_text {
    char text[160];
};

struct system_text system_error_text(int error);
bool system_error_is_exists(int error);
bool system_error_is_no_memory(int error);
bool system_error_is_unknown_host(int error);

uint64_t system_monotonic_ms(void);
void system_sleep_ms(unsigned ms);
/* The time of day in UTC, as "2026-01-31T03:00:00Z". */
struct system_text system_utc_text(void);
unsigned system_process_id(void);

enum path_kind { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_DEVICE, PATH_PIPE };

enum path_kind system_path_kind(const char *path);
bool system_same_file(const char *a, const char *b);
/* Where the path leads through any links, which need not exist yet; free() it. Null on failure. */
char *system_link_target(const char *path);
/* With `replace` off, fails if `to` exists. */
int system_rename(const char *from, const char *to, bool replace);
/* Removes a file, or an empty folder. */
int system_remove(const char *path);
/* Adds to a file, which it creates if need be: all of the bytes, or none. */
int system_append(const char *path, const void *bytes, size_t length);
int system_make_folder(const char *path);
/* Calls `visit` with the name of each entry but "." and "..", in any order, while it returns true.
 */
int system_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user);

/* An open file, pipe, socket or serial port. */
struct system_file;

int system_open(const char *path, struct system_file **file);
/* Creates a file to write. Fails if the path exists. */
int system_create(const char *path, struct system_file **file);
/* The same, with the permissions of the file `model` if there is one. */
int system_create_like(const char *path, const char *model, struct system_file **file);
/* A file to write and read back, which no other program sees and which vanishes when closed. */
int system_open_scratch(struct system_file **file);
/* Raw mode, with no flow control. A `baud` of 0 keeps the port's rate. */
int system_open_serial(const char *path, uint64_t baud, struct system_file **file);
int system_connect(const char *host, const char *port, unsigned timeout_ms,
                   struct system_file **file);
/* Accepts null. */
int system_close(struct system_file *file);

/* `*length` is the room, then the bytes read: 0 at the end, or if none came in `timeout_ms`. */
int system_read(struct system_file *file, void *bytes, size_t *length, unsigned timeout_ms,
                bool *at_end);
int system_write(struct system_file *file, const void *bytes, size_t length);
int system_seek(struct system_file *file, uint64_t offset);
int system_file_size(struct system_file *file, uint64_t *size);
/* Whether the path still names this file. */
bool system_file_is_at(struct system_file *file, const char *path);
/* Returns once the file's bytes are on the disk. */
int system_sync(struct system_file *file);

/* Takes the folder's lock, unless another has it. system_close() or the process's end frees it. */
int system_try_lock_folder(const char *path, struct system_file **lock, bool *is_busy);

/* A shared library that stays loaded, or null. */
void *system_load_library(const char *name);
/* Stores the function's address in the function pointer at `pointer`. False if it has none. */
bool system_find_function(void *library, const char *name, void *pointer);

/* The absolute path, with "/" between its parts, of the file that holds this code; free() it. */
char *system_own_path(void);

#endif
