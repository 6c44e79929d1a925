#include "dnssec/verify.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "dnssec/denial.h"
#include "dnssec/signed_data.h"
#include "util/pool.h"
#include "util/store.h"

typedef struct {
    const pqz_image *image;
    pqz_validator *validator;
    pqz_verdict *verdict;
    /* Each algorithm in the DNSKEY RRset must sign everything (RFC 4035 §2.2). */
    uint8_t algorithms[256];
    size_t algorithm_count, first_node;
    atomic_uint_fast64_t signatures;
} job;

void pqz_add_finding(pqz_verdict *verdict, uint32_t node, uint16_t type, const char *reason, ...) {
    pthread_mutex_lock(&verdict->lock);
    size_t kept = PQZ_MIN(verdict->finding_count, PQZ_FINDINGS_KEPT), at = kept;
    verdict->finding_count++;
    while (at && verdict->findings[at - 1].node > node)
        at--;
    if (at < PQZ_FINDINGS_KEPT) {
        pqz_finding *finding = &verdict->findings[at];
        memmove(finding + 1, finding,
                (PQZ_MIN(kept, PQZ_FINDINGS_KEPT - 1) - at) * sizeof *finding);
        *finding = (pqz_finding){.node = node, .type = type};
        va_list arguments;
        va_start(arguments, reason);
        vsnprintf(finding->reason, sizeof finding->reason, reason, arguments);
        va_end(arguments);
    }
    pthread_mutex_unlock(&verdict->lock);
}

void pqz_sweep_evict(const pqz_image *image, size_t begin, size_t end) {
    enum { EVERY_BYTES = 16 << 20 };
    if (image->offsets[begin] / EVERY_BYTES != image->offsets[end] / EVERY_BYTES)
        pqz_store_evict(image->contents);
}

static bool is_signed(pqz_node node, uint16_t type) {
    return type != PQZ_TYPE_RRSIG && pqz_is_authoritative(node.flags, type);
}

static const char *check_rrsig(const job *j, unsigned thread, const uint8_t *owner,
                               const pqz_rrset *rrset, pqz_bytes rrsig) {
    if (rrsig.data[RRSIG_AT_LABELS] != pqz_rrsig_labels(owner))
        return "The signature's label count is not its owner's.";
    const char *reason = pqz_validator_check(j->validator, thread, owner, rrset, rrsig);
    if (!reason && pqz_get32(rrsig.data + RRSIG_AT_TTL) != rrset->ttl)
        return "The TTL is not the one that was signed.";
    return reason;
}

/* RRSIGs sort by the type that they cover, so those of one RRset stand together. */
static pqz_bytes take_covering(pqz_bytes *rrsigs, uint16_t type) {
    pqz_bytes taken = *rrsigs;
    while (rrsigs->len && pqz_get16(rrsigs->data + 2 + RRSIG_AT_TYPE) == type)
        pqz_rdata_next(rrsigs, &(pqz_bytes){0});
    taken.len -= rrsigs->len;
    return taken;
}

static uint64_t check_rrset(const job *j, unsigned thread, uint32_t index, const uint8_t *owner,
                            const pqz_rrset *rrset, pqz_bytes rrsigs) {
    if (!rrsigs.len) {
        pqz_add_finding(j->verdict, index, rrset->type,
                        "The RRset is not signed: its RRSIG is missing.");
        return 0;
    }
    bool seen[256] = {0};
    uint64_t count = 0;
    for (pqz_bytes rrsig; pqz_rdata_next(&rrsigs, &rrsig); count++) {
        seen[rrsig.data[RRSIG_AT_ALGORITHM]] = true;
        const char *reason = check_rrsig(j, thread, owner, rrset, rrsig);
        if (reason) pqz_add_finding(j->verdict, index, rrset->type, "%s", reason);
    }
    for (size_t i = 0; i < j->algorithm_count; i++)
        if (!seen[j->algorithms[i]])
            pqz_add_finding(j->verdict, index, rrset->type,
                            "The signature with algorithm %u is missing, though the zone has a "
                            "key for it.",
                            j->algorithms[i]);
    return count;
}

static uint64_t report_strays(const job *j, uint32_t index, pqz_node node, pqz_bytes rrsigs) {
    uint64_t count = 0;
    for (pqz_bytes rrsig; pqz_rdata_next(&rrsigs, &rrsig);) {
        uint16_t type = pqz_get16(rrsig.data + RRSIG_AT_TYPE);
        bool exists = pqz_node_rrset(node, type, &(pqz_rrset){0});
        if (exists && is_signed(node, type)) continue;
        count++;
        pqz_add_finding(j->verdict, index, type, "%s",
                        exists ? "The RRset is signed, but the zone is not authoritative for it."
                               : "There is a signature, but the RRset that it covers is missing.");
    }
    return count;
}

/* Checks the RRsets that carry MTL's ladders, or else the others. */
static uint64_t check_node(const job *j, unsigned thread, uint32_t index, bool ladders) {
    const pqz_node node = pqz_image_node(j->image, index);
    pqz_rrset all, rrset;
    if (!pqz_node_rrset(node, PQZ_TYPE_RRSIG, &all)) all = (pqz_rrset){0};
    pqz_bytes rest = all.records;
    uint64_t count = 0;
    for (pqz_node walk = node; pqz_node_next(&walk, &rrset);) {
        while (rest.len && pqz_get16(rest.data + 2 + RRSIG_AT_TYPE) < rrset.type)
            pqz_rdata_next(&rest, &(pqz_bytes){0});
        pqz_bytes covering = take_covering(&rest, rrset.type);
        bool carries = index == 0 && (rrset.type == PQZ_TYPE_SOA || rrset.type == PQZ_TYPE_DNSKEY);
        if (is_signed(node, rrset.type) && carries == ladders)
            count += check_rrset(j, thread, index, node.name, &rrset, covering);
    }
    if (!ladders && count < all.count) count += report_strays(j, index, node, all.records);
    return count;
}

static pqz_status check_nodes(void *user, unsigned thread, size_t begin, size_t end) {
    job *j = user;
    begin += j->first_node, end += j->first_node;
    pqz_sweep_evict(j->image, begin, end);
    uint64_t count = 0;
    for (size_t i = begin; i < end; i++)
        count += check_node(j, thread, (uint32_t)i, false);
    j->signatures += count;
    return PQZ_OK;
}

static void find_algorithms(job *j, pqz_bytes dnskeys) {
    for (pqz_bytes key; pqz_rdata_next(&dnskeys, &key);)
        if (pqz_is_zone_key(key) && !(pqz_get16(key.data) & PQZ_KEY_REVOKED) &&
            !memchr(j->algorithms, key.data[3], j->algorithm_count))
            j->algorithms[j->algorithm_count++] = key.data[3];
}

static void check_signatures(job *j) {
    enum { STEP = 16, BLOCK = 1 << 14 };
    pqz_clock *clock = &j->verdict->signatures_clock;
    size_t nodes = j->image->node_count;
    for (; j->first_node < nodes; j->first_node += BLOCK) {
        if (j->first_node) pqz_turn_yield();
        pqz_progress("verify", j->first_node, nodes);
        pqz_clock_start(clock);
        if (!j->first_node) j->signatures = check_node(j, 0, 0, true);
        pqz_parallel_for(NULL, PQZ_MIN(BLOCK, nodes - j->first_node), STEP, check_nodes, j);
        pqz_clock_stop(clock);
    }
    j->verdict->signatures = j->signatures;
}

pqz_verdict *pqz_verify_zone(const pqz_image *image, const pqz_schemes *schemes, uint32_t now) {
    job j = {.image = image, .verdict = pqz_alloc(1, sizeof(pqz_verdict))};
    pthread_mutex_init(&j.verdict->lock, NULL);
    pqz_rrset dnskeys = {0};
    if (pqz_node_rrset(pqz_image_node(image, 0), PQZ_TYPE_DNSKEY, &dnskeys))
        find_algorithms(&j, dnskeys.records);
    if (!j.algorithm_count) {
        pqz_add_finding(j.verdict, 0, PQZ_TYPE_DNSKEY,
                        "The zone is not signed: its apex has no DNSKEY that may sign a zone.");
        return j.verdict;
    }
    j.validator = pqz_validator_new(schemes, image->origin, &dnskeys, now);
    check_signatures(&j);
    pqz_validator_free(j.validator);
    pqz_clock_start(&j.verdict->chain_clock);
    pqz_verify_chain(image, j.verdict);
    pqz_clock_stop(&j.verdict->chain_clock);
    return j.verdict;
}
