#include "scheme/mtl.h"

#include <stdlib.h>

#include "scheme/kinds.h"

/* A ladder whose signature has been checked. The list only grows, so readers need no lock. */
typedef struct trusted {
    struct trusted *next;
    uint32_t heights; /* a bit for each height that has a rung */
    size_t len;
    uint8_t ladder[];
} trusted;

typedef struct {
    mtl_hasher hasher;
    pqz_verifier *underlying;
    trusted *_Atomic ladders;
} ladder_verifier;

pqz_status mtl_open(const pqz_scheme *scheme, pqz_bytes public_key, pqz_verifier **out) {
    ladder_verifier *self = pqz_alloc(1, sizeof *self);
    *out = (pqz_verifier *)self;
    if (public_key.len != MTL_PUBLIC_KEY) return PQZ_EBOGUS;
    mtl_hasher_init(&self->hasher, scheme, public_key.data, NULL);
    return pqz_oqs_ops.open(&self->hasher.underlying, public_key, &self->underlying);
}

void mtl_close(pqz_verifier *verifier) {
    ladder_verifier *self = (ladder_verifier *)verifier;
    if (!self) return;
    for (trusted *each = self->ladders, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    pqz_oqs_ops.close(self->underlying);
    mtl_hasher_free(&self->hasher);
    free(self);
}

/* Remembers a ladder whose signature is good, unless it is already known. */
static void trust(ladder_verifier *self, pqz_bytes ladder) {
    for (const trusted *each = self->ladders; each; each = each->next)
        if (pqz_bytes_equal((pqz_bytes){each->ladder, each->len}, ladder)) return;
    trusted *entry = pqz_alloc(1, sizeof *entry + ladder.len);
    entry->len = ladder.len;
    memcpy(entry->ladder, ladder.data, ladder.len);
    for (size_t at = MTL_LADDER_RUNGS; at < ladder.len; at += MTL_RUNG)
        entry->heights |= pqz_get32(ladder.data + at + 4) - pqz_get32(ladder.data + at) + 1;
    entry->next = self->ladders;
    while (!atomic_compare_exchange_weak(&self->ladders, &entry->next, entry)) {
    }
}

/* Checks the signed ladder that follows the path in a full signature, and trusts it if good. */
static pqz_status check_ladder(ladder_verifier *self, mtl_series series, pqz_bytes rest) {
    if (rest.len < MTL_LADDER_RUNGS) return PQZ_EBOGUS;
    size_t rungs = pqz_get16(rest.data + MTL_LADDER_COUNT);
    pqz_bytes ladder = {rest.data, MTL_LADDER_RUNGS + rungs * MTL_RUNG};
    if (pqz_get16(rest.data) != 0 || memcmp(rest.data + MTL_LADDER_SID, series.sid, MTL_SID) != 0 ||
        rungs < 1 || rungs > MTL_RUNGS_MAX || rest.len != ladder.len + 4 + MTL_UNDERLYING ||
        pqz_get32(rest.data + ladder.len) != MTL_UNDERLYING)
        return PQZ_EBOGUS;
    pqz_buf message = {0};
    mtl_ladder_message(&self->hasher, ladder, &message);
    pqz_status status = pqz_oqs_ops.verify(self->underlying, series.thread, pqz_buf_bytes(&message),
                                           (pqz_bytes){rest.data + ladder.len + 4, MTL_UNDERLYING});
    pqz_buf_free(&message);
    if (status == PQZ_OK) trust(self, ladder);
    return status;
}

/* The hash of a trusted rung that spans these leaves, or NULL. */
static const uint8_t *find_rung(const ladder_verifier *self, const uint8_t *sid, uint32_t left,
                                uint32_t right) {
    for (const trusted *each = self->ladders; each; each = each->next) {
        if (!(each->heights & (right - left + 1))) continue;
        if (memcmp(each->ladder + MTL_LADDER_SID, sid, MTL_SID) != 0) continue;
        for (size_t at = MTL_LADDER_RUNGS; at < each->len; at += MTL_RUNG)
            if (pqz_get32(each->ladder + at) == left && pqz_get32(each->ladder + at + 4) == right)
                return each->ladder + at + 8;
    }
    return NULL;
}

/* Hashes from the message's leaf up its path until it meets a trusted rung, and compares them. */
static pqz_status climb(const ladder_verifier *self, mtl_series series, pqz_bytes message,
                        const uint8_t *field) {
    uint32_t leaf = pqz_get32(field + MTL_AT_LEAF);
    uint8_t value[MTL_HASH];
    mtl_leaf(series, leaf, field + MTL_AT_RANDOMISER, message, value);
    for (unsigned k = 0, depth = pqz_get16(field + MTL_AT_DEPTH); k <= depth; k++) {
        uint32_t below = (1u << k) - 1, left = leaf & ~below, right = leaf | below;
        if (k > 0) {
            const uint8_t *sibling = field + MTL_AT_SIBLINGS + (k - 1) * MTL_HASH;
            bool from_right = leaf >> (k - 1) & 1;
            mtl_node(series, left, right, from_right ? sibling : value,
                     from_right ? value : sibling, value);
        }
        /* Stopping at the first rung lets an old ladder serve a series that has grown. */
        const uint8_t *rung = find_rung(self, series.sid, left, right);
        if (rung) return memcmp(rung, value, MTL_HASH) == 0 ? PQZ_OK : PQZ_EBOGUS;
    }
    return PQZ_ENOLADDER;
}

pqz_status mtl_verify(pqz_verifier *verifier, unsigned thread, pqz_bytes message, pqz_bytes field) {
    ladder_verifier *self = (ladder_verifier *)verifier;
    if (field.len < MTL_AT_SIBLINGS) return PQZ_EBOGUS;
    const uint8_t *at = field.data;
    size_t depth = pqz_get16(at + MTL_AT_DEPTH), path_end = MTL_AT_SIBLINGS + depth * MTL_HASH;
    if (at[MTL_AT_TYPE] > 1 || pqz_get16(at + MTL_AT_FLAGS) != 0 || depth > MTL_DEPTH_MAX ||
        field.len < path_end)
        return PQZ_EBOGUS;
    uint32_t leaf = pqz_get32(at + MTL_AT_LEAF), below = (1u << depth) - 1;
    if (pqz_get32(at + MTL_AT_LEFT) != (leaf & ~below) ||
        pqz_get32(at + MTL_AT_RIGHT) != (leaf | below))
        return PQZ_EBOGUS;

    mtl_series series = {&self->hasher, thread, at + MTL_AT_SID};
    if (at[MTL_AT_TYPE] == 1)
        PQZ_TRY(check_ladder(self, series, (pqz_bytes){at + path_end, field.len - path_end}));
    else if (field.len != path_end)
        return PQZ_EBOGUS;
    return climb(self, series, message, at);
}
