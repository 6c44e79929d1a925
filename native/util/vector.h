/* Works on sixteen bytes at a time, in the vector registers that every x86-64 and Arm CPU has. A
 * comparison gives -1 in each byte where it holds. */
#pragma once

#include <endian.h>

#include "util/buf.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { PQZ_VECTOR_BYTES = 16 };

/* The bytes are signed, so that bytes above 127 are below every ASCII character. */
typedef int8_t pqz_vector __attribute__((vector_size(PQZ_VECTOR_BYTES)));

static inline pqz_vector pqz_vector_load(const void *from) {
    pqz_vector bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}
static inline void pqz_vector_store(void *to, pqz_vector bytes) {
    memcpy(to, &bytes, sizeof bytes);
}

/* Packs a comparison's result into one bit for each byte, with the first byte's bit lowest. */
static inline unsigned pqz_vector_bits(pqz_vector holds) {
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

#define PQZ_VECTOR_BETWEEN(bytes, first, last) (((bytes) >= (first)) & ((bytes) <= (last)))

/* A memcpy for short lengths. Where GCC knows that a length is below 256 it copies with `rep movs`,
 * which takes several times as long as the C library does, so this hides the length's range. */
static inline void *pqz_copy_short(void *to, const void *from, size_t len) {
    __asm__("" : "+r"(len));
    return memcpy(to, from, len);
}
