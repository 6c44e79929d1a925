#include "dnssec/keys.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "util/file.h"
#include "zone/text.h"

enum { DIGEST_SHA256 = 2, SMALLEST_FIVE_DIGIT_TAG = 10000, KEYGEN_TRIES_MAX = 64 };

uint32_t pqz_keys_signing(const pqz_keys *keys, uint16_t type) {
    uint32_t count = 0;
    for (size_t i = 0; i < keys->count; i++)
        count += pqz_key_signs(&keys->at[i], type);
    return count;
}

static pqz_status check_sides(const pqz_schemes *schemes) {
    size_t ksks = 0, zsks = 0;
    for (size_t i = 0; i < schemes->count; i++) {
        ksks += schemes->sides[i] != PQZ_ZSK_ONLY;
        zsks += schemes->sides[i] != PQZ_KSK_ONLY;
    }
    if (PQZ_MIN(ksks, zsks) >= 1 && PQZ_MAX(ksks, zsks) <= PQZ_SIGNING_SCHEMES_MAX) return PQZ_OK;
    return pqz_fail(PQZ_EINPUT, "Choose that many.",
                    "A zone is signed with 1 to %d algorithms on each side, KSK and ZSK.",
                    PQZ_SIGNING_SCHEMES_MAX);
}

/* Lists the keys that the schemes call for, each with what it signs but without key material. */
static pqz_status assign_roles(const pqz_schemes *schemes, bool csk, pqz_keys *keys) {
    *keys = (pqz_keys){.csk = csk};
    PQZ_TRY(check_sides(schemes));
    for (size_t i = 0; i < schemes->count; i++) {
        const pqz_scheme *scheme = &schemes->at[i];
        const char *reason = pqz_scheme_missing(scheme);
        if (reason)
            return pqz_fail(PQZ_EINPUT, "See `pqzone algorithms`.", "%s cannot run here. %s",
                            scheme->name, reason);
        pqz_side side = schemes->sides[i];
        bool combined = csk && side == PQZ_BOTH_SIDES;
        if (side != PQZ_ZSK_ONLY)
            keys->at[keys->count++] =
                (pqz_key){*scheme, .signs_keys = true, .signs_zone = combined};
        if (side != PQZ_KSK_ONLY && !combined)
            keys->at[keys->count++] = (pqz_key){*scheme, .signs_zone = true};
    }
    return PQZ_OK;
}

/* Fills keys->records with the DNSKEY RRset, in canonical order. */
static void collect_records(pqz_keys *keys) {
    pqz_bytes sorted[PQZ_COUNT(keys->at)];
    const size_t count = keys->count;
    for (size_t i = 0; i < count; i++) {
        pqz_bytes dnskey = pqz_buf_bytes(&keys->at[i].dnskey);
        size_t at = i;
        for (; at && pqz_bytes_compare(sorted[at - 1], dnskey) > 0; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = dnskey;
    }
    for (size_t i = 0; i < count; i++) {
        pqz_buf_add16(&keys->records, sorted[i].len);
        pqz_buf_add(&keys->records, sorted[i].data, sorted[i].len);
    }
}

/* A key's tag should have five digits, so that the size of the signed text can be computed exactly.
 * It should also differ from the other keys' tags, so that a validator never tries two keys. */
static bool tag_will_do(const pqz_keys *keys, const pqz_key *key) {
    for (const pqz_key *earlier = keys->at; earlier < key; earlier++)
        if (earlier->tag == key->tag) return false;
    return key->tag >= SMALLEST_FIVE_DIGIT_TAG;
}

pqz_status pqz_keys_generate(const pqz_schemes *schemes, bool csk, pqz_keys *out) {
    PQZ_TRY(assign_roles(schemes, csk, out));
    for (pqz_key *key = out->at; key < out->at + out->count; key++) {
        /* A toy plug-in may always make the same key, so in the end any tag is accepted. */
        unsigned tries = 0;
        do {
            key->dnskey.len = key->secret.len = 0;
            pqz_buf_add16(&key->dnskey, PQZ_KEY_ZONE | (key->signs_keys ? PQZ_KEY_SEP : 0));
            pqz_buf_add8(&key->dnskey, PQZ_KEY_PROTOCOL);
            pqz_buf_add8(&key->dnskey, key->scheme.number);
            PQZ_TRY(key->scheme.ops->keygen(&key->scheme, &key->dnskey, &key->secret));
            key->tag = pqz_key_tag(pqz_buf_bytes(&key->dnskey));
        } while (!tag_will_do(out, key) && ++tries < KEYGEN_TRIES_MAX);
    }
    collect_records(out);
    return PQZ_OK;
}

/* A key file has three fields for each key, each after a u32 length: the scheme's name, the DNSKEY
 * RDATA and the secret. */
static void add_field(pqz_buf *out, const void *data, size_t len) {
    pqz_buf_add32(out, (uint32_t)len);
    pqz_buf_add(out, data, len);
}

static bool take_field(pqz_bytes *rest, pqz_buf *out) {
    if (rest->len < 4 || rest->len - 4 < pqz_get32(rest->data)) return false;
    out->len = 0;
    pqz_buf_add(out, rest->data + 4, pqz_get32(rest->data));
    *rest = (pqz_bytes){rest->data + 4 + out->len, rest->len - 4 - out->len};
    return true;
}

static void wipe(pqz_buf *secret) {
    if (secret->data) OPENSSL_cleanse(secret->data, secret->len);
    pqz_buf_free(secret);
}

pqz_status pqz_keys_save(const pqz_keys *keys, const char *path) {
    pqz_file file;
    PQZ_TRY(pqz_file_create(&file, path, 0600));
    pqz_buf contents = {0};
    for (const pqz_key *key = keys->at; key < keys->at + keys->count; key++) {
        add_field(&contents, key->scheme.name, strlen(key->scheme.name));
        add_field(&contents, key->dnskey.data, key->dnskey.len);
        add_field(&contents, key->secret.data, key->secret.len);
    }
    pqz_status status = pqz_file_write(&file, contents.data, contents.len);
    wipe(&contents);
    return pqz_file_finish(&file, status);
}

/* Reads a key file's contents into the listed keys. Returns false if they are not those keys. */
static bool take_keys(pqz_bytes rest, pqz_keys *keys) {
    pqz_buf name = {0};
    bool fits = true;
    for (pqz_key *key = keys->at; fits && key < keys->at + keys->count; key++) {
        fits = take_field(&rest, &name) && strcmp(pqz_buf_string(&name), key->scheme.name) == 0 &&
               take_field(&rest, &key->dnskey) && take_field(&rest, &key->secret) &&
               key->dnskey.len > PQZ_DNSKEY_FIXED_BYTES &&
               key->dnskey.data[3] == key->scheme.number;
        key->tag = pqz_key_tag(pqz_buf_bytes(&key->dnskey));
    }
    pqz_buf_free(&name);
    return fits && rest.len == 0;
}

pqz_status pqz_keys_load(const pqz_schemes *schemes, bool csk, const char *path, pqz_keys *out) {
    PQZ_TRY(assign_roles(schemes, csk, out));
    pqz_buf contents = {0};
    pqz_status status = pqz_file_read(path, &contents);
    if (status == PQZ_OK && !take_keys(pqz_buf_bytes(&contents), out))
        status = pqz_fail(PQZ_EINPUT, "Make them again.",
                          "%s does not hold keys for these schemes and this --keys.", path);
    wipe(&contents);
    if (status == PQZ_OK) collect_records(out);
    return status;
}

void pqz_keys_free(pqz_keys *keys) {
    for (size_t i = 0; i < keys->count; i++) {
        pqz_buf_free(&keys->at[i].dnskey);
        wipe(&keys->at[i].secret);
    }
    pqz_buf_free(&keys->records);
    keys->count = 0;
}

uint32_t pqz_dnskey_ttl(const pqz_image *image) {
    pqz_node apex = pqz_image_node(image, 0);
    pqz_rrset rrset = {0};
    if (!pqz_node_rrset(apex, PQZ_TYPE_DNSKEY, &rrset)) pqz_node_rrset(apex, PQZ_TYPE_SOA, &rrset);
    return rrset.ttl;
}

pqz_rrset pqz_keys_rrset(const pqz_keys *keys, const pqz_image *image) {
    return (pqz_rrset){PQZ_TYPE_DNSKEY, pqz_dnskey_ttl(image), (uint32_t)keys->count,
                       pqz_buf_bytes(&keys->records)};
}

/* RFC 4034 §5.1.4. */
void pqz_key_ds_text(pqz_buf *out, const pqz_key *key, const pqz_image *image) {
    pqz_buf input = {0};
    pqz_buf_add(&input, image->origin, image->origin_len);
    pqz_buf_add(&input, key->dnskey.data, key->dnskey.len);
    uint8_t record[6 + SHA256_DIGEST_LENGTH] = {[4] = key->scheme.number, [5] = DIGEST_SHA256};
    pqz_set16(record, sizeof record - 2);
    pqz_set16(record + 2, key->tag);
    SHA256(input.data, input.len, record + 6);
    pqz_buf_free(&input);
    uint32_t ttl = pqz_dnskey_ttl(image);
    pqz_rrset_text(out, image->origin, &(pqz_rrset){PQZ_TYPE_DS, ttl, 1, {record, sizeof record}});
}
