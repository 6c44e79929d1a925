#include "response/probe.h"

#include "util/run.h"

static const uint8_t made_up[] = "nosuchname";
/* The image is in lower case, so nothing in it can be compressed against this. */
static const uint8_t unrelated[] = "NOSUCHNAME";

/* Puts a label before `parent`, shortened if the name would be too long. NULL: there is no room. */
static const uint8_t *child_name(pqz_prober *prober, const uint8_t *label, const uint8_t *parent) {
    size_t parent_len = pqz_name_len(parent);
    if (parent_len + 2 > PQZ_NAME_MAX) return NULL;
    size_t len = PQZ_MIN((size_t)PQZ_MADE_UP_LABEL_BYTES, PQZ_NAME_MAX - 1 - parent_len);
    prober->name[0] = (uint8_t)len;
    memcpy(prober->name + 1, label, len);
    memcpy(prober->name + 1 + len, parent, parent_len);
    return prober->name;
}

/* The label just below the apex; empty for the apex itself. */
static pqz_bytes top_label(const pqz_image *image, uint32_t index) {
    pqz_node node = pqz_image_node(image, index);
    pqz_bytes label = {node.name, 0};
    for (size_t at = 0; node.name_len - at > image->origin_len; at += label.len + 1)
        label = (pqz_bytes){node.name + at + 1, node.name[at]};
    return label;
}

/* The next byte that a host name may have, or 0. */
static uint8_t next_character(uint8_t byte) {
    if (byte < '0') return '0';
    if (byte >= '9' && byte < 'a') return 'a';
    return byte < 'z' ? byte + 1 : 0;
}

/* A label that sorts soon after `before`, filled up with `filler`. */
static bool label_after(pqz_bytes before, uint8_t filler, uint8_t out[PQZ_MADE_UP_LABEL_BYTES]) {
    size_t len = PQZ_MIN(before.len, (size_t)PQZ_MADE_UP_LABEL_BYTES);
    memcpy(out, before.data, len);
    if (len == PQZ_MADE_UP_LABEL_BYTES) {
        while (len && !next_character(out[len - 1]))
            len--;
        if (!len) return false;
        out[len - 1] = next_character(out[len - 1]);
    }
    memset(out + len, filler, PQZ_MADE_UP_LABEL_BYTES - len);
    return out[0] != '-'; /* dig would take it for an option */
}

static const uint8_t *name_in_gap(pqz_prober *prober, uint32_t node) {
    const pqz_chain *chain = prober->chain;
    uint32_t next = chain->link_of_node[node] + 1;
    uint8_t label[PQZ_MADE_UP_LABEL_BYTES];
    for (const char *filler = "0-"; *filler; filler++) {
        if (!label_after(top_label(chain->image, node), (uint8_t)*filler, label)) continue;
        if (next == chain->links ||
            pqz_bytes_compare((pqz_bytes){label, sizeof label},
                              top_label(chain->image, chain->node_of_link[next])) < 0)
            return child_name(prober, label, chain->image->origin);
    }
    return NULL;
}

static const uint8_t *random_name(pqz_prober *prober, uint64_t seed) {
    uint8_t label[PQZ_MADE_UP_LABEL_BYTES];
    uint64_t bits = pqz_random(&seed);
    for (size_t i = 0; i < sizeof label; i++, bits /= 26)
        label[i] = (uint8_t)('a' + bits % 26);
    return child_name(prober, label, prober->chain->image->origin);
}

/* NULL if the zone has that very name, or one below it. */
static const uint8_t *name_for_wildcard(pqz_prober *prober, const uint8_t *wildcard) {
    const uint8_t *name = child_name(prober, made_up, pqz_name_parent(wildcard));
    bool exists = false;
    if (name) pqz_image_find(prober->chain->image, name, &exists);
    return exists ? NULL : name;
}

const pqz_response *pqz_probe_ask(pqz_prober *prober, pqz_probe probe) {
    const pqz_chain *chain = prober->chain;
    const uint8_t *name = NULL;
    switch ((pqz_probe_kind)probe.kind) {
    case PQZ_PROBE_OWN:
        return pqz_respond_at(prober->responder, probe.node, probe.type);
    case PQZ_PROBE_AS_IF:
        name = child_name(prober, unrelated, chain->image->origin);
        if (!name) return NULL;
        return pqz_respond_as_if(prober->responder, name, chain->link_of_node[probe.node]);
    case PQZ_PROBE_WILDCARD:
        name = name_for_wildcard(prober, pqz_image_node(chain->image, probe.node).name);
        break;
    case PQZ_PROBE_DNAME:
        name = child_name(prober, made_up, pqz_image_node(chain->image, probe.node).name);
        break;
    case PQZ_PROBE_GAP:
        name = name_in_gap(prober, probe.node);
        break;
    case PQZ_PROBE_RANDOM:
        name = random_name(prober, probe.node);
        break;
    }
    return name ? pqz_respond(prober->responder, (pqz_question){name, probe.type, true}) : NULL;
}
