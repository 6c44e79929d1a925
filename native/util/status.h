/* Results and error reports. A function that fails says why once, with pqz_fail, and its callers
 * pass the status up. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum pqz_status {
    PQZ_OK,
    PQZ_EINPUT,    /* bad input or usage */
    PQZ_EORIGIN,   /* bad input that giving the origin would cure */
    PQZ_EIMAGE,    /* a cached file is damaged or of another version */
    PQZ_EFAILED,   /* the system or a library failed */
    PQZ_EBOGUS,    /* a signature was checked and is wrong; this has no report */
    PQZ_ENOLADDER, /* no MTL ladder covers a signature; this has no report */
} pqz_status;

/* Cause and remedy are whole sentences. An empty file and line 0 mean that they do not apply. */
typedef struct pqz_error {
    pqz_status status;
    uint64_t line;
    char file[1024], cause[2048], remedy[512];
} pqz_error;

#define PQZ_TRY(call)                                                                              \
    do {                                                                                           \
        pqz_status tried = (call);                                                                 \
        if (tried != PQZ_OK) return tried;                                                         \
    } while (0)
#define PQZ_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define PQZ_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PQZ_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PQZ_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Records why something failed. It is thread-safe, and only the first report is kept. */
PQZ_PRINTF(5)
void pqz_report(pqz_status status, const char *file, uint64_t line, const char *remedy,
                const char *cause, ...);
/* These report and then yield `status`. They are macros so that the static analyser sees which
 * status is returned. */
#define pqz_fail_at(status, file, line, remedy, ...)                                               \
    (pqz_report(status, file, line, remedy, __VA_ARGS__), (status))
#define pqz_fail(status, remedy, ...) pqz_fail_at(status, NULL, 0, remedy, __VA_ARGS__)
/* Reports "Could not <action> <path>: <the text of errno>." */
#define pqz_fail_errno(status, action, path) (pqz_report_errno(status, action, path), (status))
void pqz_report_errno(pqz_status status, const char *action, const char *path);

const pqz_error *pqz_last_error(void);
void pqz_clear_error(void);
/* Prints the report, if any, as an event, and returns the exit status for `status`. */
int pqz_exit_status(pqz_status status);

/* These end the process with a report when memory runs out. pqz_alloc zeroes. */
__attribute__((returns_nonnull)) void *pqz_alloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *pqz_realloc(void *memory, size_t count, size_t size);
__attribute__((noreturn)) void pqz_out_of_memory(void);
