/* Finds the RRsets that answer a question. This is RFC 1034 §4.3.2 with DNAME (RFC 6672), as NSD
 * does it under minimal responses. */
#include "response/presigned.h"
#include "response/responder.h"

/* Extended errors, as whole EDNS options (RFC 8914). They count towards the size. */
static const uint8_t not_authoritative[] = {0, 15, 0, 2, 0, 20};
static const char name_too_long[] = "\0\17\0\42\0\0DNAME expansion became too large";

/* The name being looked up: the question's, or the target of the last alias. NULL ends the walk. */
typedef struct step {
    const uint8_t *name;
    pqz_match match;
    /* The longest ending of the name that the zone's records spell out. NSD knows no more of a name
     * made from a DNAME, which shows in how it compresses and denies one. */
    const uint8_t *known;
} step;

static const step done = {0};

static bool in_zone(const pqz_responder *responder, const uint8_t *name) {
    return pqz_name_within(name, responder->image->origin);
}

static bool wants_proof(const pqz_responder *responder) {
    return responder->response.question.dnssec_ok;
}

/* Whether the item is a CNAME that was made from a DNAME. */
static bool is_made(const pqz_item *item) {
    return item->source.rrset.type == PQZ_TYPE_CNAME && item->source.id == PQZ_NONE;
}

static const uint8_t *alias_target(const pqz_source *alias) {
    return pqz_rrset_first(&alias->rrset).data;
}

/* The owner of a stored NSEC3 record does not count as a name (RFC 5155 §7.2.8). */
pqz_match pqz_match_name(const pqz_image *image, const uint8_t *name) {
    if (!pqz_name_within(name, image->origin)) return (pqz_match){PQZ_NONE, false};
    pqz_match match = pqz_locate(image, name);
    while (pqz_image_node(image, match.node).flags & PQZ_NODE_OCCLUDED ||
           pqz_is_hash_owner(image, match.node))
        match = (pqz_match){pqz_parent_node(image, match.node), false};
    return match;
}

static step step_to(const pqz_responder *responder, const uint8_t *name, const uint8_t *known) {
    pqz_match match = pqz_match_name(responder->image, name);
    return match.node == PQZ_NONE ? done : (step){name, match, known};
}

static step follow_cname(pqz_responder *responder, const pqz_source *cname) {
    const uint8_t *target = alias_target(cname);
    pqz_followed *kept = &responder->followed[cname->node & responder->cache_mask];
    if (kept->target == target) return (step){target, kept->match, target};
    step next = step_to(responder, target, target);
    if (next.name) *kept = (pqz_followed){target, next.match};
    return next;
}

static void add_soa(pqz_responder *responder) {
    const pqz_source *soa = &responder->negative_soa;
    pqz_response_add(responder, PQZ_AUTHORITY, soa->owner, soa)->ttl = responder->negative_ttl;
}

/* Makes the response a NODATA. The records are in NSD's order, which matters because it decides
 * which names of a large message are within a compression pointer's reach. */
static void deny_type(pqz_responder *responder, const uint8_t *name, uint32_t node) {
    bool soa_last = responder->chain->hashed && !pqz_image_node(responder->image, node).rrsets;
    responder->response.class = PQZ_CLASS_NODATA;
    if (!soa_last) add_soa(responder);
    if (wants_proof(responder)) responder->prover->no_type(responder, name, node);
    if (soa_last) add_soa(responder);
}

/* Makes the response an NXDOMAIN. NSD puts the SOA last. When signing online it goes first, so that
 * a response which the SOA alone truncates costs no new signature. */
static void deny_name(pqz_responder *responder, pqz_proof_fn *prove, const uint8_t *name,
                      uint32_t where) {
    responder->response.rcode = PQZ_NXDOMAIN;
    if (responder->online) add_soa(responder);
    if (wants_proof(responder)) prove(responder, name, where);
    if (!responder->online) add_soa(responder);
}

/* Adds the addresses of one type for those NS targets whose addresses are required, or are not. */
static void add_host_addresses(pqz_responder *responder, const uint8_t *cut, bool required,
                               uint16_t type) {
    const pqz_host *hosts = (const pqz_host *)responder->hosts.data;
    for (size_t i = 0; i < responder->hosts.len / sizeof *hosts; i++) {
        const uint8_t *name = hosts[i].name.data;
        pqz_source addresses;
        if (required == (cut && pqz_name_within(name, cut)) &&
            pqz_find_rrset(responder, hosts[i].node, type, &addresses))
            pqz_response_add(responder, PQZ_ADDITIONAL, name, &addresses)->required = required;
    }
}

/* Adds the addresses of an NS RRset's targets. In a referral to `cut`, those at or below it are
 * required (RFC 9471 §3.1). In an answer, `cut` is NULL and all are optional. */
static void add_addresses(pqz_responder *responder, const pqz_rrset *ns, const uint8_t *cut) {
    responder->hosts.len = 0;
    pqz_host host;
    for (pqz_bytes rest = ns->records; pqz_rdata_next(&rest, &host.name);)
        if ((host.node = pqz_host_node(responder, host.name)) != PQZ_NONE)
            pqz_buf_add(&responder->hosts, &host, sizeof host);
    if (!responder->hosts.len) return;
    add_host_addresses(responder, cut, true, PQZ_TYPE_A);
    add_host_addresses(responder, cut, true, PQZ_TYPE_AAAA);
    add_host_addresses(responder, cut, false, PQZ_TYPE_A);
    add_host_addresses(responder, cut, false, PQZ_TYPE_AAAA);
}

static void refer(pqz_responder *responder, uint32_t cut) {
    pqz_response *response = &responder->response;
    pqz_source ns, ds;
    if (!pqz_find_rrset(responder, cut, PQZ_TYPE_NS, &ns)) return;
    bool secure = pqz_find_rrset(responder, cut, PQZ_TYPE_DS, &ds);
    response->authoritative = response->count != 0; /* AA speaks of the first name only */
    response->class = secure ? PQZ_CLASS_REFERRAL_SECURE : PQZ_CLASS_REFERRAL_INSECURE;
    pqz_response_add(responder, PQZ_AUTHORITY, ns.owner, &ns);
    if (wants_proof(responder) && secure) pqz_response_add(responder, PQZ_AUTHORITY, ds.owner, &ds);
    if (wants_proof(responder) && !secure) responder->prover->no_type(responder, ns.owner, cut);
    add_addresses(responder, &ns.rrset, ns.owner);
}

/* ANY gets one RRset (RFC 8482 §4.1): the first of a common type, or else the last. */
static uint16_t type_for_any(const pqz_responder *responder, uint32_t index) {
    if (index == 0) return PQZ_TYPE_SOA;
    pqz_rrset rrset = {.type = PQZ_TYPE_ANY};
    for (pqz_node node = pqz_image_node(responder->image, index); pqz_node_next(&node, &rrset);)
        if (rrset.type == PQZ_TYPE_A || rrset.type == PQZ_TYPE_PTR || rrset.type == PQZ_TYPE_MX ||
            rrset.type == PQZ_TYPE_AAAA)
            break;
    return rrset.type;
}

/* Finds the RRset that answers for `owner` in `node`, which is its own or a wildcard's. A server
 * that signs online signs a wildcard's records under the name that was asked for (RFC 9824 §3.3).
 */
static bool find_for(pqz_responder *responder, const uint8_t *owner, uint32_t node, uint16_t type,
                     pqz_source *out) {
    if (responder->online && type == PQZ_TYPE_NSEC) {
        *out = pqz_compact_nsec(responder, owner, node);
        return true;
    }
    if (!pqz_find_rrset(responder, node, type, out)) return false;
    if (responder->online && !pqz_name_equal(owner, out->owner)) {
        out->owner = owner;
        out->id = pqz_fresh_id(responder);
    }
    return true;
}

/* Adds an RRset's signatures without the RRset, if the node has it and it is signed. */
static bool add_rrsigs_of(pqz_responder *responder, const uint8_t *owner, uint32_t node,
                          uint16_t type) {
    pqz_source found;
    if (!find_for(responder, owner, node, type, &found) || found.id == PQZ_NONE) return false;
    pqz_item *item = pqz_response_add(responder, PQZ_ANSWER, owner, &found);
    item->with_records = false;
    item->with_rrsigs = true;
    return true;
}

/* Answers a question for RRSIG. Returns false if nothing at the node is signed. */
static bool add_all_rrsigs(pqz_responder *responder, const uint8_t *owner, uint32_t index) {
    bool any = false;
    pqz_rrset rrset;
    for (pqz_node node = pqz_image_node(responder->image, index); pqz_node_next(&node, &rrset);)
        any |= add_rrsigs_of(responder, owner, index, rrset.type);
    if (index == 0) {
        add_rrsigs_of(responder, owner, index, PQZ_TYPE_DNSKEY);
        add_rrsigs_of(responder, owner, index, PQZ_TYPE_NSEC3PARAM);
    }
    return add_rrsigs_of(responder, owner, index, PQZ_TYPE_NSEC) || any;
}

/* Whether the answer already has the alias that `node` stores under this owner, so that following
 * it would loop. A CNAME that was made from a DNAME has the node PQZ_NONE. */
static bool has_alias(const pqz_responder *responder, const uint8_t *owner, uint32_t node) {
    for (size_t i = 0; i < responder->response.count; i++) {
        const pqz_item *item = &responder->items[i];
        if (item->section != PQZ_ANSWER || item->source.node != node ||
            !pqz_name_equal(item->owner, owner))
            continue;
        /* NSD does not recognise the question's own name once a wildcard has answered for it. */
        bool from_wildcard = !pqz_name_equal(item->owner, item->source.owner);
        if (responder->dialect == PQZ_AS_RFC || i > 0 || !from_wildcard) return true;
    }
    return false;
}

/* Answers for `owner` from `node`, which is its own or a wildcard's. */
static step answer_from(pqz_responder *responder, const uint8_t *owner, uint32_t node) {
    uint16_t type = responder->response.question.type;
    if (type == PQZ_TYPE_ANY) type = type_for_any(responder, node);
    if (type == PQZ_TYPE_RRSIG && add_all_rrsigs(responder, owner, node)) return done;

    pqz_source found;
    if (find_for(responder, owner, node, type, &found)) {
        pqz_response_add(responder, PQZ_ANSWER, owner, &found);
        if (responder->response.question.type == PQZ_TYPE_NS)
            add_addresses(responder, &found.rrset, NULL);
        return done;
    }
    if (type != PQZ_TYPE_NSEC3 && find_for(responder, owner, node, PQZ_TYPE_CNAME, &found)) {
        if (has_alias(responder, owner, node)) return done;
        pqz_response_add(responder, PQZ_ANSWER, owner, &found);
        return follow_cname(responder, &found);
    }
    deny_type(responder, owner, node);
    return done;
}

/* The longest ending of `name` that is a node, or that a target in the answer ends in. */
static const uint8_t *known_ending(const pqz_responder *responder, const uint8_t *name) {
    const uint8_t *node_name = NULL;
    if (in_zone(responder, name))
        node_name = pqz_image_node(responder->image, pqz_locate(responder->image, name).node).name;
    for (; *name; name = pqz_name_parent(name)) {
        if (node_name && pqz_name_equal(name, node_name)) break;
        for (size_t i = 0; i < responder->response.count; i++) {
            const pqz_item *item = &responder->items[i];
            if (item->section == PQZ_ANSWER && !is_made(item) &&
                pqz_name_within(alias_target(&item->source), name))
                return name;
        }
    }
    return name;
}

/* Adds the CNAME that `dname` makes of `name` (RFC 6672 §3.1), kept in `record`. */
static step add_made_cname(pqz_responder *responder, const uint8_t *name, const pqz_source *dname,
                           uint8_t record[2 + PQZ_NAME_MAX]) {
    pqz_response *response = &responder->response;
    size_t prefix_len = pqz_name_len(name) - pqz_name_len(dname->owner);
    pqz_bytes suffix = pqz_rrset_first(&dname->rrset);
    size_t len = prefix_len + suffix.len;
    if (len > PQZ_NAME_MAX) {
        response->rcode = PQZ_YXDOMAIN;
        response->options = (pqz_bytes){(const uint8_t *)name_too_long, sizeof name_too_long - 1};
        return done;
    }
    uint8_t *target = record + 2;
    pqz_set16(record, len);
    memcpy(target, name, prefix_len);
    memcpy(target + prefix_len, suffix.data, suffix.len);

    const uint8_t *known = known_ending(responder, target), *shared = name;
    while (shared < name + prefix_len && !pqz_name_equal(shared, response->qname))
        shared = pqz_name_parent(shared);
    pqz_source cname = {
        name, {PQZ_TYPE_CNAME, dname->rrset.ttl, 1, {record, 2 + len}}, PQZ_NONE, PQZ_NONE};
    pqz_item *item = pqz_response_add(responder, PQZ_ANSWER, name, &cname);
    item->owner_literal = (uint8_t)(shared - name);
    item->target_literal = (uint8_t)(known - target);
    return response->question.type == PQZ_TYPE_CNAME ? done : step_to(responder, target, known);
}

/* Adds the DNAME above the name and the CNAME made from it, unless that would loop. */
static step follow_dname(pqz_responder *responder, step at, unsigned aliases) {
    pqz_source dname;
    if (!pqz_find_rrset(responder, at.match.node, PQZ_TYPE_DNAME, &dname)) return done;
    if (!has_alias(responder, dname.owner, dname.node))
        pqz_response_add(responder, PQZ_ANSWER, dname.owner, &dname);
    else if (pqz_name_within(alias_target(&dname), dname.owner) ||
             has_alias(responder, at.name, PQZ_NONE))
        return done;
    return add_made_cname(responder, at.name, &dname, responder->made_cnames[aliases]);
}

/* Answers for a name that has no node: from a wildcard, or with a denial. */
static step answer_missing(pqz_responder *responder, step at) {
    bool by_known = responder->dialect == PQZ_AS_NSD && responder->prover == &pqz_nsec_prover;
    const uint8_t *denied = by_known ? at.known : at.name;
    uint32_t wildcard = pqz_wildcard_node(responder->image, at.match.node);
    if (wildcard != PQZ_NONE) {
        if (wants_proof(responder)) responder->prover->no_name(responder, denied, at.match.node);
        return answer_from(responder, at.name, wildcard);
    }
    /* A compact denial of the type NSEC would contradict its own bitmap, so it is the answer. */
    if (responder->online && wants_proof(responder) &&
        responder->response.question.type == PQZ_TYPE_NSEC)
        return answer_from(responder, at.name, PQZ_NONE);
    deny_name(responder, responder->prover->no_match, denied, at.match.node);
    return done;
}

/* Adds what the zone has for one name, and returns the name that an alias leads to, if any. */
static step take_step(pqz_responder *responder, step at, unsigned aliases) {
    uint8_t flags = pqz_image_node(responder->image, at.match.node).flags;
    bool asks_parent = at.match.exact && responder->response.question.type == PQZ_TYPE_DS;
    if (flags & PQZ_NODE_CUT && !asks_parent) {
        refer(responder, at.match.node);
        return done;
    }
    if (at.match.exact) return answer_from(responder, at.name, at.match.node);
    if (flags & PQZ_NODE_DNAME) return follow_dname(responder, at, aliases);
    return answer_missing(responder, at);
}

/* Settles the response's class. A chain of aliases is an answer, unless it ends at a missing name.
 */
static const pqz_response *classified(pqz_responder *responder) {
    pqz_response *response = &responder->response;
    if (response->rcode == PQZ_NXDOMAIN) {
        response->class = PQZ_CLASS_NXDOMAIN;
    } else if (response->count && response->items[0].section == PQZ_ANSWER) {
        bool keys = response->items[0].source.id == responder->chain->dnskey_id &&
                    response->items[0].with_records;
        response->class = keys ? PQZ_CLASS_DNSKEY : PQZ_CLASS_ANSWER;
    }
    return response;
}

static const pqz_response *walk(pqz_responder *responder, step at) {
    for (unsigned aliases = 0; at.name && aliases < PQZ_ALIASES_MAX; aliases++)
        at = take_step(responder, at, aliases);
    return classified(responder);
}

const pqz_response *pqz_respond_matched(pqz_responder *responder, pqz_question question,
                                        const uint8_t *qname, pqz_match match) {
    pqz_response *response = &responder->response;
    pqz_response_begin(responder, question, qname);
    if (question.type == PQZ_TYPE_AXFR || question.type == PQZ_TYPE_IXFR) {
        response->rcode = PQZ_NOTIMP;
    } else if (question.type == PQZ_TYPE_NXNAME && responder->online) {
        response->rcode = PQZ_FORMERR; /* RFC 9824 §3.5 */
    } else if (match.node != PQZ_NONE) {
        return walk(responder, (step){qname, match, qname});
    } else {
        response->rcode = PQZ_REFUSED;
        response->options = (pqz_bytes){not_authoritative, sizeof not_authoritative};
    }
    response->authoritative = false;
    return response;
}

const pqz_response *pqz_respond(pqz_responder *responder, pqz_question question) {
    uint8_t *qname = responder->qname;
    pqz_name_copy(qname, question.name);
    pqz_name_lower(qname);
    return pqz_respond_matched(responder, question, qname, pqz_match_name(responder->image, qname));
}

const pqz_response *pqz_respond_at(pqz_responder *responder, uint32_t node, uint16_t type) {
    const uint8_t *name = pqz_image_node(responder->image, node).name;
    pqz_response_begin(responder, (pqz_question){name, type, true}, name);
    return walk(responder, (step){name, {node, true}, name});
}

const pqz_response *pqz_respond_as_if(pqz_responder *responder, const uint8_t *name,
                                      uint32_t link) {
    pqz_response_begin(responder, (pqz_question){name, PQZ_TYPE_A, true}, name);
    deny_name(responder, responder->prover->no_match_as_if, name, link);
    return classified(responder);
}
