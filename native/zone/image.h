/* The image: a zone compiled into canonical wire records, sorted and mapped into memory.
 *
 * A node is one name. Nodes are in canonical order, so node 0 is the apex and a name's descendants
 * follow it directly. Every name between a node and the apex is a node too. Stored, unaligned:
 *
 *   node:  u8 flags, u8 name length, u16 RRsets, name, then each RRset by ascending type
 *   RRset: u16 type, u32 TTL, u32 records, u32 bytes, then each record in canonical order
 *   record: u16 length, RDATA in canonical form (RFC 4034 §6.2)
 *
 * all in network order. Where DNSSEC records are kept, a name's RRSIGs are one RRset. */
#pragma once

#include <assert.h>

#include "rdata/types.h"
#include "util/buf.h"
#include "util/status.h"

/* An occluded node has no other flag. A node with no RRsets is an empty non-terminal. */
enum {
    PQZ_NODE_CUT = 1,      /* a delegation: only its DS is authoritative */
    PQZ_NODE_SECURE = 2,   /* a delegation with a DS */
    PQZ_NODE_DNAME = 4,    /* has an authoritative DNAME */
    PQZ_NODE_OCCLUDED = 8, /* below a delegation or a DNAME; glue is such a node */
};

#define PQZ_NONE UINT32_MAX

typedef struct pqz_rrset {
    uint16_t type;
    uint32_t ttl, count;
    pqz_bytes records; /* each a u16 length and RDATA */
} pqz_rrset;

typedef struct pqz_node {
    const uint8_t *name;
    uint8_t name_len, flags;
    uint16_t rrsets; /* how many pqz_node_next has still to give */
    const uint8_t *next;
} pqz_node;

typedef struct pqz_image {
    pqz_bytes contents; /* the store's mapping */
    uint32_t node_count;
    const uint64_t *offsets; /* of each node in contents, then of the last one's end */
    const uint8_t *origin;
    uint8_t origin_len;
    bool keeps_dnssec;
    uint64_t text_bytes, wire_bytes; /* as in the summary */
    pqz_bytes summary;               /* JSON */
} pqz_image;

/* Maps an image. `checked` skips the checksum, as in pqz_store_open. */
pqz_status pqz_image_open(const char *path, bool checked, pqz_image *out);
void pqz_image_close(pqz_image *image);
/* Finds the last node that does not sort after `name`. The name must be within the zone. */
uint32_t pqz_image_find(const pqz_image *image, const uint8_t *name, bool *exact);
/* A sweep through the image calls this as it starts on nodes [begin, end). Every few megabytes it
 * takes the image's pages out of resident memory, so that this does not grow with the zone. */
void pqz_image_evict(const pqz_image *image, size_t begin, size_t end);

static inline pqz_node pqz_image_node(const pqz_image *image, uint32_t index) {
    assert(index < image->node_count);
    const uint8_t *at = image->contents.data + image->offsets[index];
    return (pqz_node){.flags = at[0],
                      .name_len = at[1],
                      .rrsets = pqz_get16(at + 2),
                      .name = at + 4,
                      .next = at + 4 + at[1]};
}

/* Takes the next RRset off `node`. */
static inline bool pqz_node_next(pqz_node *node, pqz_rrset *out) {
    if (!node->rrsets) return false;
    const uint8_t *at = node->next;
    *out = (pqz_rrset){.type = pqz_get16(at),
                       .ttl = pqz_get32(at + 2),
                       .count = pqz_get32(at + 6),
                       .records = {at + 14, pqz_get32(at + 10)}};
    node->rrsets--;
    node->next = out->records.data + out->records.len;
    return true;
}

static inline bool pqz_node_rrset(pqz_node node, uint16_t type, pqz_rrset *out) {
    while (pqz_node_next(&node, out) && out->type <= type)
        if (out->type == type) return true;
    return false;
}

/* Takes the next RDATA off `records`. */
static inline bool pqz_rdata_next(pqz_bytes *records, pqz_bytes *rdata) {
    if (!records->len) return false;
    *rdata = (pqz_bytes){records->data + 2, pqz_get16(records->data)};
    records->data += 2 + rdata->len;
    records->len -= 2 + rdata->len;
    return true;
}

static inline pqz_bytes pqz_rrset_first(const pqz_rrset *rrset) {
    return (pqz_bytes){rrset->records.data + 2, pqz_get16(rrset->records.data)};
}

/* Whether the zone signs this type at a node with these flags (RFC 4035 §2.2). */
static inline bool pqz_is_authoritative(uint8_t flags, uint16_t type) {
    if (flags & PQZ_NODE_OCCLUDED) return false;
    return !(flags & PQZ_NODE_CUT) || type == PQZ_TYPE_DS || type == PQZ_TYPE_NSEC;
}
