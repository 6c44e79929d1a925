#include <assert.h>
#include <stdlib.h>
#include <time.h>

#include "dnssec/signed_data.h"
#include "util/pool.h"

typedef struct {
    PQZ_OWN_CACHE_LINE pqz_buf message;
} thread_state;

struct pqz_signer {
    const pqz_chain *chain;
    const pqz_keys *keys;
    pqz_validity validity;
    pqz_batch *batches[2 * PQZ_SIGNING_SCHEMES_MAX];
    thread_state *threads;
};

pqz_validity pqz_validity_default(void) {
    uint32_t now = (uint32_t)time(NULL);
    return (pqz_validity){now - 3600, now + 30 * 86400};
}

pqz_status pqz_signer_new(const pqz_chain *chain, const pqz_keys *keys, pqz_validity validity,
                          pqz_signer **out) {
    pqz_signer *signer = *out = pqz_alloc(1, sizeof *signer);
    *signer =
        (pqz_signer){chain, keys, validity, .threads = pqz_alloc_per_thread(sizeof(thread_state))};
    for (size_t i = 0; i < keys->count; i++) {
        const pqz_key *key = &keys->at[i];
        PQZ_TRY(
            key->scheme.ops->begin(&key->scheme, pqz_buf_bytes(&key->secret), &signer->batches[i]));
    }
    return PQZ_OK;
}

void pqz_signer_free(pqz_signer *signer) {
    if (!signer) return;
    for (size_t i = 0; i < signer->keys->count; i++)
        signer->keys->at[i].scheme.ops->release(signer->batches[i]);
    for (unsigned i = 0; i < pqz_threads(); i++)
        pqz_buf_free(&signer->threads[i].message);
    free(signer->threads);
    free(signer);
}

bool pqz_signer_is_merkle(const pqz_signer *signer) {
    for (size_t i = 0; i < signer->keys->count; i++)
        if (pqz_scheme_is_merkle(&signer->keys->at[i].scheme)) return true;
    return false;
}

/* The position of an RRset in this key's MTL tree. A KSK's tree holds only the DNSKEY RRset. A
 * ZSK's holds every other RRset, so those after DNSKEY move up by one. */
static uint32_t leaf_of(const pqz_signer *signer, const pqz_key *key, uint32_t id) {
    if (!key->signs_zone) return 0;
    return id - (!key->signs_keys && id > signer->chain->dnskey_id);
}

/* How many leaves this key's MTL tree has. */
static uint32_t series_length(const pqz_key *key, uint32_t signed_rrsets) {
    return key->signs_zone ? signed_rrsets - !key->signs_keys : 1;
}

/* Builds the bytes that this key's signature covers, in the thread's own buffer. */
static pqz_bytes signed_data(pqz_signer *signer, unsigned thread, const pqz_key *key,
                             const pqz_signable *signable) {
    pqz_buf *message = &signer->threads[thread].message;
    message->len = 0;
    pqz_add_rrsig_head(message, signer->chain->image, key, signer->validity, signable);
    pqz_add_signed_records(message, signable->owner, &signable->rrset);
    return pqz_buf_bytes(message);
}

void pqz_signer_reserve(pqz_signer *signer, uint32_t rrsets) {
    for (size_t i = 0; i < signer->keys->count; i++) {
        const pqz_key *key = &signer->keys->at[i];
        pqz_batch_size size = {series_length(key, rrsets),
                               series_length(key, signer->chain->signed_rrsets)};
        if (pqz_scheme_is_merkle(&key->scheme)) key->scheme.ops->reserve(signer->batches[i], size);
    }
}

void pqz_signer_add(pqz_signer *signer, unsigned thread, const pqz_signable *signable) {
    for (size_t i = 0; i < signer->keys->count; i++) {
        const pqz_key *key = &signer->keys->at[i];
        if (pqz_scheme_is_merkle(&key->scheme) && pqz_key_signs(key, signable->rrset.type))
            key->scheme.ops->add(signer->batches[i], thread, leaf_of(signer, key, signable->id),
                                 signed_data(signer, thread, key, signable));
    }
}

void pqz_signer_build(pqz_signer *signer) {
    for (size_t i = 0; i < signer->keys->count; i++) {
        const pqz_scheme *scheme = &signer->keys->at[i].scheme;
        if (pqz_scheme_is_merkle(scheme)) scheme->ops->build(signer->batches[i]);
    }
}

static pqz_status finish_key(void *user, unsigned thread, size_t i, size_t end) {
    (void)end;
    const pqz_signer *signer = user;
    const pqz_scheme *scheme = &signer->keys->at[i].scheme;
    return pqz_scheme_is_merkle(scheme) ? scheme->ops->finish(signer->batches[i], thread) : PQZ_OK;
}

pqz_status pqz_signer_finish(pqz_signer *signer) {
    return pqz_parallel_for(NULL, signer->keys->count, 1, finish_key, signer);
}

static pqz_status sign(pqz_signer *signer, unsigned thread, const pqz_signable *signable,
                       bool with_merkle, pqz_buf *rrsigs) {
    assert(thread < pqz_threads());
    bool full = signable->rrset.type == PQZ_TYPE_SOA || signable->rrset.type == PQZ_TYPE_DNSKEY;
    for (size_t i = 0; i < signer->keys->count; i++) {
        const pqz_key *key = &signer->keys->at[i];
        bool merkle = pqz_scheme_is_merkle(&key->scheme);
        if (!pqz_key_signs(key, signable->rrset.type) || (merkle && !with_merkle)) continue;
        size_t start = rrsigs->len;
        pqz_buf_add16(rrsigs, 0);
        pqz_add_rrsig_head(rrsigs, signer->chain->image, key, signer->validity, signable);
        pqz_bytes message = merkle ? (pqz_bytes){0} : signed_data(signer, thread, key, signable);
        PQZ_TRY(key->scheme.ops->sign(signer->batches[i], thread,
                                      leaf_of(signer, key, signable->id), full, message, rrsigs));
        pqz_set16(rrsigs->data + start, rrsigs->len - start - 2);
    }
    return PQZ_OK;
}

pqz_status pqz_signer_sign(pqz_signer *signer, unsigned thread, const pqz_signable *signable,
                           pqz_buf *rrsigs) {
    return sign(signer, thread, signable, true, rrsigs);
}

pqz_status pqz_signer_sign_singly(pqz_signer *signer, unsigned thread, const pqz_signable *signable,
                                  pqz_buf *rrsigs) {
    return sign(signer, thread, signable, false, rrsigs);
}
