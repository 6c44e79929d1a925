/* Validating a whole zone from any signer: every signature, that nothing authoritative lacks one,
 * and the denial chain. The image is one that kept its DNSSEC records. */
#pragma once

#include <pthread.h>

#include "dnssec/chain.h"
#include "dnssec/keys.h"
#include "util/run.h"

enum { PQZ_FINDINGS_KEPT = 1000 };

typedef struct pqz_finding {
    uint32_t node;
    uint16_t type;
    char reason[256];
} pqz_finding;

typedef struct pqz_verdict {
    uint64_t signatures, finding_count;
    pqz_finding findings[PQZ_FINDINGS_KEPT]; /* the first ones, in their owners' order */
    const char *denial;                      /* NULL if there is no chain */
    pqz_clock signatures_clock, chain_clock;
    pthread_mutex_t lock;
} pqz_verdict;

/* `now` is in Unix seconds. The caller frees the result. */
pqz_verdict *pqz_verify_zone(const pqz_image *image, const pqz_schemes *schemes, uint32_t now);

/* For the two halves of the validator. */
PQZ_PRINTF(4)
void pqz_add_finding(pqz_verdict *verdict, uint32_t node, uint16_t type, const char *reason, ...);
void pqz_verify_chain(const pqz_image *image, pqz_verdict *verdict);
/* Call on starting nodes [begin, end) of a sweep, to keep resident memory from growing with it. */
void pqz_sweep_evict(const pqz_image *image, size_t begin, size_t end);
