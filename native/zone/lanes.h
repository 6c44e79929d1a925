/* Sixteen bytes at a time, in the vector registers that every x86-64 and Arm CPU has. A comparison
 * gives -1 in each lane where it holds. */
#pragma once

#include <endian.h>

#include "util/buf.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { PQZ_LANES = 16 };

/* Signed, so that bytes above 127 are below every ASCII character. */
typedef int8_t pqz_lanes __attribute__((vector_size(PQZ_LANES)));

static inline pqz_lanes pqz_lanes_load(const void *from) {
    pqz_lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}
static inline void pqz_lanes_store(void *to, pqz_lanes lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

/* A bit for each lane of a comparison's result, the first lane lowest. */
static inline unsigned pqz_lanes_bits(pqz_lanes holds) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)holds);
#else
    uint64_t halves[2];
    memcpy(halves, &holds, sizeof halves);
    for (int i = 0; i < 2; i++)
        halves[i] = (le64toh(halves[i]) & 0x8080808080808080u) * 0x0002040810204081u >> 56;
    return (unsigned)(halves[1] << 8 | halves[0]);
#endif
}

#define PQZ_LANES_BETWEEN(lanes, first, last) (((lanes) >= (first)) & ((lanes) <= (last)))

/* Where GCC knows that a length is below 256 it copies with `rep movs`, which takes several times
 * as long as the library. This hides the length's range. */
static inline void *pqz_copy_short(void *to, const void *from, size_t len) {
    __asm__("" : "+r"(len));
    return memcpy(to, from, len);
}
