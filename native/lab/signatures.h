/* Where a server's RRSIGs come from: made ahead, made when asked for, or made once and cached. */
#pragma once

#include <stdatomic.h>

#include "response/response.h"

enum { PQZ_SIGNATURE_CACHE_BYTES = 256 << 20 };

/* What signing on request has cost. It is in shared memory, so a forked process can read it. */
typedef struct pqz_signing_work {
    _Atomic uint64_t signatures, nanoseconds;
} pqz_signing_work;

typedef struct pqz_signatures {
    const pqz_chain *chain;
    const pqz_keys *keys;
    pqz_validity validity;
    pqz_signer *signer;
    bool whole_zone; /* a Merkle key signs the zone, so no RRset can be signed by itself */
    _Atomic(struct pqz_kept *) *by_id; /* the RRSIGs that are kept, for ids below `ids` */
    uint32_t ids;
    size_t cache_bytes;
    atomic_size_t kept_bytes;
    pqz_signing_work *work;
} pqz_signatures;

/* Borrows chain and keys. RRSIGs made on request are kept until they fill `cache_bytes`. Zero *out
 * first, and close it whether or not this succeeds. */
pqz_status pqz_signatures_open(const pqz_chain *chain, const pqz_keys *keys, size_t cache_bytes,
                               pqz_signatures *out);
void pqz_signatures_close(pqz_signatures *signatures);

/* Signs the whole zone now and keeps it all, unless that would not fit in memory. */
pqz_status pqz_signatures_sign_zone(pqz_signatures *signatures);
/* Signs these responses now. MTL must sign the whole zone for that, but only these are kept. Under
 * compact denial, give one response, and then serve no other. */
pqz_status pqz_signatures_sign_some(pqz_signatures *signatures,
                                    const pqz_response *const *responses, size_t count);
/* Fails, saying why, if the keys cannot sign one RRset at a time. */
pqz_status pqz_signatures_require_online(const pqz_signatures *signatures);

/* Appends the RRset's RRSIGs. Calls on different threads may overlap. */
pqz_status pqz_signatures_get(pqz_signatures *signatures, unsigned thread,
                              const pqz_signable *rrset, pqz_buf *rrsigs);
