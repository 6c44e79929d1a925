#include "response/presigned.h"

#include <assert.h>

#include "dnssec/denial.h"
#include "dnssec/nsec3.h"
#include "util/pool.h"

enum { NODES_A_STEP = 256, NSEC3_SALT_OFFSET = 5 };

/* How many of the node's RRsets a signer would sign, among the types below `limit`. */
static uint32_t count_signed(pqz_node node, uint32_t limit) {
    uint32_t count = 0;
    for (pqz_rrset rrset; pqz_node_next(&node, &rrset) && rrset.type < limit;)
        count += rrset.type != PQZ_TYPE_RRSIG && pqz_is_authoritative(node.flags, rrset.type);
    return count;
}

/* Gives every RRset that a signer would sign an id, by owner and then by type. */
static void number_rrsets(pqz_chain *chain) {
    const pqz_image *image = chain->image;
    uint32_t *first_id = pqz_alloc(image->node_count + 1, sizeof *first_id);
    for (uint32_t i = 0; i < image->node_count; i++)
        first_id[i + 1] = first_id[i] + count_signed(pqz_image_node(image, i), UINT32_MAX);
    chain->first_id = first_id;
    chain->signed_rrsets = first_id[image->node_count];
    chain->dnskey_id = count_signed(pqz_image_node(image, 0), PQZ_TYPE_DNSKEY);
}

static void link_nsec_records(pqz_chain *chain, uint32_t *link_of_node) {
    pqz_buf nodes = {0};
    for (uint32_t i = 0; i < chain->image->node_count; i++) {
        pqz_node node = pqz_image_node(chain->image, i);
        if (node.flags & PQZ_NODE_OCCLUDED || !pqz_node_rrset(node, PQZ_TYPE_NSEC, &(pqz_rrset){0}))
            continue;
        link_of_node[i] = chain->links++;
        pqz_buf_add(&nodes, &i, sizeof i);
    }
    chain->node_of_link = (const uint32_t *)nodes.data;
}

static bool has_nsec3_with(pqz_node node, const pqz_chain_params *params) {
    pqz_rrset nsec3;
    if (!pqz_node_rrset(node, PQZ_TYPE_NSEC3, &nsec3)) return false;
    for (pqz_bytes rdata; pqz_rdata_next(&nsec3.records, &rdata);)
        if (rdata.len >= NSEC3_SALT_OFFSET + (size_t)params->salt_len &&
            rdata.data[0] == PQZ_NSEC3_SHA1 && pqz_get16(rdata.data + 2) == params->iterations &&
            rdata.data[NSEC3_SALT_OFFSET - 1] == params->salt_len &&
            memcmp(rdata.data + NSEC3_SALT_OFFSET, params->salt, params->salt_len) == 0)
            return true;
    return false;
}

typedef struct {
    const pqz_chain *chain;
    uint32_t *link_of_node;
} matching;

/* Hashes each name, and notes the NSEC3 record that matches it, if one does. */
static pqz_status match_names(void *user, unsigned thread, size_t begin, size_t end) {
    (void)thread;
    const matching *m = user;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        pqz_node node = pqz_image_node(m->chain->image, i);
        if (node.flags & PQZ_NODE_OCCLUDED || pqz_is_hash_owner(m->chain->image, i)) continue;
        bool exact;
        uint32_t link = pqz_chain_find(m->chain, node.name, &exact);
        if (exact) m->link_of_node[i] = link;
    }
    return PQZ_OK;
}

/* Canonical order is the order of the hashes too, so the links need no sorting. Unlike in a chain
 * that pqzone builds, a link's node is the one that stores the record. */
static void link_nsec3_records(pqz_chain *chain, uint32_t *link_of_node) {
    const pqz_image *image = chain->image;
    pqz_buf links = {0};
    for (uint32_t i = 1; i < image->node_count; i++) {
        pqz_node node = pqz_image_node(image, i);
        pqz_hashed link = {.node = i};
        if (node.name_len == image->origin_len + 1 + PQZ_HASH_LABEL_BYTES &&
            has_nsec3_with(node, &chain->params) && pqz_nsec3_unlabel(node.name, link.hash))
            pqz_buf_add(&links, &link, sizeof link);
    }
    chain->hashed = (const pqz_hashed *)links.data;
    chain->links = (uint32_t)(links.len / sizeof(pqz_hashed));
    if (chain->links)
        pqz_parallel_for("chain", image->node_count, NODES_A_STEP, match_names,
                         &(matching){chain, link_of_node});
}

static bool dnskey_is_signed(const pqz_image *image) {
    if (!pqz_node_rrset(pqz_image_node(image, 0), PQZ_TYPE_DNSKEY, &(pqz_rrset){0})) return false;
    for (pqz_bytes rest = pqz_presigned_rrsigs(image, 0), rrsig; pqz_rdata_next(&rest, &rrsig);)
        if (rrsig.len >= 2 && pqz_get16(rrsig.data) == PQZ_TYPE_DNSKEY) return true;
    return false;
}

bool pqz_presigned_chain(const pqz_image *image, const pqz_chain_params *params, pqz_chain *out) {
    assert(image->keeps_dnssec);
    *out = (pqz_chain){.image = image, .params = *params};
    uint32_t *link_of_node = pqz_alloc(image->node_count, sizeof *link_of_node);
    memset(link_of_node, 0xff, image->node_count * sizeof *link_of_node); /* all PQZ_NONE */
    out->link_of_node = link_of_node;
    number_rrsets(out);
    const pqz_denial_kind *denial = pqz_chain_denial(out);
    if (denial->hashed)
        link_nsec3_records(out, link_of_node);
    else if (!denial->online)
        link_nsec_records(out, link_of_node);
    return link_of_node[0] != PQZ_NONE && dnskey_is_signed(image);
}

bool pqz_presigned_rrset(const pqz_chain *chain, uint32_t node, uint16_t type, pqz_source *out) {
    pqz_node found = pqz_image_node(chain->image, node);
    if (!pqz_node_rrset(found, type, &out->rrset)) return false;
    out->owner = found.name;
    out->node = node;
    out->id = pqz_is_authoritative(found.flags, type)
                  ? chain->first_id[node] + count_signed(found, type)
                  : PQZ_NONE;
    return true;
}

pqz_source pqz_presigned_link(const pqz_chain *chain, uint32_t link) {
    pqz_source record = {0};
    pqz_presigned_rrset(chain, pqz_link_node(chain, link),
                        chain->hashed ? PQZ_TYPE_NSEC3 : PQZ_TYPE_NSEC, &record);
    return record;
}

pqz_bytes pqz_presigned_rrsigs(const pqz_image *image, uint32_t node) {
    pqz_rrset rrsigs;
    if (!pqz_node_rrset(pqz_image_node(image, node), PQZ_TYPE_RRSIG, &rrsigs))
        return (pqz_bytes){0};
    return rrsigs.records;
}
