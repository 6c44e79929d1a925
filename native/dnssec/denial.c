#include "dnssec/denial.h"

/* A type bitmap that is being written. Types must be set in ascending order. */
typedef struct {
    pqz_buf *out;
    size_t window_at;
    int window;
} bitmap;

static void set_type(bitmap *map, uint16_t type) {
    pqz_buf *out = map->out;
    if (map->window != type >> 8) {
        map->window = type >> 8;
        map->window_at = out->len;
        pqz_buf_add16(out, type & 0xff00);
    }
    size_t len = (type & 0xff) / 8 + 1, more = len - out->data[map->window_at + 1];
    memset(pqz_buf_extend(out, more), 0, more);
    out->data[map->window_at + 1] = (uint8_t)len;
    out->data[out->len - 1] |= 0x80 >> type % 8;
}

void pqz_type_bitmap(pqz_buf *out, pqz_node node, uint16_t record_type, pqz_additions additions) {
    uint16_t added[5], *end = added;
    bool nsec = record_type == PQZ_TYPE_NSEC;
    if (nsec || (node.rrsets && !pqz_is_insecure_cut(node.flags))) *end++ = PQZ_TYPE_RRSIG;
    if (nsec) *end++ = PQZ_TYPE_NSEC;
    if (additions >= PQZ_ADDS_DNSKEY) *end++ = PQZ_TYPE_DNSKEY;
    if (additions >= PQZ_ADDS_DNSKEY_AND_NSEC3PARAM) *end++ = PQZ_TYPE_NSEC3PARAM;

    bitmap map = {.out = out, .window = -1};
    const uint16_t *next = added;
    for (pqz_rrset rrset; pqz_node_next(&node, &rrset);) {
        if (pqz_is_denial_or_rrsig(rrset.type)) continue;
        /* At a delegation the parent speaks only of NS and DS (RFC 4035 §2.3). */
        if (rrset.type != PQZ_TYPE_NS && !pqz_is_authoritative(node.flags, rrset.type)) continue;
        while (next < end && *next < rrset.type)
            set_type(&map, *next++);
        set_type(&map, rrset.type);
    }
    while (next < end)
        set_type(&map, *next++);
}
