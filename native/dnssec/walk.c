#include "dnssec/walk.h"

#include "dnssec/nsec3.h"

pqz_walk pqz_walk_item(const pqz_chain *chain, const pqz_rrset *dnskeys, uint32_t item,
                       pqz_buf *scratch) {
    pqz_walk walk = {chain, dnskeys, scratch, .item = item};
    uint32_t nodes = chain->image->node_count;
    if (item >= nodes) {
        walk.link = item - nodes;
        return walk;
    }
    walk.node = pqz_image_node(chain->image, item);
    walk.next_id = chain->first_id[item];
    walk.link = chain->hashed ? PQZ_NONE : chain->link_of_node[item];
    walk.soa_due = walk.dnskey_due = item == 0;
    walk.nsec3param_due = item == 0 && chain->hashed;
    return walk;
}

/* Gives the apex's next RRset: the SOA, the other stored ones, and then those that signing adds. */
static bool next_at_apex(pqz_walk *walk, pqz_rrset *rrset) {
    if (walk->soa_due) {
        walk->soa_due = false;
        return pqz_node_rrset(walk->node, PQZ_TYPE_SOA, rrset);
    }
    while (pqz_node_next(&walk->node, rrset))
        if (rrset->type != PQZ_TYPE_SOA) return true;
    if (walk->dnskey_due) {
        walk->dnskey_due = false;
        *rrset = *walk->dnskeys;
        return true;
    }
    if (!walk->nsec3param_due) return false;
    walk->nsec3param_due = false;
    *rrset = pqz_nsec3param_record(walk->chain, walk->scratch).rrset;
    return true;
}

bool pqz_walk_next(pqz_walk *walk, pqz_signable *out) {
    out->owner = walk->node.name;
    if (walk->item == 0 && next_at_apex(walk, &out->rrset)) {
        out->id = pqz_rrset_id(walk->chain, 0, out->rrset.type);
        return true;
    }
    if (pqz_node_next(&walk->node, &out->rrset)) {
        bool is_signed = pqz_is_authoritative(walk->node.flags, out->rrset.type);
        out->id = is_signed ? walk->next_id++ : PQZ_NONE;
        return true;
    }
    if (walk->link == PQZ_NONE) return false;
    pqz_made made = pqz_link_record(walk->chain, walk->link, walk->scratch);
    *out = (pqz_signable){made.owner, made.rrset, pqz_link_id(walk->chain, walk->link)};
    walk->link = PQZ_NONE;
    return true;
}

/* The label that stands directly under the apex in this name, which is not the apex. */
static pqz_bytes top_label(const pqz_image *image, pqz_node node) {
    const uint8_t *label = node.name, *apex = node.name + node.name_len - image->origin_len;
    while (pqz_name_parent(label) != apex)
        label = pqz_name_parent(label);
    return (pqz_bytes){label + 1, *label};
}

uint32_t *pqz_item_order(const pqz_chain *chain) {
    if (!chain->hashed) return NULL;
    const pqz_image *image = chain->image;
    uint32_t *order = pqz_alloc(pqz_item_count(chain), sizeof *order), node = 1, at = 1;
    for (uint32_t link = 0; link < chain->links; link++) {
        uint8_t label[1 + PQZ_HASH_LABEL_BYTES];
        pqz_nsec3_label(chain->hashed[link].hash, label);
        pqz_bytes hash = {label + 1, PQZ_HASH_LABEL_BYTES};
        while (node < image->node_count &&
               pqz_bytes_compare(top_label(image, pqz_image_node(image, node)), hash) < 0)
            order[at++] = node++;
        order[at++] = image->node_count + link;
    }
    while (node < image->node_count)
        order[at++] = node++;
    return order;
}
