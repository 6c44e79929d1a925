/* A zone that came signed, answered from its own keys, signatures and chain as a name server would.
 * Its image must have been compiled with its DNSSEC records kept. */
#pragma once

#include "response/response.h"

/* Makes a chain of the image's NSEC records, or of its NSEC3 records that have these parameters.
 * Returns false if the DNSKEY RRset is not signed or the apex is not in that chain, since servers
 * disagree on what to send then. The chain borrows `image`, and must be closed in either case. */
bool pqz_presigned_chain(const pqz_image *image, const pqz_chain_params *params, pqz_chain *out);
/* Finds one of a node's RRsets. */
bool pqz_presigned_rrset(const pqz_chain *chain, uint32_t node, uint16_t type, pqz_source *out);
/* The stored NSEC or NSEC3 RRset of a link. */
pqz_source pqz_presigned_link(const pqz_chain *chain, uint32_t link);
/* The RRSIGs that the image stores at a node, whatever they cover. They may be none. */
pqz_bytes pqz_presigned_rrsigs(const pqz_image *image, uint32_t node);

/* Whether the node holds an NSEC3 record and nothing else but signatures. */
static inline bool pqz_is_hash_owner(const pqz_image *image, uint32_t index) {
    if (!image->keeps_dnssec) return false;
    pqz_node node = pqz_image_node(image, index);
    pqz_rrset rrset;
    return pqz_node_rrset(node, PQZ_TYPE_NSEC3, &rrset) &&
           node.rrsets == 1 + pqz_node_rrset(node, PQZ_TYPE_RRSIG, &rrset);
}
