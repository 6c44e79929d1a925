/* What compiling counts about a zone (docs/engine.md, Summary). */
#pragma once

#include "reader/input/notes.h"
#include "reader/signed_facts.h"

enum { PQZ_PSEUDO_TYPES_MAX = 32 };

/* Of the records that are kept. */
typedef struct pqz_counts {
    uint64_t records, rrsets, names, delegations, secure_delegations, duplicates;
    uint64_t text_bytes, wire_bytes;
    uint32_t largest_signed_ttl;
    uint64_t kept[PQZ_TYPE_COUNT];
} pqz_counts;

void pqz_counts_add(pqz_counts *total, const pqz_counts *part);

/* What the zone's SOA record says. */
typedef struct pqz_soa_facts {
    uint32_t serial, ttl, minimum;
} pqz_soa_facts;

/* Zeroed, it is ready. */
typedef struct pqz_summary {
    pqz_counts counts;
    uint64_t out_of_zone, input_bytes;
    double started_seconds;
    pqz_soa_facts soa;
    pqz_signed_facts dnssec;
    struct {
        const char *word;
        uint64_t count;
    } pseudo[PQZ_PSEUDO_TYPES_MAX];
    uint64_t dropped[PQZ_TYPE_COUNT];
} pqz_summary;

/* `word` is static, and the same pointer each time. */
void pqz_summary_drop_pseudo(pqz_summary *summary, const char *word);
/* Warns once of all the DNSSEC records that were dropped. */
void pqz_summary_warn(const pqz_summary *summary, pqz_notes *notes);
/* Appends the summary as a line of JSON. */
void pqz_summary_json(const pqz_summary *summary, const uint8_t *apex, const pqz_notes *notes,
                      pqz_buf *out);
