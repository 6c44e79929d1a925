#include "response/shape.h"

#include <stdlib.h>

#include "zone/text.h"

/* The layout of an MTL signature field (docs/mtl.md). */
enum {
    MTL_PATH_BYTES = 41,
    MTL_LEVEL_BYTES = 16,
    MTL_SIGNED_LADDER_BYTES = 7872,
    MTL_RUNG_BYTES = 24,
};

static const char *const class_names[] = {
    "answer", "dnskey", "referral-secure", "referral-insecure", "nxdomain", "nodata"};

typedef struct sizer {
    const pqz_sizing *sizing;
    pqz_encoder *encoder;
    pqz_json *records; /* NULL, or the open array that lists them */
    pqz_shape shape;
} sizer;

pqz_status pqz_sizing_parse(const char *text, pqz_sizing *sizing) {
    for (const char *at = text; sizing->algorithms < PQZ_SIGNING_SCHEMES_MAX; at++) {
        size_t len = strcspn(at, ",");
        bool is_mtl = len == 3 && strncmp(at, "mtl", len) == 0;
        if (!is_mtl && (len == 0 || len > 8 || strspn(at, "0123456789") != len)) break;
        sizing->signature_bytes[sizing->algorithms++] =
            is_mtl ? PQZ_SIGNATURE_MTL : (int32_t)strtol(at, NULL, 10);
        at += len;
        if (!*at) return PQZ_OK;
    }
    return pqz_fail(PQZ_EINPUT, "Give up to four lengths or \"mtl\", as in 64,mtl.",
                    "\"%s\" is not a list of signature lengths.", text);
}

static size_t mtl_bytes(const pqz_sizing *sizing, unsigned depth, bool soa, bool dnskey) {
    size_t bytes = MTL_PATH_BYTES + MTL_LEVEL_BYTES * depth;
    if (!soa && !dnskey) return bytes;
    uint32_t leaves = sizing->chain->signed_rrsets;
    if (!sizing->csk) leaves = dnskey ? 1 : leaves - 1;
    return bytes + MTL_SIGNED_LADDER_BYTES + MTL_RUNG_BYTES * (size_t)__builtin_popcount(leaves);
}

/* Members that have their usual value are left out: a large zone lists very many records. */
static void list_record(pqz_json *json, const pqz_item *item, size_t bytes, const unsigned *depth) {
    pqz_json_object(json, NULL);
    pqz_json_uint(json, "bytes", bytes);
    if (depth) {
        pqz_json_bool(json, "signed", true);
        pqz_json_uint(json, "depth", *depth);
        if (item->source.rrset.type == PQZ_TYPE_SOA) pqz_json_bool(json, "soa", true);
    }
    if (!item->required) pqz_json_bool(json, "required", false);
    pqz_json_close(json);
}

static size_t encoded_bytes(pqz_encoder *encoder, const pqz_item *item, uint16_t type,
                            pqz_bytes rdata) {
    size_t start = encoder->len;
    pqz_encode_record(encoder, item, type, rdata);
    return encoder->len - start;
}

static void size_records(sizer *s, const pqz_item *item, pqz_part *part) {
    const pqz_rrset *rrset = &item->source.rrset;
    for (pqz_bytes rest = rrset->records, rdata; pqz_rdata_next(&rest, &rdata);) {
        size_t bytes = encoded_bytes(s->encoder, item, rrset->type, rdata);
        part->bytes += bytes;
        if (s->records) list_record(s->records, item, bytes, NULL);
    }
}

static void size_rrsigs(sizer *s, const pqz_item *item, pqz_part *part) {
    const pqz_sizing *sizing = s->sizing;
    const pqz_chain *chain = sizing->chain;
    pqz_bytes rdata = {NULL, PQZ_RRSIG_FIXED_BYTES + (size_t)chain->image->origin_len};
    size_t bytes = encoded_bytes(s->encoder, item, PQZ_TYPE_RRSIG, rdata);
    unsigned depth = pqz_rrset_depth(chain, sizing->csk, item->source.id);
    bool soa = item->source.rrset.type == PQZ_TYPE_SOA;
    bool dnskey = item->source.id == chain->dnskey_id;
    part->rrsigs++;
    part->rrsig_bytes += bytes;
    part->depth += depth;
    s->shape.soa |= soa;
    s->shape.dnskey |= dnskey;
    s->shape.keys_omitted |= dnskey && !item->with_records;
    if (s->records) list_record(s->records, item, bytes, &depth);

    for (size_t i = 0; i < sizing->algorithms; i++) {
        int32_t fixed = sizing->signature_bytes[i];
        if (i) s->encoder->len += bytes;
        s->encoder->len +=
            fixed == PQZ_SIGNATURE_MTL ? mtl_bytes(sizing, depth, soa, dnskey) : (size_t)fixed;
    }
}

static pqz_shape size_response(sizer s, const pqz_response *response) {
    pqz_encode_question(s.encoder, response);
    s.shape.class = (uint8_t)response->class;
    s.shape.required.bytes = s.encoder->len + PQZ_OPT_BYTES + response->options.len;
    for (size_t i = 0; i < response->count; i++) {
        const pqz_item *item = &response->items[i];
        pqz_part *part = item->required ? &s.shape.required : &s.shape.optional;
        if (item->with_records) size_records(&s, item, part);
        if (item->with_rrsigs) size_rrsigs(&s, item, part);
    }
    return s.shape;
}

pqz_shape pqz_shape_of(const pqz_sizing *sizing, pqz_encoder *encoder,
                       const pqz_response *response) {
    return size_response((sizer){.sizing = sizing, .encoder = encoder}, response);
}

size_t pqz_query_bytes(const pqz_response *response) {
    return PQZ_HEADER_BYTES + pqz_name_len(response->qname) + PQZ_QUESTION_FIXED_BYTES +
           PQZ_OPT_BYTES;
}

static void part_json(pqz_json *json, const char *key, pqz_part part) {
    pqz_json_object(json, key);
    pqz_json_uint(json, "bytes", part.bytes);
    pqz_json_uint(json, "rrsigs", part.rrsigs);
    pqz_json_uint(json, "rrsig_bytes", part.rrsig_bytes);
    pqz_json_uint(json, "depth", part.depth);
    pqz_json_close(json);
}

void pqz_shape_members(pqz_json *json, const pqz_sizing *sizing, pqz_encoder *encoder,
                       const pqz_response *response, uint64_t count, uint64_t query_bytes) {
    pqz_json_string(json, "class", class_names[response->class]);
    pqz_json_uint(json, "count", count);
    pqz_json_uint(json, "query_bytes", query_bytes);
    pqz_json_array(json, "records");
    pqz_shape shape =
        size_response((sizer){.sizing = sizing, .encoder = encoder, .records = json}, response);
    pqz_json_close(json);
    part_json(json, "required", shape.required);
    part_json(json, "optional", shape.optional);
    pqz_json_bool(json, "soa", shape.soa);
    pqz_json_bool(json, "dnskey", shape.dnskey);
    if (shape.keys_omitted) pqz_json_bool(json, "keys_omitted", true);
}

void pqz_example_json(pqz_json *json, pqz_question question) {
    pqz_buf text = {0};
    pqz_json_object(json, NULL);
    pqz_name_text(&text, question.name);
    pqz_json_string(json, "name", pqz_buf_string(&text));
    text.len = 0;
    if (question.type == PQZ_TYPE_ANY)
        pqz_buf_text(&text, "ANY");
    else
        pqz_type_text(&text, question.type);
    pqz_json_string(json, "type", pqz_buf_string(&text));
    pqz_json_close(json);
    pqz_buf_free(&text);
}
