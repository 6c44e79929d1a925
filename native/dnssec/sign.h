/* Signs a whole zone, or a sample of it, block by block on every thread. */
#pragma once

#include "dnssec/rrsig.h"
#include "util/file.h"
#include "util/run.h"

/* Called from every thread, once for each signed RRset. `rrsigs` lasts only for the call. */
typedef void (*pqz_rrsigs_fn)(void *user, uint32_t id, pqz_bytes rrsigs);

typedef struct pqz_sign_options {
    pqz_validity validity;
    pqz_file *out;         /* NULL: the text is made and counted, but not kept */
    pqz_rrsigs_fn receive; /* if set, it gets the signatures and no text is made */
    void *user;
    bool validate;
    double sample_seconds; /* 0: the whole zone */
    uint64_t seed;
} pqz_sign_options;

typedef enum pqz_phase {
    PQZ_PHASE_CHAIN,
    PQZ_PHASE_SIGNATURES,
    PQZ_PHASE_TEXT,
    PQZ_PHASE_LADDER,
    PQZ_PHASE_VERIFY_SIGNATURES,
    PQZ_PHASE_VERIFY_CHAIN,
    PQZ_PHASES,
} pqz_phase;

/* For a sample, the phases are scaled up to the whole zone, and the counts are not. */
typedef struct pqz_sign_result {
    pqz_clock phases[PQZ_PHASES];
    uint64_t signatures, signature_bytes, text_bytes, wire_bytes;
} pqz_sign_result;

/* Signs as the options say. It adds to *result, so that the caller can put the chain's time there
 * first. */
pqz_status pqz_sign_zone(const pqz_chain *chain, const pqz_keys *keys,
                         const pqz_sign_options *options, pqz_sign_result *result);

/* Signs every RRset with any scheme, MTL included, and hands the signatures over. */
static inline pqz_status pqz_sign_each(const pqz_chain *chain, const pqz_keys *keys,
                                       pqz_validity validity, pqz_rrsigs_fn receive, void *user) {
    pqz_sign_options options = {.validity = validity, .receive = receive, .user = user};
    return pqz_sign_zone(chain, keys, &options, &(pqz_sign_result){0});
}
