/* The process's worker threads. They are started once, so that no time includes that. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "util/status.h"

enum { PQZ_MAX_THREADS = 1024 };

/* How many cores this process may use. */
unsigned pqz_cores(void);
/* Call at most once, before any pqz_parallel. Without it, everything runs on the caller. */
pqz_status pqz_pool_start(unsigned threads);
unsigned pqz_threads(void);

/* Runs `work` on every thread, with the caller as thread 0, and returns the first failure. `work`
 * must not start another parallel run. */
typedef pqz_status (*pqz_thread_fn)(void *user, unsigned thread);
pqz_status pqz_parallel(pqz_thread_fn work, void *user);

/* Hands out [0, count) in ranges of at most `step`, in ascending order, until done or one fails.
 * With a phase, it reports progress. */
typedef pqz_status (*pqz_range_fn)(void *user, unsigned thread, size_t begin, size_t end);
pqz_status pqz_parallel_for(const char *phase, size_t count, size_t step, pqz_range_fn work,
                            void *user);

/* Allocates one zeroed element for each thread. Declare the type with PQZ_OWN_CACHE_LINE on its
 * first member, so that neighbours do not slow each other down. Release with free. */
#define PQZ_OWN_CACHE_LINE _Alignas(128)
__attribute__((returns_nonnull)) void *pqz_alloc_per_thread(size_t size);
