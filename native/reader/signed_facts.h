/* What a zone file's own DNSSEC records say about how the zone is signed today. */
#pragma once

#include "rdata/types.h"
#include "util/json.h"

enum { PQZ_LISTED_KEYS_MAX = 64, PQZ_SIGNERS_MAX = 256 };

/* The zone's name may not be known until its SOA is read, so each fact keeps a hash of the name
 * that it belongs to. Only those of the apex are reported. */
typedef struct pqz_key_record {
    uint64_t owner_hash, rdata_hash;
    uint32_t ttl;
    uint16_t type; /* DNSKEY, CDNSKEY or CDS */
    uint16_t flags, tag, key_bytes;
    uint8_t number;
} pqz_key_record;

/* The signatures that name one key. */
typedef struct pqz_signer_facts {
    uint64_t zone_hash;
    uint16_t tag;
    uint8_t number;
    bool signs_keys, signs_cds;
    uint64_t other_rrsets, longest_bytes;
} pqz_signer_facts;

typedef struct pqz_nsec3_facts {
    bool seen;
    uint16_t iterations;
    uint8_t salt[1 + 255]; /* with its length */
} pqz_nsec3_facts;

/* Zeroed, it is ready. */
typedef struct pqz_signed_facts {
    pqz_key_record keys[3 * PQZ_LISTED_KEYS_MAX];
    pqz_signer_facts signers[PQZ_SIGNERS_MAX];
    size_t key_count, signer_count;
    struct {
        uint64_t count, max_bytes;
    } signatures[256];    /* by algorithm number */
    uint32_t largest_ttl; /* the largest original TTL that an RRSIG gives */
    pqz_nsec3_facts nsec3, nsec3param;
    bool has_signatures, has_nsec, opts_out;
} pqz_signed_facts;

typedef struct pqz_dnssec_record {
    const uint8_t *owner;
    uint16_t type;
    uint32_t ttl;
    pqz_bytes rdata;
} pqz_dnssec_record;

/* Call for every well-formed record of a DNSSEC type. `apex` is NULL while it is unknown. */
void pqz_signed_facts_note(pqz_signed_facts *facts, const uint8_t *apex,
                           const pqz_dnssec_record *record);
/* Whether the file has keys at its apex, signatures, or a denial chain. */
bool pqz_signed_facts_any(const pqz_signed_facts *facts, const uint8_t *apex);
/* The first DNSKEY record at the apex, or NULL. */
const pqz_key_record *pqz_signed_facts_dnskey(const pqz_signed_facts *facts, const uint8_t *apex);
/* Writes the member "signed". */
void pqz_signed_facts_json(const pqz_signed_facts *facts, const uint8_t *apex, pqz_json *json);
