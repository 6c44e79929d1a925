/* Rules of NSEC and NSEC3 that building a chain and checking one share. */
#pragma once

#include "dnssec/chain.h"
#include "rdata/dnssec.h"

/* The types that signing adds to a node, which only the apex of an unsigned image gets. */
typedef enum { PQZ_ADDS_NOTHING, PQZ_ADDS_DNSKEY, PQZ_ADDS_DNSKEY_AND_NSEC3PARAM } pqz_additions;

/* Appends the type bitmap (RFC 4034 §4.1.2) of the node's NSEC or NSEC3 record. */
void pqz_type_bitmap(pqz_buf *out, pqz_node node, uint16_t record_type, pqz_additions additions);

static inline bool pqz_is_denial_or_rrsig(uint16_t type) {
    return type == PQZ_TYPE_RRSIG || type == PQZ_TYPE_NSEC || type == PQZ_TYPE_NSEC3;
}
static inline bool pqz_is_insecure_cut(uint8_t flags) {
    return (flags & (PQZ_NODE_CUT | PQZ_NODE_SECURE)) == PQZ_NODE_CUT;
}
