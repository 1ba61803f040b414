/** @file Outcomes of the library's calls and of the host's callbacks. */
#ifndef TRC_STATUS_H
#define TRC_STATUS_H

#if defined(_WIN32) && defined(TRC_BUILDING)
#define TRC_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TRC_API __attribute__((visibility("default")))
#else
#define TRC_API
#endif

enum trc_status {
    TRC_DONE = 0,
    TRC_CANCELLED = 1, /**< The user asked to stop, or a callback did not complete. */
    TRC_CLOSED = 2,    /**< The other end is gone: end of input, or a closed output pipe. */
    TRC_BAD_USAGE = 3, /**< The command line is wrong. */
    TRC_BAD_INPUT = 4, /**< The input is no trace, or is beyond a stated limit. */
    TRC_IO_FAILED = 5, /**< A file, a connection or target memory could not be used. */
    TRC_NO_MEMORY = 6,
    TRC_NOT_FOUND = 7,  /**< No such symbol, section or recorder. */
    TRC_UNAVAILABLE = 8 /**< A feature needs a library that is not installed. */
};

/** What a command returns, and what the `trc` program exits with. */
enum trc_exit {
    TRC_EXIT_DONE = 0,
    TRC_EXIT_FOUND = 1, /**< `trc check` found a problem. */
    TRC_EXIT_ERROR = 2
};

#endif
