/* What the hashing, signing and verifying of Merkle Tree Ladder mode share. docs/mtl.md describes
 * the format. */
#pragma once

/* The SHA-256 calls that can resume from a copied state are deprecated, but EVP would allocate for
 * every node. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "scheme/scheme.h"
#include "util/pool.h"

enum {
    MTL_HASH = 16,
    MTL_SID = 8,
    MTL_PUBLIC_KEY = 32,
    MTL_SECRET_KEY = 64,
    MTL_UNDERLYING = 7856,
    MTL_DEPTH_MAX = 31,
    MTL_RUNGS_MAX = 32,
};
/* Offsets in a signature field. */
enum {
    MTL_AT_TYPE = 0,
    MTL_AT_RANDOMISER = 1,
    MTL_AT_FLAGS = 17,
    MTL_AT_SID = 19,
    MTL_AT_LEAF = 27,
    MTL_AT_LEFT = 31,
    MTL_AT_RIGHT = 35,
    MTL_AT_DEPTH = 39,
    MTL_AT_SIBLINGS = 41,
};
/* Offsets in a ladder, and the size of a rung. */
enum { MTL_LADDER_SID = 2, MTL_LADDER_COUNT = 10, MTL_LADDER_RUNGS = 12, MTL_RUNG = 8 + MTL_HASH };

typedef struct mtl_thread_state {
    PQZ_OWN_CACHE_LINE EVP_MD_CTX *shake;
} mtl_thread_state;

/* The state from which all of one key's hashes start. */
typedef struct mtl_hasher {
    pqz_scheme underlying;
    uint8_t public_key[MTL_PUBLIC_KEY], prf[MTL_HASH];
    EVP_MD *shake; /* NULL in the SHA2 family */
    mtl_thread_state *threads;
    SHA256_CTX seeded, hmac_inner, hmac_outer;
} mtl_hasher;

/* What every hash depends on: the key, the id of the series of messages, and the calling thread. */
typedef struct mtl_series {
    const mtl_hasher *hasher;
    unsigned thread;
    const uint8_t *sid;
} mtl_series;

/* The liboqs scheme that signs this scheme's ladders. */
pqz_scheme mtl_underlying(const pqz_scheme *scheme);
/* `prf` is NULL for a verifier. */
void mtl_hasher_init(mtl_hasher *hasher, const pqz_scheme *scheme, const uint8_t *public_key,
                     const uint8_t *prf);
void mtl_hasher_free(mtl_hasher *hasher);
/* Derives the value that randomises a leaf's hash. `opt` is the signer's own randomness. */
void mtl_randomiser(mtl_series series, const uint8_t *opt, uint32_t leaf, uint8_t *out);
/* Hashes a message into the leaf with this index. */
void mtl_leaf(mtl_series series, uint32_t leaf, const uint8_t *randomiser, pqz_bytes message,
              uint8_t *out);
/* Hashes the node that spans the leaves `left` to `right`. `out` may be either child's hash. */
void mtl_node(mtl_series series, uint32_t left, uint32_t right, const uint8_t *left_hash,
              const uint8_t *right_hash, uint8_t *out);
/* Appends the message that the underlying scheme signs for this ladder. */
void mtl_ladder_message(const mtl_hasher *hasher, pqz_bytes ladder, pqz_buf *out);

/* Replaces a batch's random series id and OPT, for known-answer tests. */
void mtl_batch_fix(pqz_batch *batch, const uint8_t *sid, const uint8_t *opt);

/* The verifying operations of pqz_scheme_ops. */
pqz_status mtl_open(const pqz_scheme *scheme, pqz_bytes public_key, pqz_verifier **out);
pqz_status mtl_verify(pqz_verifier *verifier, unsigned thread, pqz_bytes message, pqz_bytes field);
void mtl_close(pqz_verifier *verifier);
