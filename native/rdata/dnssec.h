/* Where the fields of DNSSEC records lie in their RDATA (RFC 4034, RFC 5155). */
#pragma once

#include "util/buf.h"

enum { PQZ_DNSKEY_AT_PROTOCOL = 2, PQZ_DNSKEY_AT_ALGORITHM = 3, PQZ_DNSKEY_FIXED_BYTES = 4 };
enum { PQZ_KEY_ZONE = 256, PQZ_KEY_REVOKED = 128, PQZ_KEY_SEP = 1, PQZ_KEY_PROTOCOL = 3 };

/* The signer's name follows the fixed fields, and the signature follows that. */
enum {
    RRSIG_AT_TYPE = 0,
    RRSIG_AT_ALGORITHM = 2,
    RRSIG_AT_LABELS = 3,
    RRSIG_AT_TTL = 4,
    RRSIG_AT_EXPIRATION = 8,
    RRSIG_AT_INCEPTION = 12,
    RRSIG_AT_TAG = 16,
    PQZ_RRSIG_FIXED_BYTES = 18,
};

/* NSEC3 and NSEC3PARAM start alike. The salt follows its length byte. */
enum { PQZ_NSEC3_AT_FLAGS = 1, PQZ_NSEC3_AT_ITERATIONS = 2, PQZ_NSEC3_AT_SALT = 4 };
enum { PQZ_NSEC3_SHA1 = 1, PQZ_NSEC3_FLAG_OPTOUT = 1 };

/* The key tag of a DNSKEY record's RDATA (RFC 4034 Appendix B). */
static inline uint16_t pqz_key_tag(pqz_bytes dnskey) {
    uint32_t sum = 0;
    for (size_t i = 0; i < dnskey.len; i++)
        sum += i & 1 ? dnskey.data[i] : (uint32_t)dnskey.data[i] << 8;
    return (uint16_t)(sum + (sum >> 16));
}
