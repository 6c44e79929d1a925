#include "dnssec/tally.h"

#include <stdlib.h>

#include "dnssec/signed_data.h"
#include "dnssec/walk.h"
#include "util/pool.h"
#include "zone/text.h"

/* Records are sized by printing them, so that the tally cannot drift from what `sign` writes. They
 * get a one-digit algorithm and a three-byte field, which are then taken off again. */
enum { FILLER_NUMBER = 8, FILLER_BYTES = 3, FILLER_TEXT_BYTES = 1 + 4, FIVE_DIGIT_TAG = 10000 };

typedef struct {
    PQZ_OWN_CACHE_LINE pqz_buf scratch;
    pqz_buf text, record;
    pqz_tally sum;
} lane;

typedef struct {
    const pqz_chain *chain;
    pqz_rrset dnskey;
    lane *lanes;
} job;

static void count(lane *own, const uint8_t *owner, const pqz_rrset *rrset, bool has_filler,
                  pqz_size *size) {
    own->text.len = 0;
    pqz_rrset_text(&own->text, owner, rrset);
    size->text_bytes += own->text.len - (has_filler ? FILLER_TEXT_BYTES : 0);
    size->wire_bytes += pqz_rrset_wire_bytes(owner, rrset) - (has_filler ? FILLER_BYTES : 0);
}

static void count_rrset(const job *j, lane *own, const pqz_signable *signable) {
    uint16_t type = signable->rrset.type;
    if (type == PQZ_TYPE_DNSKEY)
        count(own, signable->owner, &signable->rrset, true, &own->sum.dnskey);
    else if (type == PQZ_TYPE_NSEC || type == PQZ_TYPE_NSEC3 || type == PQZ_TYPE_NSEC3PARAM)
        count(own, signable->owner, &signable->rrset, false, &own->sum.base);
    if (signable->id == PQZ_NONE) return;

    static const pqz_key key = {.scheme.number = FILLER_NUMBER, .tag = FIVE_DIGIT_TAG};
    own->record.len = 0;
    pqz_buf_add16(&own->record, PQZ_RRSIG_FIXED_BYTES + j->chain->image->origin_len + FILLER_BYTES);
    pqz_add_rrsig_head(&own->record, j->chain->image, &key, (pqz_validity){0, 1}, signable);
    pqz_buf_add(&own->record, "sig", FILLER_BYTES);
    pqz_rrset rrsig = {PQZ_TYPE_RRSIG, signable->rrset.ttl, 1, pqz_buf_bytes(&own->record)};
    count(own, signable->owner, &rrsig, true, &own->sum.rrsigs);
}

static pqz_status count_items(void *user, unsigned thread, size_t begin, size_t end) {
    const job *j = user;
    lane *own = &j->lanes[thread];
    for (size_t item = begin; item < end; item++) {
        pqz_walk walk = pqz_walk_item(j->chain, &j->dnskey, (uint32_t)item, &own->scratch);
        for (pqz_signable signable; pqz_walk_next(&walk, &signable);)
            count_rrset(j, own, &signable);
    }
    return PQZ_OK;
}

static void add(pqz_size *sum, pqz_size more) {
    sum->text_bytes += more.text_bytes;
    sum->wire_bytes += more.wire_bytes;
}

pqz_tally pqz_tally_zone(const pqz_chain *chain) {
    static const uint8_t dnskey[] = {
        0,  PQZ_DNSKEY_FIXED_BYTES + FILLER_BYTES, 1, 0, PQZ_KEY_PROTOCOL, FILLER_NUMBER, 'k', 'e',
        'y'};
    job j = {chain,
             {PQZ_TYPE_DNSKEY, pqz_dnskey_ttl(chain->image), 1, {dnskey, sizeof dnskey}},
             pqz_alloc_per_thread(sizeof(lane))};
    pqz_parallel_for("tally", pqz_item_count(chain), 1024, count_items, &j);

    pqz_tally tally = {.base = {chain->image->text_bytes, chain->image->wire_bytes}};
    for (lane *each = j.lanes; each < j.lanes + pqz_threads(); each++) {
        add(&tally.base, each->sum.base);
        add(&tally.rrsigs, each->sum.rrsigs);
        add(&tally.dnskey, each->sum.dnskey);
        pqz_buf_free(&each->scratch);
        pqz_buf_free(&each->text);
        pqz_buf_free(&each->record);
    }
    free(j.lanes);
    return tally;
}
