/* Tells apart the proofs that a name is missing, without building them. Two names that are missing
 * below the same node, and have the same number here, get responses of the same shape. */
#pragma once

#include "response/shaper.h"

typedef struct pqz_proofs {
    const pqz_sizing *sizings;
    size_t count;
    /* For an NSEC3 chain, the range of hashes is cut into as many equal parts as there are links.
     * This has, for each part and one more, the number of links before it. */
    uint32_t *links_before[PQZ_SIZINGS_MAX];
} pqz_proofs;

/* Borrows the sizings. */
void pqz_proofs_open(pqz_proofs *proofs, const pqz_sizing *sizings, size_t count);
void pqz_proofs_close(pqz_proofs *proofs);
/* Writes a number for each sizing: the link that covers `missing`, which is the topmost ending of
 * the name that the zone lacks, or under compact denial the whole name's length. Thread-safe. */
void pqz_proofs_find(const pqz_proofs *proofs, const uint8_t *missing, size_t name_len,
                     uint32_t out[PQZ_SIZINGS_MAX]);
