/* The bytes that an RRSIG's signature covers (RFC 4034 §3.1). */
#pragma once

#include "dnssec/rrsig.h"

/* A leading "*" label is not counted (RFC 4034 §3.1.3). */
static inline uint8_t pqz_rrsig_labels(const uint8_t *owner) {
    return (uint8_t)(pqz_name_labels(owner) - pqz_name_is_wildcard(owner));
}

/* Appends the RDATA up to the signature. */
static inline void pqz_add_rrsig_head(pqz_buf *out, const pqz_image *image, const pqz_key *key,
                                      pqz_validity validity, const pqz_signable *signable) {
    uint8_t *head = pqz_buf_extend(out, PQZ_RRSIG_FIXED_BYTES + image->origin_len);
    pqz_set16(head + RRSIG_AT_TYPE, signable->rrset.type);
    head[RRSIG_AT_ALGORITHM] = key->scheme.number;
    head[RRSIG_AT_LABELS] = pqz_rrsig_labels(signable->owner);
    pqz_set32(head + RRSIG_AT_TTL, signable->rrset.ttl);
    pqz_set32(head + RRSIG_AT_EXPIRATION, validity.expiration);
    pqz_set32(head + RRSIG_AT_INCEPTION, validity.inception);
    pqz_set16(head + RRSIG_AT_TAG, key->tag);
    memcpy(head + PQZ_RRSIG_FIXED_BYTES, image->origin, image->origin_len);
}

/* Appends the RRset to a message that holds such a head, giving each record the head's original
 * TTL. */
static inline void pqz_add_signed_records(pqz_buf *message, const uint8_t *owner,
                                          const pqz_rrset *rrset) {
    uint32_t ttl = pqz_get32(message->data + RRSIG_AT_TTL);
    size_t owner_len = pqz_name_len(owner);
    pqz_bytes rest = rrset->records;
    for (pqz_bytes rdata; pqz_rdata_next(&rest, &rdata);) {
        uint8_t *at = pqz_buf_extend(message, owner_len + PQZ_RECORD_FIXED_BYTES + rdata.len);
        memcpy(at, owner, owner_len);
        at += owner_len;
        pqz_set16(at, rrset->type);
        pqz_set16(at + 2, PQZ_CLASS_IN);
        pqz_set32(at + 4, ttl);
        memcpy(at + 8, rdata.data - 2, rdata.len + 2);
    }
}

/* The size of these records in uncompressed wire form. */
static inline uint64_t pqz_rrset_wire_bytes(const uint8_t *owner, const pqz_rrset *rrset) {
    return rrset->records.len + rrset->count * (pqz_name_len(owner) + PQZ_RECORD_FIXED_BYTES - 2);
}
