/* Making and checking the RRSIGs of one RRset. */
#pragma once

#include "dnssec/chain.h"
#include "dnssec/keys.h"

typedef struct pqz_validity {
    uint32_t inception, expiration;
} pqz_validity;
/* Valid from an hour ago until 30 days from now. */
pqz_validity pqz_validity_default(void);

/* An RRset in canonical form and order, with its id (see chain.h). */
typedef struct pqz_signable {
    const uint8_t *owner;
    pqz_rrset rrset;
    uint32_t id;
} pqz_signable;

typedef struct pqz_signer pqz_signer;

/* The chain and the keys must outlive the signer. Free *out whether or not this succeeds. */
pqz_status pqz_signer_new(const pqz_chain *chain, const pqz_keys *keys, pqz_validity validity,
                          pqz_signer **out);
void pqz_signer_free(pqz_signer *signer);
/* Whether a Merkle scheme is among the keys, so that the whole zone must be signed at once. */
bool pqz_signer_is_merkle(const pqz_signer *signer);
/* The steps that such a scheme needs before it can sign (see scheme.h). `rrsets` is how many RRsets
 * will be signed: the whole zone's, or a sample's. A sample's ids start with the apex's own. */
void pqz_signer_reserve(pqz_signer *signer, uint32_t rrsets);
void pqz_signer_add(pqz_signer *signer, unsigned thread, const pqz_signable *signable);
void pqz_signer_build(pqz_signer *signer);
pqz_status pqz_signer_finish(pqz_signer *signer);
/* Appends one RRSIG for each key that signs this RRset, as pqz_rrset keeps its records. `thread` is
 * below pqz_threads(), and calls on different threads may overlap. */
pqz_status pqz_signer_sign(pqz_signer *signer, unsigned thread, const pqz_signable *signable,
                           pqz_buf *rrsigs);
/* Does the same, but leaves out the keys of Merkle schemes. */
pqz_status pqz_signer_sign_singly(pqz_signer *signer, unsigned thread, const pqz_signable *signable,
                                  pqz_buf *rrsigs);

typedef struct pqz_validator pqz_validator;

/* Makes a validator that trusts the zone keys in `dnskeys`. The first three arguments must outlive
 * it. */
pqz_validator *pqz_validator_new(const pqz_schemes *schemes, const uint8_t *origin,
                                 const pqz_rrset *dnskeys, uint32_t now);
void pqz_validator_free(pqz_validator *validator);
/* NULL if untrusted `rrsig` is valid for the RRset, or else why not, as a sentence that lasts until
 * the thread's next call. An owner that came from a wildcard is allowed for. Under MTL, check the
 * SOA or DNSKEY RRset first, since they carry the ladders. */
const char *pqz_validator_check(pqz_validator *validator, unsigned thread, const uint8_t *owner,
                                const pqz_rrset *rrset, pqz_bytes rrsig);
/* The same, except that it accepts a revoked key, which is then for the caller to judge. It sets
 * *key_flags to the flags of the key that the signature names, or to 0 if there is no such key. */
const char *pqz_validator_check_any_key(pqz_validator *validator, unsigned thread,
                                        const uint8_t *owner, const pqz_rrset *rrset,
                                        pqz_bytes rrsig, uint16_t *key_flags);
/* The reason that is given for a signature by a revoked key. */
extern const char pqz_revoked_signature[];
