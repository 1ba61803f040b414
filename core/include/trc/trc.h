/**
 * @file libtrc: runs trc's commands, and reads any trace as events.
 *
 * The library has no global state. Sessions are independent; use each on one thread at a time.
 * Only instruction trace must be read on one thread at a time in all, because OpenCSD has such
 * state. All text is UTF-8, file names included.
 */
#ifndef TRC_TRC_H
#define TRC_TRC_H

#include "trc/event.h"
#include "trc/host.h"
#include "trc/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A host, and what has been learnt of its target between commands. */
struct trc_session;

/** Returns the library's version, such as "1.0.0". */
TRC_API const char *trc_version(void);

/** Starts a session with a copy of `host`, which may be null. Returns null when out of memory. */
TRC_API struct trc_session *trc_session_new(const struct trc_host *host);
TRC_API void trc_session_free(struct trc_session *session);

/** Returns how the session's last call ended: an enum trc_status. */
TRC_API int trc_session_status(const struct trc_session *session);

/** Returns a line that says why the last call failed, safe to print, or "" if it did not. */
TRC_API const char *trc_session_error(const struct trc_session *session);

/**
 * Runs a command, such as {"events", "dump.bin", "--json"}. Returns an enum trc_exit. The host
 * shows trc_session_error() itself, in whatever way it shows errors.
 */
TRC_API int trc_run(struct trc_session *session, int argc, const char *const *argv);

/** Takes a batch. Set `*status` to TRC_DONE to go on; it is TRC_CANCELLED on entry. */
typedef void trc_batch_callback(void *user, const struct trc_batch *batch, int *status);

/**
 * Reads a trace as events. `argv` is what follows `trc events`: a SOURCE, its options and any
 * filters. Returns an enum trc_status.
 */
TRC_API int trc_read(struct trc_session *session, int argc, const char *const *argv,
                     trc_batch_callback *callback, void *user);

/** A command whose input the host supplies as it arrives. */
struct trc_live;

/** Starts a command given without a SOURCE, such as {"events", "--json"}. Null on failure. */
TRC_API struct trc_live *trc_live_open(struct trc_session *session, int argc,
                                       const char *const *argv);

/** Decodes more bytes, cut anywhere. This and the next two return an enum trc_status. */
TRC_API int trc_live_feed(struct trc_live *live, const void *bytes, size_t length);

/** Shows what was waiting for later bytes. Call it after 50 ms of silence. */
TRC_API int trc_live_flush(struct trc_live *live);

/** Reports that the host dropped `length` bytes at this point; 0 when it cannot say how many. */
TRC_API int trc_live_gap(struct trc_live *live, uint64_t length);

/** Ends the input, finishes the command and frees it. Returns an enum trc_exit. */
TRC_API int trc_live_close(struct trc_live *live);

#ifdef __cplusplus
}
#endif

#endif
