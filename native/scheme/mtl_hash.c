#include "scheme/mtl.h"

#include <stdlib.h>

#include "scheme/kinds.h"

enum { ADDRESS_MESSAGE = 16, ADDRESS_LEAF = 17, ADDRESS_NODE = 18 };
enum { LONG_ADDRESS = 32, SHORT_ADDRESS = 22, PREFIX = 2 + LONG_ADDRESS };

/* A list of byte strings to hash, ended by an empty one. */
#define PARTS(...) ((const pqz_bytes[]){__VA_ARGS__, {NULL, 0}})

pqz_scheme mtl_underlying(const pqz_scheme *scheme) {
    pqz_scheme underlying = *scheme;
    underlying.ops = &pqz_oqs_ops;
    return underlying;
}

/* The state after one block that holds `seed` and is padded with zeros, all XORed with `mask`. */
static SHA256_CTX after_block(const uint8_t seed[MTL_HASH], uint8_t mask) {
    uint8_t block[SHA256_CBLOCK];
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = (i < MTL_HASH ? seed[i] : 0) ^ mask;
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, block, sizeof block);
    return state;
}

void mtl_hasher_init(mtl_hasher *hasher, const pqz_scheme *scheme, const uint8_t *public_key,
                     const uint8_t *prf) {
    *hasher = (mtl_hasher){.underlying = mtl_underlying(scheme)};
    memcpy(hasher->public_key, public_key, MTL_PUBLIC_KEY);
    if (prf) memcpy(hasher->prf, prf, MTL_HASH);
    hasher->seeded = after_block(public_key, 0);
    hasher->hmac_inner = after_block(hasher->prf, 0x36);
    hasher->hmac_outer = after_block(hasher->prf, 0x5c);
    if (scheme->ops != &pqz_mtl_shake_ops) return;
    hasher->shake = EVP_MD_fetch(NULL, "SHAKE256", NULL);
    hasher->threads = pqz_alloc_per_thread(sizeof(mtl_thread_state));
    for (unsigned i = 0; i < pqz_threads(); i++)
        if (!hasher->shake || !(hasher->threads[i].shake = EVP_MD_CTX_new())) pqz_out_of_memory();
}

void mtl_hasher_free(mtl_hasher *hasher) {
    for (unsigned i = 0; hasher->threads && i < pqz_threads(); i++)
        EVP_MD_CTX_free(hasher->threads[i].shake);
    free(hasher->threads);
    EVP_MD_free(hasher->shake);
}

static void shake(mtl_series series, const pqz_bytes *parts, uint8_t *out) {
    EVP_MD_CTX *context = series.hasher->threads[series.thread].shake;
    if (!EVP_DigestInit_ex2(context, series.hasher->shake, NULL)) pqz_out_of_memory();
    for (; parts->data; parts++)
        EVP_DigestUpdate(context, parts->data, parts->len);
    EVP_DigestFinalXOF(context, out, MTL_HASH);
}

/* Writes the first `len` bytes of the SHA-256 of `parts`. It resumes from the state `from`, if
 * that is not NULL. */
static void sha2(const SHA256_CTX *from, const pqz_bytes *parts, uint8_t *out, size_t len) {
    SHA256_CTX state;
    if (from)
        state = *from;
    else
        SHA256_Init(&state);
    for (; parts->data; parts++)
        SHA256_Update(&state, parts->data, parts->len);
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256_Final(digest, &state);
    memcpy(out, digest, len);
}

/* Writes a SPHINCS+ address, which makes the hash at each position in the tree a different one. */
static void write_address(uint8_t *out, size_t len, const uint8_t *sid, uint8_t type, uint32_t left,
                          uint32_t right) {
    memset(out, 0, len);
    memcpy(out + (len == LONG_ADDRESS ? 8 : 1), sid, MTL_SID);
    out[len - 13] = type;
    pqz_set32(out + len - 8, left);
    pqz_set32(out + len - 4, right);
}

static void write_prefix(uint8_t out[PREFIX], const uint8_t *sid, uint32_t leaf) {
    pqz_set16(out, 0x8000); /* the message separator and an empty context */
    write_address(out + 2, LONG_ADDRESS, sid, ADDRESS_MESSAGE, 0, leaf);
}

/* Hashes one value (a leaf) or two (a node) under their address. `second` may be NULL. */
static void tree_hash(mtl_series series, uint8_t type, uint32_t left, uint32_t right,
                      const uint8_t *first, const uint8_t *second, uint8_t *out) {
    const mtl_hasher *hasher = series.hasher;
    uint8_t input[LONG_ADDRESS + 2 * MTL_HASH];
    size_t len = hasher->shake ? LONG_ADDRESS : SHORT_ADDRESS;
    write_address(input, len, series.sid, type, left, right);
    memcpy(input + len, first, MTL_HASH);
    if (second) memcpy(input + len + MTL_HASH, second, MTL_HASH);
    len += second ? 2 * MTL_HASH : MTL_HASH;
    if (hasher->shake)
        shake(series, PARTS({hasher->public_key, MTL_HASH}, {input, len}), out);
    else
        sha2(&hasher->seeded, PARTS({input, len}), out, MTL_HASH);
}

void mtl_randomiser(mtl_series series, const uint8_t *opt, uint32_t leaf, uint8_t *out) {
    const mtl_hasher *hasher = series.hasher;
    uint8_t prefix[PREFIX], inner[SHA256_DIGEST_LENGTH];
    write_prefix(prefix, series.sid, leaf);
    if (hasher->shake) {
        shake(series, PARTS({hasher->prf, MTL_HASH}, {opt, MTL_HASH}, {prefix, PREFIX}), out);
        return;
    }
    sha2(&hasher->hmac_inner, PARTS({opt, MTL_HASH}, {prefix, PREFIX}), inner, sizeof inner);
    sha2(&hasher->hmac_outer, PARTS({inner, sizeof inner}), out, MTL_HASH);
}

void mtl_leaf(mtl_series series, uint32_t leaf, const uint8_t *randomiser, pqz_bytes message,
              uint8_t *out) {
    const uint8_t *key = series.hasher->public_key;
    uint8_t prefix[PREFIX], digest[MTL_HASH];
    write_prefix(prefix, series.sid, leaf);
    const pqz_bytes *input =
        PARTS({randomiser, MTL_HASH}, {key, MTL_PUBLIC_KEY}, {prefix, PREFIX}, message);
    if (series.hasher->shake) {
        shake(series, input, digest);
    } else {
        uint8_t inner[SHA256_DIGEST_LENGTH + 4] = {0}; /* ends in MGF1's counter */
        sha2(NULL, input, inner, SHA256_DIGEST_LENGTH);
        sha2(NULL, PARTS({randomiser, MTL_HASH}, {key, MTL_HASH}, {inner, sizeof inner}), digest,
             MTL_HASH);
    }
    tree_hash(series, ADDRESS_LEAF, 0, leaf, digest, NULL, out);
}

void mtl_node(mtl_series series, uint32_t left, uint32_t right, const uint8_t *left_hash,
              const uint8_t *right_hash, uint8_t *out) {
    tree_hash(series, ADDRESS_NODE, left, right, left_hash, right_hash, out);
}

void mtl_ladder_message(const mtl_hasher *hasher, pqz_bytes ladder, pqz_buf *out) {
    /* The ladder separator, an empty context and the family's OID. */
    const uint8_t head[] = {0x81, 0, 0x2b, 0xce, 0x0f, 0x06, hasher->shake ? 0x0d : 0x0a, 0x10};
    pqz_buf_add(out, head, sizeof head);
    pqz_buf_add(out, ladder.data, ladder.len);
}
