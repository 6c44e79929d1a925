/* A zone's throwaway keys, and the DNSKEY RRset that they make. */
#pragma once

#include "rdata/dnssec.h"
#include "scheme/scheme.h"
#include "zone/image.h"

enum { PQZ_SCHEMES_MAX = 64, PQZ_SIGNING_SCHEMES_MAX = 4 };

/* The side of a signing spec that a scheme is on. KSKs sign the DNSKEY RRset, and ZSKs the rest. */
typedef enum pqz_side { PQZ_BOTH_SIDES, PQZ_KSK_ONLY, PQZ_ZSK_ONLY } pqz_side;

typedef struct pqz_schemes {
    size_t count;
    pqz_scheme at[PQZ_SCHEMES_MAX];
    pqz_side sides[PQZ_SCHEMES_MAX];
} pqz_schemes;

typedef struct pqz_key {
    pqz_scheme scheme;
    bool signs_keys, signs_zone;
    uint16_t tag;
    pqz_buf dnskey; /* RDATA */
    pqz_buf secret;
} pqz_key;

typedef struct pqz_keys {
    bool csk;
    size_t count;
    pqz_key at[2 * PQZ_SIGNING_SCHEMES_MAX];
    pqz_buf records;
} pqz_keys;

/* A scheme on both sides gets a KSK and a ZSK, or one CSK if `csk` is set. Any other scheme gets
 * the key of its side. Free the keys whether or not these succeed. */
pqz_status pqz_keys_generate(const pqz_schemes *schemes, bool csk, pqz_keys *out);
pqz_status pqz_keys_load(const pqz_schemes *schemes, bool csk, const char *path, pqz_keys *out);
pqz_status pqz_keys_save(const pqz_keys *keys, const char *path);
void pqz_keys_free(pqz_keys *keys);

static inline bool pqz_key_signs(const pqz_key *key, uint16_t type) {
    return type == PQZ_TYPE_DNSKEY ? key->signs_keys : key->signs_zone;
}
/* How many of the keys sign an RRset of this type. */
uint32_t pqz_keys_signing(const pqz_keys *keys, uint16_t type);

/* The TTL of the image's own DNSKEY RRset. One that signing adds gets the SOA's. */
uint32_t pqz_dnskey_ttl(const pqz_image *image);
pqz_rrset pqz_keys_rrset(const pqz_keys *keys, const pqz_image *image);
/* Appends the key's SHA-256 DS record as a line of text. */
void pqz_key_ds_text(pqz_buf *out, const pqz_key *key, const pqz_image *image);

/* Whether this DNSKEY RDATA may sign a zone (RFC 4034 §2.1.1 and §2.1.2). */
static inline bool pqz_is_zone_key(pqz_bytes dnskey) {
    return dnskey.len >= PQZ_DNSKEY_FIXED_BYTES && pqz_get16(dnskey.data) & PQZ_KEY_ZONE &&
           dnskey.data[PQZ_DNSKEY_AT_PROTOCOL] == PQZ_KEY_PROTOCOL;
}

static inline pqz_bytes pqz_dnskey_public_key(pqz_bytes dnskey) {
    return (pqz_bytes){dnskey.data + PQZ_DNSKEY_FIXED_BYTES, dnskey.len - PQZ_DNSKEY_FIXED_BYTES};
}
