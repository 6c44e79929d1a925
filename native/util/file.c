#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

pqz_status pqz_file_create(pqz_file *file, const char *path, mode_t mode) {
    *file = (pqz_file){.path = path};
    struct stat existing;
    if (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        file->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    } else {
        snprintf(file->temporary, sizeof file->temporary, "%s.%d.part", path, (int)getpid());
        unlink(file->temporary);
        file->fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    if (file->fd >= 0) return PQZ_OK;
    pqz_status status = errno == ENOSPC || errno == EDQUOT ? PQZ_EFAILED : PQZ_EINPUT;
    return pqz_fail_errno(status, "create", path);
}

pqz_status pqz_file_write(pqz_file *file, const void *data, size_t len) {
    for (size_t done = 0; done < len;) {
        ssize_t wrote = write(file->fd, (const uint8_t *)data + done, len - done);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno != EINTR)
            return pqz_fail_errno(PQZ_EFAILED, "write", file->path);
    }
    return PQZ_OK;
}

pqz_status pqz_file_finish(pqz_file *file, pqz_status status) {
    if (close(file->fd) != 0 && status == PQZ_OK)
        status = pqz_fail_errno(PQZ_EFAILED, "write", file->path);
    if (!file->temporary[0]) return status;
    if (status == PQZ_OK && rename(file->temporary, file->path) != 0)
        status = pqz_fail_errno(PQZ_EFAILED, "create", file->path);
    if (status != PQZ_OK) unlink(file->temporary);
    return status;
}

pqz_status pqz_file_read(const char *path, pqz_buf *out) {
    enum { STEP_BYTES = 64 << 10 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return pqz_fail_errno(PQZ_EINPUT, "open", path);
    ssize_t got;
    while ((got = read(fd, pqz_buf_room(out, STEP_BYTES), STEP_BYTES)) > 0)
        out->len += (size_t)got;
    pqz_status status = got < 0 ? pqz_fail_errno(PQZ_EINPUT, "read", path) : PQZ_OK;
    close(fd);
    return status;
}
