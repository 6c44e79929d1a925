#include "util/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "util/run.h"

/* MAYO and UOV keep megabytes on the stack. */
enum { STACK_BYTES = 8 << 20 };

static struct {
    unsigned threads;
    pthread_barrier_t start, finish;
    atomic_uint started;
    pqz_thread_fn work;
    void *user;
    _Atomic pqz_status failure;
} pool = {.threads = 1};

static void take_part(unsigned thread) {
    pqz_status status = pool.work(pool.user, thread), none = PQZ_OK;
    if (status != PQZ_OK) atomic_compare_exchange_strong(&pool.failure, &none, status);
}

static void *serve(void *unused) {
    unsigned thread = atomic_fetch_add(&pool.started, 1) + 1;
    for (;;) {
        pthread_barrier_wait(&pool.start);
        take_part(thread);
        pthread_barrier_wait(&pool.finish);
    }
    return unused;
}

unsigned pqz_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

pqz_status pqz_pool_start(unsigned threads) {
    pool.threads = threads;
    pthread_barrier_init(&pool.start, NULL, threads);
    pthread_barrier_init(&pool.finish, NULL, threads);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = 0;
    for (unsigned i = 1; i < threads && !error; i++)
        error = pthread_create(&(pthread_t){0}, &attributes, serve, NULL);
    pthread_attr_destroy(&attributes);
    if (!error) return PQZ_OK;
    return pqz_fail(PQZ_EFAILED, "Ask for fewer with --threads.", "Could not start %u threads: %s.",
                    threads, strerror(error));
}

unsigned pqz_threads(void) {
    return pool.threads;
}

pqz_status pqz_parallel(pqz_thread_fn work, void *user) {
    pool.work = work;
    pool.user = user;
    pool.failure = PQZ_OK;
    if (pool.threads > 1) pthread_barrier_wait(&pool.start);
    take_part(0);
    if (pool.threads > 1) pthread_barrier_wait(&pool.finish);
    pool.user = NULL;
    return pool.failure;
}

typedef struct {
    const char *phase;
    size_t count, step;
    pqz_range_fn work;
    void *user;
    atomic_size_t next;
} ranges;

static pqz_status take_ranges(void *user, unsigned thread) {
    ranges *r = user;
    while (pool.failure == PQZ_OK) {
        size_t begin = atomic_fetch_add(&r->next, r->step);
        if (begin >= r->count) break;
        if (r->phase && thread == 0) pqz_progress(r->phase, begin, r->count);
        PQZ_TRY(r->work(r->user, thread, begin, PQZ_MIN(begin + r->step, r->count)));
    }
    return PQZ_OK;
}

pqz_status pqz_parallel_for(const char *phase, size_t count, size_t step, pqz_range_fn work,
                            void *user) {
    ranges r = {.phase = phase, .count = count, .step = step, .work = work, .user = user};
    return pqz_parallel(take_ranges, &r);
}

void *pqz_alloc_per_thread(size_t size) {
    size_t bytes = (size * pool.threads + 127) / 128 * 128;
    void *memory = aligned_alloc(128, bytes);
    if (!memory) pqz_out_of_memory();
    return memset(memory, 0, bytes);
}
