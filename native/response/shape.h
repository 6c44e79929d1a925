/* Shapes: responses with their signature and key bytes left open, as docs/engine.md describes. */
#pragma once

#include "response/encoder.h"
#include "util/json.h"

typedef struct pqz_part {
    uint32_t bytes, rrsigs, rrsig_bytes, depth;
} pqz_part;

/* It has no padding, so shapes are compared and hashed as bytes. */
typedef struct pqz_shape {
    uint8_t class;
    bool soa, dnskey;
    bool keys_omitted; /* the DNSKEY RRset's RRSIGs come without it */
    pqz_part required, optional;
} pqz_shape;

enum { PQZ_SIGNATURE_MTL = -1 };

/* Signatures are never part of a shape, but they push names out of a pointer's reach, which costs
 * bytes. Given each algorithm's signature length, shapes are exact for them at any size. */
typedef struct pqz_sizing {
    const pqz_chain *chain;
    bool csk;
    size_t algorithms;
    int32_t signature_bytes[PQZ_SIGNING_SCHEMES_MAX];
} pqz_sizing;

/* Reads lengths, or the word "mtl", with commas between them. */
pqz_status pqz_sizing_parse(const char *text, pqz_sizing *sizing);

/* The encoder is one that only counts. */
pqz_shape pqz_shape_of(const pqz_sizing *sizing, pqz_encoder *encoder,
                       const pqz_response *response);
size_t pqz_query_bytes(const pqz_response *response);

/* Writes every member but the examples into the open object, for `count` responses like this. */
void pqz_shape_members(pqz_json *json, const pqz_sizing *sizing, pqz_encoder *encoder,
                       const pqz_response *response, uint64_t count, uint64_t query_bytes);
/* Writes the question as an element of the open array. */
void pqz_example_json(pqz_json *json, pqz_question question);
