/* An output file that appears whole or not at all. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "util/buf.h"
#include "util/status.h"

typedef struct pqz_file {
    int fd;
    const char *path;
    char temporary[PATH_MAX]; /* empty for a pipe or a device, which is written directly */
} pqz_file;

/* Starts the file under a temporary name. `path` must outlive it. */
pqz_status pqz_file_create(pqz_file *file, const char *path, mode_t mode);
pqz_status pqz_file_write(pqz_file *file, const void *data, size_t len);
/* Gives the file its real name if `status` is OK, and otherwise removes it. */
pqz_status pqz_file_finish(pqz_file *file, pqz_status status);

/* Appends a whole file to `out`. */
pqz_status pqz_file_read(const char *path, pqz_buf *out);
