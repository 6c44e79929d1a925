/* Walks through the signed zone without building it. An item is a node or an NSEC3 record; the
 * NSEC3 records are numbered after all the nodes. */
#pragma once

#include "dnssec/rrsig.h"

typedef struct pqz_walk {
    const pqz_chain *chain;
    const pqz_rrset *dnskeys;
    pqz_buf *scratch;
    pqz_node node;
    uint32_t item, next_id, link;
    bool soa_due, dnskey_due, nsec3param_due;
} pqz_walk;

static inline uint32_t pqz_item_count(const pqz_chain *chain) {
    return chain->image->node_count + (chain->hashed ? chain->links : 0);
}
/* How many signed RRsets come before the item, which may be one past the last. */
static inline uint32_t pqz_item_first_id(const pqz_chain *chain, uint32_t item) {
    uint32_t nodes = chain->image->node_count;
    return item <= nodes ? chain->first_id[item] : chain->first_id[nodes] + (item - nodes);
}

/* Starts loading an NSEC3 record's node into the cache, since it can lie anywhere in the image. */
static inline void pqz_item_prefetch(const pqz_chain *chain, uint32_t item) {
    const pqz_image *image = chain->image;
    if (item < image->node_count) return;
    __builtin_prefetch(image->contents.data +
                       image->offsets[chain->hashed[item - image->node_count].node]);
}

pqz_walk pqz_walk_item(const pqz_chain *chain, const pqz_rrset *dnskeys, uint32_t item,
                       pqz_buf *scratch);
/* Gives the item's next RRset, which lasts until the next call. Its id is PQZ_NONE if it is not
 * signed. The SOA comes first, as master files have it. */
bool pqz_walk_next(pqz_walk *walk, pqz_signable *out);

/* Lists the items in their owners' canonical order; the caller frees the list. Returns NULL if the
 * items are in that order already. */
uint32_t *pqz_item_order(const pqz_chain *chain);
