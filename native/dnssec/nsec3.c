#include "dnssec/nsec3.h"

/* The old SHA-1 calls are used, since OpenSSL's EVP would allocate memory for every name, which
 * costs more than the hash. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <assert.h>
#include <openssl/sha.h>
#include <stdlib.h>

#include "util/pool.h"

static const char base32hex[] = "0123456789abcdefghijklmnopqrstuv";

void pqz_nsec3_hash(const pqz_chain_params *params, const uint8_t *name,
                    uint8_t out[PQZ_HASH_BYTES]) {
    pqz_bytes input = {name, pqz_name_len(name)};
    for (unsigned round = 0; round <= params->iterations; round++) {
        SHA_CTX state;
        SHA1_Init(&state);
        SHA1_Update(&state, input.data, input.len);
        SHA1_Update(&state, params->salt, params->salt_len);
        SHA1_Final(out, &state);
        input = (pqz_bytes){out, PQZ_HASH_BYTES};
    }
}

void pqz_nsec3_label(const uint8_t hash[PQZ_HASH_BYTES], uint8_t out[1 + PQZ_HASH_LABEL_BYTES]) {
    *out++ = PQZ_HASH_LABEL_BYTES;
    for (size_t at = 0; at < PQZ_HASH_BYTES; at += 5) {
        uint64_t bits = (uint64_t)pqz_get32(hash + at) << 8 | hash[at + 4];
        for (int shift = 35; shift >= 0; shift -= 5)
            *out++ = (uint8_t)base32hex[bits >> shift & 31];
    }
}

bool pqz_nsec3_unlabel(const uint8_t *name, uint8_t out[PQZ_HASH_BYTES]) {
    if (*name++ != PQZ_HASH_LABEL_BYTES) return false;
    for (size_t at = 0; at < PQZ_HASH_BYTES; at += 5) {
        uint64_t bits = 0;
        for (int i = 0; i < 8; i++, name++) {
            unsigned digit = *name - (unsigned)'0', letter = *name - (unsigned)'a';
            if (digit >= 10 && letter >= 22) return false;
            bits = bits << 5 | (digit < 10 ? digit : letter + 10);
        }
        pqz_set32(out + at, (uint32_t)(bits >> 8));
        out[at + 4] = (uint8_t)bits;
    }
    return true;
}

static int compare(const void *a, const void *b) {
    return memcmp(a, b, PQZ_HASH_BYTES);
}

/* Groups the hashes by one of their bytes, and sets where each group starts. Hashes are uniform, so
 * after a few bytes each group is small enough for an insertion sort. */
static void partition(pqz_hashed *hashed, size_t count, size_t byte, size_t starts[257]) {
    size_t next[256];
    memset(starts, 0, 257 * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[hashed[i].hash[byte] + 1]++;
    for (size_t bucket = 0; bucket < 256; bucket++) {
        next[bucket] = starts[bucket];
        starts[bucket + 1] += starts[bucket];
    }
    for (size_t bucket = 0; bucket < 256; bucket++)
        while (next[bucket] < starts[bucket + 1]) {
            pqz_hashed moving = hashed[next[bucket]];
            size_t home = next[moving.hash[byte]]++;
            if (moving.hash[byte] != bucket) hashed[next[bucket]] = hashed[home];
            hashed[home] = moving;
        }
}

static void sort_from(pqz_hashed *hashed, size_t count, size_t byte) {
    if (count > 32 && byte < PQZ_HASH_BYTES) {
        size_t starts[257];
        partition(hashed, count, byte, starts);
        for (size_t bucket = 0; bucket < 256; bucket++)
            sort_from(hashed + starts[bucket], starts[bucket + 1] - starts[bucket], byte + 1);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        pqz_hashed moving = hashed[i];
        size_t at = i;
        for (; at && compare(&hashed[at - 1], &moving) > 0; at--)
            hashed[at] = hashed[at - 1];
        hashed[at] = moving;
    }
}

typedef struct {
    pqz_hashed *hashed;
    size_t starts[257];
} buckets;

static pqz_status sort_bucket(void *user, unsigned thread, size_t bucket, size_t end) {
    (void)thread;
    const buckets *all = user;
    sort_from(all->hashed + all->starts[bucket], all->starts[end] - all->starts[bucket], 1);
    return PQZ_OK;
}

void pqz_nsec3_sort(pqz_hashed *hashed, size_t count) {
    buckets all = {.hashed = hashed};
    partition(hashed, count, 0, all.starts);
    pqz_parallel_for(NULL, 256, 1, sort_bucket, &all);
}

uint32_t pqz_nsec3_find(const pqz_hashed *hashed, uint32_t count, const uint8_t *hash,
                        bool *exact) {
    assert(count);
    /* Hashes are uniform, so the hash itself says about where it lies, and the hash found there
     * says how far off that was. Then a range around the guess is widened until it holds the hash.
     */
    int64_t key = pqz_get32(hash), guess = (int64_t)((uint64_t)key * count >> 32);
    for (int pass = 0; pass < 2; pass++) {
        guess += (key - pqz_get32(hashed[guess].hash)) * count / (INT64_C(1) << 32);
        guess = PQZ_MAX(0, PQZ_MIN(guess, (int64_t)count - 1));
    }
    size_t low = (size_t)guess, high = low;
    for (size_t reach = 2; low > 0 && compare(&hashed[low - 1], hash) > 0; reach *= 4)
        low -= PQZ_MIN(reach, low);
    for (size_t reach = 2; high < count && compare(&hashed[high], hash) <= 0; reach *= 4)
        high += PQZ_MIN(reach, count - high);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare(&hashed[middle], hash) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    *exact = low && compare(&hashed[low - 1], hash) == 0;
    return (uint32_t)(low ? low : count) - 1;
}
