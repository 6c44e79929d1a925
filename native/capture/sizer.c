#include "capture/sizer.h"

#include <stdatomic.h>

#include "dnssec/nsec3.h"
#include "util/run.h"

enum {
    WAYS = 4,
    CACHE_LINE_BYTES = 64,
    NODE_PREFETCH_BYTES = 256, /* enough for most delegations */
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
    sizer->cache = pqz_alloc_huge(sizer->bucket_count * sizeof *sizer->cache);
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

/* Returns 0, which no response has as its size, if the key is not in the cache. */
static pqz_sized recall(const pqz_sizer *sizer, uint64_t key) {
    pqz_cache_bucket *bucket = bucket_of(sizer, key);
    uint64_t found = 0;
    for (int way = 0; way < WAYS; way++) {
        uint64_t value = atomic_load_explicit(&bucket->entries[way].value, memory_order_relaxed);
        uint64_t check = atomic_load_explicit(&bucket->entries[way].check, memory_order_relaxed);
        found |= value & -(uint64_t)((check ^ value) == key); /* without a branch to mispredict */
    }
    return found;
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
    const pqz_asked *query;
    pqz_sized *out;
    pqz_match match;
    bool has_proofs;
    uint32_t proofs[PQZ_SIZINGS_MAX];
    uint64_t keys[PQZ_SIZINGS_MAX]; /* two queries with the same key have the same value */
} lookup;

static void find_keys(const pqz_sizer *sizer, lookup *l) {
    const pqz_asked *query = l->query;
    pqz_destination to = pqz_directory_find(&sizer->directory, query);
    bool dnssec_ok = query->flags & PQZ_ASKED_DNSSEC_OK, is_plain = to.kind != PQZ_TO_OTHER;
    uint64_t subject = is_plain ? (uint64_t)to.node << 8 | to.kind
                                : XXH3_64bits_withSeed(query->name, query->name_len, query->type);
    subject = pqz_random(&subject);
    l->match = (pqz_match){to.node, to.subject_exists && to.subject.len == query->name_len};
    l->has_proofs = to.kind == PQZ_TO_NO_NAME && dnssec_ok;
    if (l->has_proofs) find_proofs(sizer, query, to.subject.data, l->proofs);
    for (size_t i = 0; i < sizer->count; i++) {
        size_t sizing = is_plain && !dnssec_ok ? 0 : i; /* no denial shows in such a response */
        uint64_t proof = l->has_proofs ? l->proofs[i] : 0;
        uint64_t key = subject ^ (proof << 32 | sizing << 1 | dnssec_ok);
        l->keys[i] = pqz_random(&key);
        __builtin_prefetch(bucket_of(sizer, l->keys[i]));
    }
}

/* Returns whether the cache has every size. Those that it lacks are left at 0. */
static bool recall_all(const pqz_sizer *sizer, const lookup *l) {
    bool has_all = true;
    for (size_t i = 0; i < sizer->count; i++)
        has_all &= (l->out[i] = recall(sizer, l->keys[i])) != 0;
    return has_all;
}

/* GCC drops the call to a function that only prefetches, unless the function is inlined first. */
#define PREFETCHER __attribute__((always_inline)) static inline void

/* Starts to load a node: on the first call where it is, and on the second the node itself. */
PREFETCHER prefetch_node(const pqz_chain *chain, uint32_t node, bool is_second_call) {
    const pqz_image *image = chain->image;
    if (is_second_call) {
        for (size_t at = 0; at < NODE_PREFETCH_BYTES; at += CACHE_LINE_BYTES)
            __builtin_prefetch(image->contents.data + image->offsets[node] + at);
        return;
    }
    __builtin_prefetch(&image->offsets[node]);
    __builtin_prefetch(&chain->first_id[node]);
    __builtin_prefetch(&chain->link_of_node[node]);
}

/* Starts to load the nodes that the sizes which the cache lacks will be worked out from. */
PREFETCHER prefetch_nodes(const pqz_sizer *sizer, const lookup *l, bool is_second_call) {
    for (size_t i = 0; i < sizer->count; i++) {
        const pqz_chain *chain = sizer->sizings[i].chain;
        bool is_covered = l->has_proofs && !pqz_chain_denial(chain)->online;
        uint32_t node = is_covered ? pqz_link_node(chain, l->proofs[i]) : l->match.node;
        if (!l->out[i]) prefetch_node(chain, node, is_second_call);
    }
}

/* The thread's shaper for `count` sizings from `first` on, which is made on first use. */
static pqz_shaper *shaper_in(pqz_shaper **slot, const pqz_sizing *first, size_t count) {
    return *slot ? *slot : (*slot = pqz_shaper_new(first, count));
}

/* Works out the sizes that the cache lacks, and keeps them. */
static void work_out(pqz_sizer *sizer, pqz_sizer_scratch *scratch, const lookup *l) {
    const pqz_asked *query = l->query;
    pqz_question question = {query->name, query->type, query->flags & PQZ_ASKED_DNSSEC_OK};
    pqz_shape shapes[PQZ_SIZINGS_MAX];
    bool has_shapes = false;
    for (size_t i = 0; i < sizer->count; i++) {
        if (l->out[i] || (l->out[i] = recall(sizer, l->keys[i]))) continue;
        /* Keys that differ by proof miss one at a time, and a query without DO mostly has one key.
         * The keys of any other query miss all together. */
        if (l->has_proofs || !question.dnssec_ok) {
            pqz_shaper *shaper = shaper_in(&scratch->for_one[i], &sizer->sizings[i], 1);
            pqz_shaper_ask_at(shaper, question, l->match, &shapes[i]);
        } else if (!has_shapes) {
            pqz_shaper *shaper = shaper_in(&scratch->for_all, sizer->sizings, sizer->count);
            pqz_shaper_ask_at(shaper, question, l->match, shapes);
            has_shapes = true;
        }
        l->out[i] = packed(sizer, shapes[i], query);
        remember(sizer, l->keys[i], l->out[i]);
    }
}

/* Each step is taken for all the queries before the next, and starts to load what the next needs.
 * The waits for memory, which are most of the work, then overlap. */
void pqz_size_queries(pqz_sizer *sizer, pqz_sizer_scratch *scratch, const pqz_asked *const *queries,
                      size_t count, pqz_sized out[][PQZ_SIZINGS_MAX]) {
    assert(count <= PQZ_SIZED_AT_ONCE);
    lookup lookups[PQZ_SIZED_AT_ONCE];
    const lookup *missed[PQZ_SIZED_AT_ONCE];
    size_t misses = 0;
    for (size_t i = 0; i < count; i++)
        pqz_directory_prefetch(&sizer->directory, queries[i]);
    for (size_t i = 0; i < count; i++) {
        lookups[i].query = queries[i];
        lookups[i].out = out[i];
        find_keys(sizer, &lookups[i]);
    }
    for (size_t i = 0; i < count; i++) {
        missed[misses] = &lookups[i];
        misses += !recall_all(sizer, &lookups[i]);
    }
    for (int call = 0; call < 2; call++)
        for (size_t i = 0; i < misses; i++)
            prefetch_nodes(sizer, missed[i], call);
    for (size_t i = 0; i < misses; i++)
        work_out(sizer, scratch, missed[i]);
    for (size_t i = 0; i < count; i++)
        for (size_t sizing = 0; sizing < sizer->count; sizing++)
            out[i][sizing] += queries[i]->name_len;
}
