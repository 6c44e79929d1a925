/* Divides a zone, or a random sample of it, into slices that threads take one at a time. */
#pragma once

#include "dnssec/walk.h"

/* What one RRset costs on one thread, roughly. It only sizes the work, and is never reported. */
typedef struct pqz_cost {
    double sign_seconds, verify_seconds;
    size_t rrsig_bytes;
} pqz_cost;

/* A slice is the items [begin, end). In a sample, its RRsets get their own ids plus `id_shift`, so
 * that the sample's ids run from 0 without gaps. */
typedef struct pqz_slice {
    uint32_t begin, end, id_shift;
} pqz_slice;

/* The slices to work through, a block at a time. The apex is a slice of its own. If it is included
 * at all, it comes first. */
typedef struct pqz_schedule {
    uint32_t slices, slices_per_block, step;
    uint32_t items, rrsets; /* in all the slices */
    pqz_slice *sample;      /* NULL for the whole zone; to be freed */
} pqz_schedule;

pqz_schedule pqz_schedule_zone(const pqz_chain *chain, pqz_cost cost);
/* Draws slices without replacement until they would take `seconds` to sign and validate. */
pqz_schedule pqz_schedule_sample(const pqz_chain *chain, pqz_cost cost, double seconds,
                                 uint64_t seed, bool with_apex);
pqz_slice pqz_schedule_slice(const pqz_schedule *schedule, uint32_t index);

/* Signs and validates the SOA on every thread, off the clock. That finds the cost, and it keeps the
 * set-up that a library does on its first call out of the times. `validator` may be NULL. */
pqz_status pqz_rehearse(pqz_signer *signer, pqz_validator *validator, const pqz_chain *chain,
                        const pqz_rrset *dnskeys, pqz_cost *out);
