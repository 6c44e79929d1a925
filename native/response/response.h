/* The response builder. A responder turns a question into a list of RRsets, and a writer turns that
 * list into a message. shape.h sizes the same list without keys. docs/responses.md has the rules.
 *
 * Responders and writers hold caches and scratch space: give each thread its own. */
#pragma once

#include "dnssec/rrsig.h"

enum {
    PQZ_HEADER_BYTES = 12,
    PQZ_QUESTION_FIXED_BYTES = 4,
    PQZ_OPT_BYTES = 11,
    PQZ_MESSAGE_MAX = 65535,
};
enum { PQZ_TYPE_IXFR = 251, PQZ_TYPE_AXFR = 252, PQZ_TYPE_ANY = 255 };

typedef enum pqz_rcode {
    PQZ_NOERROR = 0,
    PQZ_NXDOMAIN = 3,
    PQZ_NOTIMP = 4,  /* zone transfers */
    PQZ_REFUSED = 5, /* names outside the zone */
    PQZ_YXDOMAIN = 6,
} pqz_rcode;

typedef enum pqz_section { PQZ_ANSWER, PQZ_AUTHORITY, PQZ_ADDITIONAL } pqz_section;

typedef enum pqz_response_class {
    PQZ_CLASS_ANSWER,
    PQZ_CLASS_DNSKEY,
    PQZ_CLASS_REFERRAL_SECURE,
    PQZ_CLASS_REFERRAL_INSECURE,
    PQZ_CLASS_NXDOMAIN,
    PQZ_CLASS_NODATA,
} pqz_response_class;

/* The class is IN. */
typedef struct pqz_question {
    const uint8_t *name; /* valid, uncompressed, in any case */
    uint16_t type;
    bool dnssec_ok;
} pqz_question;

/* One RRset of a response. */
typedef struct pqz_item {
    /* As the zone signs it: under the wildcard's own name, with its original TTL. The id is
     * PQZ_NONE if it is not signed. The DNSKEY RRset has no records here: the writer has them. */
    pqz_signable source;
    const uint8_t *owner; /* as it is sent, and likewise the TTL */
    uint32_t ttl;
    pqz_section section;
    bool required;
    bool with_records, with_rrsigs; /* a question for RRSIG gets only the latter */
    /* In a CNAME made from a DNAME: how many leading bytes of each name are never compressed. */
    uint8_t owner_literal, target_literal;
} pqz_item;

/* Items are in message order, which puts every required one before every optional one. */
typedef struct pqz_response {
    pqz_question question;
    const uint8_t *qname; /* in lower case */
    pqz_rcode rcode;
    bool authoritative;
    pqz_response_class class;
    pqz_bytes options; /* for the OPT record: an extended error (RFC 8914), or nothing */
    size_t count;
    const pqz_item *items;
} pqz_response;

/* In a few corners NSD 4.6 sends a proof that does not validate (see docs/responses.md). Sizes
 * follow it there too; a server should not. Everywhere else the two are the same. */
typedef enum pqz_dialect { PQZ_AS_NSD, PQZ_AS_RFC } pqz_dialect;

typedef struct pqz_responder pqz_responder;

/* Borrows `chain`. */
__attribute__((returns_nonnull)) pqz_responder *pqz_responder_new(const pqz_chain *chain,
                                                                  pqz_dialect dialect);
void pqz_responder_free(pqz_responder *responder);
/* The result borrows the question's name, and lasts until the responder's next call. */
const pqz_response *pqz_respond(pqz_responder *responder, pqz_question question);
/* The same, with no search, for the name of a node that is not occluded, with DO set. */
const pqz_response *pqz_respond_at(pqz_responder *responder, uint32_t node, uint16_t type);
/* The NXDOMAIN for a child of the apex, as if `link` covered it. The name is taken as it is. */
const pqz_response *pqz_respond_as_if(pqz_responder *responder, const uint8_t *name, uint32_t link);

/* Appends the RRset's RRSIGs to `rrsigs`, as pqz_signer_sign does. It is called at most once for
 * each item, and not at all for those after the point of truncation. */
typedef pqz_status (*pqz_supply_fn)(void *user, const pqz_signable *rrset, pqz_buf *rrsigs);

/* What a message takes from its query and its transport. */
typedef struct pqz_envelope {
    uint16_t id;
    uint16_t query_flags; /* the header's second word; RD and CD are copied */
    bool edns;            /* add an OPT record, which echoes DO */
    uint16_t udp_size;    /* to advertise in it */
    size_t limit;         /* 512 to PQZ_MESSAGE_MAX, OPT included */
} pqz_envelope;

typedef struct pqz_span {
    uint16_t offset, len;
    pqz_section section;
} pqz_span;

/* Optional RRsets that do not fit are left out, each with its RRSIGs. If the required ones do not
 * fit, TC is set and only the question and OPT are sent (RFC 9471). */
typedef struct pqz_message {
    pqz_bytes wire;
    bool truncated, trimmed;
    size_t count;          /* of records, without the OPT, which is last */
    const pqz_span *spans; /* where each of them is in `wire` */
} pqz_message;

typedef struct pqz_writer pqz_writer;

/* Borrows the DNSKEY records and `user`. */
__attribute__((returns_nonnull)) pqz_writer *pqz_writer_new(pqz_rrset dnskeys, pqz_supply_fn supply,
                                                            void *user);
void pqz_writer_free(pqz_writer *writer);
/* Fails only if `supply` does. *out lasts until the writer's next call. */
pqz_status pqz_write(pqz_writer *writer, const pqz_response *response, const pqz_envelope *envelope,
                     pqz_message *out);
