#include "lab/signatures.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "dnssec/sign.h"
#include "util/run.h"

/* The memory that a kept RRset takes besides its RRSIGs, and a generous size for an MTL RRSIG. */
enum { KEPT_OVERHEAD_BYTES = 32, MERKLE_RRSIG_BYTES = 512 };

typedef struct pqz_kept {
    size_t len;
    uint8_t rrsigs[];
} kept;

/* A Merkle KSK's tree holds only the DNSKEY RRset, so it can be built without the rest. */
static pqz_status build_ksk_trees(const pqz_signatures *signatures) {
    const pqz_chain *chain = signatures->chain;
    pqz_signable dnskeys = {chain->image->origin, pqz_keys_rrset(signatures->keys, chain->image),
                            chain->dnskey_id};
    pqz_signer_reserve(signatures->signer, chain->signed_rrsets);
    pqz_signer_add(signatures->signer, 0, &dnskeys);
    pqz_signer_build(signatures->signer);
    return pqz_signer_finish(signatures->signer);
}

pqz_status pqz_signatures_open(const pqz_chain *chain, const pqz_keys *keys, size_t cache_bytes,
                               pqz_signatures *out) {
    out->chain = chain;
    out->keys = keys;
    out->validity = pqz_validity_default();
    out->cache_bytes = cache_bytes;
    out->ids = pqz_reusable_ids(chain);
    out->by_id = pqz_alloc(out->ids, sizeof *out->by_id);
    void *work =
        mmap(NULL, sizeof *out->work, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (work == MAP_FAILED) pqz_out_of_memory();
    out->work = work;
    for (size_t i = 0; i < keys->count; i++)
        out->whole_zone |= keys->at[i].signs_zone && pqz_scheme_is_merkle(&keys->at[i].scheme);
    PQZ_TRY(pqz_signer_new(chain, keys, out->validity, &out->signer));
    return out->whole_zone ? PQZ_OK : build_ksk_trees(out);
}

void pqz_signatures_close(pqz_signatures *signatures) {
    if (!signatures->by_id) return;
    for (uint32_t id = 0; signatures->kept_bytes && id < signatures->ids; id++)
        free(signatures->by_id[id]);
    free(signatures->by_id);
    munmap(signatures->work, sizeof *signatures->work);
    pqz_signer_free(signatures->signer);
}

/* Keeps an RRset's RRSIGs, unless another thread was first. */
static void keep(void *user, uint32_t id, pqz_bytes rrsigs) {
    pqz_signatures *signatures = user;
    kept *made = pqz_alloc(1, sizeof *made + rrsigs.len), *none = NULL;
    made->len = rrsigs.len;
    if (rrsigs.len) memcpy(made->rrsigs, rrsigs.data, rrsigs.len);
    if (atomic_compare_exchange_strong(&signatures->by_id[id], &none, made))
        signatures->kept_bytes += rrsigs.len + KEPT_OVERHEAD_BYTES;
    else
        free(made);
}

/* Estimates the size of one RRset's RRSIGs by signing the SOA. */
static pqz_status bytes_per_rrset(pqz_signatures *signatures, size_t *bytes) {
    *bytes = MERKLE_RRSIG_BYTES;
    if (signatures->whole_zone) return PQZ_OK;
    const pqz_image *image = signatures->chain->image;
    pqz_signable soa = {image->origin, .id = pqz_rrset_id(signatures->chain, 0, PQZ_TYPE_SOA)};
    pqz_node_rrset(pqz_image_node(image, 0), PQZ_TYPE_SOA, &soa.rrset);
    pqz_buf rrsigs = {0};
    pqz_status status = pqz_signer_sign(signatures->signer, 0, &soa, &rrsigs);
    *bytes = rrsigs.len;
    pqz_buf_free(&rrsigs);
    return status;
}

pqz_status pqz_signatures_sign_zone(pqz_signatures *signatures) {
    size_t each;
    PQZ_TRY(bytes_per_rrset(signatures, &each));
    double needed = (double)(each + KEPT_OVERHEAD_BYTES) * signatures->chain->signed_rrsets;
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (needed > memory / 2)
        return pqz_fail(PQZ_EINPUT,
                        signatures->whole_zone
                            ? "Serve a smaller zone, or time one response with pqzone lab run."
                            : "Add --online --signature-cache to sign only what is asked for.",
                        "The zone's signatures would take %.1f GB, over half of this machine's "
                        "memory.",
                        needed / 1e9);
    return pqz_sign_each(signatures->chain, signatures->keys, signatures->validity, keep,
                         signatures);
}

typedef struct {
    pqz_signatures *signatures;
    const pqz_response *const *responses;
    size_t count;
} selection;

/* Keeps the RRSIGs only if one of the selected responses has their RRset. */
static void keep_if_selected(void *user, uint32_t id, pqz_bytes rrsigs) {
    const selection *s = user;
    for (size_t r = 0; r < s->count; r++)
        for (size_t i = 0; i < s->responses[r]->count; i++)
            if (s->responses[r]->items[i].source.id == id) keep(s->signatures, id, rrsigs);
}

static pqz_status sign_item(pqz_signatures *signatures, const pqz_item *item) {
    pqz_signable rrset = pqz_source_signable(&item->source);
    if (rrset.id == PQZ_NONE) return PQZ_OK;
    if (rrset.id == signatures->chain->dnskey_id)
        rrset.rrset = pqz_keys_rrset(signatures->keys, signatures->chain->image);
    pqz_buf rrsigs = {0};
    pqz_status status = pqz_signatures_get(signatures, 0, &rrset, &rrsigs);
    if (status == PQZ_OK) keep(signatures, rrset.id, pqz_buf_bytes(&rrsigs));
    pqz_buf_free(&rrsigs);
    return status;
}

/* Makes room to keep the signatures that are made for this response alone. */
static void add_fresh_ids(pqz_signatures *signatures, const pqz_response *response) {
    size_t size = sizeof *signatures->by_id;
    signatures->by_id = pqz_realloc(signatures->by_id, signatures->ids + response->count, size);
    memset(signatures->by_id + signatures->ids, 0, response->count * size);
    signatures->ids += (uint32_t)response->count;
}

pqz_status pqz_signatures_sign_some(pqz_signatures *signatures,
                                    const pqz_response *const *responses, size_t count) {
    if (signatures->whole_zone)
        return pqz_sign_each(signatures->chain, signatures->keys, signatures->validity,
                             keep_if_selected, &(selection){signatures, responses, count});
    if (pqz_chain_denial(signatures->chain)->online) {
        assert(count == 1);
        add_fresh_ids(signatures, responses[0]);
    }
    for (size_t r = 0; r < count; r++)
        for (size_t i = 0; i < responses[r]->count; i++)
            PQZ_TRY(sign_item(signatures, &responses[r]->items[i]));
    return PQZ_OK;
}

pqz_status pqz_signatures_require_online(const pqz_signatures *signatures) {
    if (!signatures->whole_zone) return PQZ_OK;
    return pqz_fail(PQZ_EINPUT, "Leave out --online, or choose another algorithm.",
                    "A Merkle scheme can only sign the whole zone at once.");
}

pqz_status pqz_signatures_get(pqz_signatures *signatures, unsigned thread,
                              const pqz_signable *rrset, pqz_buf *rrsigs) {
    bool reusable = rrset->id < signatures->ids;
    const kept *found = reusable ? signatures->by_id[rrset->id] : NULL;
    if (found) {
        pqz_buf_add(rrsigs, found->rrsigs, found->len);
        return PQZ_OK;
    }
    PQZ_TRY(pqz_signatures_require_online(signatures));
    size_t start = rrsigs->len;
    double began = pqz_now_seconds();
    PQZ_TRY(pqz_signer_sign(signatures->signer, thread, rrset, rrsigs));
    signatures->work->nanoseconds += (uint64_t)((pqz_now_seconds() - began) * 1e9);

    pqz_bytes made = {rrsigs->data + start, rrsigs->len - start};
    if (reusable && signatures->kept_bytes + made.len <= signatures->cache_bytes)
        keep(signatures, rrset->id, made);
    for (pqz_bytes rrsig; pqz_rdata_next(&made, &rrsig);)
        signatures->work->signatures++;
    return PQZ_OK;
}
