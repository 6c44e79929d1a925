#include "capture/sizer.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "dnssec/nsec3.h"
#include "util/run.h"

enum {
    WAYS = 4,
    BUCKETS_MIN = 1 << 14,
    BUCKETS_MAX = 1 << 20, /* 64 MiB */
};

/* Threads read and write entries without a lock. `check` is the key XOR the value, so an entry that
 * is half written matches no key. A value leaves out the length of the query's name. */
struct pqz_cache_bucket {
    struct {
        _Atomic uint64_t check, value;
    } entries[WAYS];
};

void pqz_sizer_open(pqz_sizer *sizer, const pqz_sizing *sizings, size_t count) {
    assert(count >= 1 && count <= PQZ_SIZINGS_MAX);
    const pqz_image *image = sizings[0].chain->image;
    *sizer = (pqz_sizer){.sizings = sizings, .count = count, .bucket_count = BUCKETS_MIN};
    pthread_mutex_init(&sizer->patterns_lock, NULL);
    pqz_directory_build(image, &sizer->directory);
    while (sizer->bucket_count < PQZ_MIN((size_t)BUCKETS_MAX, image->node_count * count))
        sizer->bucket_count *= 2;
    size_t bytes = sizer->bucket_count * sizeof *sizer->cache;
    sizer->cache = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (sizer->cache == MAP_FAILED) pqz_out_of_memory();
    madvise(sizer->cache, bytes, MADV_HUGEPAGE); /* every access is to a random page */
}

void pqz_sizer_close(pqz_sizer *sizer) {
    munmap(sizer->cache, sizer->bucket_count * sizeof *sizer->cache);
    pqz_directory_free(&sizer->directory);
    pqz_table_free(&sizer->patterns);
    pthread_mutex_destroy(&sizer->patterns_lock);
}

void pqz_sizer_scratch_free(pqz_sizer_scratch *scratch) {
    pqz_shaper_free(scratch->for_all);
    for (size_t i = 0; i < PQZ_SIZINGS_MAX; i++)
        pqz_shaper_free(scratch->for_one[i]);
    *scratch = (pqz_sizer_scratch){0};
}

static pqz_cache_bucket *bucket_of(const pqz_sizer *sizer, uint64_t key) {
    return &sizer->cache[key & (sizer->bucket_count - 1)];
}

static bool recall(const pqz_sizer *sizer, uint64_t key, pqz_sized *out) {
    pqz_cache_bucket *bucket = bucket_of(sizer, key);
    uint64_t found = 0;
    for (int way = 0; way < WAYS; way++) {
        uint64_t value = atomic_load_explicit(&bucket->entries[way].value, memory_order_relaxed);
        uint64_t check = atomic_load_explicit(&bucket->entries[way].check, memory_order_relaxed);
        found = (check ^ value) == key ? value : found;
    }
    *out = found;
    return found != 0; /* no response has 0 bytes */
}

/* Takes a free entry, or else the one that the key's top bits pick. */
static void remember(const pqz_sizer *sizer, uint64_t key, pqz_sized value) {
    pqz_cache_bucket *bucket = bucket_of(sizer, key);
    size_t way = 0;
    while (way < WAYS && atomic_load_explicit(&bucket->entries[way].value, memory_order_relaxed))
        way++;
    if (way == WAYS) way = (key >> 56) % WAYS;
    atomic_store_explicit(&bucket->entries[way].value, value, memory_order_relaxed);
    atomic_store_explicit(&bucket->entries[way].check, key ^ value, memory_order_relaxed);
}

/* The shape as a value for the cache. */
static pqz_sized packed(pqz_sizer *sizer, pqz_shape shape, const pqz_asked *query) {
    uint32_t required = shape.required.bytes - query->name_len, optional = shape.optional.bytes;
    shape.required.bytes = shape.optional.bytes = 0;
    pthread_mutex_lock(&sizer->patterns_lock);
    const pqz_shape *entry = pqz_table_entry(&sizer->patterns, &shape, sizeof shape, sizeof shape);
    uint32_t pattern = (uint32_t)(entry - (const pqz_shape *)sizer->patterns.entries);
    pthread_mutex_unlock(&sizer->patterns_lock);
    return pqz_sized_of(pattern, PQZ_MIN(required, (uint32_t)PQZ_SIZED_BYTES_MAX - PQZ_NAME_MAX),
                        PQZ_MIN(optional, (uint32_t)PQZ_SIZED_BYTES_MAX));
}

static uint64_t mixed(uint64_t first, uint64_t second) {
    first = pqz_random(&first) ^ second;
    return pqz_random(&first);
}

static bool has_same_hashes(const pqz_chain *a, const pqz_chain *b) {
    return a->hashed && b->hashed && a->params.iterations == b->params.iterations &&
           pqz_bytes_equal((pqz_bytes){a->params.salt, a->params.salt_len},
                           (pqz_bytes){b->params.salt, b->params.salt_len});
}

/* For each sizing, what tells apart the proofs that a name is missing below one node: the record of
 * the chain that covers it, or the name's length where the record is made for the query. */
static void find_proofs(const pqz_sizer *sizer, const pqz_asked *query, const uint8_t *missing,
                        uint32_t out[PQZ_SIZINGS_MAX]) {
    const pqz_chain *hashed_for = NULL;
    uint8_t hash[PQZ_HASH_BYTES];
    for (size_t i = 0; i < sizer->count; i++) {
        const pqz_chain *chain = sizer->sizings[i].chain;
        bool exact;
        if (pqz_chain_denial(chain)->online) {
            out[i] = query->name_len;
        } else if (!chain->hashed) {
            out[i] = pqz_chain_find(chain, missing, &exact);
        } else {
            if (!hashed_for || !has_same_hashes(hashed_for, chain))
                pqz_nsec3_hash(&(hashed_for = chain)->params, missing, hash);
            out[i] = pqz_nsec3_find(chain->hashed, chain->links, hash, &exact);
        }
    }
}

/* A query on its way through the cache. */
typedef struct lookup {
    uint64_t keys[PQZ_SIZINGS_MAX]; /* two queries with the same key have the same value */
    bool keyed_by_proof;
    pqz_match match;
} lookup;

static void begin_lookup(const pqz_sizer *sizer, const pqz_asked *query, lookup *out) {
    pqz_destination to = pqz_directory_find(&sizer->directory, query);
    bool dnssec_ok = query->flags & PQZ_ASKED_DNSSEC_OK, is_plain = to.kind != PQZ_TO_OTHER;
    uint64_t subject = is_plain ? (uint64_t)to.node << 8 | to.kind
                                : XXH3_64bits_withSeed(query->name, query->name_len, query->type);
    out->match = (pqz_match){to.node, to.subject_exists && to.subject.len == query->name_len};
    uint32_t proofs[PQZ_SIZINGS_MAX] = {0};
    out->keyed_by_proof = to.kind == PQZ_TO_NO_NAME && dnssec_ok;
    if (out->keyed_by_proof) find_proofs(sizer, query, to.subject.data, proofs);
    for (size_t i = 0; i < sizer->count; i++) {
        size_t sizing = is_plain && !dnssec_ok ? 0 : i; /* no denial shows in such a response */
        out->keys[i] = mixed(subject, (uint64_t)proofs[i] << 32 | sizing << 1 | dnssec_ok);
        __builtin_prefetch(bucket_of(sizer, out->keys[i]));
    }
}

static void finish_lookup(pqz_sizer *sizer, pqz_sizer_scratch *scratch, const pqz_asked *query,
                          const lookup *begun, pqz_sized *out) {
    pqz_question question = {query->name, query->type, query->flags & PQZ_ASKED_DNSSEC_OK};
    pqz_shape shapes[PQZ_SIZINGS_MAX];
    bool has_shapes = false;
    for (size_t i = 0; i < sizer->count; i++) {
        if (!recall(sizer, begun->keys[i], &out[i])) {
            /* Keys that differ by proof miss one at a time. Most others miss all together. */
            if (begun->keyed_by_proof || !question.dnssec_ok) {
                if (!scratch->for_one[i])
                    scratch->for_one[i] = pqz_shaper_new(&sizer->sizings[i], 1);
                pqz_shaper_ask_at(scratch->for_one[i], question, begun->match, &shapes[i]);
            } else if (!has_shapes) {
                if (!scratch->for_all)
                    scratch->for_all = pqz_shaper_new(sizer->sizings, sizer->count);
                pqz_shaper_ask_at(scratch->for_all, question, begun->match, shapes);
                has_shapes = true;
            }
            out[i] = packed(sizer, shapes[i], query);
            remember(sizer, begun->keys[i], out[i]);
        }
        out[i] += query->name_len;
    }
}

void pqz_size_queries(pqz_sizer *sizer, pqz_sizer_scratch *scratch, const pqz_asked *const *queries,
                      size_t count, pqz_sized out[][PQZ_SIZINGS_MAX]) {
    assert(count <= PQZ_SIZED_AT_ONCE);
    lookup lookups[PQZ_SIZED_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        pqz_directory_prefetch(&sizer->directory, queries[i]);
    for (size_t i = 0; i < count; i++)
        begin_lookup(sizer, queries[i], &lookups[i]);
    for (size_t i = 0; i < count; i++)
        finish_lookup(sizer, scratch, queries[i], &lookups[i], out[i]);
}
