#include "capture/cache.h"

enum {
    BUCKETS_MIN = 1 << 14,
    BUCKETS_MAX = 1 << 19, /* 32 MiB */
};

void pqz_cache_open(pqz_cache *cache, size_t slot_count, size_t expected_keys) {
    *cache = (pqz_cache){.slot_count = slot_count, .bucket_count = BUCKETS_MIN};
    while (cache->bucket_count < PQZ_MIN((size_t)BUCKETS_MAX, expected_keys / 2))
        cache->bucket_count *= 2;
    cache->slots = pqz_alloc_huge(slot_count * sizeof *cache->slots);
    cache->buckets = pqz_alloc_huge(cache->bucket_count * sizeof *cache->buckets);
}

void pqz_cache_close(pqz_cache *cache) {
    munmap((void *)cache->slots, cache->slot_count * sizeof *cache->slots);
    munmap(cache->buckets, cache->bucket_count * sizeof *cache->buckets);
    *cache = (pqz_cache){0};
}

void pqz_cache_keep(const pqz_cache *cache, pqz_cache_key where, uint64_t value) {
    assert(value);
    if (where.slot) {
        atomic_store_explicit(where.slot, value, memory_order_relaxed);
        return;
    }
    /* A free entry is taken, or else the one that the key's top bits pick. */
    pqz_cache_bucket *bucket = pqz_cache_bucket_of(cache, where.key);
    size_t way = 0;
    while (way < PQZ_CACHE_WAYS &&
           atomic_load_explicit(&bucket->entries[way].value, memory_order_relaxed))
        way++;
    if (way == PQZ_CACHE_WAYS) way = (where.key >> 56) % PQZ_CACHE_WAYS;
    atomic_store_explicit(&bucket->entries[way].value, value, memory_order_relaxed);
    atomic_store_explicit(&bucket->entries[way].check, where.key ^ value, memory_order_relaxed);
}
