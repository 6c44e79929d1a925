#include "util/status.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/json.h"

static pqz_error error;
static pthread_mutex_t error_lock = PTHREAD_MUTEX_INITIALIZER;

void pqz_report(pqz_status status, const char *file, uint64_t line, const char *remedy,
                const char *cause, ...) {
    pthread_mutex_lock(&error_lock);
    if (error.status == PQZ_OK) {
        error.status = status;
        error.line = line;
        snprintf(error.file, sizeof error.file, "%s", file ? file : "");
        snprintf(error.remedy, sizeof error.remedy, "%s", remedy);
        va_list arguments;
        va_start(arguments, cause);
        vsnprintf(error.cause, sizeof error.cause, cause, arguments);
        va_end(arguments);
    }
    pthread_mutex_unlock(&error_lock);
}

void pqz_report_errno(pqz_status status, const char *action, const char *path) {
    int number = errno;
    const char *remedy = number == ENOSPC || number == EDQUOT || number == EFBIG
                             ? "Free some disk space and try again."
                             : "Check the path and its permissions.";
    pqz_report(status, NULL, 0, remedy, "Could not %s %s: %s.", action, path, strerror(number));
}

const pqz_error *pqz_last_error(void) {
    return &error;
}

void pqz_clear_error(void) {
    error = (pqz_error){0};
}

int pqz_exit_status(pqz_status status) {
    static const struct {
        const char *kind;
        int exit;
    } outcomes[] = {
        [PQZ_OK] = {"", 0},
        [PQZ_EINPUT] = {"input", 2},
        [PQZ_EORIGIN] = {"origin", 2},
        [PQZ_EIMAGE] = {"image", 3},
        [PQZ_EFAILED] = {"failed", 1},
        [PQZ_EBOGUS] = {"failed", 1},
        [PQZ_ENOLADDER] = {"failed", 1},
    };
    if (status == PQZ_OK || error.status == PQZ_OK) return outcomes[status].exit;
    pqz_json json = pqz_json_begin(stderr);
    pqz_json_string(&json, "event", "error");
    pqz_json_string(&json, "kind", outcomes[error.status].kind);
    pqz_json_string(&json, "file", error.file[0] ? error.file : NULL);
    pqz_json_uint_or_null(&json, "line", error.line, error.line != 0);
    pqz_json_string(&json, "cause", error.cause);
    pqz_json_string(&json, "remedy", error.remedy);
    pqz_json_end(&json);
    return outcomes[error.status].exit;
}

void pqz_out_of_memory(void) {
    _exit(pqz_exit_status(pqz_fail(PQZ_EFAILED, "Use a machine with more memory, or raise the cap.",
                                   "The engine ran out of memory.")));
}

void *pqz_alloc(size_t count, size_t size) {
    void *memory = calloc(PQZ_MAX(count, 1), size);
    if (!memory) pqz_out_of_memory();
    return memory;
}

void *pqz_realloc(void *memory, size_t count, size_t size) {
    memory = reallocarray(memory, PQZ_MAX(count, 1), size);
    if (!memory) pqz_out_of_memory();
    return memory;
}
