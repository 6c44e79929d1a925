#include "capture/proofs.h"

#include <stdlib.h>

#include "dnssec/nsec3.h"

static uint32_t part_of(const pqz_chain *chain, const uint8_t *hash) {
    return (uint32_t)((uint64_t)pqz_get32(hash) * chain->links >> 32);
}

void pqz_proofs_open(pqz_proofs *proofs, const pqz_sizing *sizings, size_t count) {
    *proofs = (pqz_proofs){.sizings = sizings, .count = count};
    for (size_t i = 0; i < count; i++) {
        const pqz_chain *chain = sizings[i].chain;
        if (!chain->hashed) continue;
        uint32_t *before = pqz_alloc((size_t)chain->links + 1, sizeof *before);
        for (uint32_t link = 0; link < chain->links; link++)
            before[part_of(chain, chain->hashed[link].hash) + 1]++;
        for (uint32_t part = 0; part < chain->links; part++)
            before[part + 1] += before[part];
        proofs->links_before[i] = before;
    }
}

void pqz_proofs_close(pqz_proofs *proofs) {
    for (size_t i = 0; i < proofs->count; i++)
        free(proofs->links_before[i]);
    *proofs = (pqz_proofs){0};
}

/* The same as pqz_nsec3_find, with about two reads of memory where that has six. */
static uint32_t covering_link(const pqz_chain *chain, const uint32_t *before, const uint8_t *hash) {
    uint32_t part = part_of(chain, hash), next = before[part];
    while (next < before[part + 1] && memcmp(chain->hashed[next].hash, hash, PQZ_HASH_BYTES) <= 0)
        next++;
    return (next ? next : chain->links) - 1;
}

static bool has_same_hashes(const pqz_chain_params *a, const pqz_chain_params *b) {
    return a->iterations == b->iterations &&
           pqz_bytes_equal((pqz_bytes){a->salt, a->salt_len}, (pqz_bytes){b->salt, b->salt_len});
}

void pqz_proofs_find(const pqz_proofs *proofs, const uint8_t *missing, size_t name_len,
                     uint32_t out[PQZ_SIZINGS_MAX]) {
    const pqz_chain_params *hashed_with = NULL;
    uint8_t hash[PQZ_HASH_BYTES];
    for (size_t i = 0; i < proofs->count; i++) {
        const pqz_chain *chain = proofs->sizings[i].chain;
        if (pqz_chain_denial(chain)->online) {
            out[i] = (uint32_t)name_len;
        } else if (!chain->hashed) {
            out[i] = pqz_chain_find(chain, missing, &(bool){false});
        } else {
            if (!hashed_with || !has_same_hashes(hashed_with, &chain->params))
                pqz_nsec3_hash(&chain->params, missing, hash);
            hashed_with = &chain->params;
            out[i] = covering_link(chain, proofs->links_before[i], hash);
        }
    }
}
