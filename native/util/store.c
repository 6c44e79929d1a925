#include "util/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "util/file.h"

enum { CHUNK_BYTES = 256 << 10 };

typedef struct {
    char kind[8];
    uint64_t len, checksum;
} header;

struct pqz_store_writer {
    pqz_file file;
    header header;
    XXH3_state_t *hash;
    pqz_buf pending;
    pqz_status status;
};

static XXH3_state_t *new_hash(void) {
    XXH3_state_t *hash = XXH3_createState();
    if (!hash) pqz_out_of_memory();
    XXH3_64bits_reset(hash);
    return hash;
}

pqz_status pqz_store_create(const char *path, const char *kind, pqz_store_writer **out) {
    pqz_file file;
    PQZ_TRY(pqz_file_create(&file, path, 0600));
    pqz_store_writer *writer = *out = pqz_alloc(1, sizeof *writer);
    writer->file = file;
    writer->hash = new_hash();
    memcpy(writer->header.kind, kind, sizeof writer->header.kind);
    writer->status = pqz_file_write(&writer->file, &writer->header, sizeof(header));
    return PQZ_OK;
}

/* Writes bytes to the file and adds them to its checksum. */
static void emit(pqz_store_writer *writer, const void *data, size_t len) {
    XXH3_64bits_update(writer->hash, data, len);
    if (writer->status == PQZ_OK) writer->status = pqz_file_write(&writer->file, data, len);
}

static void flush(pqz_store_writer *writer) {
    emit(writer, writer->pending.data, writer->pending.len);
    writer->pending.len = 0;
}

void pqz_store_write(pqz_store_writer *writer, const void *data, size_t len) {
    writer->header.len += len;
    if (writer->pending.len + len > CHUNK_BYTES) flush(writer);
    if (len > CHUNK_BYTES)
        emit(writer, data, len);
    else
        pqz_buf_add(&writer->pending, data, len);
}

uint64_t pqz_store_offset(const pqz_store_writer *writer) {
    return writer->header.len;
}

void pqz_store_align(pqz_store_writer *writer) {
    pqz_store_write(writer, &(uint64_t){0}, -writer->header.len % 8);
}

pqz_status pqz_store_finish(pqz_store_writer *writer, pqz_status status) {
    flush(writer);
    if (status == PQZ_OK) status = writer->status;
    writer->header.checksum = XXH3_64bits_digest(writer->hash);
    if (status == PQZ_OK && pwrite(writer->file.fd, &writer->header, sizeof(header), 0) < 0)
        status = pqz_fail_errno(PQZ_EFAILED, "write", writer->file.path);
    status = pqz_file_finish(&writer->file, status);
    XXH3_freeState(writer->hash);
    pqz_buf_free(&writer->pending);
    free(writer);
    return status;
}

/* Tests the checksum. The file is read and not mapped, so that it does not all become resident. */
static bool checksum_holds(int fd, uint64_t checksum) {
    XXH3_state_t *hash = new_hash();
    uint8_t *chunk = pqz_alloc(CHUNK_BYTES, 1);
    ssize_t got;
    while ((got = read(fd, chunk, CHUNK_BYTES)) > 0)
        XXH3_64bits_update(hash, chunk, (size_t)got);
    bool holds = got == 0 && XXH3_64bits_digest(hash) == checksum;
    free(chunk);
    XXH3_freeState(hash);
    return holds;
}

/* Checks the open file's header, and maps the contents after it. */
static pqz_status map(int fd, const char *path, const char *kind, bool checked, pqz_bytes *out) {
    header head;
    struct stat file;
    if (fstat(fd, &file) != 0 || read(fd, &head, sizeof head) != sizeof head ||
        memcmp(head.kind, kind, sizeof head.kind) != 0 ||
        head.len != (uint64_t)file.st_size - sizeof head ||
        !(checked || checksum_holds(fd, head.checksum)))
        return pqz_fail(PQZ_EIMAGE, "Delete it, so that it is rebuilt.",
                        "%s is damaged or of another version.", path);
    const uint8_t *base = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (base == MAP_FAILED && errno == ENOMEM) pqz_out_of_memory();
    if (base == MAP_FAILED) return pqz_fail_errno(PQZ_EFAILED, "map", path);
    *out = (pqz_bytes){base + sizeof head, head.len};
    return PQZ_OK;
}

pqz_status pqz_store_open(const char *path, const char *kind, bool checked, pqz_bytes *out) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return pqz_fail_errno(PQZ_EIMAGE, "open", path);
    pqz_status status = map(fd, path, kind, checked, out);
    close(fd);
    return status;
}

static header *header_of(pqz_bytes contents) {
    return (header *)(contents.data - sizeof(header));
}

void pqz_store_close(pqz_bytes contents) {
    if (contents.data) munmap(header_of(contents), sizeof(header) + contents.len);
}

uint64_t pqz_store_checksum(pqz_bytes contents) {
    return header_of(contents)->checksum;
}

void pqz_store_evict(pqz_bytes contents) {
    madvise(header_of(contents), sizeof(header) + contents.len, MADV_DONTNEED);
}
