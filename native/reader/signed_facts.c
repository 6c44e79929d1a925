#include "reader/signed_facts.h"

#include <xxhash.h>

#include "rdata/dnssec.h"
#include "rdata/encoding.h"

static uint64_t hash_name(const uint8_t *name) {
    return XXH3_64bits(name, pqz_name_len(name));
}

/* Lists a DNSKEY, CDNSKEY or CDS record, unless it is listed already. */
static void note_key(pqz_signed_facts *facts, const pqz_dnssec_record *record) {
    pqz_bytes rdata = record->rdata;
    pqz_key_record key = {.owner_hash = hash_name(record->owner),
                          .rdata_hash = XXH3_64bits(rdata.data, rdata.len),
                          .ttl = record->ttl,
                          .type = record->type,
                          .flags = pqz_get16(rdata.data),
                          .tag = pqz_key_tag(rdata),
                          .key_bytes = (uint16_t)(rdata.len - PQZ_DNSKEY_FIXED_BYTES),
                          .number = rdata.data[PQZ_DNSKEY_AT_ALGORITHM]};
    size_t of_its_type = 0;
    for (const pqz_key_record *each = facts->keys; each < facts->keys + facts->key_count; each++) {
        if (each->type != key.type) continue;
        if (each->owner_hash == key.owner_hash && each->rdata_hash == key.rdata_hash) return;
        of_its_type++;
    }
    if (of_its_type < PQZ_LISTED_KEYS_MAX) facts->keys[facts->key_count++] = key;
}

/* The index of this key's signatures, or signer_count if it has made none. */
static size_t find_signer(const pqz_signed_facts *facts, uint64_t zone_hash, uint8_t number,
                          uint16_t tag) {
    size_t i = 0;
    for (; i < facts->signer_count; i++) {
        const pqz_signer_facts *each = &facts->signers[i];
        if (each->tag == tag && each->number == number && each->zone_hash == zone_hash) break;
    }
    return i;
}

static void note_signature(pqz_signed_facts *facts, const pqz_dnssec_record *record) {
    const uint8_t *rdata = record->rdata.data, *zone = rdata + PQZ_RRSIG_FIXED_BYTES;
    uint64_t bytes = record->rdata.len - PQZ_RRSIG_FIXED_BYTES - pqz_name_len(zone);
    pqz_signer_facts named = {.zone_hash = hash_name(zone),
                              .tag = pqz_get16(rdata + RRSIG_AT_TAG),
                              .number = rdata[RRSIG_AT_ALGORITHM]};
    facts->has_signatures = true;
    facts->largest_ttl = PQZ_MAX(facts->largest_ttl, pqz_get32(rdata + RRSIG_AT_TTL));
    facts->signatures[named.number].count++;
    facts->signatures[named.number].max_bytes =
        PQZ_MAX(facts->signatures[named.number].max_bytes, bytes);

    size_t index = find_signer(facts, named.zone_hash, named.number, named.tag);
    if (index == PQZ_SIGNERS_MAX) return;
    if (index == facts->signer_count) facts->signers[facts->signer_count++] = named;
    pqz_signer_facts *signer = &facts->signers[index];
    signer->longest_bytes = PQZ_MAX(signer->longest_bytes, bytes);
    uint16_t covered = pqz_get16(rdata + RRSIG_AT_TYPE);
    if (covered == PQZ_TYPE_DNSKEY && pqz_name_equal(record->owner, zone))
        signer->signs_keys = true;
    else if (covered == PQZ_TYPE_CDS || covered == PQZ_TYPE_CDNSKEY)
        signer->signs_cds = true;
    else
        signer->other_rrsets++;
}

/* Keeps the parameters of the first record. */
static void note_nsec3(pqz_nsec3_facts *facts, const uint8_t *rdata) {
    if (facts->seen) return;
    facts->seen = true;
    facts->iterations = pqz_get16(rdata + PQZ_NSEC3_AT_ITERATIONS);
    memcpy(facts->salt, rdata + PQZ_NSEC3_AT_SALT, 1u + rdata[PQZ_NSEC3_AT_SALT]);
}

void pqz_signed_facts_note(pqz_signed_facts *facts, const uint8_t *apex,
                           const pqz_dnssec_record *record) {
    const uint8_t *rdata = record->rdata.data;
    if (apex && !pqz_name_within(record->owner, apex)) return;
    bool may_be_apex = !apex || pqz_name_equal(record->owner, apex);
    switch (record->type) {
    case PQZ_TYPE_RRSIG:
        note_signature(facts, record);
        break;
    case PQZ_TYPE_DNSKEY:
    case PQZ_TYPE_CDNSKEY:
    case PQZ_TYPE_CDS:
        if (may_be_apex) note_key(facts, record);
        break;
    case PQZ_TYPE_NSEC:
        facts->has_nsec = true;
        break;
    case PQZ_TYPE_NSEC3:
    case PQZ_TYPE_NSEC3PARAM:
        if (record->type == PQZ_TYPE_NSEC3PARAM && !may_be_apex) break;
        note_nsec3(record->type == PQZ_TYPE_NSEC3 ? &facts->nsec3 : &facts->nsec3param, rdata);
        facts->opts_out |= rdata[PQZ_NSEC3_AT_FLAGS] & PQZ_NSEC3_FLAG_OPTOUT;
        break;
    default:
        break;
    }
}

static bool is_at_apex(const pqz_key_record *key, uint16_t type, const uint8_t *apex) {
    return key->type == type && key->owner_hash == hash_name(apex);
}

const pqz_key_record *pqz_signed_facts_dnskey(const pqz_signed_facts *facts, const uint8_t *apex) {
    for (size_t i = 0; i < facts->key_count; i++)
        if (is_at_apex(&facts->keys[i], PQZ_TYPE_DNSKEY, apex)) return &facts->keys[i];
    return NULL;
}

bool pqz_signed_facts_any(const pqz_signed_facts *facts, const uint8_t *apex) {
    return facts->has_signatures || facts->has_nsec || facts->nsec3.seen ||
           facts->nsec3param.seen || pqz_signed_facts_dnskey(facts, apex);
}

static void key_json(pqz_json *json, const pqz_signed_facts *facts, const pqz_key_record *key) {
    size_t index = find_signer(facts, key->owner_hash, key->number, key->tag);
    pqz_signer_facts signer =
        index < facts->signer_count ? facts->signers[index] : (pqz_signer_facts){0};
    pqz_json_object(json, NULL);
    pqz_json_uint(json, "number", key->number);
    pqz_json_uint(json, "flags", key->flags);
    pqz_json_uint(json, "key_bytes", key->key_bytes);
    pqz_json_uint(json, "tag", key->tag);
    pqz_json_bool(json, "signs_keys", signer.signs_keys);
    pqz_json_bool(json, "signs_cds", signer.signs_cds);
    pqz_json_uint(json, "signed_rrsets", signer.other_rrsets);
    pqz_json_uint(json, "signature_bytes", signer.longest_bytes);
    pqz_json_close(json);
}

static void key_members(pqz_json *json, const pqz_signed_facts *facts, const uint8_t *apex) {
    uint64_t cds = 0, cdnskey = 0;
    pqz_json_array(json, "keys");
    for (const pqz_key_record *key = facts->keys; key < facts->keys + facts->key_count; key++) {
        if (is_at_apex(key, PQZ_TYPE_DNSKEY, apex)) key_json(json, facts, key);
        cds += is_at_apex(key, PQZ_TYPE_CDS, apex);
        cdnskey += is_at_apex(key, PQZ_TYPE_CDNSKEY, apex);
    }
    pqz_json_close(json);
    pqz_json_uint(json, "cds", cds);
    pqz_json_uint(json, "cdnskey", cdnskey);
}

static void signatures_json(pqz_json *json, const pqz_signed_facts *facts) {
    pqz_json_array(json, "signatures");
    for (size_t number = 0; number < PQZ_COUNT(facts->signatures); number++) {
        if (!facts->signatures[number].count) continue;
        pqz_json_object(json, NULL);
        pqz_json_uint(json, "number", number);
        pqz_json_uint(json, "count", facts->signatures[number].count);
        pqz_json_uint(json, "max_bytes", facts->signatures[number].max_bytes);
        pqz_json_close(json);
    }
    pqz_json_close(json);
}

/* A zone that is moving between NSEC and NSEC3 has records of both. Servers use NSEC3 only once
 * both its records and the NSEC3PARAM that names them are there (RFC 5155 §10.4). */
static void denial_members(pqz_json *json, const pqz_signed_facts *facts) {
    const pqz_nsec3_facts *params = facts->nsec3param.seen ? &facts->nsec3param : &facts->nsec3;
    bool hashed = facts->has_nsec ? facts->nsec3.seen && facts->nsec3param.seen : params->seen;
    const char *nsec3 = facts->opts_out ? "nsec3-optout" : "nsec3";
    pqz_json_string(json, "denial", hashed ? nsec3 : facts->has_nsec ? "nsec" : NULL);
    pqz_buf salt = {0};
    pqz_hex_text(&salt, (pqz_bytes){params->salt + 1, params->salt[0]});
    pqz_json_string(json, "nsec3_salt", hashed ? pqz_buf_string(&salt) : NULL);
    pqz_buf_free(&salt);
    pqz_json_uint_or_null(json, "nsec3_iterations", params->iterations, hashed);
}

void pqz_signed_facts_json(const pqz_signed_facts *facts, const uint8_t *apex, pqz_json *json) {
    if (!pqz_signed_facts_any(facts, apex)) {
        pqz_json_null(json, "signed");
        return;
    }
    pqz_json_object(json, "signed");
    key_members(json, facts, apex);
    signatures_json(json, facts);
    denial_members(json, facts);
    pqz_json_close(json);
}
