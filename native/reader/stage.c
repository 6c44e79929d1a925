#include "reader/stage.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/file.h"

enum { FIRST_CHUNK_BYTES = 128 << 10, HUGE_PAGE_BYTES = 2 << 20, LAST_CHUNK_BYTES = 32 << 20 };
enum { SPILL_WRITE_BYTES = 256 << 10, END_MARK_BYTES = 2 };

pqz_stage pqz_stage_new(const char *image_path) {
    return (pqz_stage){.image_path = image_path, .spill_fd = -1};
}

/* Large chunks ask for huge pages. That saves a page fault for every 4 kB, and many TLB misses when
 * the sorted runs are read. */
static uint8_t *allocate_chunk(size_t bytes) {
    void *chunk;
    bool huge = bytes >= HUGE_PAGE_BYTES;
    if (posix_memalign(&chunk, huge ? HUGE_PAGE_BYTES : sizeof chunk, bytes)) pqz_out_of_memory();
    if (huge) madvise(chunk, bytes, MADV_HUGEPAGE);
    return chunk;
}

/* Starts a new chunk. A run is never split, so if the last one `goes_on`, it is moved there. */
static void add_chunk(pqz_stage *stage, size_t needed, bool goes_on) {
    pqz_run *run = goes_on ? &stage->runs[stage->run_count - 1] : NULL;
    size_t moved = run ? (size_t)(stage->at - (run->owner - 1)) : 0;
    stage->chunk_bytes = PQZ_MIN(4 * stage->chunk_bytes, LAST_CHUNK_BYTES);
    stage->chunk_bytes = PQZ_MAX(stage->chunk_bytes, FIRST_CHUNK_BYTES);
    size_t bytes = PQZ_MAX(stage->chunk_bytes, 2 * moved + needed);
    uint8_t *chunk = allocate_chunk(bytes);
    pqz_buf_add(&stage->chunks, &chunk, sizeof chunk);
    if (run) run->owner = (uint8_t *)memcpy(chunk, run->owner - 1, moved) + 1;
    stage->at = chunk + moved;
    stage->end = chunk + bytes;
}

static void begin_run(pqz_stage *stage, const uint8_t *owner, size_t owner_len) {
    if (stage->run_count == stage->run_capacity) {
        stage->run_capacity += stage->run_capacity / 2 + 1024;
        stage->runs = pqz_realloc(stage->runs, stage->run_capacity, sizeof *stage->runs);
    }
    *stage->at++ = (uint8_t)owner_len;
    stage->runs[stage->run_count++] = (pqz_run){.owner = stage->at};
    stage->at = mempcpy(stage->at, owner, owner_len);
}

/* Opens a temporary file beside the image, which vanishes when it is closed. */
static pqz_status open_spill(pqz_stage *stage) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.XXXXXX", stage->image_path);
    stage->spill_fd = mkostemp(path, O_CLOEXEC);
    if (stage->spill_fd < 0) return pqz_fail_errno(PQZ_EFAILED, "create", path);
    unlink(path);
    return PQZ_OK;
}

pqz_status pqz_stage_flush(pqz_stage *stage) {
    size_t len = stage->unwritten.len;
    if (!len) return PQZ_OK;
    if (stage->spill_fd < 0) PQZ_TRY(open_spill(stage));
    stage->unwritten.len = 0;
    pqz_file file = {.fd = stage->spill_fd, .path = stage->image_path};
    return pqz_file_write(&file, stage->unwritten.data, len);
}

pqz_status pqz_stage_add(pqz_stage *stage, pqz_bytes owner, pqz_staged record,
                         const uint8_t *rdata) {
    assert(owner.len || stage->run_count);
    size_t needed = 1 + PQZ_NAME_MAX + sizeof record + record.len + 2 * END_MARK_BYTES;
    if (!stage->at || (size_t)(stage->end - stage->at) < needed)
        add_chunk(stage, needed, !owner.len);
    else if (owner.len)
        stage->at += END_MARK_BYTES;
    if (owner.len) begin_run(stage, owner.data, owner.len);

    const uint8_t *start = stage->at;
    stage->at = mempcpy(stage->at, &record, sizeof record);
    if (pqz_staged_is_spilled(&record)) {
        stage->at = mempcpy(stage->at, &stage->spilled_bytes, sizeof stage->spilled_bytes);
        stage->spilled_bytes += record.len;
        pqz_buf_add(&stage->unwritten, rdata, record.len);
    } else {
        stage->at = mempcpy(stage->at, rdata, record.len);
    }
    stage->last_record_bytes = (size_t)(stage->at - start);
    memset(stage->at, 0, END_MARK_BYTES);
    return stage->unwritten.len < SPILL_WRITE_BYTES ? PQZ_OK : pqz_stage_flush(stage);
}

bool pqz_stage_repeats(const pqz_stage *stage, pqz_staged record, const uint8_t *rdata) {
    assert(stage->run_count);
    const uint8_t *last = stage->at - stage->last_record_bytes;
    return memcmp(last, &record, offsetof(pqz_staged, position)) == 0 &&
           !pqz_staged_is_spilled(&record) && memcmp(last + sizeof record, rdata, record.len) == 0;
}

pqz_status pqz_stage_unspill(const pqz_stage *stage, const uint8_t *data, size_t len,
                             uint8_t *out) {
    uint64_t offset;
    memcpy(&offset, data, sizeof offset);
    if (pread(stage->spill_fd, out, len, (off_t)offset) == (ssize_t)len) return PQZ_OK;
    return pqz_fail_errno(PQZ_EFAILED, "read back the records kept beside", stage->image_path);
}

pqz_status pqz_stage_merge(pqz_stage *into, pqz_stage *from) {
    assert(!into->spilled_bytes);
    PQZ_TRY(pqz_stage_flush(from));
    into->run_capacity = into->run_count + from->run_count;
    into->runs = pqz_realloc(into->runs, into->run_capacity, sizeof *into->runs);
    for (size_t i = 0; i < from->run_count; i++)
        into->runs[into->run_count++] = from->runs[i];
    pqz_buf_add(&into->chunks, from->chunks.data, from->chunks.len);
    into->spill_fd = from->spill_fd;
    into->spilled_bytes = from->spilled_bytes;
    from->chunks.len = 0;
    from->spill_fd = -1;
    pqz_stage_free(from);
    return PQZ_OK;
}

void pqz_stage_free(pqz_stage *stage) {
    for (size_t i = 0; i < stage->chunks.len / sizeof(void *); i++)
        free(((void **)stage->chunks.data)[i]);
    pqz_buf_free(&stage->chunks);
    pqz_buf_free(&stage->unwritten);
    free(stage->runs);
    if (stage->spill_fd >= 0) close(stage->spill_fd);
    *stage = pqz_stage_new(stage->image_path);
}
