#include <stdlib.h>

#include "dnssec/schedule.h"
#include "util/pool.h"
#include "util/run.h"

/* A scheme is rehearsed for at least warm_seconds, but only once if that takes slow_seconds. */
static const double warm_seconds = 3e-3, slow_seconds = 30e-3;

typedef struct {
    pqz_signer *signer;
    pqz_validator *validator;
    pqz_signable soa, dnskeys;
    pqz_cost cost;
} rehearsal;

/* Signs and validates one RRset, and adds what that took to `sum`. */
static pqz_status once(const rehearsal *r, unsigned thread, const pqz_signable *signable,
                       pqz_buf *rrsigs, pqz_cost *sum) {
    rrsigs->len = 0;
    pqz_thread_mark start = pqz_thread_mark_now();
    PQZ_TRY(pqz_signer_sign_singly(r->signer, thread, signable, rrsigs));
    sum->sign_seconds += pqz_thread_seconds_since(&start);
    start = pqz_thread_mark_now();
    pqz_bytes rest = pqz_buf_bytes(rrsigs);
    for (pqz_bytes rrsig; r->validator && pqz_rdata_next(&rest, &rrsig);)
        pqz_validator_check(r->validator, thread, signable->owner, &signable->rrset, rrsig);
    sum->verify_seconds += pqz_thread_seconds_since(&start);
    sum->rrsig_bytes = rrsigs->len;
    return PQZ_OK;
}

static pqz_status repeat(rehearsal *r, unsigned thread, pqz_buf *rrsigs) {
    pqz_cost sum = {0};
    unsigned times = 1;
    PQZ_TRY(once(r, thread, &r->soa, rrsigs, &sum));
    if (sum.sign_seconds < slow_seconds && rrsigs->len) {
        PQZ_TRY(once(r, thread, &r->dnskeys, rrsigs, &sum));
        sum = (pqz_cost){0};
        for (times = 0; sum.sign_seconds + sum.verify_seconds < warm_seconds; times++)
            PQZ_TRY(once(r, thread, &r->soa, rrsigs, &sum));
    }
    if (thread == 0)
        r->cost = (pqz_cost){sum.sign_seconds / times, sum.verify_seconds / times, sum.rrsig_bytes};
    return PQZ_OK;
}

static pqz_status rehearse_thread(void *user, unsigned thread) {
    pqz_buf rrsigs = {0};
    pqz_status status = repeat(user, thread, &rrsigs);
    pqz_buf_free(&rrsigs);
    return status;
}

/* Adds a rough cost for Merkle schemes. Their signatures cannot be made without the slow ladder, so
 * the cost is taken to be a multiple of hashing one leaf. */
static void add_merkle_cost(rehearsal *r) {
    enum { TIMES = 256, SIGN_IN_LEAVES = 2, VERIFY_IN_LEAVES = 4, PATH_BYTES = 400 };
    pqz_signer_reserve(r->signer, r->dnskeys.id + 1);
    pqz_thread_mark start = pqz_thread_mark_now();
    for (int i = 0; i < TIMES; i++)
        pqz_signer_add(r->signer, 0, &r->soa);
    double leaf_seconds = pqz_thread_seconds_since(&start) / TIMES;
    r->cost.sign_seconds += SIGN_IN_LEAVES * leaf_seconds;
    r->cost.verify_seconds += VERIFY_IN_LEAVES * leaf_seconds;
    r->cost.rrsig_bytes += PATH_BYTES;
}

pqz_status pqz_rehearse(pqz_signer *signer, pqz_validator *validator, const pqz_chain *chain,
                        const pqz_rrset *dnskeys, pqz_cost *out) {
    rehearsal r = {signer, validator,
                   .dnskeys = {chain->image->origin, *dnskeys, chain->dnskey_id}};
    pqz_walk apex = pqz_walk_item(chain, dnskeys, 0, NULL);
    pqz_walk_next(&apex, &r.soa);
    PQZ_TRY(pqz_parallel(rehearse_thread, &r));
    if (pqz_signer_is_merkle(signer)) add_merkle_cost(&r);
    *out = r.cost;
    return PQZ_OK;
}
