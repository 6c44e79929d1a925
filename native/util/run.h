/* The engine's peak memory, its progress events, and its turn on the host. */
#pragma once

#include <stdbool.h>

#include "util/clock.h"
#include "util/status.h"

uint64_t pqz_peak_rss_bytes(void);

/* pqz_progress prints at most five events a second, and none until they are enabled. Call from one
 * thread at a time. */
void pqz_progress_enable(void);
void pqz_progress(const char *phase, uint64_t done, uint64_t total);

/* Waits until no other engine holds the lock file `path`, and takes it. Engines take turns so that
 * they do not disturb each other's times. Those that ask for a `shared` turn may have it together.
 */
pqz_status pqz_turn_take(const char *path, bool shared);
/* Lets any engine that waits go first. Call with every clock stopped. */
void pqz_turn_yield(void);

/* A seeded generator for sampling (SplitMix64); not for keys. */
static inline uint64_t pqz_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}
