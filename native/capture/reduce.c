/* The threads take turns to read a batch of queries, and each sizes and counts its own batch while
 * the next one reads. */
#include "capture/reduce.h"

#include "capture/counts.h"
#include "capture/input/files.h"
#include "util/pool.h"

enum {
    THREADS_MAX = 4, /* only one can read at a time, so more would only wait */
    OWN_COUNTS_MAX = 1 << 18,
    COUNTS_MAX = 2000000,
};

typedef struct reducer {
    pthread_mutex_t lock; /* for the files, the counts and the status */
    pqz_files files;
    pqz_table counts;
    pqz_status status;
    pqz_sizer sizer;
} reducer;

/* Call it with the lock held. */
static void hand_over(reducer *r, pqz_table *own) {
    pqz_counts_merge(&r->counts, own);
    if (r->counts.count > COUNTS_MAX && r->status == PQZ_OK)
        r->status = pqz_fail(PQZ_EINPUT, "Give a shorter period, or leave out attack traffic.",
                             "The capture has more than %d different combinations of denial, "
                             "response size and UDP size.",
                             COUNTS_MAX);
}

static pqz_status take_batches(void *user, unsigned thread) {
    reducer *r = user;
    pqz_sizer_scratch scratch = {0};
    pqz_table own = {0};
    pqz_buf batch = {0};
    for (bool more = thread < THREADS_MAX; more;) {
        pthread_mutex_lock(&r->lock);
        if (r->status == PQZ_OK) r->status = pqz_files_next(&r->files, &batch);
        more = r->status == PQZ_OK && batch.len;
        if (!more || own.count > OWN_COUNTS_MAX) hand_over(r, &own);
        pthread_mutex_unlock(&r->lock);
        if (more) pqz_count_queries(&r->sizer, &scratch, pqz_buf_bytes(&batch), PQZ_UNNAMED, &own);
    }
    pqz_buf_free(&batch);
    pqz_sizer_scratch_free(&scratch);
    return PQZ_OK;
}

static void write_result(reducer *r, FILE *out) {
    pqz_json json = pqz_json_begin(out);
    pqz_json_uint(&json, "apex_bytes", r->files.intake.origin.len);
    pqz_files_members(&json, &r->files);
    pqz_count_names(&json, &r->sizer, pqz_buf_bytes(&r->files.intake.sample), &r->counts);
    pqz_counts_members(&json, &r->sizer, &r->counts);
    pqz_json_end(&json);
}

pqz_status pqz_reduce_capture(const pqz_reduction_job *job, FILE *out) {
    const uint8_t *origin = job->sizings[0].chain->image->origin;
    reducer r = {.lock = PTHREAD_MUTEX_INITIALIZER};
    r.status = pqz_files_open(job->paths, job->path_count, origin, job->max_bytes, &r.files);
    if (r.status == PQZ_OK) {
        pqz_sizer_open(&r.sizer, job->sizings, job->sizing_count);
        pqz_parallel(take_batches, &r);
        if (r.status == PQZ_OK) write_result(&r, out);
        pqz_sizer_close(&r.sizer);
    }
    pqz_table_free(&r.counts);
    pqz_files_close(&r.files);
    return r.status;
}
