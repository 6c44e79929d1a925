/* Which NSEC or NSEC3 records a denial needs (RFC 4035 §3.1.3, RFC 5155 §7.2). */
#include "response/responder.h"

static bool wants_proof(const pqz_responder *responder) {
    return responder->response.question.dnssec_ok;
}

void pqz_prove_link(pqz_responder *responder, uint32_t link) {
    if (!wants_proof(responder) || link == PQZ_NONE) return;
    pqz_signable record = pqz_link_rrset(responder, link);
    for (size_t i = responder->response.count; i--;) {
        const pqz_item *item = &responder->items[i];
        if (item->section == PQZ_AUTHORITY && item->source.id == record.id) return;
    }
    pqz_response_add(responder, PQZ_AUTHORITY, record.owner, &record);
}

static void prove_cover(pqz_responder *responder, const uint8_t *name) {
    bool exact;
    pqz_prove_link(responder, pqz_chain_find(responder->chain, name, &exact));
}

/* For an opted-out node: adds the closest provable encloser and the record that covers the next
 * closer name, and returns the former's node. */
static uint32_t prove_opted_out(pqz_responder *responder, uint32_t node) {
    const pqz_chain *chain = responder->chain;
    uint32_t encloser = pqz_parent_node(responder->image, node);
    while (chain->link_of_node[encloser] == PQZ_NONE) {
        node = encloser;
        encloser = pqz_parent_node(responder->image, node);
    }
    if (responder->last_cover.node != node) {
        bool exact;
        const uint8_t *name = pqz_image_node(responder->image, node).name;
        responder->last_cover.node = node;
        responder->last_cover.link = pqz_chain_find(chain, name, &exact);
    }
    pqz_prove_link(responder, chain->link_of_node[encloser]);
    pqz_prove_link(responder, responder->last_cover.link);
    return encloser;
}

/* For some opted-out empty non-terminals, NSD sends only half of that. */
static bool prove_half(pqz_responder *responder, uint32_t index) {
    pqz_node node = pqz_image_node(responder->image, index);
    if (responder->dialect != PQZ_AS_NSD || node.rrsets) return false;
    uint32_t parent_link = responder->chain->link_of_node[pqz_parent_node(responder->image, index)];
    if (responder->response.question.type == PQZ_TYPE_DS) {
        pqz_prove_link(responder, parent_link);
        return parent_link != PQZ_NONE;
    }
    if (parent_link != PQZ_NONE || !pqz_name_is_wildcard(node.name)) return false;
    prove_cover(responder, node.name);
    return true;
}

void pqz_prove_no_type(pqz_responder *responder, uint32_t node) {
    if (!wants_proof(responder)) return;
    const uint32_t *link_of_node = responder->chain->link_of_node;
    if (!responder->chain->hashed) {
        while (link_of_node[node] == PQZ_NONE) /* an empty non-terminal is covered */
            node--;
        pqz_prove_link(responder, link_of_node[node]);
    } else if (link_of_node[node] == PQZ_NONE) {
        if (!prove_half(responder, node)) prove_opted_out(responder, node);
    } else {
        /* RFC 5155 §7.2.5. NSD adds the encloser even when the wildcard is asked for by name. */
        if (node && pqz_name_is_wildcard(pqz_image_node(responder->image, node).name))
            pqz_prove_link(responder, link_of_node[pqz_parent_node(responder->image, node)]);
        pqz_prove_link(responder, link_of_node[node]);
    }
}

void pqz_prove_no_name(pqz_responder *responder, const uint8_t *name, uint32_t encloser) {
    if (!wants_proof(responder)) return;
    if (responder->chain->hashed) { /* only the next closer name is covered */
        size_t encloser_len = pqz_image_node(responder->image, encloser).name_len;
        for (size_t len = pqz_name_len(name); len - *name - 1 > encloser_len;) {
            len -= *name + 1u;
            name = pqz_name_parent(name);
        }
    }
    prove_cover(responder, name);
}

void pqz_prove_no_match(pqz_responder *responder, const uint8_t *name, uint32_t encloser) {
    if (!wants_proof(responder)) return;
    const pqz_chain *chain = responder->chain;
    bool opted_out = chain->hashed && chain->link_of_node[encloser] == PQZ_NONE;
    if (opted_out && responder->dialect == PQZ_AS_RFC) {
        encloser = prove_opted_out(responder, encloser);
    } else {
        pqz_prove_no_name(responder, name, encloser);
        if (chain->hashed) pqz_prove_link(responder, chain->link_of_node[encloser]);
    }
    uint8_t wildcard[PQZ_NAME_MAX];
    if (encloser == 0)
        pqz_prove_link(responder, responder->apex_wildcard_link);
    else if (pqz_wildcard_name(responder->image, encloser, wildcard))
        prove_cover(responder, wildcard);
}
