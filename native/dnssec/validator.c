#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "dnssec/signed_data.h"
#include "util/pool.h"

/* Keys that share a tag must each be tried, so these limits keep a hostile zone from multiplying
 * the work. */
enum { KEYS_MAX = 256, TRIES_MAX = 8 };

const char pqz_revoked_signature[] = "The signature is by a revoked key, which validates nothing "
                                     "but its own revocation (RFC 5011 section 2.1).";

typedef struct {
    uint8_t number;
    uint16_t tag, flags;
    const pqz_scheme *scheme; /* NULL: nothing here implements the algorithm */
    pqz_verifier *verifier;
    bool usable;
} zone_key;

typedef struct {
    PQZ_OWN_CACHE_LINE pqz_buf message;
    char reason[256];
} thread_state;

struct pqz_validator {
    const uint8_t *origin;
    size_t origin_len, key_count;
    uint32_t now;
    zone_key keys[KEYS_MAX];
    thread_state *threads;
};

static const pqz_scheme *scheme_for(const pqz_schemes *schemes, uint8_t number) {
    for (size_t i = 0; i < schemes->count; i++)
        if (schemes->at[i].number == number && !pqz_scheme_missing(&schemes->at[i]))
            return &schemes->at[i];
    return NULL;
}

pqz_validator *pqz_validator_new(const pqz_schemes *schemes, const uint8_t *origin,
                                 const pqz_rrset *dnskeys, uint32_t now) {
    pqz_validator *validator = pqz_alloc(1, sizeof *validator);
    validator->origin = origin;
    validator->origin_len = pqz_name_len(origin);
    validator->now = now;
    validator->threads = pqz_alloc_per_thread(sizeof(thread_state));
    pqz_bytes rest = dnskeys->records;
    for (pqz_bytes rdata; validator->key_count < KEYS_MAX && pqz_rdata_next(&rest, &rdata);) {
        if (!pqz_is_zone_key(rdata)) continue;
        zone_key *key = &validator->keys[validator->key_count++];
        key->number = rdata.data[PQZ_DNSKEY_AT_ALGORITHM];
        key->flags = pqz_get16(rdata.data);
        key->tag = pqz_key_tag(rdata);
        key->scheme = scheme_for(schemes, key->number);
        pqz_bytes field = pqz_dnskey_public_key(rdata);
        key->usable =
            key->scheme && key->scheme->ops->open(key->scheme, field, &key->verifier) == PQZ_OK;
    }
    return validator;
}

void pqz_validator_free(pqz_validator *validator) {
    if (!validator) return;
    for (const zone_key *key = validator->keys; key < validator->keys + validator->key_count; key++)
        if (key->scheme) key->scheme->ops->close(key->verifier);
    for (unsigned i = 0; i < pqz_threads(); i++)
        pqz_buf_free(&validator->threads[i].message);
    free(validator->threads);
    free(validator);
}

/* Formats a reason into the thread's own buffer. */
PQZ_PRINTF(2) static const char *say(thread_state *own, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(own->reason, sizeof own->reason, format, arguments);
    va_end(arguments);
    return own->reason;
}

static const char *say_when(thread_state *own, const char *what, uint32_t seconds) {
    char text[32];
    struct tm parts;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){seconds}, &parts));
    return say(own, "The signature %s %s.", what, text);
}

/* Times are compared as serial numbers (RFC 4034 §3.1.5). */
static const char *check_times(thread_state *own, const uint8_t *head, uint32_t now) {
    uint32_t inception = pqz_get32(head + RRSIG_AT_INCEPTION);
    uint32_t expiration = pqz_get32(head + RRSIG_AT_EXPIRATION);
    if ((int32_t)(expiration - now) < 0) return say_when(own, "expired at", expiration);
    if ((int32_t)(now - inception) < 0)
        return say_when(own, "is not yet valid; it starts at", inception);
    return NULL;
}

/* Checks the signature over the thread's message with one key. Returns NULL if it is good. */
static const char *try_key(thread_state *own, unsigned thread, const zone_key *key,
                           pqz_bytes signature) {
    if (!key->scheme)
        return say(own, "The signature could not be checked: nothing here implements algorithm %u.",
                   key->number);
    if (!key->usable)
        return say(own, "The DNSKEY with tag %u is not a key of %s %s, which number %u means here.",
                   key->tag, key->scheme->ops->kind, key->scheme->name, key->number);
    pqz_status status =
        key->scheme->ops->verify(key->verifier, thread, pqz_buf_bytes(&own->message), signature);
    if (status == PQZ_OK) return NULL;
    if (status == PQZ_EBOGUS)
        return say(own, "The signature by key %u is bogus: it does not match the records.",
                   key->tag);
    return say(own, "The signature by key %u could not be checked: %s.", key->tag,
               status == PQZ_ENOLADDER ? "no valid MTL ladder covers it" : "the library failed");
}

/* The first key from `index` on that the signature names, or key_count if there is none. */
static size_t next_named_key(const pqz_validator *validator, const uint8_t *head, size_t index) {
    for (; index < validator->key_count; index++) {
        const zone_key *key = &validator->keys[index];
        if (key->tag == pqz_get16(head + RRSIG_AT_TAG) && key->number == head[RRSIG_AT_ALGORITHM])
            break;
    }
    return index;
}

/* Tries each key that the signature names. If one fits, *key_flags becomes its flags. */
static const char *try_keys(const pqz_validator *validator, thread_state *own, unsigned thread,
                            const uint8_t *head, pqz_bytes signature, uint16_t *key_flags) {
    const char *reason = NULL;
    size_t i = next_named_key(validator, head, 0);
    for (size_t tries = 0; i < validator->key_count && tries < TRIES_MAX; tries++) {
        reason = try_key(own, thread, &validator->keys[i], signature);
        if (!reason) {
            *key_flags = validator->keys[i].flags;
            return NULL;
        }
        i = next_named_key(validator, head, i + 1);
    }
    if (reason) return reason;
    return say(own, "No DNSKEY has the signature's algorithm %u and key tag %u.",
               head[RRSIG_AT_ALGORITHM], pqz_get16(head + RRSIG_AT_TAG));
}

const char *pqz_validator_check_any_key(pqz_validator *validator, unsigned thread,
                                        const uint8_t *owner, const pqz_rrset *rrset,
                                        pqz_bytes rrsig, uint16_t *key_flags) {
    assert(thread < pqz_threads());
    *key_flags = 0;
    thread_state *own = &validator->threads[thread];
    size_t head_len = PQZ_RRSIG_FIXED_BYTES + validator->origin_len;
    if (rrsig.len < head_len ||
        memcmp(rrsig.data + PQZ_RRSIG_FIXED_BYTES, validator->origin, validator->origin_len) != 0)
        return "The signature's signer is not this zone.";
    size_t named = next_named_key(validator, rrsig.data, 0);
    if (named < validator->key_count) *key_flags = validator->keys[named].flags;
    if (pqz_get16(rrsig.data + RRSIG_AT_TYPE) != rrset->type)
        return "The signature covers another type.";
    unsigned labels = pqz_name_labels(owner), signed_labels = rrsig.data[RRSIG_AT_LABELS];
    if (signed_labels > labels) return "The signature counts more labels than its owner has.";
    const char *reason = check_times(own, rrsig.data, validator->now);
    if (reason) return reason;

    uint8_t wildcard[PQZ_NAME_MAX];
    if (signed_labels < labels) { /* the wildcard was signed (RFC 4035 §5.3.2) */
        for (; labels > signed_labels; labels--)
            owner = pqz_name_parent(owner);
        pqz_set16(wildcard, 1 << 8 | '*');
        memcpy(wildcard + 2, owner, pqz_name_len(owner));
        owner = wildcard;
    }
    own->message.len = 0;
    pqz_buf_add(&own->message, rrsig.data, head_len);
    pqz_add_signed_records(&own->message, owner, rrset);
    return try_keys(validator, own, thread, rrsig.data,
                    (pqz_bytes){rrsig.data + head_len, rrsig.len - head_len}, key_flags);
}

const char *pqz_validator_check(pqz_validator *validator, unsigned thread, const uint8_t *owner,
                                const pqz_rrset *rrset, pqz_bytes rrsig) {
    uint16_t flags;
    const char *reason =
        pqz_validator_check_any_key(validator, thread, owner, rrset, rrsig, &flags);
    return !reason && flags & PQZ_KEY_REVOKED ? pqz_revoked_signature : reason;
}
