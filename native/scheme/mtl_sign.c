#include "scheme/mtl.h"

#include <assert.h>
#include <math.h>
#include <openssl/rand.h>
#include <stdlib.h>

#include "scheme/kinds.h"

typedef uint8_t hash[MTL_HASH];

typedef struct {
    mtl_hasher hasher;
    pqz_batch *underlying;
    uint8_t sid[MTL_SID], opt[MTL_HASH];
    uint32_t leaves;
    /* When only a sample is signed, it fills the start of one tree of this height, and that tree's
     * other nodes are zero. It is 0 when the whole zone is signed. */
    unsigned sample_depth;
    hash *randomisers, *levels[MTL_DEPTH_MAX + 1];
    unsigned building; /* the height whose nodes are being hashed */
    pqz_buf signed_ladder;
} series_batch;

static const char *missing(const pqz_scheme *scheme) {
    pqz_scheme underlying = mtl_underlying(scheme);
    return pqz_scheme_missing(&underlying);
}

static pqz_status keygen(const pqz_scheme *scheme, pqz_buf *public_key, pqz_buf *secret_key) {
    return pqz_oqs_ops.keygen(scheme, public_key, secret_key);
}

static pqz_status begin(const pqz_scheme *scheme, pqz_bytes secret_key, pqz_batch **out) {
    series_batch *self = pqz_alloc(1, sizeof *self);
    *out = (pqz_batch *)self;
    if (secret_key.len != MTL_SECRET_KEY)
        return pqz_fail(PQZ_EINPUT, "Choose a 128s parameter set.", "MTL mode cannot use %s.",
                        scheme->name);
    mtl_hasher_init(&self->hasher, scheme, secret_key.data + MTL_SECRET_KEY - MTL_PUBLIC_KEY,
                    secret_key.data + MTL_HASH);
    if (RAND_bytes(self->sid, MTL_SID) != 1 || RAND_bytes(self->opt, MTL_HASH) != 1)
        return pqz_fail(PQZ_EFAILED, "Run `pqzone doctor`.", "OpenSSL gave no random bytes.");
    return pqz_oqs_ops.begin(&self->hasher.underlying, secret_key, &self->underlying);
}

void mtl_batch_fix(pqz_batch *batch, const uint8_t *sid, const uint8_t *opt) {
    series_batch *self = (series_batch *)batch;
    memcpy(self->sid, sid, MTL_SID);
    memcpy(self->opt, opt, MTL_HASH);
}

/* The mean length of a leaf's path in a series of this many leaves. */
static unsigned mean_depth(uint32_t leaves) {
    double sum = 0;
    for (unsigned k = 0; k <= MTL_DEPTH_MAX; k++)
        sum += (double)(leaves & 1u << k) * k;
    return (unsigned)lround(sum / leaves);
}

/* The number of nodes at this height. */
static size_t level_width(const series_batch *self, unsigned height) {
    if (!self->sample_depth) return self->leaves >> height;
    return height > self->sample_depth ? 0 : ((self->leaves - 1) >> height) + 1;
}

static void forget_series(series_batch *self) {
    free(self->randomisers);
    for (unsigned k = 0; k <= MTL_DEPTH_MAX; k++)
        free(self->levels[k]);
    pqz_buf_free(&self->signed_ladder);
}

static void reserve(pqz_batch *batch, pqz_batch_size size) {
    series_batch *self = (series_batch *)batch;
    forget_series(self);
    self->leaves = size.messages;
    self->sample_depth = size.stands_for > size.messages ? mean_depth(size.stands_for) : 0;
    if (size.messages > 1u << self->sample_depth) self->sample_depth = 0;
    self->randomisers = pqz_alloc(size.messages, sizeof(hash));
    for (unsigned k = 0; k <= MTL_DEPTH_MAX; k++)
        self->levels[k] = pqz_alloc(level_width(self, k) + 1, sizeof(hash));
}

static void add(pqz_batch *batch, unsigned thread, uint32_t id, pqz_bytes message) {
    series_batch *self = (series_batch *)batch;
    assert(id < self->leaves);
    mtl_series series = {&self->hasher, thread, self->sid};
    mtl_randomiser(series, self->opt, id, self->randomisers[id]);
    mtl_leaf(series, id, self->randomisers[id], message, self->levels[0][id]);
}

static pqz_status build_nodes(void *user, unsigned thread, size_t first, size_t end) {
    series_batch *self = user;
    mtl_series series = {&self->hasher, thread, self->sid};
    unsigned k = self->building;
    for (size_t i = first; i < end; i++)
        mtl_node(series, (uint32_t)(i << k), (uint32_t)(((i + 1) << k) - 1),
                 self->levels[k - 1][2 * i], self->levels[k - 1][2 * i + 1], self->levels[k][i]);
    return PQZ_OK;
}

static void build(pqz_batch *batch) {
    enum { STEP = 512 };
    series_batch *self = (series_batch *)batch;
    for (self->building = 1; self->building <= MTL_DEPTH_MAX; self->building++) {
        size_t width = level_width(self, self->building);
        if (width > STEP)
            pqz_parallel_for(NULL, width, STEP, build_nodes, self);
        else
            build_nodes(self, 0, 0, width);
    }
}

/* Appends the ladder, which has a rung for the root of each perfect tree in the series. */
static void write_ladder(const series_batch *self, pqz_buf *out) {
    uint32_t span = self->sample_depth ? 1u << self->sample_depth : self->leaves;
    pqz_buf_add16(out, 0);
    pqz_buf_add(out, self->sid, MTL_SID);
    pqz_buf_add16(out, (size_t)__builtin_popcount(span));
    for (uint32_t left = 0; left < span;) {
        unsigned k = pqz_merkle_depth(span, left);
        pqz_buf_add32(out, left);
        pqz_buf_add32(out, left + ((1u << k) - 1));
        pqz_buf_add(out, self->levels[k][left >> k], MTL_HASH);
        left += 1u << k;
    }
}

static pqz_status finish(pqz_batch *batch, unsigned thread) {
    series_batch *self = (series_batch *)batch;
    pqz_buf *out = &self->signed_ladder, message = {0};
    write_ladder(self, out);
    mtl_ladder_message(&self->hasher, pqz_buf_bytes(out), &message);
    pqz_buf_add32(out, MTL_UNDERLYING);
    pqz_status status =
        pqz_oqs_ops.sign(self->underlying, thread, 0, false, pqz_buf_bytes(&message), out);
    pqz_buf_free(&message);
    return status;
}

static pqz_status sign(pqz_batch *batch, unsigned thread, uint32_t id, bool full, pqz_bytes message,
                       pqz_buf *signature) {
    (void)thread, (void)message;
    const series_batch *self = (series_batch *)batch;
    if (!self->signed_ladder.len || id >= self->leaves)
        return pqz_fail(PQZ_EINPUT, "Sign the zone ahead, or choose another algorithm.",
                        "MTL mode signs a whole zone at once, not one RRset at a time.");
    unsigned depth = self->sample_depth ? self->sample_depth : pqz_merkle_depth(self->leaves, id);
    uint32_t below = (1u << depth) - 1;
    uint8_t *field = pqz_buf_extend(signature, MTL_AT_SIBLINGS + depth * MTL_HASH);
    field[MTL_AT_TYPE] = full;
    memcpy(field + MTL_AT_RANDOMISER, self->randomisers[id], MTL_HASH);
    pqz_set16(field + MTL_AT_FLAGS, 0);
    memcpy(field + MTL_AT_SID, self->sid, MTL_SID);
    pqz_set32(field + MTL_AT_LEAF, id);
    pqz_set32(field + MTL_AT_LEFT, id & ~below);
    pqz_set32(field + MTL_AT_RIGHT, id | below);
    pqz_set16(field + MTL_AT_DEPTH, depth);
    for (unsigned k = 0; k < depth; k++)
        memcpy(field + MTL_AT_SIBLINGS + k * MTL_HASH, self->levels[k][(id >> k) ^ 1], MTL_HASH);
    if (full) pqz_buf_add(signature, self->signed_ladder.data, self->signed_ladder.len);
    return PQZ_OK;
}

static void release(pqz_batch *batch) {
    series_batch *self = (series_batch *)batch;
    if (!self) return;
    forget_series(self);
    pqz_oqs_ops.release(self->underlying);
    mtl_hasher_free(&self->hasher);
    free(self);
}

#define MTL_OPS                                                                                    \
    .missing = missing, .keygen = keygen, .begin = begin, .reserve = reserve, .add = add,          \
    .build = build, .finish = finish, .sign = sign, .release = release, .open = mtl_open,          \
    .verify = mtl_verify, .close = mtl_close
const pqz_scheme_ops pqz_mtl_sha2_ops = {.kind = "mtl-sha2", MTL_OPS};
const pqz_scheme_ops pqz_mtl_shake_ops = {.kind = "mtl-shake", MTL_OPS};
