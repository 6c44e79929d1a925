#include "lab/validate.h"

#include <stdlib.h>

/* A record in canonical form (RFC 4034 §6.2). */
typedef struct {
    pqz_section section;
    uint16_t type; /* of an RRSIG, the type that it covers */
    bool rrsig;
    pqz_buf owner, rdata;
} canonical;

static const char MALFORMED[] = "The response is malformed.";

/* How many names of a type's RDATA may be compressed (RFC 3597 §4). Others are sent as signed. */
static unsigned compressible_names(uint16_t type) {
    enum { MD = 3, MF = 4, MB = 7, MG = 8, MR = 9, MINFO = 14 };
    if (type == PQZ_TYPE_SOA || type == MINFO) return 2;
    return type == PQZ_TYPE_NS || type == PQZ_TYPE_CNAME || type == PQZ_TYPE_PTR ||
           type == PQZ_TYPE_MX || type == MD || type == MF || type == MB || type == MG ||
           type == MR;
}

/* Appends the record's RDATA with its names uncompressed and in lower case. */
static bool expand_rdata(pqz_bytes message, const pqz_record *record, pqz_buf *out) {
    pqz_bytes rest = record->rdata;
    if (record->type == PQZ_TYPE_MX) {
        if (rest.len < 2) return false;
        pqz_buf_add(out, rest.data, 2);
        rest = (pqz_bytes){rest.data + 2, rest.len - 2};
    }
    for (unsigned names = compressible_names(record->type); names; names--)
        if (!pqz_take_name(message, &rest, out)) return false;
    pqz_buf_room(out, rest.len);
    pqz_buf_add(out, rest.data, rest.len);
    return out->len <= UINT16_MAX;
}

static bool take_canonical(pqz_bytes message, pqz_bytes *rest, canonical *out) {
    pqz_record record;
    if (!pqz_take_record(rest, &record)) return false;
    out->rrsig = record.type == PQZ_TYPE_RRSIG;
    if (out->rrsig && record.rdata.len < PQZ_RRSIG_FIXED_BYTES) return false;
    out->type = out->rrsig ? pqz_get16(record.rdata.data) : record.type;
    return pqz_take_name(message, &record.whole, &out->owner) &&
           expand_rdata(message, &record, &out->rdata);
}

/* Orders records so that each RRset and its RRSIGs lie together. */
static int compare_rrsets(const canonical *a, const canonical *b) {
    if (a->section != b->section) return a->section < b->section ? -1 : 1;
    /* SOA and DNSKEY go first, because under MTL they carry the ladders. */
    int ladder = (b->type == PQZ_TYPE_SOA || b->type == PQZ_TYPE_DNSKEY) -
                 (a->type == PQZ_TYPE_SOA || a->type == PQZ_TYPE_DNSKEY);
    if (ladder) return ladder;
    if (a->type != b->type) return a->type - b->type;
    return pqz_bytes_compare(pqz_buf_bytes(&a->owner), pqz_buf_bytes(&b->owner));
}

/* Orders the records of an RRset canonically, with its RRSIGs after them. */
static int compare_records(const void *left, const void *right) {
    const canonical *a = left, *b = right;
    int order = compare_rrsets(a, b);
    if (!order) order = a->rrsig - b->rrsig;
    return order ? order : pqz_bytes_compare(pqz_buf_bytes(&a->rdata), pqz_buf_bytes(&b->rdata));
}

/* Whether the record is glue, a delegation's NS, or a CNAME that was made from a DNAME. */
static bool may_be_unsigned(const canonical *record, const canonical *all, size_t count,
                            const uint8_t *origin) {
    if (record->section == PQZ_ADDITIONAL) return true;
    if (record->section == PQZ_AUTHORITY)
        return record->type == PQZ_TYPE_NS && !pqz_name_equal(record->owner.data, origin);
    for (size_t i = 0; record->type == PQZ_TYPE_CNAME && i < count; i++)
        if (all[i].type == PQZ_TYPE_DNAME && all[i].section == PQZ_ANSWER &&
            pqz_name_within(record->owner.data, all[i].owner.data))
            return true;
    return false;
}

/* Checks one RRset's records and RRSIGs, which lie from `first` up to `end`. */
static const char *check_rrset(pqz_validator *validator, const canonical *first,
                               const canonical *end) {
    pqz_buf records = {0};
    pqz_rrset rrset = {.type = first->type}; /* the TTL that counts is the RRSIG's */
    const canonical *r = first;
    for (; r < end && !r->rrsig; r++) {
        if (r > first && !compare_records(r - 1, r)) continue; /* RFC 4034 §6.3 */
        pqz_buf_add16(&records, r->rdata.len);
        pqz_buf_add(&records, r->rdata.data, r->rdata.len);
        rrset.count++;
    }
    rrset.records = pqz_buf_bytes(&records);
    const char *problem = rrset.count ? NULL : "An RRSIG covers no records.";
    for (; r < end && !problem; r++)
        problem =
            pqz_validator_check(validator, 0, first->owner.data, &rrset, pqz_buf_bytes(&r->rdata));
    pqz_buf_free(&records);
    return problem;
}

static const char *check_all(pqz_validator *validator, const uint8_t *origin, canonical *all,
                             size_t count) {
    qsort(all, count, sizeof *all, compare_records);
    bool any_signed = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_rrsets(&all[first], &all[end]))
            end++;
        any_signed |= all[end - 1].rrsig;
        if (!all[end - 1].rrsig && !may_be_unsigned(&all[first], all, count, origin))
            return "An RRset has no RRSIG.";
        const char *problem = check_rrset(validator, all + first, all + end);
        if (problem) return problem;
    }
    return any_signed ? NULL : "The response has no signature.";
}

const char *pqz_validate_response(pqz_validator *validator, const uint8_t *origin,
                                  pqz_bytes response) {
    pqz_bytes rest = response, question;
    pqz_header header;
    if (!pqz_take_header(&rest, &header) || !pqz_take_question(&rest, &question)) return MALFORMED;
    size_t count = pqz_header_records(&header), taken = 0;
    if (count > rest.len / PQZ_RECORD_MIN_BYTES) return MALFORMED;
    canonical *all = pqz_alloc(count + 1, sizeof *all);
    bool read = true;
    for (pqz_section section = PQZ_ANSWER; section <= PQZ_ADDITIONAL; section++)
        for (size_t i = 0; read && i < header.records[section]; i++) {
            all[taken].section = section;
            read = take_canonical(response, &rest, &all[taken++]);
        }
    const char *problem = read && !rest.len ? check_all(validator, origin, all, count) : MALFORMED;
    for (size_t i = 0; i < taken; i++) {
        pqz_buf_free(&all[i].owner);
        pqz_buf_free(&all[i].rdata);
    }
    free(all);
    return problem;
}
