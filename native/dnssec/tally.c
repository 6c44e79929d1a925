#include "dnssec/tally.h"

#include <assert.h>
#include <stdlib.h>

#include "dnssec/signed_data.h"
#include "dnssec/walk.h"
#include "util/pool.h"
#include "zone/text.h"

/* Records are sized by printing them, so that the tally cannot drift from what `sign` writes. An
 * RRSIG or DNSKEY is printed with a filler for its algorithm number and its signature or key, and
 * the filler's size is then taken off again. */
enum { FILLER_NUMBER = 8, FILLER_BYTES = 3, FILLER_TEXT_BYTES = 1 + 4, FIVE_DIGIT_TAG = 10000 };

typedef struct {
    PQZ_OWN_CACHE_LINE pqz_buf scratch;
    pqz_buf text, record;
    pqz_tally sum;
} thread_state;

typedef struct {
    const pqz_image *image;
    const pqz_chain *chain; /* NULL for an image that kept its DNSSEC records */
    pqz_rrset dnskey;
    thread_state *threads;
} job;

static void count(thread_state *own, const uint8_t *owner, const pqz_rrset *rrset, bool has_filler,
                  pqz_size *size) {
    own->text.len = 0;
    pqz_rrset_text(&own->text, owner, rrset);
    size->text_bytes += own->text.len - (has_filler ? FILLER_TEXT_BYTES : 0);
    size->wire_bytes += pqz_rrset_wire_bytes(owner, rrset) - (has_filler ? FILLER_BYTES : 0);
}

/* Counts the RRSIG record that one key would give the RRset. */
static void count_rrsig(const job *j, thread_state *own, const pqz_signable *signable) {
    static const pqz_key key = {.scheme.number = FILLER_NUMBER, .tag = FIVE_DIGIT_TAG};
    own->record.len = 0;
    pqz_buf_add16(&own->record, PQZ_RRSIG_FIXED_BYTES + j->image->origin_len + FILLER_BYTES);
    pqz_add_rrsig_head(&own->record, j->image, &key, (pqz_validity){0, 1}, signable);
    pqz_buf_add(&own->record, "sig", FILLER_BYTES);
    pqz_rrset rrsig = {PQZ_TYPE_RRSIG, signable->rrset.ttl, 1, pqz_buf_bytes(&own->record)};
    count(own, signable->owner, &rrsig, true, &own->sum.rrsigs);
    own->sum.signatures++;
}

static bool is_link(uint16_t type) {
    return type == PQZ_TYPE_NSEC || type == PQZ_TYPE_NSEC3;
}

/* Counts what signing adds to these items of an unsigned image. */
static pqz_status count_items(void *user, unsigned thread, size_t begin, size_t end) {
    const job *j = user;
    thread_state *own = &j->threads[thread];
    for (size_t item = begin; item < end; item++) {
        pqz_walk walk = pqz_walk_item(j->chain, &j->dnskey, (uint32_t)item, &own->scratch);
        for (pqz_signable signable; pqz_walk_next(&walk, &signable);) {
            uint16_t type = signable.rrset.type;
            own->sum.chain_records += is_link(type);
            if (is_link(type) || type == PQZ_TYPE_NSEC3PARAM)
                count(own, signable.owner, &signable.rrset, false, &own->sum.base);
            if (signable.id != PQZ_NONE) count_rrsig(j, own, &signable);
        }
    }
    return PQZ_OK;
}

/* Counts what one more key would add to these nodes of a signed image. */
static pqz_status count_signed_nodes(void *user, unsigned thread, size_t begin, size_t end) {
    const job *j = user;
    thread_state *own = &j->threads[thread];
    for (size_t index = begin; index < end; index++) {
        pqz_node node = pqz_image_node(j->image, (uint32_t)index);
        for (pqz_signable signable = {.owner = node.name}; pqz_node_next(&node, &signable.rrset);) {
            uint16_t type = signable.rrset.type;
            if (is_link(type)) own->sum.chain_records += signable.rrset.count;
            if (type != PQZ_TYPE_RRSIG && pqz_is_authoritative(node.flags, type))
                count_rrsig(j, own, &signable);
        }
    }
    return PQZ_OK;
}

static void add(pqz_size *sum, pqz_size more) {
    sum->text_bytes += more.text_bytes;
    sum->wire_bytes += more.wire_bytes;
}

static pqz_tally tally(const pqz_image *image, const pqz_chain *chain) {
    static const uint8_t dnskey[] = {
        0,  PQZ_DNSKEY_FIXED_BYTES + FILLER_BYTES, 1, 0, PQZ_KEY_PROTOCOL, FILLER_NUMBER, 'k', 'e',
        'y'};
    job j = {image,
             chain,
             {PQZ_TYPE_DNSKEY, pqz_dnskey_ttl(image), 1, {dnskey, sizeof dnskey}},
             pqz_alloc_per_thread(sizeof(thread_state))};
    pqz_parallel_for("tally", chain ? pqz_item_count(chain) : image->node_count, 1024,
                     chain ? count_items : count_signed_nodes, &j);

    pqz_tally total = {.base = {image->text_bytes, image->wire_bytes}};
    count(j.threads, image->origin, &j.dnskey, true, &total.dnskey);
    for (thread_state *each = j.threads; each < j.threads + pqz_threads(); each++) {
        total.signatures += each->sum.signatures;
        total.chain_records += each->sum.chain_records;
        add(&total.base, each->sum.base);
        add(&total.rrsigs, each->sum.rrsigs);
        pqz_buf_free(&each->scratch);
        pqz_buf_free(&each->text);
        pqz_buf_free(&each->record);
    }
    free(j.threads);
    return total;
}

pqz_tally pqz_tally_zone(const pqz_chain *chain) {
    return tally(chain->image, chain);
}

pqz_tally pqz_tally_signed(const pqz_image *image) {
    assert(image->keeps_dnssec);
    return tally(image, NULL);
}

static void size_json(pqz_json *json, const char *key, pqz_size size) {
    pqz_json_object(json, key);
    pqz_json_uint(json, "text_bytes", size.text_bytes);
    pqz_json_uint(json, "wire_bytes", size.wire_bytes);
    pqz_json_close(json);
}

void pqz_tally_members(pqz_json *json, const pqz_tally *tally) {
    pqz_json_uint(json, "signatures", tally->signatures);
    pqz_json_uint(json, "chain_records", tally->chain_records);
    size_json(json, "base", tally->base);
    size_json(json, "rrsigs", tally->rrsigs);
    size_json(json, "dnskey", tally->dnskey);
}
