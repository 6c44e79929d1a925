/* Inside a responder: the response being built, and the searches and caches behind it. */
#pragma once

#include "response/response.h"

enum {
    /* CNAMEs and DNAMEs followed for one question; resolvers give up far sooner. */
    PQZ_ALIASES_MAX = 64,
    PQZ_HOST_CACHE_SLOTS = 1 << 15,
};

/* A chain record, kept between responses. */
typedef struct pqz_kept_link {
    uint32_t link;
    uint64_t used; /* the serial of the last response that held it */
    pqz_signable record;
    pqz_buf scratch;
} pqz_kept_link;

/* An NS target, and the node that has its addresses, or PQZ_NONE. */
typedef struct pqz_host {
    pqz_bytes name;
    uint32_t node;
} pqz_host;

struct pqz_responder {
    const pqz_chain *chain;
    const pqz_image *image;
    pqz_dialect dialect;

    pqz_response response;
    pqz_item *items;
    size_t item_room;
    uint64_t serial;
    uint8_t qname[PQZ_NAME_MAX];
    uint8_t made_cnames[PQZ_ALIASES_MAX][2 + PQZ_NAME_MAX];
    pqz_buf hosts; /* pqz_host, for one NS RRset */

    pqz_signable negative_soa, nsec3param;
    uint32_t negative_ttl;
    pqz_buf nsec3param_scratch;
    uint32_t apex_wildcard_link; /* the link that matches or covers "*" under the apex */

    pqz_kept_link *links;
    size_t link_count;
    struct {
        uint32_t node, link;
    } last_cover; /* the opted-out name that was last hashed */
    pqz_host host_cache[PQZ_HOST_CACHE_SLOTS];
};

/* A name's own node, or else its closest encloser. */
typedef struct pqz_place {
    uint32_t node;
    bool exact;
} pqz_place;

/* responder.c. Names are within the zone. */
pqz_place pqz_locate(const pqz_image *image, const uint8_t *name);
uint32_t pqz_parent_node(const pqz_image *image, uint32_t node);
/* The node of "*" under `encloser`, or PQZ_NONE. */
uint32_t pqz_wildcard_node(const pqz_image *image, uint32_t encloser);
/* False if the name would be too long. */
bool pqz_wildcard_name(const pqz_image *image, uint32_t encloser, uint8_t out[PQZ_NAME_MAX]);
uint32_t pqz_host_node(pqz_responder *responder, pqz_bytes name);
/* Both last as long as the response. The first knows the RRsets that signing adds, too. */
bool pqz_find_rrset(pqz_responder *responder, uint32_t node, uint16_t type, pqz_signable *out);
pqz_signable pqz_link_rrset(pqz_responder *responder, uint32_t link);
void pqz_response_begin(pqz_responder *responder, pqz_question question, const uint8_t *qname);
/* Adds a required item at the end of its section. The pointer lasts until the next one. */
pqz_item *pqz_response_add(pqz_responder *responder, pqz_section section, const uint8_t *owner,
                           const pqz_signable *source);

/* proof.c. These add nothing unless the question has DO set. */
void pqz_prove_link(pqz_responder *responder, uint32_t link);
/* That the node has no RRset of the type asked for, or a delegation no DS. */
void pqz_prove_no_type(pqz_responder *responder, uint32_t node);
/* That `name` does not exist below its closest encloser. */
void pqz_prove_no_name(pqz_responder *responder, const uint8_t *name, uint32_t encloser);
/* The same, and that no wildcard stands for it. */
void pqz_prove_no_match(pqz_responder *responder, const uint8_t *name, uint32_t encloser);
