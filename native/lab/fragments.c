#include "lab/fragments.h"

#include <pthread.h>
#include <stdlib.h>
#include <xxhash.h>

enum { PROBES = 16 };

/* A fragmented record. Its bytes are kept, because online signing would not make them again. */
typedef struct {
    pqz_buf record; /* empty in a free slot */
    size_t limit;
    double expires;
    uint16_t id; /* the slot's number, and above it a count of the slot's uses */
} slot;

struct pqz_fragments {
    pthread_mutex_t lock;
    size_t bytes;
    double swept;
    slot slots[PQZ_FRAGMENTS_RECORDS];
};

/* One record of a message being mapped. */
typedef struct {
    pqz_bytes record;
    bool fragmented;
    uint16_t carried; /* how many of its bytes the map holds */
} entry;

pqz_fragments *pqz_fragments_new(void) {
    pqz_fragments *fragments = pqz_alloc(1, sizeof *fragments);
    pthread_mutex_init(&fragments->lock, NULL);
    for (size_t i = 0; i < PQZ_FRAGMENTS_RECORDS; i++)
        fragments->slots[i].id = (uint16_t)i;
    return fragments;
}

void pqz_fragments_free(pqz_fragments *fragments) {
    if (!fragments) return;
    for (size_t i = 0; i < PQZ_FRAGMENTS_RECORDS; i++)
        free(fragments->slots[i].record.data);
    pthread_mutex_destroy(&fragments->lock);
    free(fragments);
}

/* Frees the slots that have expired, at most once a second. */
static void sweep(pqz_fragments *fragments, double now) {
    if (now - fragments->swept < 1) return;
    fragments->swept = now;
    for (slot *s = fragments->slots; s < fragments->slots + PQZ_FRAGMENTS_RECORDS; s++) {
        if (!s->record.len || s->expires > now) continue;
        fragments->bytes -= s->record.len;
        free(s->record.data);
        *s = (slot){.id = (uint16_t)(s->id + PQZ_FRAGMENTS_RECORDS)};
    }
}

/* Finds or fills the slot for a record, so that the same record keeps its RRID. Returns NULL if
 * there is no room, because evicting a record early would break an exchange that is under way. */
static slot *keep(pqz_fragments *fragments, pqz_bytes record, size_t limit) {
    uint64_t hash = XXH3_64bits_withSeed(record.data, record.len, limit);
    slot *vacant = NULL;
    for (unsigned probe = 0; probe < PROBES; probe++) {
        slot *s = &fragments->slots[(hash + probe) % PQZ_FRAGMENTS_RECORDS];
        if (s->limit == limit && pqz_bytes_equal(pqz_buf_bytes(&s->record), record)) return s;
        if (!s->record.len && !vacant) vacant = s;
    }
    if (!vacant || fragments->bytes + record.len > PQZ_FRAGMENTS_BYTES) return NULL;
    uint8_t *copy = memcpy(pqz_alloc(record.len, 1), record.data, record.len);
    vacant->record = (pqz_buf){copy, record.len, record.len};
    vacant->limit = limit;
    fragments->bytes += record.len;
    return vacant;
}

static int largest_first(const void *left, const void *right) {
    const entry *a = *(const entry *const *)left, *b = *(const entry *const *)right;
    if (a->record.len != b->record.len) return a->record.len > b->record.len ? -1 : 1;
    return a < b ? -1 : a > b;
}

/* Marks records as fragmented, from the largest down, until the rest fits. The last one marked
 * carries enough of its bytes to fill the map. Returns false if the message cannot be made to fit.
 */
static bool choose(entry *entries, size_t count, size_t size, size_t limit) {
    entry **order = pqz_alloc(count + 1, sizeof(entry *));
    for (size_t i = 0; i < count; i++)
        order[i] = &entries[i];
    qsort(order, count, sizeof(entry *), largest_first);
    for (size_t i = 0; i < count && size > limit && order[i]->record.len > PQZ_RRFRAG_BYTES; i++) {
        size -= order[i]->record.len - PQZ_RRFRAG_BYTES;
        order[i]->fragmented = true;
        if (size <= limit) order[i]->carried = (uint16_t)(limit - size);
    }
    free(order);
    return size <= limit;
}

/* Appends a record to the map, whole or as an RRFRAG. Returns false if no map can be made. */
static bool put_entry(pqz_fragments *fragments, const entry *e, size_t limit, double now,
                      pqz_buf *out) {
    if (pqz_at_rrfrag(e->record)) return false; /* an EUI48 record at the root */
    if (!e->fragmented) {
        pqz_buf_add(out, e->record.data, e->record.len);
        return true;
    }
    slot *s = keep(fragments, e->record, limit);
    if (!s) return false;
    s->expires = now + PQZ_FRAGMENTS_SECONDS;
    pqz_put_rrfrag(out, (pqz_rrfrag){.id = s->id,
                                     .len = e->carried,
                                     .size = (uint32_t)e->record.len,
                                     .data = e->record.data});
    return true;
}

bool pqz_fragments_map(pqz_fragments *fragments, const pqz_message *message, size_t limit,
                       double now, pqz_buf *out) {
    if (!message->count || message->wire.len <= limit) return false;
    const uint8_t *wire = message->wire.data;
    entry *entries = pqz_alloc(message->count, sizeof *entries);
    for (size_t i = 0; i < message->count; i++)
        entries[i].record = (pqz_bytes){wire + message->spans[i].offset, message->spans[i].len};
    bool made = choose(entries, message->count, message->wire.len, limit);

    size_t start = out->len;
    pqz_buf_add(out, wire, message->spans[0].offset);
    pqz_set16(out->data + start + 2, pqz_get16(wire + 2) | PQZ_FLAG_TC);
    pthread_mutex_lock(&fragments->lock);
    sweep(fragments, now);
    for (size_t i = 0; made && i < message->count; i++)
        made = put_entry(fragments, &entries[i], limit, now, out);
    pthread_mutex_unlock(&fragments->lock);
    pqz_record_span last = message->spans[message->count - 1];
    size_t opt = (size_t)last.offset + last.len;
    pqz_buf_add(out, wire + opt, message->wire.len - opt);

    free(entries);
    if (!made) out->len = start;
    return made;
}

/* Appends one requested range. Returns false if it does not exist, or does not fit after `used`
 * bytes. */
static bool put_range(const pqz_fragments *fragments, pqz_rrfrag range, size_t used, double now,
                      pqz_buf *out) {
    const slot *s = &fragments->slots[range.id % PQZ_FRAGMENTS_RECORDS];
    if (s->id != range.id || !s->record.len || s->expires <= now) return false;
    if (!range.len || (uint64_t)range.offset + range.len > s->record.len) return false;
    if (used + PQZ_RRFRAG_BYTES + range.len > s->limit) return false;
    range.size = (uint32_t)s->record.len;
    range.data = s->record.data + range.offset;
    pqz_put_rrfrag(out, range);
    return true;
}

bool pqz_fragments_reply(pqz_fragments *fragments, const pqz_query *query, double now,
                         pqz_buf *out) {
    size_t start = out->len;
    pqz_put_header(out, (pqz_header){.id = query->id,
                                     .flags = PQZ_FLAG_QR | PQZ_FLAG_TC,
                                     .records[PQZ_ANSWER] = query->ranges.len / PQZ_RRFRAG_BYTES});
    bool made = true;
    pqz_bytes ranges = query->ranges;
    pthread_mutex_lock(&fragments->lock);
    for (pqz_rrfrag range; made && pqz_take_rrfrag(&ranges, false, &range);)
        made = put_range(fragments, range, out->len - start, now, out);
    pthread_mutex_unlock(&fragments->lock);
    if (!made) out->len = start;
    return made;
}
