/* Compact denial of existence (RFC 9824). The server says that every name exists, and makes one
 * NSEC record for the name that was asked for. */
#include "dnssec/denial.h"
#include "response/responder.h"

/* The type bitmap of a missing name: RRSIG, NSEC and NXNAME, all in window 0. */
static const uint8_t nxname_bitmap[2 + PQZ_TYPE_NXNAME / 8 + 1] = {
    [1] = PQZ_TYPE_NXNAME / 8 + 1,
    [2 + PQZ_TYPE_RRSIG / 8] = 0x80 >> PQZ_TYPE_RRSIG % 8 | 0x80 >> PQZ_TYPE_NSEC % 8,
    [2 + PQZ_TYPE_NXNAME / 8] = 0x80 >> PQZ_TYPE_NXNAME % 8,
};

/* Appends the first name that sorts after `name` and all the names below it (RFC 4471 §3.1.2). That
 * is usually the same name with a zero byte added to its first label. */
static void add_next_sibling(pqz_buf *out, const pqz_image *image, const uint8_t *name) {
    for (; pqz_name_len(name) > image->origin_len; name = pqz_name_parent(name)) {
        uint8_t label[1 + PQZ_LABEL_MAX];
        memcpy(label, name, *name + 1u);
        if (*name < PQZ_LABEL_MAX && pqz_name_len(name) < PQZ_NAME_MAX) {
            label[++*label] = 0;
        } else {
            while (*label && label[*label] == UINT8_MAX)
                --*label;
            if (!*label) continue;
            /* Capital letters sort as small ones do, so they are skipped. */
            if (++label[*label] == 'A') label[*label] = 'Z' + 1;
        }
        pqz_buf_add(out, label, *label + 1u);
        name = pqz_name_parent(name);
        break;
    }
    pqz_buf_add(out, name, pqz_name_len(name));
}

/* Appends the NSEC record's next name, which is \000 under `name`. That name would not be in the
 * zone under a delegation (RFC 9824 §3.4), and there is no room for it under a very long name. */
static void add_next_name(pqz_buf *out, const pqz_image *image, const uint8_t *name, bool cut) {
    size_t len = pqz_name_len(name);
    if (cut || len + 2 > PQZ_NAME_MAX) {
        add_next_sibling(out, image, name);
        return;
    }
    pqz_buf_add8(out, 1);
    pqz_buf_add8(out, 0);
    pqz_buf_add(out, name, len);
}

uint32_t pqz_fresh_id(const pqz_responder *responder) {
    return pqz_reusable_ids(responder->chain) + (uint32_t)responder->response.count;
}

pqz_source pqz_compact_nsec(pqz_responder *responder, const uint8_t *name, uint32_t node) {
    pqz_buf *record = &responder->compact_scratch;
    uint32_t id = pqz_fresh_id(responder);
    record->len = 0;
    pqz_buf_add16(record, 0);
    if (node == PQZ_NONE) {
        add_next_name(record, responder->image, name, false);
        pqz_buf_add(record, nxname_bitmap, sizeof nxname_bitmap);
    } else {
        pqz_node found = pqz_image_node(responder->image, node);
        add_next_name(record, responder->image, name, found.flags & PQZ_NODE_CUT);
        pqz_type_bitmap(record, found, PQZ_TYPE_NSEC, node ? PQZ_ADDS_NOTHING : PQZ_ADDS_DNSKEY);
        if (pqz_name_equal(name, found.name)) id = responder->chain->signed_rrsets + node;
    }
    pqz_set16(record->data, record->len - 2);
    pqz_rrset nsec = {PQZ_TYPE_NSEC, responder->negative_ttl, 1, pqz_buf_bytes(record)};
    return (pqz_source){name, nsec, id, PQZ_NONE};
}

static void no_type(pqz_responder *responder, const uint8_t *name, uint32_t node) {
    pqz_source nsec = pqz_compact_nsec(responder, name, node);
    pqz_response_add(responder, PQZ_AUTHORITY, name, &nsec);
}

/* A wildcard's answer is signed under the name that was asked for, so it needs no proof. */
static void no_name(pqz_responder *responder, const uint8_t *name, uint32_t encloser) {
    (void)responder, (void)name, (void)encloser;
}

/* The record depends on the name alone, and not on an encloser or a link. */
static void no_match(pqz_responder *responder, const uint8_t *name, uint32_t unused) {
    (void)unused;
    responder->response.nxname = true;
    no_type(responder, name, PQZ_NONE);
}

const pqz_prover pqz_compact_prover = {no_type, no_name, no_match, no_match};
